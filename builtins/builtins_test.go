package builtins_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/builtins"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/base/testenv"
)

// answerLines returns a goal's rows with their values as a rule would spell
// them, or yes or no, or its error on one line.
func answerLines(t *testing.T, rules, goal string) []string {
	program, err := graft.Compile(graft.RuleText("rules", rules))
	if err != nil {
		t.Fatal(err)
	}
	query, err := program.Prepare(goal)
	var rows *graft.Rows
	if err == nil {
		rows, err = graft.Memory().Run(t.Context(), query)
	}
	if err != nil {
		return []string{"error: " + strings.Join(strings.Fields(err.Error()), " ")}
	}
	defer rows.Close()
	var lines []string
	for row := range rows.All() {
		list := graft.List(row...).String()
		lines = append(lines, list[1:len(list)-1])
	}
	switch {
	case len(lines) == 0:
		return []string{"no"}
	case lines[0] == "":
		return []string{"yes"}
	}
	return lines
}

// A file in testdata/goals has rules, if any, and then goals that start with ?-,
// each above its indented rows. For an error, "error: " and any part of the message will do.
func TestGoals(t *testing.T) {
	for _, path := range testenv.Glob(t, "testdata/goals/*.txt") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			file, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			cases := strings.Split(string(file), "\n?- ")
			if len(cases) < 2 {
				t.Fatal("the file has no goals")
			}
			for _, c := range cases[1:] {
				goal, rest, _ := strings.Cut(c, "\n")
				var want []string
				for line := range strings.Lines(rest) {
					if strings.HasPrefix(line, "\t") {
						want = append(want, strings.TrimSpace(line))
					}
				}
				got := answerLines(t, cases[0], goal)
				part, fails := strings.CutPrefix(want[0], "error: ")
				if fails && strings.HasPrefix(got[0], "error: ") && strings.Contains(got[0], part) {
					continue
				}
				if !slices.Equal(got, want) {
					t.Errorf("?- %s\n got %.300q\nwant %q", goal, got, want)
				}
			}
		})
	}
}

// The planner may call a built-in on anything, and in whichever mode it likes.
// So no argument may crash one, and what one mode finds the others must confirm.
func TestModesAgreeOnAnyArguments(t *testing.T) {
	values := strings.Split(`-1|0|1|2|3|2.5|-9223372036854775807|""|a|ab|b|"é b"|f()|f(a, g(b))|[]|[0]|[1, 0]|[a]|[b]|[a, b]|[[a], []]`, "|")
	random := rand.New(rand.NewPCG(1, 2))
	for _, topic := range builtins.Topics() {
		for _, b := range topic.Builtins {
			if strings.HasPrefix(b.Name, "graph_") || strings.HasPrefix(b.Name, "smatch") || b.Name == "grammar" || b.Name == "between" {
				continue // graphs and grammars have their own tests, and between would count for ever
			}
			for _, mode := range b.Modes {
				var facts strings.Builder
				for range 120 {
					row := make([]string, len(b.Params))
					for i := range row {
						row[i] = values[random.IntN(len(values))]
					}
					fmt.Fprintf(&facts, "trial(%s).\n", strings.Join(row, ", "))
				}
				for _, other := range b.Modes {
					goal := fmt.Sprintf("trial(%s), %s(%s), not (%s)", argumentsOf(mode, "_"), b.Name, argumentsOf(engine.Mode{Pattern: strings.Repeat("+", len(b.Params))}, ""), confirmation(b, other))
					got := answerLines(t, facts.String(), goal)
					if got[0] != "no" && !strings.Contains(got[0], "regular expression") && !strings.Contains(got[0], "the result") {
						t.Errorf("?- %s\n%.300q", goal, got)
					}
				}
			}
		}
	}
}

// argumentsOf names a mode's inputs X0, X1 and so on, and its outputs with the given prefix.
func argumentsOf(mode engine.Mode, output string) string {
	names := make([]string, len(mode.Pattern))
	for i, sign := range mode.Pattern {
		names[i] = fmt.Sprint("X", i)
		if sign == '-' {
			names[i] = output + names[i]
		}
	}
	return strings.Join(names, ", ")
}

// confirmation collects what a mode yields, so that the planner cannot use another.
func confirmation(b engine.Builtin, mode engine.Mode) string {
	args := argumentsOf(mode, "Out")
	return fmt.Sprintf("Found = list { row(%s) : %s(%[1]s) }, member(row(%[3]s), Found)", args, b.Name, argumentsOf(mode, ""))
}

package graft_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// TestLanguage runs the cases in testdata/language, whose README gives their form.
func TestLanguage(t *testing.T) {
	paths := testenv.Glob(t, "testdata/language/*.txt")
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) { runCases(t, path) })
	}
}

func runCases(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	db := graft.Memory()
	for _, f := range archive.Files {
		unpack(t, db, f)
	}
	lines := strings.Split(string(archive.Comment), "\n")
	var c languageCase
	for i := 0; i < len(lines); i++ {
		if lines[i] == "" {
			c = languageCase{}
			continue
		}
		number := i + 1
		line := lines[i]
		var want []string
		for ; i+1 < len(lines) && strings.HasPrefix(lines[i+1], "\t"); i++ {
			want = append(want, lines[i+1][1:])
		}
		verb, rest, _ := strings.Cut(line, " ")
		if !c.add(verb, rest, line) && want == nil {
			continue
		}
		got := c.output(t.Context(), db, verb, rest)
		if !slices.EqualFunc(want, got, lineMatches) {
			t.Errorf("%s:%d: %s\ngot:\n\t%s\nwant:\n\t%s", path, number, line, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
		}
	}
}

// unpack writes one of an archive's files, or loads it if it is in the folder store.
func unpack(t *testing.T, db *graft.DB, f txtar.File) {
	text := strings.NewReplacer("<BOM>", "\ufeff", "<CR>", "\r", "<SPACE>", " ").Replace(string(f.Data))
	var err error
	if name, ok := strings.CutPrefix(f.Name, "store/"); ok {
		_, err = db.Load(t.Context(), name, []graft.Input{{Path: name, Reader: strings.NewReader(text)}}, graft.LoadOptions{})
	} else if err = os.MkdirAll(filepath.Dir(f.Name), 0o777); err == nil {
		err = os.WriteFile(f.Name, []byte(text), 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func lineMatches(want, got string) bool {
	start, open := strings.CutSuffix(want, "...")
	return want == got || open && strings.HasPrefix(got, start)
}

// A languageCase holds what a paragraph has said so far.
type languageCase struct {
	files   []graft.Source
	rules   string
	options []graft.Option
}

// add takes in a line, and reports whether it is a question.
func (c *languageCase) add(verb, rest, line string) bool {
	switch verb {
	case "?-", "why", "whynot":
		return true
	case "#":
	case "--rules":
		c.files = append(c.files, graft.RuleFile(rest))
	case "--in":
		c.options = append(c.options, graft.In(rest))
	case "--set":
		name, text, _ := strings.Cut(rest, "=")
		c.options = append(c.options, graft.Set(name, graft.ParseValue(text)))
	default:
		c.rules += line + "\n"
	}
	return false
}

// output returns the answer to a question, or for any other line what compiling has to say.
func (c *languageCase) output(ctx context.Context, db *graft.DB, verb, goal string) []string {
	program, err := graft.Compile(append(slices.Clip(c.files), graft.RuleText("rules", c.rules))...)
	if err != nil {
		return remarks("error", err.Error())
	}
	if verb != "?-" && verb != "why" && verb != "whynot" {
		return remarks("hint", program.Warnings()...)
	}
	lines, err := ask(ctx, db, program, verb, goal, c.options)
	if err != nil {
		return remarks("error", err.Error())
	}
	return lines
}

func ask(ctx context.Context, db *graft.DB, program *graft.Program, verb, goal string, options []graft.Option) ([]string, error) {
	q, err := program.Prepare(goal)
	if err != nil {
		return nil, err
	}
	session, err := db.Session(ctx, program, options...)
	if err != nil {
		return nil, err
	}
	defer session.Close()
	if verb != "?-" {
		explain := session.Why
		if verb == "whynot" {
			explain = session.WhyNot
		}
		text, err := explain(ctx, q)
		return strings.Split(strings.TrimSuffix(text, "\n"), "\n"), err
	}
	rows, err := session.Run(ctx, q)
	if err != nil {
		return nil, err
	}
	return append(solutions(rows), remarks("hint", rows.Hints()...)...), rows.Err()
}

// solutions writes rows as Prolog would, quoting the symbols that could be misread.
func solutions(rows *graft.Rows) (lines []string) {
	if rows.Len() == 0 {
		return []string{"no"}
	}
	if len(rows.Columns()) == 0 {
		return []string{"yes"}
	}
	for row := range rows.All() {
		var cells []string
		for i, v := range row {
			text := v.String()
			if v.Kind() == graft.SymbolKind && !plainSymbol.MatchString(text) {
				text = strconv.Quote(text)
			}
			cells = append(cells, rows.Columns()[i]+" = "+text)
		}
		lines = append(lines, strings.Join(cells, ", "))
	}
	return lines
}

var (
	plainSymbol = regexp.MustCompile(`^\pL[\pL\d_]*$`)
	quotedLine  = regexp.MustCompile(`\n.*\n\s*\^`)
)

// remarks returns the lines of errors or hints, less the source line and its caret.
func remarks(label string, messages ...string) (lines []string) {
	for _, m := range messages {
		lines = append(lines, strings.Split(label+": "+quotedLine.ReplaceAllString(m, ""), "\n")...)
	}
	return lines
}

// answer returns the solutions of a goal under rules.
func answer(ctx context.Context, db *graft.DB, goal string, sources []graft.Source, options ...graft.Option) (string, error) {
	program, err := graft.Compile(sources...)
	if err != nil {
		return "", err
	}
	lines, err := ask(ctx, db, program, "?-", goal, options)
	return strings.Join(lines, "\n"), err
}

func ruleText(text string) []graft.Source { return []graft.Source{graft.RuleText("rules", text)} }

func TestGeobaseIsARuleFile(t *testing.T) {
	geobase := []graft.Source{graft.RuleFile(filepath.Join(testenv.Data(t), "geoquery", "geobase.pl"))}
	for goal, want := range map[string]string{
		"N = count { S : state(S, _, _, _, _, _, _, _, _, _) }":              "N = 51",
		"state(S, _, _, P, _, _, _, _, _, _) order by P desc limit 1":        "S = california, P = 23670000.0",
		"border(texas, _, _L), member(S, _L), starts_with(S, new)":           `S = "new mexico"`,
		"river(R, _Length, _) select R order by _Length desc limit 2":        "R = missouri\nR = mississippi",
		"highlow(S, _, _, _, _, Low), Low < 0 select S order by Low limit 1": "S = california",
	} {
		got, err := answer(t.Context(), graft.Memory(), goal, geobase)
		if got != want || err != nil {
			t.Errorf("%s: got %s, %v; want %s", goal, got, err, want)
		}
	}
}

// TestStatedLimits tries the limits on the size of a rule from both sides.
func TestStatedLimits(t *testing.T) {
	series := func(format string, n int) string {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, ", ")
	}
	for _, limit := range []struct {
		name, refusal string
		within, past  int
		rules         func(n int) string
	}{
		{"tokens", "more than 100000 tokens", 49_000, 50_000, func(n int) string {
			return "ok :- length([" + series("%d", n) + "], _)."
		}},
		{"nesting", "nested more than 200 deep", 200, 201, func(n int) string {
			return "ok :- _ = " + strings.Repeat("f(", n) + "a" + strings.Repeat(")", n) + "."
		}},
		{"arguments", "more than 64 arguments", 64, 65, func(n int) string {
			return "p(" + series("%d", n) + "). ok :- p(" + series("_V%d", n) + ")."
		}},
		{"pattern", "62", 62, 63, func(n int) string {
			return "p(f(" + series("%d", n) + ")). ok :- p(f(" + series("_V%d", n) + "))."
		}},
		{"goals", "more than 256 goals or variables", 256, 257, func(n int) string {
			return "p(X) :- between(0, 300, X). ok :- " + series("p(%d)", n) + "."
		}},
	} {
		t.Run(limit.name, func(t *testing.T) {
			within, err := answer(t.Context(), graft.Memory(), "ok", ruleText(limit.rules(limit.within)))
			if within != "yes" {
				t.Errorf("at %d: got %s, %v", limit.within, within, err)
			}
			got, err := answer(t.Context(), graft.Memory(), "ok", ruleText(limit.rules(limit.past)))
			if err == nil || !strings.Contains(err.Error(), limit.refusal) {
				t.Errorf("at %d: got %s, %v; want an error with %q", limit.past, got, err, limit.refusal)
			}
		})
	}
}

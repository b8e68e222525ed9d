package graft_test

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
)

// recombined induces trees for the corpus named train, and returns the program of each new utterance.
func recombined(t *testing.T, db *graft.DB, sample int) map[string]string {
	t.Helper()
	if _, err := db.Induce(t.Context(), "train", graft.InduceOptions{}); err != nil {
		t.Fatal(err)
	}
	lines, _ := augmentedLines(t, db, "recombine", graft.AugmentOptions{Sample: sample})
	pairs := map[string]string{}
	for _, line := range lines {
		text, program, _ := strings.Cut(line, "\t")
		pairs[text] = program
	}
	return pairs
}

// scanActions interprets a command by SCAN's grammar. It returns nil for one that is outside it.
func scanActions(command string) []string {
	for _, conjunction := range []string{" and ", " after "} {
		if left, right, found := strings.Cut(command, conjunction); found {
			first, second := scanPhrase(left), scanPhrase(right)
			if first == nil || second == nil {
				return nil
			} else if conjunction == " after " {
				first, second = second, first
			}
			return append(first, second...)
		}
	}
	return scanPhrase(command)
}

var scanWords = regexp.MustCompile(`^(walk|look|run|jump|turn)(?:( opposite| around)? (left|right))?( twice| thrice)?$`)

func scanPhrase(phrase string) (actions []string) {
	words := scanWords.FindStringSubmatch(phrase)
	if words == nil {
		return nil
	}
	verb, manner, direction, times := words[1], words[2], words[3], words[4]
	if direction != "" {
		actions = append(actions, "I_TURN_"+strings.ToUpper(direction))
	}
	if manner == " opposite" {
		actions = slices.Repeat(actions, 2)
	}
	if verb != "turn" {
		actions = append(actions, "I_"+strings.ToUpper(verb))
	} else if direction == "" {
		return nil
	}
	if manner == " around" {
		actions = slices.Repeat(actions, 4)
	}
	return slices.Repeat(actions, map[string]int{"": 1, " twice": 2, " thrice": 3}[times])
}

func TestRecombinedCommandsFollowSCANsGrammar(t *testing.T) {
	t.Parallel()
	pairs := recombined(t, realStore(t, "train", "scan/original/tasks_train_addprim_jump.txt"), 5000)
	right, jumping := 0, 0
	for command, actions := range pairs {
		if slices.Equal(scanActions(command), strings.Fields(actions)) {
			right++
		}
		if strings.Contains(command, "jump") {
			jumping++
		}
	}
	t.Logf("%d pairs, %d right, %d with jump", len(pairs), right, jumping)
	if right < 4950 || jumping < 4950 {
		t.Errorf("of %d pairs, %d are right and %d have jump", len(pairs), right, jumping)
	}
}

func TestRecombineSpreadsRareWordsAndNestsDeeply(t *testing.T) {
	t.Parallel()
	pairs := recombined(t, realStore(t, "train", "cogs/train.tsv"), 50_000)
	count := func(pattern string) (n int) {
		wanted := regexp.MustCompile(pattern)
		for text, program := range pairs {
			if wanted.MatchString(text + "\t" + program) {
				n++
			}
		}
		return n
	}
	for what, pattern := range map[string]string{
		"a subject as an object":      `theme = \* hedgehog`,
		"an object as a subject":      `^Charlie .*\t\w+ \( agent = Charlie`,
		"a primitive noun":            `agent = \* shark`,
		"a primitive name":            `theme = Paula`,
		"a primitive verb":            `xcomp = crawl`,
		"an active verb as a passive": `was blessed.*bless \( theme`,
		"a passive verb as an active": `squeeze \( agent = [^,]*, theme`,
		"an intransitive with object": `shatter \( agent = [^,]*, theme`,
		"another dative":              `teleport \( agent = [^,]*, theme = [^,]*, recipient`,
		"a modified subject":          `\t\w+ \( agent = [^,]*nmod`,
		"ten clauses":                 `( that .*){10}\t`,
		"ten modifiers":               `(nmod \. \w+ = [^,)]*){10}`,
	} {
		n := count(pattern)
		if n < 10 {
			t.Errorf("%s: only %d pairs", what, n)
		}
	}
	for what, pattern := range map[string]string{
		"a wrong capital":        `^[a-z]| (The|A) |\b(emma|lina|paula)\b`,
		"a name with an article": `\b([Tt]he|[Aa]) (Emma|Lina|Paula)\b`,
		"a wrong participle":     `was (ate|gave|saw|drew) `,
		"a wrong intransitive":   `\tshatter \( agent = \w+ \)$`,
	} {
		n := count(pattern)
		if n > 0 {
			t.Errorf("%s: %d pairs", what, n)
		}
	}
}

func TestRecombineKeepsVariablesBound(t *testing.T) {
	t.Parallel()
	pairs := recombined(t, realStore(t, "train", "logic/geo_lambda_calculus_train.tsv"), 3000)
	if len(pairs) != 3000 {
		t.Errorf("%d pairs", len(pairs))
	}
	tokens := regexp.MustCompile(`[()]|\$\d(:\w)?`)
	for _, program := range slices.Sorted(maps.Values(pairs)) {
		var scopes []string // the variable that each open bracket binds, if any
		for _, token := range tokens.FindAllString(program, -1) {
			name, _, binds := strings.Cut(token, ":")
			switch {
			case token == "(":
				scopes = append(scopes, "")
			case token == ")":
				scopes = scopes[:len(scopes)-1]
			case binds:
				scopes[len(scopes)-1] = name
			case !slices.Contains(scopes, name):
				t.Fatalf("%s is free in %s", name, program)
			}
		}
	}
}

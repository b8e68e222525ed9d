package repl

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/builtins"
	"github.com/graft/graft/corpora/wordnet"
)

const referencePath = "../docs/reference.md"

func compile(t *testing.T, sources ...graft.Source) *graft.Program {
	t.Helper()
	program, err := graft.Compile(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// TestReferenceIsCurrent checks docs/reference.md against what .help knows, or with GRAFT_UPDATE=1 writes it.
func TestReferenceIsCurrent(t *testing.T) {
	want := reference(t)
	if os.Getenv("GRAFT_UPDATE") != "" {
		if err := os.WriteFile(referencePath, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(referencePath); err != nil || string(got) != want {
		t.Errorf("%s is out of date (%v); run: GRAFT_UPDATE=1 go test ./repl", referencePath, err)
	}
}

// userRules are the shipped rule files that users call. The others are the steps
// of these, and only .help and graft rules describe them.
var userRules = []string{
	"scope", "trees", "english", "wordnet",
	"entities", "compositional", "pick",
	"recombine", "fit", "subs", "subs_subtree", "subs_argument", "subs_answerable", "subs_scan", "geca", "scfg", "subs_sbn", "draws",
	"ellipsis", "ellipsis_report", "vpe_resolve", "vpe_augment",
	"smatch", "errors", "tree_errors", "equivalence", "geoquery",
}

const referenceOpening = "# Reference\n\n" +
	"This page lists the [stored relations](#stored-relations), the [built-ins](#built-ins) and the [rule files](#rule-files) that a query can use.\n" +
	"In the REPL, `.help NAME` gives an example of each. The page is generated, by `GRAFT_UPDATE=1 go test ./repl`.\n"

const rulesOpening = "\n## Rule files\n\n" +
	"Add one with `--rules NAME`, or with `.use NAME.` in a file. `graft rules NAME` prints it, with its parameters.\n" +
	"`graft rules` also lists the helper files that these are made of.\n"

func reference(t *testing.T) string {
	var page strings.Builder
	page.WriteString(referenceOpening)

	page.WriteString("\n## Stored relations\n\n")
	for _, p := range compile(t).Predicates() {
		if p.Origin == stored {
			page.WriteString(entry(p))
		}
	}

	page.WriteString("\n## Built-ins\n")
	for _, topic := range builtins.Topics() {
		fmt.Fprintf(&page, "\n### %s\n\n", topic.Name)
		for _, b := range topic.Builtins {
			page.WriteString(entry(graft.Predicate{Name: b.Name, Params: b.Params, Doc: b.Doc}))
		}
	}

	page.WriteString(rulesOpening)
	for _, file := range userRules {
		page.WriteString(ruleFileSection(t, file))
	}
	return page.String()
}

// ruleFileSection describes what a file exports. What it passes on from another
// file of userRules is left to that file's section.
func ruleFileSection(t *testing.T, file string) string {
	if !slices.Contains(graft.ShippedRules(), file) {
		t.Fatalf("no rule file %s is shipped", file)
	}
	var entries strings.Builder
	for _, p := range exportsOf(file) {
		origin := strings.TrimSuffix(p.Origin, ".dl")
		if origin == file || !slices.Contains(userRules, origin) {
			entries.WriteString(entry(p))
		}
	}
	purpose, _, _ := strings.Cut(prefaceOf(file), "\n")
	section := fmt.Sprintf("\n### %s\n\n%s\n\n%s", file, purpose, entries.String())
	return strings.TrimRight(section, "\n") + "\n"
}

func entry(p graft.Predicate) string {
	markdown := strings.NewReplacer("<", "&lt;", "*", `\*`, `\`, `\\`)
	return fmt.Sprintf("- `%s`: %s\n", signature(p), markdown.Replace(summaryOf(p)))
}

func TestExamplesRun(t *testing.T) {
	db, err := graft.Samples()
	if err != nil {
		t.Fatal(err)
	}
	check := func(query *graft.Query) {
		rows, err := db.Run(t.Context(), query)
		if errors.Is(err, wordnet.ErrMissing) {
			t.Logf("skipping %s: %v", query.Text(), err)
			return
		}
		if err != nil {
			t.Errorf("%s: %v", query.Text(), err)
			return
		}
		defer rows.Close()
		if rows.Len() == 0 {
			t.Errorf("%s has no answer on the samples", query.Text())
		}
	}
	program := compile(t)
	for _, p := range program.Predicates() {
		query, err := program.Prepare(p.Example)
		if err != nil || p.Doc == "" || !strings.Contains(p.Example, p.Name+"(") {
			t.Errorf("%s needs documentation and an example of itself: %v", indicatorOf(p), err)
			continue
		}
		check(query)
	}
	for _, query := range compile(t, graft.RuleText("primer", primer)).Queries() {
		check(query)
	}
}

func TestShippedFilesAreDocumented(t *testing.T) {
	for _, file := range graft.ShippedRules() {
		t.Run(file, func(t *testing.T) {
			for _, p := range compile(t, graft.RuleFile(file)).Predicates() {
				if p.Doc == "" {
					t.Errorf("%s has no comment above it in %s", indicatorOf(p), p.Origin)
				}
			}
		})
	}
}

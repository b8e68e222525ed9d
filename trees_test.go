package graft_test

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// loadTrees loads an input, and fails unless every record is well-formed.
func loadTrees(t *testing.T, db *graft.DB, name string, input graft.Input, options graft.ReadOptions) {
	t.Helper()
	loaded, err := db.Load(t.Context(), name, []graft.Input{input}, graft.LoadOptions{ReadOptions: options})
	if err != nil || loaded.IllFormed > 0 {
		t.Fatalf("%s loads as %+v, %v", input.Path, loaded, err)
	}
}

// answersOf returns each row of a query's answer, with bars between its cells.
func answersOf(t *testing.T, db *graft.DB, goal string) (answers []string) {
	t.Helper()
	rows, err := db.Query(t.Context(), goal)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	for i := range rows.Len() {
		var cells []string
		for j := range rows.Columns() {
			cells = append(cells, rows.At(i, j).String())
		}
		answers = append(answers, strings.Join(cells, " | "))
	}
	return answers
}

func treeStore(t *testing.T, files ...string) *graft.DB {
	db := graft.Memory()
	for i, file := range files {
		loadTrees(t, db, string(rune('a'+i)), graft.Input{Path: "trees.tsv", Reader: strings.NewReader(file)}, graft.ReadOptions{})
	}
	return db
}

func TestNumeralsKeepTheirSpellingInNames(t *testing.T) {
	db := treeStore(t, "one\tf(2.50)\n", "two\tmale.n.02 Name 007 Quantity 04\n", "three\t(n / name :op1 007 :op2 7)\n")
	for _, goal := range []string{
		"meaning(_, f('2.50'))", `constant(N, "Name", '007'), constant(N, "Quantity", 4)`, "constant(N, op1, '007'), constant(N, op2, 7)",
	} {
		got := answersOf(t, db, goal)
		if len(got) != 1 {
			t.Errorf("%s gives %q", goal, got)
		}
	}
}

func TestEachCorpusSpellsItsOwnTerms(t *testing.T) {
	db := treeStore(t, "one\t( f 007 ( g 2.50 7 ) )\n", "two\tf(007,g(A,'b c'))\n", "three\tf ( g = * x )\n")
	for goal, want := range map[string][]string{
		"meaning(_, M) select M order by M":            {"f ( g = * x )", "( f 007 ( g 2.50 7 ) )", "f(007,g(A,'b c'))"},
		"subterm(N, g(_, 7))":                          {"a:1#2:( g 2.50 7 )"},
		"subterm(_, _T), _T = g(_, 7), P = pair([_T])": {"pair([( g 2.50 7 )])"},
	} {
		got := answersOf(t, db, goal)
		if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("%s gives %q, want %q", goal, got, want)
		}
	}
}

func TestTreesThatHoldTheirWordsAreAligned(t *testing.T) {
	db := treeStore(t, "to go to 6 o ' clock\t[IN:A [SL:B to 6 o'clock ] [SL:C ] ]\nother words\t[IN:D other things ]\n")
	for goal, want := range map[string][]string{
		"node(_N, _, F), span(_N, From, To) order by From, To": {"IN:A | 0 | 6", "to | 2 | 2", "SL:B | 2 | 6", "6 | 3 | 3", "o'clock | 4 | 6"},
		"node(_N, _, F), leaf(_N, From, _) order by From":      {"to | 2", "6 | 3", "o'clock | 4"},
	} {
		got := answersOf(t, db, goal)
		if !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", goal, got, want)
		}
	}
}

func TestRealTreesPrintFromTheirStoredTerms(t *testing.T) {
	for pattern, choices := range map[string][]graft.ReadOptions{
		"logic/[ao]*": {{}}, "logic/geo_[lp]*": {{}}, "cogs/[tg]*": {{}}, "scan/original/*": {{}},
		"logic/geo_sql*": {{As: "tokens"}}, "cogs/*dev*": {{As: "tokens", MeaningKey: "2", TextKey: "1"}},
		"top/PIZZA*":    {{MeaningKey: "dev.TOP"}, {MeaningKey: "dev.EXR"}},
		"top/hinglish*": {{MeaningKey: "en_parse", TextKey: "en_query"}, {MeaningKey: "cs_parse", TextKey: "cs_query"}},
	} {
		paths := testenv.Glob(t, filepath.Join(testenv.Data(t), pattern))
		for _, path := range paths {
			for _, options := range choices {
				db := graft.Memory()
				written := new(bytes.Buffer)
				loadTrees(t, db, "c", graft.Input{Path: path}, options)
				if _, err := db.Export(t.Context(), "c", graft.ExportOptions{Writer: written, Format: "lines"}); err != nil {
					t.Fatal(err)
				}
				printed := answersOf(t, db, "meaning(D, M) order by D")
				for i, want := range strings.Split(strings.TrimSpace(written.String()), "\n") {
					_, got, _ := strings.Cut(printed[i], " | ")
					if strings.ReplaceAll(got, " ", "") != strings.ReplaceAll(want, " ", "") {
						t.Fatalf("%s: %s is printed as %s", path, want, got)
					}
				}
			}
		}
	}
}

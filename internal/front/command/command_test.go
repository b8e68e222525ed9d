package command

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
)

func TestEveryFieldIsDescribedOnce(t *testing.T) {
	for _, c := range All() {
		form := c.New()
		for _, f := range form.Fields {
			if form.Lookup(f.Name) != f {
				t.Errorf("%s has two fields called %s", c.Name(), f.Name)
			}
			if !f.IsArgument() && (f.Help == "" || f.IsSwitch() != (f.Placeholder == "")) {
				t.Errorf("%s: %s needs help, and a word for its value unless it is a switch", c.Name(), f.Name)
			}
			if strings.Contains(f.Help, "--") {
				t.Errorf("%s: the help of %s names a flag", c.Name(), f.Name)
			}
		}
	}
}

func TestQueryNeedsNoFrontEnd(t *testing.T) {
	form := Named("query").New()
	if err := errors.Join(form.Lookup("goal").Set("doc(_, Corpus, _)"), form.Lookup("in").Set("pmb")); err != nil {
		t.Fatal(err)
	}
	report, err := form.Run(t.Context(), Env{Store: "none.db", UseSamples: true})
	if err != nil {
		t.Fatal(err)
	}
	defer report.Close()
	var cells []string
	err = report.EachTable(func(table Table) error {
		for row := range table.Cells.Len() {
			text, _ := table.Cells.AppendCell(nil, row, 0)
			cells = append(cells, string(text))
		}
		return nil
	})
	if err != nil || !slices.Equal(cells, []string{"pmb"}) {
		t.Errorf("got %q, %v", cells, err)
	}
}

func TestFrontEndSpellsTheFieldsInAnError(t *testing.T) {
	keyword := func(name field.Name) string { return string(name) + "=" }
	for want, request := range map[string][]string{
		"goal= is missing":                      {"query"},
		`add ".use ellipsis." or rules=`:        {"query", "goal", "vpe(A, B)"},
		"sample= must be at least 1":            {"augment", "sample", "0"},
		"a split by query needs where=":         {"split", "corpus", "geo", "by", "query"},
		"diff= cannot be combined with per-doc": {"score", "gold", "geo", "predictions", "geo", "diff", "1", "per-doc", "true"},
	} {
		form := Named(request[0]).New()
		for pair := range slices.Chunk(request[1:], 2) {
			if err := form.Lookup(field.Name(pair[0])).Set(pair[1]); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := form.Run(t.Context(), Env{Store: "none.db", UseSamples: true}); err == nil || !strings.Contains(field.Spell(err, keyword), want) {
			t.Errorf("%q: got %v, want %s", request, err, want)
		}
	}
}

func TestDefaultsAreThoseOfTheGoAPI(t *testing.T) {
	if seed := Named("split").New().Request.(*Split).Seed; seed != (graft.SplitOptions{}).Seed {
		t.Errorf("split's seed is %d", seed)
	}
	if help := Named("augment").New().Lookup("feed").Help; !strings.Contains(help, strconv.Itoa(graft.DefaultFeed)) {
		t.Errorf("the help gives another default: %s", help)
	}
}

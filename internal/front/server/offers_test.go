package server

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/docs"
	"github.com/graft/graft/lang/datalog"
)

// storeOf returns a store with a corpus for each file, which is named without its extension.
func storeOf(t *testing.T, paths ...string) Config {
	config := onSamples
	config.Store, config.UseSamples = filepath.Join(t.TempDir(), "graft.db"), false
	db, err := graft.Open(config.Store)
	check(t, err)
	for _, path := range paths {
		name, _, _ := strings.Cut(filepath.Base(path), ".")
		_, err := db.Load(t.Context(), name, []graft.Input{{Path: path}}, graft.LoadOptions{})
		check(t, err)
	}
	return config
}

func sampleFiles() (paths []string) {
	for _, name := range strings.Fields("amr.amr cogs.tsv geo.jsonl lambda.tsv pmb.sbn prolog.tsv scan.txt top.tsv") {
		paths = append(paths, "../../../corpora/samples/"+name)
	}
	return paths
}

// wantRows fails unless a query gives rows, and no hint that it is amiss.
func wantRows(t *testing.T, config Config, r request) table {
	t.Helper()
	tables, err := job{Config: config, Request: r}.answer(t.Context())
	if err != nil || tables[0].Total == 0 || len(tables[0].Hints) > 0 {
		t.Fatalf("%s in %v: %v %+v", r.Goal, r.In, err, tables)
	}
	return tables[0]
}

func TestEveryOfferGivesRowsAndTheFirstFindsItsNode(t *testing.T) {
	config := storeOf(t, sampleFiles()...)
	catalogue, err := job{Config: config}.catalogue(t.Context())
	check(t, err)
	for _, corpus := range catalogue.Corpora {
		in := []string{corpus.Name}
		nodes := wantRows(t, config, request{Goal: "doc(_D, _, _), (concept(N, _D, _, _, _) ; node(N, _D, _)) order by N desc limit 5", In: in})
		for _, row := range nodes.Rows {
			at := row.Figures[0].Reference
			offers, err := job{Config: config, Request: request{reference: at, Node: at.Nodes[0], In: in}}.offers(t.Context())
			if err != nil || len(offers) == 0 {
				t.Fatalf("%s: %v, %v", row.Cells, offers, err)
			}
			wantRows(t, config, request{Goal: offers[0].Goal + ", shown_as(X, " + datalog.Quote(row.Cells[0]) + ")", In: in})
			forWord, err := job{Config: config, Request: request{Text: row.Figures[0].Sentence[0].Text, In: in}}.offers(t.Context())
			if err != nil || len(forWord) == 0 {
				t.Fatalf("the first word of %s: %v, %v", row.Cells, forWord, err)
			}
			for _, o := range append(offers, forWord...) {
				if got := wantRows(t, config, request{Goal: o.Goal, In: in}).Total; got != o.Rows {
					t.Errorf("%s promises %d rows, and gives %d", o.Goal, o.Rows, got)
				}
			}
		}
	}
}

func TestTypedTextStaysText(t *testing.T) {
	words := []string{`a"),doc(_,_,_),X=("`, `back\slash\`, "not", "$n", "%", "X", "12", "Größe", "${1}"}
	path := filepath.Join(t.TempDir(), "odd.jsonl")
	var lines []byte
	for _, word := range words {
		line, err := json.Marshal(map[string]string{"text": "say " + word + " now", "meaning": "answer(all)"})
		check(t, err)
		lines = append(append(lines, line...), '\n')
	}
	check(t, os.WriteFile(path, lines, 0o600))
	config := storeOf(t, path)
	for _, word := range words {
		for _, typed := range []string{word, word + " now"} {
			found := wantRows(t, config, request{Goal: `"` + typed + `"`})
			if got := bracketed(found.Rows[0].Figures[0].Sentence); found.Total != 1 || !strings.Contains(got, "["+typed+"]") {
				t.Errorf("%s finds %d rows, first %q", typed, found.Total, got)
			}
		}
	}
}

func TestEveryQuestionThatIsOfferedGivesRows(t *testing.T) {
	config := storeOf(t, sampleFiles()...)
	catalogue, err := job{Config: config}.catalogue(t.Context())
	check(t, err)
	var offered []question
	for _, topic := range catalogue.Topics {
		questions, err := job{Config: config, Request: request{Text: topic}}.questions(t.Context())
		check(t, err)
		offered = append(offered, questions...)
	}
	for _, q := range offered {
		wantRows(t, config, request{Goal: q.goal(), Rules: q.Rules, In: q.In})
	}
	for title, corpus := range map[string]string{"Which verbs are commonest?": "pmb", "What stands at the top of a graph?": "amr", "Where does a verb occur, in whatever form?": "pmb"} {
		if !slices.ContainsFunc(offered, func(q question) bool { return q.Title == title && slices.Equal(q.In, []string{corpus}) }) {
			t.Errorf("%q is not offered on %s", title, corpus)
		}
	}
}

func TestTheCookbookIsRead(t *testing.T) {
	recipes := recipesIn(docs.Cookbook)
	if titles := strings.Count(docs.Cookbook, "\n### "); len(recipes) < titles*3/4 {
		t.Errorf("only %d of %d titles are read", len(recipes), titles)
	}
	for _, r := range recipes {
		if r.In != nil && r.notation == "" {
			t.Errorf("%s: the cookbook never says what it loaded as %s", r.Title, r.In[0])
		}
	}
}

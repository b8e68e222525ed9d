package graft

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/lang"
)

func tempStore(t *testing.T) *DB {
	db, err := Open(filepath.Join(t.TempDir(), "graft.db"))
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func inputText(text string) []Input { return []Input{{Path: "input", Reader: strings.NewReader(text)}} }

func TestLoadSummarisesAndReportsProgress(t *testing.T) {
	db := tempStore(t)
	var steps []int
	text := strings.Repeat("Rain.\train.v.01\n", 2100) + "No.\tno.n.01 Agent +1\nNo.\tno.n.01 Agent\n"
	summary, err := db.Load(t.Context(), "c", inputText(text), LoadOptions{Progress: func(done, total int) { steps = append(steps, total-done) }})
	if err != nil {
		t.Fatal(err)
	}
	c := summary.Corpus
	if c.Notation != "sbn" || c.Documents != 2102 || c.Tokens != 4204 || c.Nodes != 2102 || c.IllFormed != 2 ||
		!reflect.DeepEqual(c.Reasons, map[string]int{"dangling": 1, "syntax": 1}) {
		t.Errorf("the summary is %+v", c)
	}
	if !slices.Equal(steps, []int{1078, 54, 0}) {
		t.Errorf("the records left were %v", steps)
	}
	list, err := db.Corpora(t.Context())
	if err != nil || !reflect.DeepEqual(list, []Corpus{summary.Corpus}) {
		t.Errorf("the store lists %+v, %v", list, err)
	}
	_, err = db.Load(t.Context(), "c", inputText(text), LoadOptions{})
	if !errors.Is(err, ErrExists) {
		t.Errorf("a second load gives %v", err)
	}
}

func TestFailedLoadCreatesNothing(t *testing.T) {
	db := tempStore(t)
	const sound = "rivers\triver(all)\n"
	for _, name := range []string{"", "a,b", "data/train.json", "-x", "a\x1b", "a:b", strings.Repeat("a", 101)} {
		_, err := db.Load(t.Context(), name, inputText(sound), LoadOptions{})
		if err == nil {
			t.Errorf("%q named a corpus", name)
		}
	}
	_, err := db.Load(t.Context(), "c", inputText("Dear sir, (\n"), LoadOptions{})
	if err == nil {
		t.Error("a letter was loaded")
	}
	ctx, cancel := context.WithCancel(t.Context())
	_, err = db.Load(ctx, "c", inputText(strings.Repeat(sound, 5000)), LoadOptions{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled load gives %v", err)
	}
	_, err = db.Corpora(t.Context())
	if db.Exists() || !errors.Is(err, ErrNoStore) {
		t.Errorf("there is a store: %v", err)
	}
}

func checkComesBack(t *testing.T, db *DB, want *corpora.Corpus) {
	t.Helper()
	if err := db.put(t.Context(), true, ask.Named{Name: "c", Corpus: want}); err != nil {
		t.Fatal(err)
	}
	got, err := db.records(t.Context(), "c")
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(got.Spelling, want.Spelling) || !slices.Equal(got.Lexicon, want.Lexicon) {
		t.Errorf("got %+v and %v, want %+v and %v", got.Spelling, got.Lexicon, want.Spelling, want.Lexicon)
	}
	if !slices.EqualFunc(got.Records, want.Records, func(a, b corpora.Record) bool {
		return a.ID == b.ID && a.Text == b.Text && a.Meaning == b.Meaning && a.Induced == b.Induced && a.Confidence == b.Confidence &&
			slices.Equal(a.Spans, b.Spans) && slices.Equal(a.Fields, b.Fields)
	}) {
		t.Error("the records differ")
	}
}

func TestCorpusComesBackExactly(t *testing.T) {
	db := tempStore(t)
	checkComesBack(t, db, &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.SBN}})
	checkComesBack(t, db, &corpora.Corpus{
		Spelling: corpora.Spelling{Notation: lang.FunQL},
		Records: []corpora.Record{
			{ID: "1", Text: "rivers", Meaning: "river (  all )", Spans: []corpora.Span{{From: 0, To: 0, Type: "river"}}, Induced: true, Confidence: 1.0 / 3},
			{ID: "1", Meaning: "f((", Fields: []corpora.Field{{Key: "k", JSON: "1.50"}, {Key: "k", JSON: `"\u0000"`}}},
			{},
		},
		Lexicon: []corpora.LexiconEntry{{Phrase: "z", Category: "river", Probability: 1}, {Phrase: "1", Category: "0", Probability: 1e-300}},
	})
}

func TestRealCorporaComeBackExactly(t *testing.T) {
	db := tempStore(t)
	for _, name := range []string{
		"pmb/4.0.0/en-dev.sbn", "pmb/5.1.0/en/test-long.sbn", "pmb/predictions/en-long.byt5.sbn",
		"geoquery/query-split/train-induced.json", "scan/dev_right_spans.json",
	} {
		corpus, _, err := format.Read(t.Context(), []Input{{Path: filepath.Join(testenv.Data(t), name)}}, ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		checkComesBack(t, db, corpus)
	}
	if err := db.Check(t.Context()); err != nil {
		t.Fatal(err)
	}
}

func TestQueriesDuringLoadsSeeWholeCorpora(t *testing.T) {
	db := tempStore(t)
	load := func(word string, records int) {
		text := strings.Repeat(word+"\t"+word+".v.01\n", records)
		if _, err := db.Load(t.Context(), "c", inputText(text), LoadOptions{Replace: true}); err != nil {
			t.Error(err)
		}
	}
	load("rain", 1500)
	var loaded atomic.Bool
	var readers sync.WaitGroup
	for range 3 {
		readers.Go(func() {
			for !loaded.Load() {
				rows, err := db.Query(t.Context(), "concept(V, D, L, _, _), text(D, L) select L, count(V) as N")
				if err != nil {
					t.Error(err)
					return
				}
				got := fmt.Sprint(rows.Len(), rows.Row(0))
				err = rows.Close()
				if err != nil || got != "1 [rain 1500]" && got != "1 [snow 2500]" {
					t.Errorf("a query gave %s, %v", got, err)
				}
			}
		})
	}
	for range 3 {
		load("snow", 2500)
		load("rain", 1500)
	}
	loaded.Store(true)
	readers.Wait()
}

func TestExamplesOfStoredRelationsHaveAnswers(t *testing.T) {
	db, err := Samples()
	if err != nil {
		t.Fatal(err)
	}
	for _, relation := range bank.Schema() {
		rows, err := db.Query(t.Context(), relation.Example)
		if err != nil {
			t.Fatal(err)
		}
		err = rows.Close()
		if err != nil || rows.Len() == 0 {
			t.Errorf("%s has no answer: %v", relation.Example, err)
		}
	}
}

func TestLoadThroughDiskAndPastItsMemory(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "word%d %s\tf(a%d)\n", i, strings.Repeat("x", 500), i)
	}
	db := tempStore(t)
	load := func(name string, limit int64) error {
		space := scratch.New(t.TempDir(), limit, 0)
		defer space.Close()
		_, err := db.load(t.Context(), name, &format.Stream{Inputs: inputText(text.String()), Space: space}, LoadOptions{})
		return err
	}
	runtime.GC()
	runtime.GC() // the second empties the pools, so that no garbage makes room for the load
	err := load("refused", 1)
	if !errors.Is(err, ErrNoMemory) || db.Exists() {
		t.Errorf("with no memory, a load gives %v", err)
	}
	if err := errors.Join(load("c", 1<<30), db.Check(t.Context())); err != nil {
		t.Fatal(err)
	}
	rows, err := db.Query(t.Context(), `doc(D, _, "3000"), token(D, 0, word2999), meaning(D, f(a2999))`)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	if rows.Len() != 1 {
		t.Errorf("the last record is found %d times", rows.Len())
	}
}

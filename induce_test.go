package graft_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft"
)

func TestInduceLeavesAChangedCorpusAlone(t *testing.T) {
	path := filepath.Join(t.TempDir(), "graft.db")
	load := func(text string) {
		other, _ := graft.Open(path)
		input := graft.Input{Path: "q.tsv", Reader: strings.NewReader(text + "\tanswer(river(all))\n")}
		if _, err := other.Load(t.Context(), "q", []graft.Input{input}, graft.LoadOptions{Replace: true}); err != nil {
			t.Fatal(err)
		}
	}
	load("old rivers")
	db, _ := graft.Open(path)
	_, err := db.Induce(t.Context(), "q", graft.InduceOptions{Progress: func(int, int) { load("new rivers") }})
	if !errors.Is(err, graft.ErrChanged) {
		t.Errorf("got %v", err)
	}
	documents, err := db.Documents(t.Context(), "q", "1")
	if err != nil || documents[0].Text != "new rivers" || documents[0].Spans != nil {
		t.Errorf("got %+v, %v", documents, err)
	}
}

func TestLoadLearnsTheWordsOfAnotherLanguage(t *testing.T) {
	var rows strings.Builder
	verbs := map[string]string{"see": "näkee", "eat": "syö", "want": "haluaa"}
	nouns := map[string]string{"dog": "koira", "fish": "kala", "bird": "lintu"}
	for range 10 {
		for verb, word := range verbs {
			for agent, subject := range nouns {
				for theme, object := range nouns {
					fmt.Fprintf(&rows, "%s %s %s.\t%s.n.01 %s.v.01 Agent -1 Theme +1 %s.n.01\n", subject, word, object, agent, verb, theme)
				}
			}
		}
	}
	db, _ := graft.Open(filepath.Join(t.TempDir(), "graft.db"))
	loaded, err := db.Load(t.Context(), "fi", []graft.Input{{Path: "fi.tsv", Reader: strings.NewReader(rows.String())}}, graft.LoadOptions{})
	if err != nil || loaded.Induced != 270 || loaded.Aligned != 270 {
		t.Fatalf("got %+v, %v", loaded, err)
	}
	again, err := db.Induce(t.Context(), "fi", graft.InduceOptions{})
	if err != nil || again.Learned != 270 || again.Phrases != len(verbs)+len(nouns) {
		t.Errorf("got %+v, %v", again, err)
	}
}

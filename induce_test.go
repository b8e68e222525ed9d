package graft_test

import (
	"errors"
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

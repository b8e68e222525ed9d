package main

import (
	"flag"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/internal/front/console"
)

var shellQueries = flag.Int("shell-queries", 10_000, "the number of queries in TestLongShellKeepsItsSize")

// A lineSource is a script whose lines are made as they are read. It ends at an empty one.
type lineSource func() string

func (next lineSource) Read(p []byte) (int, error) {
	if line := next(); line != "" {
		return copy(p, line+"\n"), nil
	}
	return 0, io.EOF
}

func TestLongShellKeepsItsSize(t *testing.T) {
	const bytesPerQuery = 2000 // 20 MB over 10,000 queries
	store := filepath.Join(t.TempDir(), "graft.db")
	db, _ := graft.Open(store)
	corpus := graft.Input{Path: "geo.tsv", Reader: strings.NewReader("rivers in texas\tanswer(river(loc_2(stateid('texas'))))\n")}
	if _, err := db.Load(t.Context(), "geo", []graft.Input{corpus}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	goals := []string{
		`N = count { X : node(X, _, _), not child(_, _, X) }, M = N + %d.`,
		`text(D, T), string_concat(T, " %d", S).`,
		`between(1, 200, I), T = pair(I, [%d, I]).`,
	}
	var asked int
	var early, late int64
	a := &app{Console: console.Console{Stdout: io.Discard, Stderr: io.Discard}}
	a.Stdin = lineSource(func() string {
		asked++
		if asked > *shellQueries {
			late = testenv.LiveHeap()
			return ""
		}
		if asked == 100 {
			early = testenv.LiveHeap()
		}
		return fmt.Sprintf(goals[asked%len(goals)], asked)
	})
	if _, err := a.execute(t.Context(), []string{"--db", store}); err != nil {
		t.Fatal(err)
	}
	t.Logf("the heap grew by %d bytes", late-early)
	if late-early > int64(*shellQueries*bytesPerQuery) {
		t.Errorf("that is too much for %d queries", *shellQueries)
	}
}

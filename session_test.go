package graft_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// sampleStore returns a store in a file, with the samples in it.
func sampleStore(t *testing.T) *graft.DB {
	samples, err := graft.Samples()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	db, _ := graft.Open(filepath.Join(dir, "graft.db"))
	for _, name := range []string{"geo", "pmb"} {
		path := filepath.Join(dir, name+".jsonl")
		_, exportErr := samples.Export(t.Context(), name, graft.ExportOptions{Path: path})
		_, loadErr := db.Load(t.Context(), name, []graft.Input{{Path: path}}, graft.LoadOptions{})
		if err := errors.Join(exportErr, loadErr); err != nil {
			t.Fatal(err)
		}
	}
	return db
}

// asker begins a session, and returns it with a function that answers a goal in it.
func asker(t *testing.T, db *graft.DB, program *graft.Program, options ...graft.Option) (*graft.Session, func(string) *graft.Rows) {
	session, err := db.Session(t.Context(), program, options...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session, func(goal string) *graft.Rows {
		query, err := program.Prepare(goal)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := session.Run(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		return rows
	}
}

func TestLongSessionKeepsItsSize(t *testing.T) {
	plain := []string{
		`doc(D, _, "id%d")`,
		`N = count { X : node(X, _, _), not child(_, _, X) }, M = N + %d`,
		`token(_, I, W), I < %d select W, count(I) as N order by N desc limit 3`,
		`text(D, T), string_concat(T, " %d", S)`,
		`between(1, 200, I), T = pair(I, [%d, I])`,
		`S = "%d` + strings.Repeat("long ", 1000) + `"`,
	}
	db := sampleStore(t)
	for name, c := range map[string]struct {
		program *graft.Program
		goals   []string
	}{
		"plain": {mustCompile(t), plain},
		"ellipsis": {mustCompile(t, graft.RuleFile("ellipsis")), append([]string{
			`vpe(S, A), concept(A, D, L, _, _), string_concat(L, "%d", Name)`,
			`N = count { D : doc(D, pmb, _), not (vpe(S, _), concept(S, D, _, _, _)) }, N < %d`,
		}, plain...)},
	} {
		t.Run(name, func(t *testing.T) {
			_, ask := asker(t, db, c.program)
			var early int64
			for i := 1; i <= 10_000; i++ {
				ask(fmt.Sprintf(c.goals[i%len(c.goals)], i))
				if i == 100 {
					early = testenv.LiveHeap()
				} else if i%1000 == 0 {
					grown := testenv.LiveHeap() - early
					t.Logf("after %d queries: %+d kB", i, grown/1000)
					if grown > 30e6 {
						t.Fatalf("the heap has grown by %d MB after %d queries", grown/1e6, i)
					}
				}
			}
		})
	}
}

func TestManySessionsKeepTheirSize(t *testing.T) {
	db := sampleStore(t)
	scopes := [][]graft.Option{nil, {graft.In("geo")}}
	before := testenv.LiveHeap()
	for i := 1; i <= 10_000; i++ {
		goal := fmt.Sprintf(`doc(D, geo, "3"), token(D, _, W), string_concat(W, "%d%s", S)`, i, strings.Repeat("long ", 400))
		rows, err := db.Query(t.Context(), goal, scopes[i%len(scopes)]...)
		if err != nil || rows.Len() == 0 || rows.Close() != nil {
			t.Fatalf("query %d has no rows: %v", i, err)
		}
		if i%1000 != 0 {
			continue
		}
		// All the values would take 150 MB. Each of the two banks may hold 16 MB of them.
		if grown := testenv.LiveHeap() - before; grown > 45e6 {
			t.Fatalf("the heap has grown by %d MB after %d queries", grown/1e6, i)
		}
	}
}

func TestLaterSessionsFollowTheirRulesAndParameters(t *testing.T) {
	db, dir := sampleStore(t), t.TempDir()
	used := filepath.Join(dir, "used.dl")
	answer := func(mark string, options ...graft.Option) string {
		rules := `.use "used.dl". .param n 0. word(W, M) :- doc(D, geo, "3"), token(D, $n, W), mark(M).`
		source := graft.RuleText(filepath.Join(dir, "main.dl"), rules)
		if mark != "" {
			source = graft.RuleText("main.dl", strings.Replace(rules, `.use "used.dl".`, "mark("+mark+").", 1))
		}
		session, ask := asker(t, db, mustCompile(t, source), options...)
		defer session.Close()
		return fmt.Sprint(ask("word(W, M)").Row(0))
	}
	seen := map[string]bool{}
	for range 2 {
		for _, mark := range []string{"a", "b"} {
			if err := os.WriteFile(used, []byte("mark(used_"+mark+")."), 0o666); err != nil {
				t.Fatal(err)
			}
			seen[answer("")] = true
			seen[answer(mark)] = true
			seen[answer(mark, graft.Set("n", graft.Int(1)))] = true
		}
	}
	if len(seen) != 6 {
		t.Errorf("six questions, each asked twice, have the answers %v", seen)
	}
}

func TestLaterSessionsComputeTheirTablesAgain(t *testing.T) {
	db := sampleStore(t)
	program := mustCompile(t, graft.RuleText("words.dl", `.table word/1. word(W) :- token(_, _, W).`))
	for _, options := range [][]graft.Option{nil, {graft.Profiled()}} {
		session, ask := asker(t, db, program, options...)
		words := ask("word(W)").Len()
		derives := func(rule graft.RuleProfile) bool { return rule.Name == "word/1" && rule.Rows >= int64(words) }
		if options != nil && !slices.ContainsFunc(session.Profile(), derives) {
			t.Errorf("the second session did only this work: %v", session.Profile())
		}
		if err := session.Close(); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRowsLastAsLongAsTheirSession(t *testing.T) {
	program := mustCompile(t, graft.RuleText("tagged.dl", `
		.param tag none.
		tagged(D, S, f(D, M)) :- doc(D, geo, "3"), meaning(D, M), text(D, T), string_concat(T, $tag, S).`))
	session, ask := asker(t, sampleStore(t), program, graft.Set("tag", graft.Symbol("!!")), graft.Profiled())
	early := ask("tagged(D, S, T)")
	want := fmt.Sprint(early.Row(0))
	for i := range 8 { // these leave enough values behind for the session to be renewed
		ask(fmt.Sprintf("N = count { T : between(1, 200000, I), T = g(I, %d) }", i))
	}
	late := ask("tagged(D, S, T)")
	for _, rows := range []*graft.Rows{early, late} {
		got := fmt.Sprint(rows.Row(0))
		if got != want || !strings.Contains(got, "!!") || rows.Err() != nil {
			t.Errorf("got %s and %v, want %s", got, rows.Err(), want)
		}
	}
	for a := range 3 {
		for b := range 3 {
			x, y := early.At(0, a), late.At(0, b)
			if x.Equal(y) != (a == b) || y.Equal(x) != (a == b) {
				t.Errorf("Equal is wrong about %s and %s", x, y)
			}
		}
	}
	rules := len(session.Profile())
	if rules < 10 {
		t.Errorf("the profile has %d rules after 10 queries", rules)
	}
	err := session.Close()
	if err != nil || early.At(0, 0).String() != "" || early.Err() == nil {
		t.Errorf("rows can be read after their session was closed with %v", err)
	}
}

func TestInOfNoCorporaSeesNone(t *testing.T) {
	db := sampleStore(t)
	for _, c := range []struct {
		rules   string
		options []graft.Option
		corpora int64
	}{
		{"", nil, 2},
		{"", []graft.Option{graft.In()}, 0},
		{"", []graft.Option{graft.In([]string{}...)}, 0},
		{"", []graft.Option{graft.In("geo"), graft.In()}, 1},
		{".use ellipsis.", []graft.Option{graft.In()}, 0},
		{".corpus own sample(geo).", nil, 1},
		{".corpus own sample(geo).", []graft.Option{graft.In()}, 0},
	} {
		_, ask := asker(t, db, mustCompile(t, graft.RuleText("rules.dl", c.rules)), c.options...)
		got, _ := ask("N = count { C : doc(_, C, _) }").At(0, 0).Int()
		if got != c.corpora {
			t.Errorf("%q with %d options sees %d corpora, want %d", c.rules, len(c.options), got, c.corpora)
		}
	}
}

func TestMemoryLimitCountsFromTheStart(t *testing.T) {
	// The query takes its memory at once, before any watcher could have looked at the heap.
	var block []byte
	var once sync.Once
	hog := graft.Func("hog", "-", func(_ []graft.Value, yield func(...graft.Value) bool) error {
		once.Do(func() { block = make([]byte, 60<<20) })
		yield(graft.Int(1))
		return nil
	})
	query, err := mustCompile(t, hog).Prepare("hog(A), between(A, 100000000, X), X + X < 0")
	if err != nil {
		t.Fatal(err)
	}
	runtime.GC()
	_, err = graft.Memory().Run(t.Context(), query, graft.MaxMemory(40<<20))
	if !errors.Is(err, graft.ErrMemoryLimit) {
		t.Errorf("got %v after taking %d bytes", err, len(block))
	}
}

package graft_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// The tests here are large enough to reach what small programs never do:
// growing sets, spilled buffers, radix sorts, several segments and several workers.

// runaways never finish. Each calls tick/1 as it goes, and its culprit is what the memory error must say.
var runaways = []struct{ name, rules, goal, culprit string }{
	{"arithmetic", "n(0).\nn(X + 1) :- n(X), tick(X).", "n(X)", "rules:2:1: n/1"},
	{"terms", "t(a).\nt(f(X, Y)) :- t(X), t(Y), tick(Y).", "t(X)", "rules:2:1: t/1"},
	{"lists", "l([]).\nl([a | L]) :- l(L), tick(L).", "l(X)", "rules:2:1: l/1"},
	{"text", "s(a).\ns(Y) :- s(X), string_concat(X, a, Y), tick(Y).", "s(X)", "rules:2:1: s/1"},
	{"calls", "d(0, T, T).\nd(N, T, R) :- N > 0, tick(T), between(1, 9, I), d(N - 1, f(I, T), R).", "d(30, a, R)", "rules:2:1: d/3"},
	{
		"cross product", "n(X) :- between(1, 100000, X).\nc(X, Y, Z) :- n(X), n(Y), n(Z), tick(Z + Y + X).",
		"c(X, Y, Z)", " was still growing", // c is inlined, so the query may be named instead
	},
}

func withTick(rules string, tick func()) []graft.Source {
	return append(ruleText(rules), graft.Func("tick", "+", func(_ []graft.Value, yield func(...graft.Value) bool) error {
		tick()
		yield()
		return nil
	}))
}

func TestCancellationStopsRunaways(t *testing.T) {
	for _, r := range runaways {
		t.Run(r.name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			var ticks atomic.Int64
			_, err := answer(ctx, graft.Memory(), r.goal, withTick(r.rules, func() {
				if ticks.Add(1) == 1000 {
					cancel()
				}
			}))
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want cancellation", err)
			}
		})
	}
}

func TestMemoryLimitNamesTheRunaway(t *testing.T) {
	for _, r := range runaways {
		t.Run(r.name, func(t *testing.T) {
			_, err := answer(t.Context(), graft.Memory(), r.goal, withTick(r.rules, func() {}), graft.MaxMemory(4<<20))
			if !errors.Is(err, graft.ErrMemoryLimit) || !strings.Contains(err.Error(), r.culprit) || !strings.Contains(err.Error(), "memory limit of 4.0 MiB") {
				t.Errorf("got %v, want the memory limit and %q", err, r.culprit)
			}
		})
	}
}

func TestCoresDoNotChangeTheOutput(t *testing.T) {
	db := graft.Memory()
	dir := filepath.Join(testenv.Data(t), "pmb", "5.1.0")
	for _, language := range []string{"en", "nl"} {
		if _, err := db.Load(t.Context(), language, []graft.Input{{Path: filepath.Join(dir, language)}}, graft.LoadOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	rules := ruleText(".use ellipsis. below(A, B) :- role(A, _, B) ; role(A, _, C), below(C, B).")
	for _, goal := range []string{
		"candidate(S, C)",
		"below(A, B), concept(A, _, go, v, _)",
		"token(D, I, W), token(D, I + 1, V) order by V desc limit 500",
		"token(_, _, _W), string_upper(_W, U), K = k([U, _W])",
		"concept(_V, _, L, v, _), F = list { R : role(_V, R, _) } select F, list(distinct L), count() as N order by N desc",
		"token(_D, I, W) select W, sum(I / 7), mean(I / 3), min(_D)",
		"doc(_D, nl, _), concept(_, _D, L, _, _), not (doc(E, en, _), concept(_, E, L, _, _))",
		"meaning(A, M), meaning(B, M), A < B select M, A, B",
	} {
		want, err := answer(t.Context(), db, goal, rules, graft.Cores(1))
		if err != nil || !strings.Contains(want, "\n") {
			t.Fatalf("%s: got %s, %v; want several rows", goal, want, err)
		}
		for _, cores := range []int{2, 7} {
			got, err := answer(t.Context(), db, goal, rules, graft.Cores(cores))
			if got != want {
				t.Errorf("%s: %d cores give other output than 1 (error: %v)", goal, cores, err)
			}
		}
	}
}

// A tuple is a row of up to three integers.
type tuple [3]int64

func ascending(a, b tuple) int { return slices.Compare(a[:], b[:]) }

func factsOf(name string, arity int, tuples []tuple) graft.Source {
	rows := make([][]graft.Value, len(tuples))
	for i, row := range tuples {
		for _, n := range row[:arity] {
			rows[i] = append(rows[i], graft.Int(n))
		}
	}
	return graft.Facts(name, arity, rows...)
}

// checkTuples compares a goal's rows, in order, with want.
func checkTuples(t *testing.T, program *graft.Program, goal string, want []tuple) {
	t.Helper()
	rows, err := graft.Memory().Run(t.Context(), mustPrepare(t, program, goal), graft.Cores(3))
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	if rows.Len() != len(want) {
		t.Errorf("%s: got %d rows, want %d", goal, rows.Len(), len(want))
		return
	}
	for i := range want {
		var got tuple
		for c := range rows.Columns() {
			got[c], _ = rows.At(i, c).Int()
		}
		if got != want[i] {
			t.Errorf("%s: row %d is %v, want %v", goal, i, got, want[i])
			return
		}
	}
}

func mustCompile(t *testing.T, sources ...graft.Source) *graft.Program {
	t.Helper()
	program, err := graft.Compile(sources...)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// closure returns the pairs joined by a path, sorted, by breadth-first search.
func closure(edges []tuple) (pairs []tuple) {
	next := map[int64][]int64{}
	for _, e := range edges {
		next[e[0]] = append(next[e[0]], e[1])
	}
	for from := range next {
		seen := map[int64]bool{}
		for queue := slices.Clone(next[from]); len(queue) > 0; queue = queue[1:] {
			to := queue[0]
			if !seen[to] {
				seen[to] = true
				pairs = append(pairs, tuple{from, to})
				queue = append(queue, next[to]...)
			}
		}
	}
	slices.SortFunc(pairs, ascending)
	return pairs
}

func TestClosuresAgreeWithSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	graphs := map[string][]tuple{}
	for range 450 {
		graphs["tangle"] = append(graphs["tangle"], tuple{rng.Int64N(250), rng.Int64N(250)})
	}
	for n := range int64(200) {
		graphs["ring"] = append(graphs["ring"], tuple{n, (n + 1) % 200})
	}
	for n := range int64(6000) {
		graphs["tree"] = append(graphs["tree"], tuple{n + 1, rng.Int64N(n + 1)})
	}
	forms := map[string]string{
		"left":      "r(X, Y) :- e(X, Y). r(X, Z) :- r(X, Y), e(Y, Z).",
		"right":     "r(X, Y) :- e(X, Y). r(X, Z) :- e(X, Y), r(Y, Z).",
		"nonlinear": "r(X, Y) :- e(X, Y). r(X, Z) :- r(X, Y), r(Y, Z).",
		"both ends": "r(X, Y) :- e(X, Y) ; e(X, A), r(A, Y) ; r(X, B), e(B, Y).",
		"mutual":    "odd(X, Y) :- e(X, Y) ; e(X, A), even(A, Y). even(X, Y) :- odd(X, A), e(A, Y). r(X, Y) :- odd(X, Y) ; even(X, Y).",
		"in a term": "p(k(X, Y)) :- e(X, Y). p(k(X, Z)) :- p(k(X, Y)), e(Y, Z). r(X, Y) :- p(k(X, Y)).",
	}
	for shape, edges := range graphs {
		pairs := closure(edges)
		those := func(keep func(tuple) bool) []tuple {
			return slices.DeleteFunc(slices.Clone(pairs), func(p tuple) bool { return !keep(p) })
		}
		middle := pairs[len(pairs)/2]
		for form, rules := range forms {
			t.Run(shape+"/"+form, func(t *testing.T) {
				p := mustCompile(t, factsOf("e", 2, edges), graft.RuleText("rules", rules))
				checkTuples(t, p, "r(X, Y)", pairs)
				checkTuples(t, p, fmt.Sprintf("X = %d, r(X, Y)", middle[0]), those(func(p tuple) bool { return p[0] == middle[0] }))
				checkTuples(t, p, fmt.Sprintf("r(X, Y), Y = %d", middle[1]), those(func(p tuple) bool { return p[1] == middle[1] }))
				checkTuples(t, p, "between(10, 20, X), r(X, Y)", those(func(p tuple) bool { return 10 <= p[0] && p[0] <= 20 }))
				checkTuples(t, p, "r(X, X), Y = X", those(func(p tuple) bool { return p[0] == p[1] }))
			})
		}
	}
}

func TestSortingAndGroupingAgreeWithGo(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	table := make([]tuple, 60_000)
	for i := range table {
		table[i] = tuple{rng.Int64N(5000) - 2500, rng.Int64N(7), (rng.Int64N(9) - 4) << rng.IntN(45)}
	}
	p := mustCompile(t, factsOf("t", 3, table))
	slices.SortFunc(table, ascending)
	table = slices.Compact(table)
	checkTuples(t, p, "t(A, B, C)", table)

	keyed := slices.Clone(table)
	slices.SortStableFunc(keyed, func(a, b tuple) int { return cmp.Or(cmp.Compare(b[2], a[2]), cmp.Compare(a[1], b[1])) })
	for _, limit := range []int{1, 100, 5000, len(table)} {
		checkTuples(t, p, fmt.Sprint("t(A, B, C) limit ", limit), table[:limit])
		checkTuples(t, p, fmt.Sprint("t(A, B, C) order by C desc, B limit ", limit), keyed[:limit])
	}

	groups := map[int64]tuple{}
	for _, row := range table {
		g := groups[row[0]]
		groups[row[0]] = tuple{row[0], g[1] + 1, g[2] + row[2]}
	}
	totals := slices.SortedFunc(maps.Values(groups), ascending)
	checkTuples(t, p, "t(A, _B, C) select A, count(), sum(C)", totals)
	checkTuples(t, p, "t(A, _, _), N = count { B, C : t(A, B, C) }, S = sum { C, B : t(A, B, C) }", totals)
}

func TestAMillionRowsAreDistinctAndSorted(t *testing.T) {
	want := make([]tuple, 1_000_000)
	for i := range want {
		want[i] = tuple{int64(i / 1000), int64(i % 1000)}
	}
	var shuffled []tuple
	for n := range int64(1000) {
		shuffled = append(shuffled, tuple{n * 7 % 1000})
	}
	p := mustCompile(t, factsOf("n", 1, shuffled), graft.RuleText("rules", "p(X, Y) :- n(X), n(Y) ; n(X), Y = 999 - X."))
	checkTuples(t, p, "p(X, Y)", want)
	checkTuples(t, p, "p(X, Y), not p(Y, X + 1) select count(), min(X), max(Y)", []tuple{{1000, 999, 999}})
}

package engine_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// work returns the rows that rules derive, plus the calls of succ/2, while a goal is answered or explained.
func work(t *testing.T, rules, verb, goal string) int64 {
	t.Helper()
	var calls atomic.Int64
	succ := engine.Builtin{Name: "succ", Params: []string{"I", "J"}, Modes: []engine.Mode{{Pattern: "+-", Cost: 15, Solve: func(c *engine.Call) error {
		calls.Add(1)
		c.Yield(c.Args[0] + 1)
		return nil
	}}}}
	config := engine.Config{Schema: toySchema, Builtins: []engine.Builtin{succ}}
	program, err := engine.Compile(config, &engine.File{Source: datalog.Source{Name: "work.dl", Text: rules}})
	if err != nil {
		t.Fatal(err)
	}
	q, err := program.Prepare(goal)
	if err != nil {
		t.Fatal(err)
	}
	pool := value.NewPool(nil)
	session, _ := program.NewSession(newToyDatabase(rand.New(rand.NewPCG(0, 0)), pool), pool, engine.Options{Profile: true})
	var text string
	switch verb {
	case "why":
		text, err = session.Why(t.Context(), q, nil)
		if strings.Contains(text, "too many steps") || !strings.Contains(text, "a fact of") {
			t.Errorf("why %s gives no proof:\n%s", goal, text)
		}
	case "whynot":
		_, err = session.WhyNot(t.Context(), q, nil)
	default:
		_, err = session.Run(t.Context(), q)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range session.Profile() {
		calls.Add(rule.Rows)
	}
	return calls.Load()
}

func facts(n int, fact func(i int) string) string {
	var text strings.Builder
	for i := 1; i <= n; i++ {
		text.WriteString(fact(i) + ".\n")
	}
	return text.String()
}

func TestRecursionOverComputedStepsCostsWhatItDoesOverFacts(t *testing.T) {
	const n = 1500
	listed := facts(n, func(i int) string { return fmt.Sprintf("number(%d). edge(%[1]d, %d)", i, i+1) })
	for _, recursion := range []string{"STEP(X, Y), later(Y, Z)", "later(X, Y), STEP(Y, Z)"} {
		for _, goal := range []string{"later(1, Y)", "later(X, 1500)", "later(1, 1500)"} {
			cost := func(step string) int64 {
				rules := "step(I, J) :- number(I), J = I + 1.\ncounted(I, J) :- number(I), succ(I, J).\n" +
					"either(I, J) :- number(I), succ(I, J), (I < 9 ; I > 5).\neither(0, 0) :- number(1).\n" +
					"later(X, Y) :- STEP(X, Y).\nlater(X, Z) :- " + recursion + ".\n"
				return work(t, listed+strings.ReplaceAll(rules, "STEP", step), "query", goal)
			}
			allowed := 2*cost("edge") + 10*n
			for _, step := range []string{"step", "counted", "either"} {
				if got := cost(step); got > allowed {
					t.Errorf("%s by %s over %s takes %d steps, not at most %d", goal, recursion, step, got, allowed)
				}
			}
		}
	}
}

func TestHelpersNeedNoDirectiveToBeLookedUp(t *testing.T) {
	const n = 1000
	numbers := facts(n, func(i int) string { return fmt.Sprintf("number(%d). given(%d)", i, 2*i) })
	for _, c := range []struct{ name, rules, goal string }{
		{"computed on both sides", "next(J) :- number(I), succ(I, J).\nlater(J) :- given(I), succ(I, J).\n", "next(J), later(J)"},
		{"inside a call", "next(J) :- number(I), succ(I, J).\nnear(X) :- next(X) ; Y = X + 1, next(Y).\n", "given(X), near(X)"},
		{"narrowed by a test", "both(I, K) :- number(I), given(J), succ(J, K).\n", "both(I, K), I < 3, number(K)"},
		{"narrowed by a constant", "both(I, K) :- number(I), given(J), succ(J, K).\n", "both(2, K), number(K)"},
	} {
		if got, allowed := work(t, numbers+c.rules, "query", c.goal), int64(30*n); got > allowed {
			t.Errorf("%s: %s takes %d steps, not at most %d", c.name, c.goal, got, allowed)
		}
	}
}

func TestExplanationsCostAboutWhatQueriesDo(t *testing.T) {
	const n = 3000
	words := facts(n, func(i int) string { return fmt.Sprintf("has(%d, w%d). has(%[1]d, w%[3]d)", i, i/300, i/300+1) }) +
		"reach(3000).\nreach(E) :- reach(D), has(D, W), has(E, W).\n"
	family := facts(n, func(i int) string { return fmt.Sprintf("parent(%d, %d)", i/2, i) }) +
		"same(X, Y) :- parent(P, X), parent(P, Y).\nsame(X, Y) :- same(A, B), parent(A, X), parent(B, Y).\n"
	numbers := facts(n, func(i int) string { return fmt.Sprintf("number(%d)", i) }) +
		"even(0).\neven(K) :- even(I), number(K), succ(I, J), succ(J, K), I < 100.\n" +
		"path(I, J) :- number(I), succ(I, J).\npath(I, K) :- path(I, J), path(J, K).\n"
	for _, c := range []struct{ rules, verb, goal string }{
		{numbers, "why", "even(100)"},
		{numbers, "why", "path(1, 55)"},
		{numbers + "step(I, J) :- number(I), succ(I, J).\nlater(1).\nlater(J) :- later(I), step(I, J).\n", "why", "later(55)"},
		{words, "why", "reach(D)"},
		{words, "whynot", "reach(0)"},
		{family, "why", "same(1024, 2047)"},
		{family, "whynot", "same(1024, 2048)"},
	} {
		if got, allowed := work(t, c.rules, c.verb, c.goal), 5*work(t, c.rules, "query", c.goal)+3*n; got > allowed {
			t.Errorf("%s %s takes %d steps, not at most %d", c.verb, c.goal, got, allowed)
		}
	}
}

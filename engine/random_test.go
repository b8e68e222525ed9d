package engine_test

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

var (
	programs  = flag.Int("programs", 600, "how many random programs to judge")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first")
)

func TestRandomProgramsAgreeWithTheNaiveEvaluator(t *testing.T) {
	queries, answered, seed := 0, 0, *firstSeed
	for judged := 0; judged < *programs; seed++ {
		n, nonEmpty, err := judge(t, seed)
		if errors.Is(err, errTooSlow) {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		judged, queries, answered = judged+1, queries+n, answered+nonEmpty
	}
	t.Logf("%d programs from %d seeds; %d queries, %d of them with rows", *programs, seed-*firstSeed, queries, answered)
	if 4*answered < queries {
		t.Errorf("only %d of %d queries have rows, so they test little", answered, queries)
	}
}

func judge(t *testing.T, seed uint64) (queries, nonEmpty int, err error) {
	r, pool := rand.New(rand.NewPCG(seed, 0)), value.NewPool(nil)
	defer engine.SetSpillAt(engine.SetSpillAt([]int{1, 8, 4096}[seed%3]))
	db, g := newToyDatabase(r, pool), newGenerator(r)
	text, want, err := g.expected(pool, db)
	if err != nil {
		return 0, 0, err
	}
	defer func() {
		if failure := recover(); failure != nil {
			t.Errorf("seed %d panics:\n%s", seed, text)
			panic(failure)
		}
	}()
	program, err := engine.Compile(engine.Config{Schema: toySchema}, &engine.File{Source: datalog.Source{Name: "random.dl", Text: text}})
	if err != nil {
		return 0, 0, fmt.Errorf("%w\n%s", err, text)
	}
	var session *engine.Session
	for i, q := range program.Queries() {
		if session == nil || r.IntN(2) == 0 {
			session, _ = program.NewSession(db, pool, engine.Options{Workers: 1 + r.IntN(3)})
		}
		if r.IntN(2) == 0 { // alone, it shares no helper with the others
			q, _ = program.Prepare(q.Text)
		}
		result, err := session.Run(t.Context(), q)
		if err != nil {
			return 0, 0, fmt.Errorf("%w\n%s", err, text)
		}
		rows := slices.Collect(slices.Chunk(result.Values, result.Width))
		if got := formatRows(pool, rows); got != want[i] {
			plan, _ := session.Explain(t.Context(), q)
			return 0, 0, fmt.Errorf("%s\n%s\n\ngot:\n%swant:\n%s\n%s", text, q.Text, got, want[i], plan)
		}
		nonEmpty += min(len(rows), 1)
	}
	return len(want), nonEmpty, nil
}

// expected writes a program. It returns its text with every body shuffled, and the naive answers to its queries.
func (g *generator) expected(pool *value.Pool, db *toyDatabase) (text string, answers []string, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			if err, _ = failure.(error); !errors.Is(err, errTooSlow) {
				panic(failure)
			}
		}
	}()
	n := &naive{pool: pool, tables: map[string][][]value.Value{}, helpers: map[string][]*datalog.Clause{}, steps: 60_000}
	for i, s := range toySchema {
		n.tables[s.Name] = slices.Concat(db.rows[i]...)
	}
	var all []datalog.Statement
	for range 1 + g.IntN(4) {
		var clauses []*datalog.Clause
		for _, s := range mustParse(g.stratum()) {
			c := s.(*datalog.Clause)
			if all = append(all, c); c.Head.Name[0] == 'h' {
				n.helpers[c.Head.Name] = append(n.helpers[c.Head.Name], c)
			} else {
				clauses = append(clauses, c)
			}
		}
		n.saturate(clauses)
	}
	for range 4 {
		query, named := g.query()
		q := mustParse(query)[0].(*datalog.Query)
		all, answers = append(all, q), append(answers, formatRows(pool, n.answer(q, named)))
	}
	for _, s := range all {
		switch s := s.(type) {
		case *datalog.Clause:
			g.shuffle(s.Body)
		case *datalog.Query:
			g.shuffle(s.Body)
		}
		text += s.String() + "\n"
	}
	return text, answers, nil
}

func mustParse(text string) []datalog.Statement {
	file, err := datalog.Parse(&datalog.Source{Name: "generated.dl", Text: text})
	if err != nil {
		panic(err)
	}
	return file.Statements
}

func (g *generator) shuffle(body datalog.Body) {
	g.Shuffle(len(body), func(i, j int) { body[i], body[j] = body[j], body[i] })
	for _, goal := range body {
		datalog.Walk(goal, func(n datalog.Node) bool {
			switch n := n.(type) {
			case *datalog.Not:
				g.shuffle(n.Body)
			case *datalog.Aggregate:
				g.shuffle(n.Body)
			}
			return true
		})
	}
}

// A generator writes programs that are safe from left to right, and finite.
// Each argument has a sort, so that joins find rows: D, N, V (a plain value) or T (a term or list).
// A variable's name starts with its sort.
type generator struct {
	*rand.Rand
	// settled predicates may be used anywhere; growing ones, of the current stratum, only positively.
	settled, growing []shape
	serial           int
}

// A shape is a predicate. The name of a helper, whose first argument must be bound, starts with h.
type shape struct{ name, sorts string }

func newGenerator(r *rand.Rand) *generator {
	return &generator{Rand: r, settled: []shape{{"doc", "DV"}, {"item", "NDV"}, {"arc", "NVN"}, {"next", "NN"}, {"pair", "VV"}}}
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) name(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

func (g *generator) constant() string { return pick(g, "a", "b", "0", "1", "2", "3") }

// old returns a bound variable of the sort, or "".
func (g *generator) old(bound []string, sort byte) string {
	fitting := slices.DeleteFunc(slices.Clone(bound), func(v string) bool { return v[0] != sort })
	if len(fitting) == 0 {
		return ""
	}
	return pick(g, fitting...)
}

func (g *generator) fresh(bound *[]string, sort byte) string {
	*bound = append(*bound, g.name(string(sort)))
	return (*bound)[len(*bound)-1]
}

func (g *generator) atom(bound *[]string, shapes []shape) string {
	s := pick(g, shapes...)
	if g.IntN(2) == 0 {
		s = shapes[len(shapes)-1-g.IntN(min(2, len(shapes)))]
	}
	before, joined := slices.Clone(*bound), false
	args := make([]string, len(s.sorts))
	for _, i := range g.Perm(len(args)) {
		sort := s.sorts[i]
		if g.IntN(60) == 0 {
			sort = 'N'
		}
		switch old, roll := g.old(*bound, sort), g.IntN(10); {
		case i == 0 && s.name[0] == 'h':
			args[i] = cmp.Or(g.old(before, sort), g.constant())
		case old != "" && (roll == 0 || !joined && roll < 8 && slices.Contains(before, old)):
			args[i], joined = old, true
		case sort == 'V' && roll%5 == 4:
			args[i] = g.constant()
		case sort == 'T' && roll%2 == 1:
			args[i] = fmt.Sprintf(pick(g, "f(%s, _)", "[%s | _]"), g.fresh(bound, 'V'))
		case roll == 3:
			args[i] = "_"
		default:
			args[i] = g.fresh(bound, sort)
		}
	}
	return s.name + "(" + strings.Join(args, ", ") + ")"
}

// body extends bound. Only if positive may it use the growing predicates.
func (g *generator) body(bound *[]string, size int, positive bool) string {
	shapes := g.settled
	if positive {
		shapes = slices.Concat(g.settled, g.growing)
	}
	var goals []string
	for range 1 + g.IntN(max(size, 1)) {
		inner, v := slices.Clone(*bound), g.old(*bound, 'V')
		switch roll := g.IntN(20); {
		case len(*bound) == 0 || roll < 10 || size <= 1 && roll < 17:
			goals = append(goals, g.atom(bound, shapes))
		case roll < 12:
			goals = append(goals, "not ("+g.body(&inner, size-1, false)+")")
		case roll < 14:
			goals = append(goals, g.aggregate(bound, size-1))
		case roll < 16:
			sort := pick[byte](g, 'N', 'V')
			result, other := g.fresh(bound, sort), slices.Clone(inner)
			branch := func(bound *[]string) string {
				return g.body(bound, size-1, positive) + ", " + result + " = " + cmp.Or(g.old(*bound, sort), g.constant())
			}
			goals = append(goals, "("+branch(&inner)+" ; "+branch(&other)+")")
		case roll == 16 && v != "":
			goals = append(goals, fmt.Sprintf("(%s = %s ; %[1]s = %[3]s)", v, g.constant(), g.constant()))
		case roll == 17 && v != "":
			goals = append(goals, fmt.Sprintf("%s = (%s %s) mod 4", g.fresh(bound, 'V'), v, pick(g, "+ 1", "* 3", "+ "+v)))
		default:
			left := pick(g, *bound...)
			right := g.old(*bound, left[0])
			if right == left {
				right = g.constant()
			}
			goals = append(goals, left+pick(g, " != ", " != ", " < ", " >= ", " = ")+right)
		}
	}
	return strings.Join(goals, ", ")
}

func (g *generator) aggregate(bound *[]string, size int) string {
	inner := slices.Clone(*bound)
	body := g.body(&inner, size, false)
	tuple := []string{pick(g, inner...), inner[len(inner)-1]}[g.IntN(2):]
	name, sort := pick(g, "count", "count", "sum", "min", "max", "list"), byte('V')
	switch name {
	case "min", "max":
		sort = tuple[0][0]
	case "list":
		sort = 'T'
	}
	if g.growing != nil && (sort == 'T' || name == "sum" || sort == 'V' && name != "count") {
		name, sort = "count", 'V' // nothing may grow for ever
	}
	return fmt.Sprintf("%s = %s { %s : %s }", g.fresh(bound, sort), name, strings.Join(tuple, ", "), body)
}

// groupBy writes the idiom in which an aggregate's body is repeated outside it.
func (g *generator) groupBy() (text string, s shape) {
	var bound []string
	body := g.atom(&bound, g.settled) + ", " + g.atom(&bound, g.settled)
	if len(bound) < 2 {
		return g.groupBy()
	}
	s, inner := shape{g.name("p"), bound[0][:1] + "V"}, body
	for _, v := range bound[1:] {
		for _, end := range []string{",", ")", " "} {
			inner = strings.ReplaceAll(inner, v+end, v+"x"+end)
		}
	}
	return fmt.Sprintf("%s(%s, V) :- %s, V = count { %sx : %s }.\n", s.name, bound[0], body, pick(g, bound[1:]...), inner), s
}

func (g *generator) clause(s shape, positive bool) string {
	var bound []string
	head := make([]string, len(s.sorts))
	if s.name[0] == 'h' {
		head[0] = g.fresh(&bound, s.sorts[0])
	}
	body := g.body(&bound, 3, positive)
	for i, sort := range []byte(s.sorts) {
		for try := 0; head[i] == ""; try++ {
			head[i] = g.old(bound, sort)
			switch {
			case sort == 'T' && (head[i] == "" || g.growing != nil):
				head[i] = fmt.Sprintf("f(%s, a)", cmp.Or(g.old(bound, 'V'), "0"))
			case head[i] == "" && sort == 'V':
				head[i] = g.constant()
			case head[i] == "" || try < 2 && slices.Contains(head[:i], head[i]):
				body, head[i] = body+", "+g.atom(&bound, g.settled[:5]), ""
			}
		}
	}
	return fmt.Sprintf("%s(%s) :- %s.\n", s.name, strings.Join(head, ", "), body)
}

func (g *generator) stratum() (text string) {
	sorts := func() string {
		return pick(g, "NN", "NN", "VV", "VV", "N", "V", "NV", "VN", "DV", "DD", "NNV", "VVV", "NT", "VDN")
	}
	s := shape{g.name("p"), sorts()}
	switch roll := g.IntN(12); {
	case roll == 0:
		text, s = g.groupBy()
	case roll == 1:
		s.sorts = "VV"
		for range 1 + g.IntN(8) {
			text += fmt.Sprintf("%s(%s, %s).\n", s.name, g.constant(), g.constant())
		}
	case roll < 4: // a closure, in one of its usual forms
		edge := pick(g, "next(%s, %s)", "arc(%s, _, %s)", "pair(%s, %s)", "item(%s, _, V), item(%s, _, V)")
		s.sorts = map[bool]string{true: "VV", false: "NN"}[edge[0] == 'p']
		e, p := func(a, b string) string { return fmt.Sprintf(edge, a, b) }, func(a, b string) string { return s.name + "(" + a + ", " + b + ")" }
		text = p("A", "B") + " :- " + e("A", "B") + ".\n" + p("A", "B") + " :- " + pick(g,
			p("A", "C")+", "+e("C", "B"), e("A", "C")+", "+p("C", "B"), p("A", "C")+", "+p("C", "B"),
			p("C", "D")+", "+e("C", "A")+", "+e("D", "B"), p("B", "A")) + ".\n"
	case roll < 8:
		if g.IntN(2) == 0 {
			s.name = g.name("h")
		}
		for range 1 + g.IntN(3)/2 {
			text += g.clause(s, false)
		}
	default:
		g.growing = []shape{s, {g.name("p"), sorts()}}[:1+g.IntN(2)]
		text = g.clause(s, false)
		for _, member := range g.growing {
			for range 1 + g.IntN(2) {
				text += g.clause(member, true)
			}
		}
		g.settled, g.growing = append(g.settled, g.growing[1:]...), nil
	}
	g.settled = append(g.settled, s)
	return text
}

// query also returns the named variables, over whose bindings a fold runs.
func (g *generator) query() (text string, named []string) {
	body := g.body(&named, 3, false)
	if len(named) == 0 || strings.Contains(body, ";") { // a query's branches must bind the same variables
		return g.query()
	}
	var columns []string
	for _, i := range g.Perm(len(named))[:1+g.IntN(min(len(named), 3))] {
		columns = append(columns, named[i])
	}
	if last := &columns[len(columns)-1]; g.IntN(3) == 0 {
		*last = pick(g, "count", "sum", "min", "max", "list") + "(" + *last + ")"
	}
	text = "?- " + body + " select " + strings.Join(columns, ", ")
	if g.IntN(4) == 0 {
		text += " order by " + columns[len(columns)-1] + " desc"
	}
	if g.IntN(4) == 0 {
		text += fmt.Sprint(" limit ", g.IntN(4))
	}
	return text + ".", named
}

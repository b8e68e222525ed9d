package engine_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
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

// A world is a database, and what a generator must know to write programs about it.
type world struct {
	engine.Database
	schema engine.Schema
	pool   *value.Pool
	tables map[string][][]value.Value
	shapes []shape
	// edges are bodies that relate two values of one sort, which is the first letter.
	edges []string
}

func TestRandomProgramsOverAToySchema(t *testing.T) {
	judgeMany(t, func(_ uint64, r *rand.Rand) world {
		pool := value.NewPool(nil)
		db := newToyDatabase(r, pool)
		return world{
			Database: db, schema: toySchema, pool: pool, tables: readTables(db, toySchema),
			shapes: []shape{{"doc", "DV"}, {"item", "NDV"}, {"arc", "NVN"}, {"next", "NN"}, {"pair", "VV"}},
			edges:  []string{"N next(%s, %s)", "N arc(%s, _, %s)", "V pair(%s, %s)", "N item(%s, _, V), item(%s, _, V)"},
		}
	})
}

// initial stands for the built-ins that read text, whose solutions are cached.
var initial = engine.Builtin{Name: "initial", Params: []string{"Text", "N"}, Modes: []engine.Mode{{
	Pattern: "+-", Solve: func(c *engine.Call) error {
		if n := initialOf(c.Pool, c.Args[0]); n != value.None {
			c.Yield(n)
		}
		return nil
	},
}}}

// measure is such a built-in with two outputs: the initial, and the length.
var measure = engine.Builtin{Name: "measure", Params: []string{"Text", "N", "Length"}, Modes: []engine.Mode{{
	Pattern: "+--", Solve: func(c *engine.Call) error {
		if outputs := measureOf(c.Pool, c.Args[0]); outputs != nil {
			c.Yield(outputs...)
		}
		return nil
	},
}}}

func measureOf(pool *value.Pool, v value.Value) []value.Value {
	if n := initialOf(pool, v); n != value.None {
		name, _ := pool.AsSymbol(v)
		return []value.Value{n, pool.Int(int64(len(name)))}
	}
	return nil
}

// initialOf returns a small number for the first letter of a symbol, or else None.
func initialOf(pool *value.Pool, v value.Value) value.Value {
	if name, _ := pool.AsSymbol(v); name != "" && name[0] != 'f' {
		return pool.Int(int64(name[0] % 4))
	}
	return value.None
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func readTables(db engine.Database, schema engine.Schema) map[string][][]value.Value {
	tables := map[string][][]value.Value{}
	for relation, declared := range schema {
		width := len(declared.Columns)
		for segment := range db.Segments() {
			flat := make([]value.Value, must(db.Rows(relation, segment))*width)
			for column := range min(width, len(flat)) {
				must(0, db.Read(relation, segment, column, flat[column:], width))
			}
			tables[declared.Name] = slices.AppendSeq(tables[declared.Name], slices.Chunk(flat, width))
		}
	}
	return tables
}

// judgeMany holds the engine to the naive evaluator on random programs, each about the world of its seed.
func judgeMany(t *testing.T, worldOf func(seed uint64, r *rand.Rand) world) {
	queries, answered, seed := 0, 0, *firstSeed
	for judged := 0; judged < *programs; seed++ {
		r := rand.New(rand.NewPCG(seed, 0))
		n, nonEmpty, err := judge(t, seed, r, worldOf(seed, r))
		if errors.Is(err, errTooSlow) {
			continue
		}
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		judged++
		queries += n
		answered += nonEmpty
	}
	t.Logf("%d programs from %d seeds; %d queries, %d of them with rows", *programs, seed-*firstSeed, queries, answered)
	if 4*answered < queries {
		t.Errorf("only %d of %d queries have rows, so they test little", answered, queries)
	}
}

func judge(t *testing.T, seed uint64, r *rand.Rand, w world) (queries, nonEmpty int, err error) {
	defer engine.SetSpillAt(engine.SetSpillAt([]int{1, 8, 4096}[seed%3]))
	g := &generator{Rand: r, world: w, settled: slices.Clone(w.shapes)}
	text, want, err := g.expected()
	if err != nil {
		return 0, 0, err
	}
	defer func() {
		if failure := recover(); failure != nil {
			t.Errorf("seed %d panics:\n%s", seed, text)
			panic(failure)
		}
	}()
	program, err := engine.Compile(engine.Config{Schema: w.schema, Builtins: []engine.Builtin{initial, measure}}, &engine.File{Source: datalog.Source{Name: "random.dl", Text: text}})
	if err != nil {
		return 0, 0, fmt.Errorf("%w\n%s", err, text)
	}
	var session *engine.Session
	for i, q := range program.Queries() {
		if session == nil || r.IntN(2) == 0 {
			session, _ = program.NewSession(w.Database, w.pool, engine.Options{Workers: 1 + r.IntN(3)})
		} else if i%2 == 1 { // it keeps the plans, and loses the tables
			session.Suspend()
			session.Resume(engine.Options{Workers: 2})
		}
		if r.IntN(2) == 0 { // alone, it shares no helper with the others
			q, _ = program.Prepare(q.Text)
		}
		result, err := session.Run(t.Context(), q)
		if want[i] == refused && err == nil {
			return 0, 0, fmt.Errorf("%s\n%s\n\nloses rows without an error", text, q.Text)
		} else if want[i] == refused && strings.Contains(err.Error(), refused) {
			continue
		}
		if err == nil {
			_, err = session.Hints(t.Context(), q)
		} else if g.unguarded && strings.Contains(err.Error(), "which is not a number") {
			continue
		}
		if err != nil {
			return 0, 0, fmt.Errorf("%w\n%s", err, text)
		}
		rows := slices.Collect(slices.Chunk(result.Values, result.Width))
		if got := formatRows(w.pool, rows); got != want[i] {
			plan, _ := session.Explain(t.Context(), q)
			return 0, 0, fmt.Errorf("%s\n%s\n\ngot:\n%swant:\n%s\n%s", text, q.Text, got, want[i], plan)
		}
		if r.IntN(4) == 0 {
			// A proof may look at a sum that the query had no need of.
			proof, err := session.Why(t.Context(), q, nil)
			if err != nil && !strings.Contains(err.Error(), "not a number") || strings.Contains(proof, "too many steps") {
				return 0, 0, fmt.Errorf("%s\nwhy %s\n\n%s\nfails: %w", text, q.Text, proof, err)
			}
		}
		nonEmpty += min(len(rows), 1)
	}
	return len(want), nonEmpty, nil
}

// refused is the answer to a query with aggregates whose computed column is undefined, and a part of its error.
const refused = "would lose rows"

// expected writes a program. It returns its text with every body shuffled, and the naive answers to its queries.
func (g *generator) expected() (text string, answers []string, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err, _ = failure.(error)
			if !errors.Is(err, errTooSlow) {
				panic(failure)
			}
		}
	}()
	n := &naive{pool: g.pool, tables: maps.Clone(g.tables), helpers: map[string][]*datalog.Clause{}, steps: 200_000}
	var all []datalog.Statement
	for range 1 + g.IntN(4) {
		var clauses []*datalog.Clause
		for _, s := range mustParse(g.stratum()) {
			c := s.(*datalog.Clause)
			all = append(all, c)
			if c.Head.Name[0] == 'h' {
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
		answer := refused
		if !n.losesRows(q) {
			answer = formatRows(g.pool, n.answer(q, named))
		}
		all, answers = append(all, q), append(answers, answer)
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

// These tests take each stage by itself, on text. A file in testdata is named
// for a stage, and has pairs of sections: rules with one query, and then what
// the stage makes of them. The flag -update writes the second of each pair.
package internal_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"go/build"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/graft/graft/engine/internal/exec"
	"github.com/graft/graft/engine/internal/explain"
	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/resolve"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

var update = flag.Bool("update", false, "write the results into testdata")

func TestStagesImportOnlyWhatTheyRestOn(t *testing.T) {
	for stage, allowed := range map[string]string{
		"ir": "", "tuples": "ir", "resolve": "ir", "rewrite": "ir tuples", "plan": "ir tuples rewrite",
		"vector": "ir tuples", "memo": "tuples vector", "exec": "ir tuples vector memo rewrite plan", "explain": "ir tuples resolve rewrite plan",
	} {
		pkg, err := build.ImportDir(stage, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			if strings.Contains(imported, "/engine/internal/") && !slices.Contains(strings.Fields(allowed), path.Base(imported)) {
				t.Errorf("%s imports %s", stage, imported)
			}
		}
	}
}

func TestResolve(t *testing.T) {
	runCases(t, "resolve", func(q *ir.Query, _ *corpus) (text string) {
		for _, p := range ir.Reachable(q.Answer) {
			for _, r := range p.Rules {
				text += ruleText(p, r, r.Origin.Pool)
			}
		}
		return text
	})
}

func TestRewrite(t *testing.T) {
	runCases(t, "rewrite", func(q *ir.Query, c *corpus) (text string) {
		queue := []*rewrite.Relation{c.rewrite(q)}
		for i := 0; i < len(queue); i++ {
			r := queue[i]
			text += fmt.Sprintf("%% %s%s\n", r.Signature, properties(r))
			for _, clause := range r.Clauses {
				text += ruleText(r.Predicate, clause.Rule, c.pool)
				if clause.Outlined != nil {
					clause = clause.Outlined
					text += "  or " + ruleText(r.Predicate, clause.Rule, c.pool)
				}
				for _, g := range clause.Goals {
					if (g.IsDerived() || g.Facts != nil) && !slices.Contains(queue, g.Relation) {
						queue = append(queue, g.Relation)
					}
				}
			}
		}
		return text
	})
}

// The planner has only statistics here, since its samples all fail to be taken.
func TestPlan(t *testing.T) {
	runCases(t, "plan", func(q *ir.Query, c *corpus) string {
		c.scale = 10_000
		return explain.Plan(plan.New(c).Query(c.rewrite(q), noSamples{}), c.pool)
	})
}

type noSamples struct{}

func (noSamples) Sample(*plan.Table, []int) ([][]value.Value, bool) { return nil, false }

// The result has the rows, and how many each rule derived, duplicates included.
func TestExec(t *testing.T) {
	runCases(t, "exec", func(q *ir.Query, c *corpus) (text string) {
		p, profile := plan.New(c).Query(c.rewrite(q), noSamples{}), new(exec.Profile)
		run := exec.New(c, c.pool, 2, profile).NewRun(t.Context(), 100)
		var rows []value.Value
		if err := run.Do(func() { rows = run.Answer(p, len(p.Head), q.SortKeys, math.MaxInt) }); err != nil {
			return fmt.Sprintf("%T: %v\n", err, err)
		}
		for row := range slices.Chunk(rows, len(p.Head)) {
			text += ir.Literal(c.pool, c.pool.List(row...), nil) + "\n"
		}
		var work []string
		for _, rule := range profile.Rules() {
			work = append(work, fmt.Sprintf("%% %s: %d\n", rule.Place, rule.Rows))
		}
		slices.Sort(work)
		return text + strings.Join(work, "")
	})
}

func runCases(t *testing.T, stage string, result func(*ir.Query, *corpus) string) {
	name := "testdata/" + stage + ".txt"
	archive, err := txtar.ParseFile(name)
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		var got string
		config := resolve.Config{Schema: schema, Builtins: []ir.Builtin{upto}}
		if program, err := resolve.Compile(config, &resolve.File{Source: datalog.Source{Name: "rules", Text: string(pair[0].Data)}}); err != nil {
			got = err.Error() + "\n"
		} else {
			got = result(program.Queries()[0], &corpus{pool: value.NewPool(nil), scale: 1})
		}
		if want := bytes.TrimSpace(pair[1].Data); !*update && strings.TrimSpace(got) != string(want) {
			t.Errorf("%s: %s\ngot:\n%swant:\n%s", name, pair[0].Name, got, want)
		}
		pair[1].Data = []byte(got + "\n")
	}
	if *update {
		if err := os.WriteFile(name, txtar.Format(archive), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func ruleText(p *ir.Predicate, r *ir.Rule, pool *value.Pool) string {
	printer, goals := ir.Printer{Rule: r, Pool: pool}, []string{}
	for _, g := range r.Body {
		goals = append(goals, printer.Goal(g))
	}
	return strings.TrimSuffix(printer.Atom(p.Name, r.Head)+" :- "+strings.Join(goals, ", "), " :- ") + ".\n"
}

func properties(r *rewrite.Relation) (text string) {
	note := func(holds bool, property string, args ...any) {
		if holds {
			text += ", " + fmt.Sprintf(property, args...)
		}
	}
	note(r.Facts != nil, "%d facts", len(r.Rows)/r.Width())
	note(r.Partitioned(), "partitioned by columns %v", slices.Collect(r.Anchored.All()))
	note(r.Recursive && !r.TopDown, "recursive, with pushable columns %v", slices.Collect(r.Pushable.All()))
	note(r.TopDown, "top-down")
	note(!r.BottomUp, "only callable")
	return text
}

var upto = ir.Builtin{Name: "upto", Params: []string{"N", "I"}, Modes: []ir.Mode{{Pattern: "+-", Rows: 10, Solve: func(c *ir.Call) error {
	n, _ := c.AsInt(c.Args[0])
	for i := range n {
		if !c.Yield(c.Int(i + 1)) {
			break
		}
	}
	return nil
}}}}

var schema = ir.Schema{
	{Name: "node", Key: 1, Columns: []ir.Column{{Anchor: value.Node, Order: ir.Dense}, {Anchor: value.Doc, Order: ir.Ascending}, {}}},
	{Name: "next", Key: 1, Columns: []ir.Column{{Anchor: value.Node, Order: ir.Ascending}, {Anchor: value.Node}}},
}

// A corpus has a segment for each sentence, and a node for each word. Its statistics claim scale times as many.
type corpus struct {
	pool  *value.Pool
	scale int
}

var sentences = [][3]string{{"the", "cat", "sat"}, {"the", "dog", "sat"}, {"a", "cat", "ran"}}

func (c *corpus) rewrite(q *ir.Query) *rewrite.Relation {
	return rewrite.New(c.pool, nil, nil).Query(c, q, nil, nil)
}

func (c *corpus) Context() context.Context                                      { return context.Background() }
func (c *corpus) Database() ir.Database                                         { return c }
func (c *corpus) Segments() int                                                 { return len(sentences) }
func (c *corpus) Rows(relation, _ int) (int, error)                             { return 3 - relation, nil }
func (c *corpus) Gather(_, _, _ int, _ ir.Picks, _ []value.Value) (bool, error) { return false, nil }

func (c *corpus) MayHold(_, _, _ int, _ value.Value) (bool, error) { return true, nil }

func (c *corpus) Bounds(kind value.Kind) []int {
	n := map[value.Kind]int{value.Doc: 1, value.Node: 3}[kind] * c.scale
	return []int{0, n, 2 * n, 3 * n}
}

func (c *corpus) Read(relation, segment, column int, dst []value.Value, stride int) error {
	for i, word := range sentences[segment][:3-relation] {
		n := value.Anchor(value.Node, 3*segment+i)
		dst[i*stride] = [][]value.Value{{n, value.Anchor(value.Doc, segment), c.pool.Symbol(word)}, {n, n + 1}}[relation][column]
	}
	return nil
}

func (c *corpus) Statistics(relation int) (ir.Statistics, error) {
	n := c.scale
	return []ir.Statistics{
		{Rows: 9 * n, Columns: []ir.ColumnStatistics{{Distinct: 9 * n}, {Distinct: 3 * n}, {Distinct: 6 + n/10}}},
		{Rows: 6 * n, Columns: []ir.ColumnStatistics{{Distinct: 6 * n}, {Distinct: 6 * n}}},
	}[relation], nil
}

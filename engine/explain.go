package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// Explain returns the plan for q and for all that it uses, without running it.
func (s *Session) Explain(ctx context.Context, q *Query) (string, error) {
	var text strings.Builder
	e := explainer{Session: s, out: tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)}
	err := s.evaluate(ctx, func() func(*worker) {
		if p := s.planQuery(q, nil); p == nil {
			fmt.Fprintln(e.out, "the query can have no rows")
		} else {
			p.visit(map[*plan]bool{}, e.explain, nil)
		}
		return func(*worker) {}
	})
	_ = e.out.Flush() // a strings.Builder does not fail
	return strings.TrimSuffix(text.String(), "\n"), err
}

type explainer struct {
	*Session
	out *tabwriter.Writer
}

func (e *explainer) explain(p *plan, from *move) {
	use := ""
	switch {
	case from == nil:
	case from.access == call:
		use = ", called with " + e.list(p.rule, p.head, from.inputs)
	case slices.Contains(from.steps, p):
		use = ", until it adds nothing"
	default:
		use = ", as a table"
	}
	if !p.home.empty() {
		use += ", a segment at a time"
	}
	fmt.Fprintf(e.out, "%s at %s%s\n", e.atom(p.rule, p.owner.name, p.head), p.origin.Place(), use)
	for _, m := range p.moves {
		goal := e.atom(p.rule, m.name, m.args)
		if m.compare != 0 {
			goal = e.arg(p.rule, m.args[0]) + " " + m.name + " " + e.arg(p.rule, m.args[1])
		}
		if m.negated {
			goal = "not " + goal
		}
		fmt.Fprintf(e.out, "  %s\t%s\t%s\n", goal, e.method(p.rule, &m), roughly(m.rows))
	}
	fmt.Fprintln(e.out)
}

func roughly(rows float64) string {
	if rows < 1.5 {
		return "a row or so"
	}
	return "about " + humanize.Comma(int64(min(rows, 1e18)+0.5)) + " rows"
}

func (e *explainer) method(r *rule, m *move) string {
	verb := [...]string{
		solve: "compute", call: "call", readHome: "read the segment", readAnchored: "look up",
		readWhole: "read the table", readDelta: "read the newest rows", readWorking: "read the rows so far",
	}[m.access]
	if m.access == solve && m.bound == firstColumns(m.width) {
		verb = "test"
	}
	switch {
	case m.access == call:
		verb += " with " + e.list(r, m.args, m.inputs)
	case m.access != solve && m.inputs != 0:
		verb += " by " + e.list(r, m.args, m.inputs)
	}
	if !m.dedupe.empty() {
		verb += ", then drop duplicates"
	}
	return verb
}

func (e *explainer) atom(r *rule, name string, args []arg) string {
	return name + "(" + e.list(r, args, firstColumns(len(args))) + ")"
}

func (e *explainer) list(r *rule, args []arg, columns mask) string {
	var texts []string
	for c := range columns.all() {
		texts = append(texts, e.arg(r, args[c]))
	}
	if texts == nil {
		return "nothing"
	}
	return strings.Join(texts, ", ")
}

func (e *explainer) arg(r *rule, a arg) string {
	switch {
	case a == wildcard:
		return "_"
	case !a.isVariable():
		return literal(e.pool, a.constant, nil)
	}
	name := r.variables[a.variable].name
	if name == "_" && r.uses()[a.variable] == 1 {
		return name
	}
	for i, other := range r.variables {
		if name == "" || other.name == name && i < a.variable { // inlining brings like names together
			return fmt.Sprintf("%s_%d", strings.Trim(name, "_"), a.variable)
		}
	}
	return name
}

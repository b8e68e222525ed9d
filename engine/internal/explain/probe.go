package explain

import (
	"slices"
	"strings"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A prober asks about parts of rules, and writes down what it finds.
type prober struct {
	Session
	name value.Namer
	text strings.Builder
	// opened holds the failed goals whose rules have been shown.
	opened []string
}

// An assignment has a value, or None, for each variable of a rule.
type assignment []value.Value

// scratch returns a predicate that the session will forget after the explanation.
func scratch(width int, pos datalog.Pos) *ir.Predicate {
	return ir.NewAuxiliary("proof", width, &ir.Origin{Pos: pos, Query: true})
}

// table returns such a predicate that has the given rows.
func table(width int, rows []value.Value) *ir.Predicate {
	p := scratch(width, datalog.Pos{})
	p.Facts = ir.Rows(rows)
	return p
}

// solutions returns the first few assignments that satisfy some goals of r, when its
// head has the values in fact that are not None. They are in the order of the leading variables.
func (p *prober) solutions(r *ir.Rule, goals []ir.Goal, fact []value.Value, limit int, leading ...ir.Arg) (all []assignment) {
	probe := &ir.Rule{Head: slices.Clone(leading), Body: slices.Clone(goals), Variables: r.Variables, Origin: r.Origin}
	var args []ir.Arg
	var values []value.Value
	for c, v := range fact {
		if v != value.None {
			args, values = append(args, r.Head[c]), append(values, v)
		}
	}
	if len(values) > 0 {
		probe.Body = append(probe.Body, ir.Goal{Pred: table(len(values), values), Args: args})
	}
	probe.Head = append(probe.Head, ir.ArgsOf(ir.VariablesIn(probe.Body).Minus(ir.VariablesOf(leading)))...)
	shown := min(len(probe.Head), ir.MaxArity)
	q := &ir.Query{Columns: make([]string, shown), Answer: scratch(shown, r.Origin.Pos), MaxRows: &ir.Arg{Constant: value.SmallInt(limit)}}
	probe.Head = ir.OrUnit(probe.Head[:shown])
	q.Answer.Rules = []*ir.Rule{probe}
	q.Answer.Repeated = len(values) > 0
	for row := range slices.Chunk(p.Answer(q), len(probe.Head)) {
		a := make(assignment, len(r.Variables))
		for c, v := range row[:shown] {
			a[probe.Head[c].Variable] = v
		}
		all = append(all, a)
	}
	return all
}

// valuesOf returns the values that the arguments of a goal of r have.
func (p *prober) valuesOf(r *ir.Rule, g ir.Goal, a assignment) []value.Value {
	values := make([]value.Value, len(g.Args))
	for i, arg := range g.Args {
		values[i] = p.Constant(r.Origin, arg)
		if arg.IsVariable() {
			values[i] = a[arg.Variable]
		}
	}
	return values
}

// atom spells a fact of a predicate.
func (p *prober) atom(of *ir.Predicate, values []value.Value) string {
	if of.Arity == 0 {
		return datalog.Quote(of.Name)
	}
	var args []string
	for _, v := range values {
		args = append(args, ir.Literal(p.Pool(), v, p.name))
	}
	return datalog.Quote(of.Name) + "(" + strings.Join(args, ", ") + ")"
}

// instance spells a written goal of r with the values that its variables have.
func (p *prober) instance(r *ir.Rule, g datalog.Goal, a assignment) string {
	return datalog.Printer{Variable: func(v *datalog.Variable) string {
		i := slices.IndexFunc(r.Variables, func(known ir.Variable) bool { return known.Name == v.Name })
		if i < 0 || v.Name == "_" || a[i] == value.None {
			return v.Name
		}
		return ir.Literal(p.Pool(), a[i], p.name)
	}}.Print(g)
}

func (p *prober) line(depth int, text, note string) {
	if note != "" {
		text += "   % " + note
	}
	p.text.WriteString(strings.Repeat("  ", depth) + text + "\n")
}

func (p *prober) String() string { return strings.TrimSuffix(p.text.String(), "\n") }

// written returns the goals of r, grouped by the written goal that they came
// from. The one that is the written goal itself, not a term in it, comes last.
func written(r *ir.Rule) (groups [][]ir.Goal) {
	for i, g := range r.Body {
		if i == 0 || g.Source == nil || g.Source != r.Body[i-1].Source {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], g)
	}
	return groups
}

// bodyRule returns the rule that holds the goals of q as they were written, beneath any grouping.
func bodyRule(q *ir.Query) *ir.Rule {
	r := q.Answer.Rules[0]
	if first := r.Body[0]; first.Source == nil && first.Pred.Aggregation != nil {
		return first.Pred.Rules[0]
	}
	return r
}

package resolve

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
)

// An Input is the table of an .input line. It returns its facts, one after
// another. Numerals are numbers, except in the columns for which asText is true.
type Input func(pool *value.Pool, asText func(column int) bool) ([]value.Value, error)

// An inputTable is the facts of a file, in which the columns in text are not read as numbers.
type inputTable struct {
	read Input
	text ir.Mask
}

func (t inputTable) supply(pool *value.Pool) ([]value.Value, error) { return t.read(pool, t.text.Has) }

// inputTyping decides where a column of an .input file is read as text.
//
// A file cannot say whether its 12 is a number or an id, but a rule can. If a
// variable stands in a stored column that holds only symbols, a number would
// never match there. So the rule's goals that draw that variable from a file,
// directly or through other rules, are pointed at copies that read the column
// as it is written.
type inputTyping struct {
	inputs map[*ir.Predicate]inputTable
	local  bool
	// symbols has the columns in which only a symbol can match, and fromFile
	// those that may hold a number from a file.
	symbols, fromFile map[*ir.Predicate]ir.Mask
	copies            map[textColumns]*ir.Predicate
}

type textColumns struct {
	*ir.Predicate
	columns ir.Mask
}

// typeInputs changes the rules of roots, and of all that they depend on short of the program's, if they are local to a query.
func (p *Program) typeInputs(roots []*ir.Predicate, local bool) {
	if len(p.inputs) == 0 {
		return
	}
	t := inputTyping{p.inputs, local, map[*ir.Predicate]ir.Mask{}, map[*ir.Predicate]ir.Mask{}, map[textColumns]*ir.Predicate{}}
	for _, component := range ir.Components(roots, (*ir.Predicate).IsBuiltin) {
		t.analyse(component)
	}
	for _, d := range slices.Concat(ir.Components(roots, func(d *ir.Predicate) bool { return d.IsBuiltin() || d.Local != local })...) {
		for _, r := range d.Rules {
			t.redirect(r, 0)
		}
	}
}

// analyse finds the columns of some predicates that depend on each other. The
// symbols shrink, and those from a file grow, until neither changes.
func (t inputTyping) analyse(component []*ir.Predicate) {
	for _, p := range component {
		switch input, isInput := t.inputs[p]; {
		case isInput:
			t.symbols[p] = input.text
			t.fromFile[p] = p.Columns() &^ input.text
		case p.Stored != nil:
			for c, column := range p.Stored.Columns {
				if column.Symbols {
					t.symbols[p] |= 1 << c
				}
			}
		case len(p.Rules) > 0:
			t.symbols[p] = p.HeadColumns()
		}
	}
	for changed := true; changed; {
		changed = false
		for _, p := range component {
			for _, r := range p.Rules {
				symbols := t.symbols[p] & ir.ColumnsWith(r.Head, reached(r, ir.Set{}, t.symbols))
				fromFile := t.fromFile[p] | p.HeadColumns()&ir.ColumnsWith(r.Head, reached(r, ir.Set{}, t.fromFile))
				changed = changed || symbols != t.symbols[p] || fromFile != t.fromFile[p]
				t.symbols[p], t.fromFile[p] = symbols, fromFile
			}
		}
	}
}

// reached adds to some variables of r those in the given columns of its goals, and those that = or != compares with any of them.
func reached(r *ir.Rule, variables ir.Set, columns map[*ir.Predicate]ir.Mask) ir.Set {
	for _, g := range r.Body {
		variables = variables.Union(ir.VariablesAt(g.Args, columns[g.Pred]))
	}
	for before := (ir.Set{}); before != variables; {
		before = variables
		for _, g := range r.Body {
			if (g.Pred == ir.Unify || g.Pred.Compare == ir.Differs) && ir.ColumnsWith(g.Args, variables) != 0 {
				variables = variables.Union(ir.VariablesOf(g.Args))
			}
		}
	}
	return variables
}

// redirect points the goals of r at copies, given the columns of its head that the caller wants as text.
func (t inputTyping) redirect(r *ir.Rule, wanted ir.Mask) {
	symbols := reached(r, ir.VariablesAt(r.Head, wanted), t.symbols)
	for i, g := range r.Body {
		if columns := ir.ColumnsWith(g.Args, symbols) & t.fromFile[g.Pred] &^ t.symbols[g.Pred]; columns != 0 {
			r.Body[i].Pred = t.withText(textColumns{g.Pred, columns})
		}
	}
}

func (t inputTyping) withText(p textColumns) *ir.Predicate {
	if known := t.copies[p]; known != nil {
		return known
	}
	copied := new(*p.Predicate)
	copied.Local = t.local
	t.copies[p] = copied
	t.symbols[copied], t.fromFile[copied] = t.symbols[p.Predicate], t.fromFile[p.Predicate]&^p.columns
	if input, ok := t.inputs[p.Predicate]; ok {
		input.text |= p.columns
		t.inputs[copied], copied.Facts = input, input.supply
	}
	copied.Rules = slices.Clone(p.Rules)
	for i, r := range copied.Rules {
		copied.Rules[i] = r.Clone()
	}
	for _, r := range copied.Rules {
		t.redirect(r, p.columns)
	}
	return copied
}

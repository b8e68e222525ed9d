package sql

import (
	"slices"
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// How tightly operators bind, as in SQLite.
const (
	disjunction = iota + 1
	conjunction
	negation
	equality
	comparison
	escaping
	bitwise
	sum
	product
	concatenation
	postfix
	prefix
	tightest
)

// precedence has the operators that stand between their operands.
var precedence = func() map[string]int {
	levels := map[string]int{}
	for level, operators := range [...]string{
		disjunction: "or",
		conjunction: "and",
		equality: "= == != <> is is_not is_distinct_from is_not_distinct_from between not_between in not_in " +
			"like not_like ilike not_ilike glob not_glob regexp not_regexp",
		comparison:    "< <= > >=",
		escaping:      "escape",
		bitwise:       "& | << >>",
		sum:           "+ -",
		product:       "* / %",
		concatenation: "||",
		postfix:       ":: collate",
	} {
		for operator := range strings.FieldsSeq(operators) {
			levels[operator] = level
		}
	}
	return levels
}()

// prefixes has the operators that stand before their one operand.
var prefixes = map[string]int{
	"not": negation, "-": prefix, "+": prefix, "~": prefix, "exists": prefix, "all": prefix, "any": prefix, "some": prefix,
}

// binding returns how tightly the operator at the top of a term binds.
func binding(t *tree.Term) int {
	switch {
	case len(t.Args) == 1 && prefixes[t.Name] > 0:
		return prefixes[t.Name]
	case len(t.Args) > 1 && precedence[t.Name] > 0:
		return precedence[t.Name]
	}
	return tightest
}

func (b *builder) expression(e *expression) *tree.Term {
	o := operations{b, e.Rest}
	return o.climb(&e.First, 0, disjunction)
}

// operations groups the operations that are left of an expression, by precedence climbing.
type operations struct {
	*builder
	rest []operation
}

// climb returns an operand, with its prefixes from number skip on, and with the operations that bind at least as tightly as least.
func (o *operations) climb(first *operand, skip, least int) *tree.Term {
	left := o.prefixed(first, skip)
	for len(o.rest) > 0 {
		operator := o.At(&o.rest[0].Operator)
		level := precedence[operator.Value]
		if level < least {
			break
		}
		right := o.next(level)
		if level <= conjunction && left.Name == operator.Value {
			left.Args = append(left.Args, right)
			continue
		}
		left = o.node(operator.Value, unbracketed(left, level), right)
		switch operator.Value {
		case "in", "not_in":
			if right.Name == "brackets" && len(right.Args) == 1 {
				right.Name = "list"
				right.Args[0] = asValue(right.Args[0])
			}
		case "between", "not_between":
			if len(o.rest) == 0 || o.At(&o.rest[0].Operator).Value != "and" {
				o.err = syntax.ErrorAt(o.src, operator.Offset, "this BETWEEN has no AND")
				return left
			}
			left.Args = append(left.Args, o.next(level))
		}
	}
	return left
}

// next takes an operator of some level, and returns its right operand.
func (o *operations) next(level int) *tree.Term {
	operator := o.At(&o.rest[0].Operator).Value
	right := &o.rest[0].Right
	o.rest = o.rest[1:]
	t := o.climb(right, 0, level+1)
	if operator != "in" && operator != "not_in" {
		t = unbracketed(t, level+1)
	}
	if equality <= level && level <= escaping || level == concatenation {
		t = asValue(t)
	}
	return t
}

func (o *operations) prefixed(first *operand, skip int) *tree.Term {
	if skip == len(first.Prefixes) {
		return o.operand(first)
	}
	operator := o.At(&first.Prefixes[skip]).Value
	t := o.climb(first, skip+1, prefixes[operator])
	if operator == "-" && t.Kind != tree.Compound && numeralLength(t.Name) > 0 {
		return o.terms.New(tree.Atom("-" + t.Name))
	}
	return o.node(operator, unbracketed(t, prefixes[operator]))
}

// unbracketed drops the brackets that an operand needs, since the tree shows what they say. Needless ones stay, to be printed again.
func unbracketed(t *tree.Term, level int) *tree.Term {
	if t.Name == "brackets" && len(t.Args) == 1 && binding(t.Args[0]) < level {
		return t.Args[0]
	}
	return t
}

// asValue makes a string of a lone identifier in double quotes. Only the schema can tell the two apart,
// so the place decides: in "Home team" = "Oslo", the first is a column and the second a string.
func asValue(t *tree.Term) *tree.Term {
	if t.Name == "column" && len(t.Args) == 1 && t.Args[0].Name[0] == '"' {
		t.Args[0].Quoted = true
		return t.Args[0]
	}
	return t
}

func (b *builder) value(e *expression) *tree.Term { return asValue(b.expression(e)) }

func (b *builder) operand(o *operand) *tree.Term {
	t := b.primary(o)
	for i := range o.Suffixes {
		t = b.node(b.At(&o.Suffixes[i].Operator).Value, unbracketed(t, postfix), b.phrase(o.Suffixes[i].Type))
	}
	return t
}

func (b *builder) primary(o *operand) *tree.Term {
	switch {
	case o.Reference != nil:
		return b.reference("column", o.Reference)
	case o.Star:
		return b.node("column", b.terms.New(tree.Term{Name: "*"}))
	case len(o.Bracketed) == 1:
		return b.expressions("brackets", o.Bracketed)
	case len(o.Bracketed) > 1:
		return each(b, "list", o.Bracketed, (*builder).value)
	case o.Case != nil:
		return b.choice(o.Case)
	case o.Cast != nil:
		return b.node("cast", b.expression(&o.Cast.Value), b.phrase(o.Cast.Type))
	case o.Extract != nil:
		return b.node("extract", b.phrase(o.Extract.Field), b.expression(&o.Extract.Value))
	case o.Typed != nil && b.At(&o.Typed.Span).Value != "":
		return b.node("interval", b.atom(&o.Typed.Span), b.phrase(o.Typed.Unit))
	case o.Typed != nil:
		return b.node("typed", b.atom(&o.Typed.Type), b.atom(&o.Typed.Value))
	case b.At(&o.Literal).Value != "":
		return b.atom(&o.Literal)
	}
	return b.subquery(&o.Subquery)
}

var tightMarks = strings.NewReplacer(" ( ", "(", " )", ")", " ,", ",")

// phrase makes one atom in lower case of a type or a window's frame, such as decimal(10, 2). It returns nil for no words.
func (b *builder) phrase(places []place) *tree.Term {
	if len(places) == 0 {
		return nil
	}
	words := make([]string, len(places))
	for i := range places {
		words[i] = b.At(&places[i]).Value
	}
	return b.terms.New(tree.Term{Name: tightMarks.Replace(strings.ToLower(strings.Join(words, " ")))})
}

// reference returns a call, or else a column or table. Its own name comes first, so s.name is column(name, s).
func (b *builder) reference(functor string, r *reference) *tree.Term {
	if r.Call != nil {
		return b.call(strings.ReplaceAll(b.phrase(r.Path).Name, " . ", "."), r.Call)
	}
	t := b.node(functor)
	t.Args = b.terms.Args(len(r.Path)/2 + 1)
	for i := len(r.Path) - 1; i >= 0; i -= 2 {
		t.Args = append(t.Args, b.atom(&r.Path[i]))
	}
	return t
}

func (b *builder) call(function string, c *call) *tree.Term {
	if isReserved(function) {
		function = strings.ToUpper(function)
	}
	t := b.node(function)
	t.Args = b.terms.Args(len(c.Args))
	for i := range c.Args {
		arg := b.expression(&c.Args[i])
		if i > 0 { // In instr("Home team", "Oslo"), only the first is a column.
			arg = asValue(arg)
		}
		t.Args = append(t.Args, arg)
	}
	if c.Distinct {
		t.Args = []*tree.Term{b.node("distinct", t.Args...)}
	}
	if c.Order != nil || c.Separator != nil {
		modifiers := []*tree.Term{each(b, "order_by", c.Order, (*builder).key), each(b, "separator", c.Separator, (*builder).value)}
		t = b.node(function, slices.Concat(t.Args, modifiers)...)
	}
	if c.Filter != nil {
		t = b.node("filter", t, b.parts("where", c.Filter))
	}
	w := c.Over
	if w != nil {
		t = b.node("over", t, b.expressions("partition_by", w.Partition), each(b, "order_by", w.Order, (*builder).key), b.phrase(w.Frame))
	}
	return t
}

func (b *builder) choice(c *choice) *tree.Term {
	t := b.node("case")
	if c.Subject != nil {
		t.Args = append(t.Args, b.expression(&c.Subject[0]))
	}
	for arm := range slices.Chunk(c.Arms, 2) {
		t.Args = append(t.Args, b.node("when", b.value(&arm[0]), b.value(&arm[1])))
	}
	if c.Else != nil {
		t.Args = append(t.Args, each(b, "else", c.Else, (*builder).value))
	}
	return t
}

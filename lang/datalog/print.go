package datalog

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Printer prints goals and terms.
type Printer struct {
	// Variable, if set, spells each variable.
	Variable func(*Variable) string
}

// Print returns the text of a goal or term.
func (p Printer) Print(n Node) string {
	switch n := n.(type) {
	case *Atom:
		if len(n.Args) == 0 {
			return Quote(n.Name)
		}
		return Quote(n.Name) + "(" + printAll(p, n.Args) + ")"
	case *Comparison:
		return p.Print(n.Left) + " " + n.Op + " " + p.Print(n.Right)
	case *Not:
		_, isAtom := n.Body[0].(*Atom)
		if isAtom && len(n.Body) == 1 {
			return "not " + p.Print(n.Body[0])
		}
		return "not (" + printAll(p, n.Body) + ")"
	case *Or:
		branches := make([]string, len(n.Branches))
		for i, branch := range n.Branches {
			branches[i] = printAll(p, branch)
		}
		return "(" + strings.Join(branches, " ; ") + ")"
	case *Variable:
		if p.Variable != nil {
			return p.Variable(n)
		}
	case *Compound:
		if n.Functor == "distinct" && len(n.Args) == 1 {
			if v, ok := n.Args[0].(*Variable); ok {
				return "distinct " + p.Print(v)
			}
		}
		return Quote(n.Functor) + "(" + printAll(p, n.Args) + ")"
	case *List:
		if n.Tail != nil {
			return "[" + printAll(p, n.Items) + " | " + p.Print(n.Tail) + "]"
		}
		return "[" + printAll(p, n.Items) + "]"
	case *Arithmetic:
		return p.operand(n.Left, precedence(n.Op)) + " " + n.Op + " " + p.operand(n.Right, precedence(n.Op)+1)
	case *Aggregate:
		return n.Name + " { " + printAll(p, n.Tuple) + " : " + printAll(p, n.Body) + " }"
	}
	return n.String()
}

// operand prints t, in brackets if its operator has a precedence below tightness.
func (p Printer) operand(t Term, tightness int) string {
	a, ok := t.(*Arithmetic)
	if ok && precedence(a.Op) < tightness {
		return "(" + p.Print(t) + ")"
	}
	return p.Print(t)
}

func printAll[N Node](p Printer, nodes []N) string {
	texts := make([]string, len(nodes))
	for i, n := range nodes {
		texts[i] = p.Print(n)
	}
	return strings.Join(texts, ", ")
}

// Quote returns the literal for a symbol, in quotes only if it needs them.
func Quote(name string) string {
	first, _ := utf8.DecodeRuneInString(name)
	if unicode.IsLetter(first) && !unicode.IsUpper(first) && leadingWord(name) == name && name != "not" {
		return name
	}
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace(name) + `"`
}

func (c *Clause) String() string {
	if c.Body == nil {
		return c.Head.String() + "."
	}
	return c.Head.String() + " :- " + c.Body.String() + "."
}

func (q *Query) String() string {
	text := "?- " + q.Body.String()
	separator := " select "
	for _, c := range q.Select {
		text += separator + c.Value.String()
		separator = ", "
		if c.As != nil {
			text += " as " + c.As.spelling()
		}
	}
	separator = " order by "
	for _, k := range q.Order {
		text += separator + k.Value.String()
		separator = ", "
		if k.Descending {
			text += " desc"
		}
	}
	if q.Limit != nil {
		text += " limit " + Printer{}.operand(q.Limit, 3)
	}
	return text + "."
}

// spelling returns the name of a column as it is written after "as": in quotes, unless it reads as a variable or
// symbol.
func (v *Variable) spelling() string {
	first, _ := utf8.DecodeRuneInString(v.Name)
	if startsVariable(first) && leadingWord(v.Name) == v.Name {
		return v.Name
	}
	return Quote(v.Name)
}

func (d *Directive) String() string { return "." + d.Name + " " + printAll(Printer{}, d.Args) + "." }

func (b Body) String() string        { return printAll(Printer{}, b) }
func (a *Atom) String() string       { return Printer{}.Print(a) }
func (c *Comparison) String() string { return Printer{}.Print(c) }
func (n *Not) String() string        { return Printer{}.Print(n) }
func (o *Or) String() string         { return Printer{}.Print(o) }
func (c *Compound) String() string   { return Printer{}.Print(c) }
func (l *List) String() string       { return Printer{}.Print(l) }
func (a *Arithmetic) String() string { return Printer{}.Print(a) }
func (a *Aggregate) String() string  { return Printer{}.Print(a) }
func (v *Variable) String() string   { return v.Name }
func (p *Param) String() string      { return "$" + p.Name }
func (s *Symbol) String() string     { return Quote(s.Name) }
func (n *Int) String() string        { return strconv.FormatInt(n.Value, 10) }

func (f *Float) String() string {
	text := strconv.FormatFloat(f.Value, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

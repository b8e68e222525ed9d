package engine_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/graft/graft/lang/datalog"
)

// A generator writes programs that are safe from left to right, and finite.
// Each argument has a sort, so that joins find rows: D, N, B, L (a label), V (a plain value) or T (a term or list).
// A variable's name starts with its sort.
type generator struct {
	*rand.Rand
	world
	// settled predicates may be used anywhere; growing ones, of the current stratum, only positively.
	settled, growing []shape
	serial           int
	// unguarded is set once some sum or mean may meet a value that is no number.
	unguarded bool
}

// A shape is a predicate. The name of a helper, whose first argument must be bound, starts with h.
type shape struct{ name, sorts string }

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }

func (g *generator) name(prefix string) string {
	g.serial++
	return fmt.Sprint(prefix, g.serial)
}

func (g *generator) constant() string { return pick(g, "a", "b", "0", "1", "2", "3") }

// constantIn returns a constant that is likely to occur in a column.
func (g *generator) constantIn(s shape, column int) string {
	if rows := g.tables[s.name]; rows != nil {
		v := pick(g, rows...)[column]
		if name, ok := g.pool.AsSymbol(v); ok {
			return datalog.Quote(name)
		}
	}
	return g.constant()
}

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
	if derived := len(shapes) - len(g.shapes); derived > 0 && g.IntN(2) == 0 {
		s = shapes[len(shapes)-1-g.IntN(min(2, derived))]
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
		case (sort == 'V' || sort == 'L') && roll%5 == 4:
			args[i] = g.constantIn(s, i)
		case sort == 'T' && roll%2 == 1:
			args[i] = fmt.Sprintf(pick(g, "f(%s, _)", "[%s | _]", "a(%s)"), g.fresh(bound, 'V'))
		case roll == 3:
			args[i] = "_"
		default:
			args[i] = g.fresh(bound, sort)
		}
	}
	return s.name + "(" + strings.Join(args, ", ") + ")"
}

// link writes a stored atom that has one bound variable, and mostly wildcards beside it.
// What such an atom determines depends on the relation's key, and on whether it is negated.
func (g *generator) link(bound *[]string) string {
	for range 20 {
		s := pick(g, g.shapes...)
		column := g.IntN(len(s.sorts))
		args := slices.Repeat([]string{"_"}, len(s.sorts))
		args[column] = g.old(*bound, s.sorts[column])
		if args[column] == "" {
			continue
		}
		if other := g.IntN(len(args)); other != column && g.IntN(2) == 0 {
			args[other] = g.fresh(bound, s.sorts[other])
		}
		return s.name + "(" + strings.Join(args, ", ") + ")"
	}
	return g.atom(bound, g.shapes)
}

// links writes a body of the kind that users count over: an atom, and a few that are tied to it.
func (g *generator) links(bound *[]string) string {
	body := g.atom(bound, g.settled)
	for range 1 + g.IntN(2) {
		if inner := slices.Clone(*bound); g.IntN(2) == 0 {
			body += ", not " + g.link(&inner)
		} else {
			body += ", " + g.link(bound)
		}
	}
	return body
}

// onlyNumbers returns the goal, after a comma, that a fold needs to keep other
// values from a variable. Now and then it leaves the goal out.
func (g *generator) onlyNumbers(fold, variable string) string {
	if fold != "sum" && fold != "mean" {
		return ""
	}
	if g.IntN(5) == 0 {
		g.unguarded = true
		return ""
	}
	return ", " + variable + " >= -9"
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
		case roll == 10:
			goals = append(goals, "not "+g.link(&inner))
		case roll == 11:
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
		case roll == 18 && v != "":
			goals = append(goals, g.cached(bound, v))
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

// cached calls a built-in on the variable v. Each output is a new variable, or has to equal a constant or an earlier one.
func (g *generator) cached(bound *[]string, v string) string {
	b, args := pick(g, initial, measure), []string{v}
	for range b.Params[1:] {
		output := pick(g, "", "", "", "1", g.old(*bound, 'V'))
		if output == "" {
			output = g.fresh(bound, 'V')
		}
		args = append(args, output)
	}
	return b.Name + "(" + strings.Join(args, ", ") + ")"
}

func (g *generator) aggregate(bound *[]string, size int) string {
	inner := slices.Clone(*bound)
	var body string
	if g.IntN(2) == 0 {
		body = g.links(&inner)
	} else {
		body = g.body(&inner, size, false)
	}
	if len(inner) == 0 {
		return g.aggregate(bound, size)
	}
	if v := g.old(inner, 'V'); v != "" && g.IntN(4) == 0 {
		body += ", " + g.cached(&inner, v)
	}
	tuple := []string{pick(g, inner...), inner[len(inner)-1]}[g.IntN(2):]
	name := pick(g, "count", "count", "count", "sum", "mean", "min", "max", "list")
	sort := byte('V')
	switch name {
	case "min", "max":
		sort = tuple[0][0]
	case "list":
		sort = 'T'
	}
	if g.growing != nil && (sort == 'T' || sort == 'V' && name != "count") {
		name, sort = "count", 'V' // nothing may grow for ever
	}
	return fmt.Sprintf("%s = %s { %s : %s }", g.fresh(bound, sort), name, strings.Join(tuple, ", "), body+g.onlyNumbers(name, tuple[0]))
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

// twins writes two goals on one relation that share a variable, and a test of the two items that they pair.
// It returns the goals as a function of that variable's suffix, and the names of all three.
func (g *generator) twins() (goals func(suffix string) string, test string, named []string) {
	s := pick(g, g.settled...)
	if len(s.sorts) < 2 || s.name[0] == 'h' || strings.Contains(s.sorts, "T") {
		return g.twins()
	}
	columns := g.Perm(len(s.sorts))
	shared := g.fresh(&named, s.sorts[columns[0]])
	a := g.fresh(&named, s.sorts[columns[1]])
	b := g.fresh(&named, s.sorts[columns[1]])
	atom := func(shared, item string) string {
		args := slices.Repeat([]string{"_"}, len(s.sorts))
		args[columns[0]], args[columns[1]] = shared, item
		return s.name + "(" + strings.Join(args, ", ") + ")"
	}
	goals = func(suffix string) string { return atom(shared+suffix, a) + ", " + atom(shared+suffix, b) }
	return goals, pick(g, "", ", "+a+" < "+b, ", "+a+" != "+b, ", not "+a+" >= "+b), named
}

// pairs writes an aggregate for each pair of items that share something.
func (g *generator) pairs() (text string, s shape) {
	goals, test, named := g.twins()
	s = shape{g.name("p"), named[1][:1] + named[2][:1] + "V"}
	return fmt.Sprintf("%s(%s, %s, V) :- %s%s, V = count { %sx : %s }.\n", s.name, named[1], named[2], goals(""), test, named[0], goals("x")), s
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
			case head[i] == "" && (sort == 'V' || try > 4):
				head[i] = g.constant()
			case head[i] == "" || try < 2 && slices.Contains(head[:i], head[i]):
				body = body + ", " + g.atom(&bound, g.shapes)
				head[i] = ""
			}
		}
	}
	return fmt.Sprintf("%s(%s) :- %s.\n", s.name, strings.Join(head, ", "), body)
}

func (g *generator) stratum() (text string) {
	sorts := func() string {
		return pick(g, "NN", "NN", "VV", "VV", "N", "V", "NV", "VN", "DV", "DD", "NNV", "VVV", "NT", "VDN", pick(g, g.shapes...).sorts)
	}
	s := shape{g.name("p"), sorts()}
	switch roll := g.IntN(13); {
	case roll == 12:
		text, s = g.pairs()
	case roll == 0:
		text, s = g.groupBy()
	case roll == 1:
		s.sorts = "VV"
		for range 1 + g.IntN(8) {
			text += fmt.Sprintf("%s(%s, %s).\n", s.name, g.constant(), g.constant())
		}
	case roll < 4: // a closure, in one of its usual forms
		sort, edge, _ := strings.Cut(pick(g, g.edges...), " ")
		s.sorts = sort + sort
		e := func(a, b string) string { return fmt.Sprintf(edge, a, b) }
		p := func(a, b string) string { return s.name + "(" + a + ", " + b + ")" }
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
		g.settled = append(g.settled, g.growing[1:]...)
		g.growing = nil
	}
	g.settled = append(g.settled, s)
	return text
}

// query also returns the named variables, over whose bindings a fold runs.
func (g *generator) query() (text string, named []string) {
	var body string
	switch g.IntN(6) {
	case 5:
		goals, test, variables := g.twins()
		body, named = goals("")+test, variables
	case 0:
		body = g.links(&named)
	case 1:
		body = g.aggregate(&named, 2)
	default:
		body = g.body(&named, 3, false)
	}
	if len(named) == 0 || strings.Contains(body, ";") { // a query's branches must bind the same variables
		return g.query()
	}
	var columns []string
	leastLimit := 0
	for _, i := range g.Perm(len(named))[:1+g.IntN(min(len(named), 3))] {
		columns = append(columns, named[i])
	}
	if last := &columns[len(columns)-1]; g.IntN(3) == 0 {
		fold := pick(g, "count", "count", "sum", "mean", "min", "max", "list")
		body += g.onlyNumbers(fold, *last)
		*last = fold + pick(g, "(", "(", "(distinct ") + *last + ")"
		if other := "count(distinct " + pick(g, named...) + ")"; other != *last && g.IntN(2) == 0 {
			columns = slices.Insert(columns, len(columns)-1, other)
		}
		if v := g.old(named, 'V'); v != "" && g.IntN(3) == 0 { // a key that must have a value
			columns = slices.Insert(columns, 0, "initial("+v+") + 1")
			body += pick(g, "", ", "+v+" < f, "+v+" >= a")
			leastLimit = 1 // with a limit of 0, nothing is computed or refused
		}
	}
	text = "?- " + body + " select " + strings.Join(columns, ", ")
	if g.IntN(4) == 0 {
		text += " order by " + columns[len(columns)-1] + " desc"
	}
	if g.IntN(4) == 0 {
		text += fmt.Sprint(" limit ", max(g.IntN(4), leastLimit))
	}
	return text + ".", named
}

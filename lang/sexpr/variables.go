package sexpr

import (
	"strings"
	"unicode"

	"github.com/graft/graft/lang/tree"
)

// isDollarName reports whether an atom is like $0, $v1 or $0:e, and not like $5.99.
func isDollarName(t *tree.Term) bool {
	if !strings.HasPrefix(t.Name, "$") {
		return false
	}
	name := t.VariableName()[1:]
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// isSlotLabel reports whether a functor is a word in capitals, such as PRICE or SL:PRICE.
func isSlotLabel(functor string) bool {
	return len(functor) > 1 && !strings.ContainsFunc(functor, func(r rune) bool { return r != '_' && r != ':' && !unicode.IsUpper(r) })
}

// markVariables finds the variables of a program. Any name is one within a lambda or a let that binds it.
//
// Other forms bind names such as $0, or leave them free. Those could also be sums of money, so
// they are variables only if the program binds or repeats one, and not as words of a slot: (PRICE under $5).
func markVariables(root *tree.Term) {
	s := scope{}
	s.mark(root)

	dollars := make([]*tree.Term, 0, 16)
	seen := map[string]bool{}
	linked := false
	for t := range root.Preorder() {
		for _, arg := range t.Args {
			if isDollarName(arg) && !isSlotLabel(t.Name) {
				dollars = append(dollars, arg)
				linked = linked || arg.Variable || seen[arg.VariableName()]
				if !linked {
					seen[arg.VariableName()] = true
				}
			}
		}
	}
	for _, t := range dollars {
		t.Variable = linked
	}
}

// A scope counts the enclosing forms that bind each name.
type scope map[string]int

func (s scope) mark(t *tree.Term) {
	t.Variable = s[t.Name] > 0 || isDollarName(t) && s[t.VariableName()] > 0
	var bound []*tree.Term
	body := t.Args
	if len(body) > 1 {
		switch strings.TrimPrefix(t.Name, "_") {
		case "lambda":
			bound = s.bindParameters(body[0], nil)
			body = body[1:]
		case "let":
			bound = s.bindPairs(body[0])
			body = body[1:]
		}
	}
	for _, arg := range body {
		s.mark(arg)
	}
	for _, variable := range bound {
		s[variable.VariableName()]--
	}
}

// bind makes t a variable and adds it to bound, unless it is a literal or has no name.
func (s scope) bind(t *tree.Term, bound []*tree.Term) []*tree.Term {
	if t.Quoted || t.Kind == tree.Number || t.VariableName() == "" {
		return bound
	}
	t.Variable = true
	s[t.VariableName()]++
	return append(bound, t)
}

// bindParameters binds the names in x, (x y) or (^Event x), but not their types.
func (s scope) bindParameters(t *tree.Term, bound []*tree.Term) []*tree.Term {
	if isPrefixed(t) {
		return s.bindParameters(t.Args[len(t.Args)-1], bound)
	}
	bound = s.bind(t, bound)
	for _, arg := range t.Args {
		// The second name in (x int) or (x Event) is a type, and is not spelled like the first.
		if isPrefixed(arg) || arg.Kind == tree.Name && len(arg.Name) == len(t.Name) && !isTypeName(arg) {
			bound = s.bindParameters(arg, bound)
		}
	}
	return bound
}

// bindPairs binds the names in (x0 value x1 value), each after its value. The first is the list's functor.
func (s scope) bindPairs(list *tree.Term) (bound []*tree.Term) {
	name := list
	for i, item := range list.Args {
		if i%2 == 1 && item.Kind == tree.Name {
			name = item
			continue
		}
		s.mark(item)
		if i%2 == 0 {
			bound = s.bind(name, bound)
		}
	}
	return bound
}

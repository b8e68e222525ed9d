package score

import (
	"cmp"
	"slices"
)

// An Error is a row of parser_error, from the rule file errors or tree_errors.
type Error struct {
	// Pair is the one in which it was made.
	Pair *Pair
	// Expected is what the gold has, and Found what the prediction has instead.
	Class, Expected, Found string
}

// A Class is all of a parser's errors of one class.
type Class struct {
	Name   string
	Errors []Error
	// Pairs counts the pairs that have one, and Share is the class's part of all errors.
	Pairs int
	Share float64
}

// Classes groups the errors, the commonest class first.
func (s *Summary) Classes() (classes []Class) {
	for _, e := range s.Errors {
		i := slices.IndexFunc(classes, func(c Class) bool { return c.Name == e.Class })
		if i < 0 {
			i, classes = len(classes), append(classes, Class{Name: e.Class})
		}
		c := &classes[i]
		if len(c.Errors) == 0 || c.Errors[len(c.Errors)-1].Pair != e.Pair {
			c.Pairs++
		}
		c.Errors = append(c.Errors, e)
		c.Share = float64(len(c.Errors)) / float64(len(s.Errors))
	}
	slices.SortFunc(classes, func(a, b Class) int { return cmp.Or(len(b.Errors)-len(a.Errors), cmp.Compare(a.Name, b.Name)) })
	return classes
}

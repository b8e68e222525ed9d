package results

import (
	"cmp"
	"slices"
)

// A Parser is one parser's results.
type Parser struct {
	Name  string
	Pairs []Pair
	// Score is the figure that the field reports: micro F1 for graphs without boxes, as in AMR,
	// the mean of the pairs' F1 for other graphs, LAS for dependency trees, and the share of exact matches for other trees.
	Score Estimate
	// UAS is the share of words that have the right head, in dependency trees.
	UAS *Estimate
	// Equivalent and SubtreeF1 are means over the pairs, if they are trees.
	Equivalent, SubtreeF1 *Estimate
	// Denotation is the share of FunQL programs that give the gold answer, if they were run.
	Denotation *Estimate
	// Precision, Recall and F1 are means over the pairs.
	Precision, Recall, F1 Bounds
	// Total has the sums of the pairs' triples, so its measures are the micro averages.
	Total Pair
	// IllFormed counts the broken predictions, and Reasons divides them by reason.
	IllFormed int
	Reasons   map[string]int
	// Unproved counts the pairs whose bounds differ.
	Unproved int
	// Kinds has the scores of graphs by kind.
	Kinds []Kind
	// Errors has the errors, if they were asked for, in the order of the pairs.
	Errors []Error
}

// An Estimate is a mean over the pairs, or a micro average, with its uncertainty as a sample.
type Estimate struct {
	Bounds
	// Interval is the 95% bootstrap interval.
	Interval Bounds
	// Gain is how far the mean exceeds the first parser's, and P is the chance of
	// so large a difference either way if the two were alike. Both are NaN for
	// the first parser, and if either has an unproved pair.
	Gain, P float64
}

// A Group has the results on the gold documents that have one value of a field.
type Group struct {
	// Value is empty for the documents that lack the field.
	Value string
	// Parsers has an entry for each prediction.
	Parsers []Parser
}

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
func (s *Parser) Classes() (classes []Class) {
	for _, e := range s.Errors {
		i := slices.IndexFunc(classes, func(c Class) bool { return c.Name == e.Class })
		if i < 0 {
			i = len(classes)
			classes = append(classes, Class{Name: e.Class})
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

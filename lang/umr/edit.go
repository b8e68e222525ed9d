package umr

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
)

// Realign returns an alignment in which each range has been moved. A variable that is
// added, or whose words are all gone, gets 0-0. Entries for the variables in gone are left out.
func Realign(text string, added, gone []string, move func(first, last int) (int, int)) (string, error) {
	c, err := parse(alignmentGrammar, text)
	var entries []string
	for _, e := range c.Rule.Entries {
		var ranges []string
		for _, r := range e.Ranges {
			written := c.At(&r.Range).Value
			first, last, hasWords := parseRange(written)
			if !hasWords {
				ranges = append(ranges, written)
				continue
			}
			first, last = move(first, last)
			if first <= last {
				ranges = append(ranges, fmt.Sprintf("%d-%d", first+1, last+1))
			}
		}
		if ranges == nil && e.Ranges != nil {
			ranges = []string{noWords}
		}
		variable := c.At(&e.Variable).Value
		if !slices.Contains(gone, variable) {
			entries = append(entries, strings.TrimSpace(variable+": "+strings.Join(ranges, ", ")))
		}
	}
	for _, variable := range added {
		entries = append(entries, variable+": "+noWords)
	}
	return strings.Join(entries, " "), err
}

const noWords = "0-0"

// Without returns a document-level annotation less the triples that name a variable which is gone.
// A group that loses all its triples goes too. If no triple names one, the text is returned as it is.
func Without(text string, gone map[string]bool) (string, error) {
	tokens, _ := syntax.ScanGraph(text, scan) // An empty text has none, and so names nothing.
	if !slices.ContainsFunc(tokens, func(t syntax.Token) bool { return gone[t.Value] }) {
		return text, nil
	}
	c, err := parse(annotationGrammar, text)
	kept := "(" + c.At(&c.Rule.Variable).Value + " / " + c.At(&c.Rule.Concept).Value
	for _, g := range c.Rule.Groups {
		var triples []string
		for _, t := range g.Triples {
			from, to := c.At(&t.From).Value, c.At(&t.To).Value
			if !gone[from] && !gone[to] {
				triples = append(triples, "("+from+" "+c.At(&t.Role).Value+" "+to+")")
			}
		}
		if triples != nil || g.Triples == nil {
			kept += " " + c.At(&g.Role).Value + " (" + strings.Join(triples, " ") + ")"
		}
	}
	return kept + ")", err
}

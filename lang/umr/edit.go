package umr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
)

// Realign returns an alignment in which each range has been moved. A variable that is
// added, or whose words are all gone, gets 0-0. Entries for the variables in gone are left out.
func Realign(text string, added, gone []string, move func(first, last int) (int, int)) (string, error) {
	c, err := parse(alignmentGrammar, text)
	if err != nil {
		return "", err
	}
	var entries []string
	for i, e := range c.Rule.Entries {
		variable, end := c.At(&e.Variable), len(text)
		if i+1 < len(c.Rule.Entries) {
			end = c.At(&c.Rule.Entries[i+1].Variable).Offset
		}
		var ranges []string
		hasMoved := false
		for _, r := range e.Ranges {
			first, last, hasWords := parseRange(c.At(&r.Range).Value)
			from, to := move(first, last)
			hasMoved = hasMoved || from != first || to != last
			if hasWords && from <= to {
				ranges = append(ranges, fmt.Sprintf("%d-%d", from+1, to+1))
			}
		}
		switch {
		case slices.Contains(gone, variable.Value):
		case hasMoved:
			entries = append(entries, variable.Value+": "+cmp.Or(strings.Join(ranges, ", "), noWords))
		default:
			entries = append(entries, strings.TrimSpace(text[variable.Offset:end]))
		}
	}
	for _, variable := range added {
		entries = append(entries, variable+": "+noWords)
	}
	return strings.Join(entries, " "), nil
}

const noWords = "0-0"

var emptyGroup = pattern.Lazy(` ?:[^\s()]+ ?\( ?\)`)

// Without returns a document-level annotation less the triples that name a variable which is gone.
// A group that loses all its triples goes too.
func Without(text string, gone map[string]bool) string {
	relations, _ := ParseRelations(text) // A fault stays as it is.
	kept := text
	for _, r := range slices.Backward(relations) {
		if gone[r.From] || gone[r.To] {
			kept = strings.TrimSuffix(kept[:r.start], " ") + kept[r.end:]
		}
	}
	if kept == text {
		return text
	}
	return strings.ReplaceAll(emptyGroup().ReplaceAllString(kept, ""), "( (", "((")
}

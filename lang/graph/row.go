package graph

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A Row is a line of a treebank, with its columns as written. It is a word, a multiword token or an empty node.
type Row struct {
	ID, Form, Lemma, UPOS, XPOS, Feats, Head, Deprel, Deps, Misc string
}

// Unspecified fills a column that has no value.
const Unspecified = "_"

// IsMultiword reports whether the row is a token that stands for several words, such as 3-4.
func (r *Row) IsMultiword() bool { return strings.Contains(r.ID, "-") }

// IsEmptyNode reports whether the row is a node that only the enhanced graph has, such as 8.1.
func (r *Row) IsEmptyNode() bool { return strings.Contains(r.ID, ".") }

// IsWord reports whether the row is a word of the basic tree.
func (r *Row) IsWord() bool { return !r.IsMultiword() && !r.IsEmptyNode() }

// NoSpaceAfter is the item of MISC that joins a token to the next.
const NoSpaceAfter = "SpaceAfter=No"

// HasSpaceAfter reports whether the text has a space after the token.
func (r *Row) HasSpaceAfter() bool { return !strings.Contains("|"+r.Misc+"|", "|"+NoSpaceAfter+"|") }

// Place returns the number from 0 of the word that an ID names, or -1 if it is not a word's.
func Place(id string) int {
	if id == "" || id[0] < '1' || id[0] > '9' {
		return -1
	}
	n, err := strconv.Atoi(id)
	if err != nil {
		return -1
	}
	return n - 1
}

// Range returns the places of the first and last word of a multiword token.
func (r *Row) Range() (first, last int) {
	from, to, _ := strings.Cut(r.ID, "-")
	return Place(from), Place(to)
}

// Pairs yields the items of a column such as FEATS or DEPS, each cut at its first separator.
func Pairs(column, separator string) iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		if column == Unspecified {
			return
		}
		for item := range strings.SplitSeq(column, "|") {
			key, value, _ := strings.Cut(item, separator)
			if !yield(key, value) {
				return
			}
		}
	}
}

// Column is the inverse of [Pairs], for items that are already spelled.
func Column(items []string) string { return cmp.Or(strings.Join(items, "|"), Unspecified) }

// DepsColumn is [Column] for DEPS, whose items are distinct and in the order of their heads and labels.
func DepsColumn(deps []string) string {
	place := func(dep string) []int {
		head, _, _ := strings.Cut(dep, ":")
		word, empty, _ := strings.Cut(head, ".")
		return []int{Place(word), Place(empty)}
	}
	slices.SortFunc(deps, func(a, b string) int { return cmp.Or(slices.Compare(place(a), place(b)), strings.Compare(a, b)) })
	return Column(slices.Compact(deps))
}

// RowOrBlank returns a copy of the concept's row. That of a new word has no ID or form yet.
func (c *Concept) RowOrBlank() Row {
	if c.Row != nil {
		return *c.Row
	}
	const none = Unspecified
	return Row{XPOS: none, Feats: none, Head: none, Deprel: none, Deps: none, Misc: none}
}

// HasWords reports whether the concepts of g are the words of its sentence, in order, as in a dependency tree.
func (g *Graph) HasWords() bool { return g.Rows != nil }

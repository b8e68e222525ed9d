package graph

import (
	"cmp"
	"iter"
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

// HasWords reports whether the concepts of g are the words of its sentence, in order, as in a dependency tree.
func (g *Graph) HasWords() bool { return g.Rows != nil }

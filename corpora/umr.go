package corpora

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/umr"
)

// The fields in which a sentence of UMR keeps its number in its text, the tiers that
// number and spell its words, its alignment and its document-level annotation.
const (
	SentenceNumberKey = "sentence_number"
	IndexKey          = "Index"
	WordsKey          = "Words"
	AlignmentKey      = "word_alignment"
	RelationsKey      = "document_annotation"
)

// Field returns the text under a key, or "".
func (r *Record) Field(key string) string { return strings.Join(r.texts(key), " ") }

// SentenceNumber returns the number from 1 that a sentence of UMR has in its text, or 0.
func (r *Record) SentenceNumber() int {
	n, _ := strconv.Atoi(r.Field(SentenceNumberKey)) // Any other record has none.
	return n
}

// Relations returns the triples of the record's document-level annotation.
func (r *Record) Relations() []umr.Relation {
	relations, _ := umr.ParseRelations(r.Field(RelationsKey)) // UMRFaults tells of it.
	return relations
}

// UMRFaults says what is wrong with the record's alignment and document-level annotation.
func (r *Record) UMRFaults() (faults []error) {
	links, err := umr.ParseAlignment(r.Field(AlignmentKey))
	if err != nil {
		faults = append(faults, fmt.Errorf("only part of the alignment is read: %w", err))
	}
	words := len(strings.Fields(r.Text))
	for _, link := range links {
		if link.Last >= words {
			faults = append(faults, fmt.Errorf("%s is aligned to word %d, but there are only %d", link.Variable, link.Last+1, words))
		}
	}
	if _, err := umr.ParseRelations(r.Field(RelationsKey)); err != nil {
		faults = append(faults, fmt.Errorf("the document-level annotation is broken, and only its whole triples are read: %w", err))
	}
	return faults
}

// Variables returns the number of each concept of a graph, by its variable.
func Variables(g *graph.Graph) map[string]int {
	numbers := make(map[string]int, len(g.Concepts))
	for n := len(g.Concepts) - 1; n >= 0; n-- {
		numbers[g.Concepts[n].Variable] = n
	}
	return numbers
}

// alignVariables follows UMR's alignment, up to any fault.
func (d *Document) alignVariables() {
	links, _ := umr.ParseAlignment(d.Field(AlignmentKey)) // UMRFaults tells of it.
	numbers := Variables(d.Graph)
	var leaves []Leaf
	for _, link := range links {
		if n, ok := numbers[link.Variable]; ok && link.Last < len(d.Tokens) {
			leaves = append(leaves, Leaf{n, Extent{link.First, link.Last}})
		}
	}
	d.setLeaves(leaves)
}

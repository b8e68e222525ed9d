// Package corpora has the model of a corpus: its records as they were read, and the
// documents that they become once parsed and aligned. Package format reads and
// writes records in files, and package facts turns them into stored relations.
package corpora

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
)

// A Corpus is a sequence of records in one notation.
type Corpus struct {
	Spelling
	Records []Record
	// Lexicon is what was learned along with induced span trees.
	Lexicon []LexiconEntry
	// Source, if set, is the file that has just these records.
	Source *Source
}

// A Sink takes the records of a corpus in order, some at a time and always with the same notation. It may keep
// them, but not change them.
type Sink func(notation *lang.Notation, records []Record) error

// Spelling is what it takes to write a corpus as it came in.
// The store keeps it as JSON.
type Spelling struct {
	Notation *lang.Notation `json:"notation"`
	// Style is how a corpus of trees spells them.
	Style tree.Style `json:"style,omitzero"`
	// Keys are those of a JSON or CSV file.
	Keys Keys `json:"keys,omitzero"`
	// Repeated lists the fields that some record has more than once. A layout that
	// has each key once gives them a list of values in every record, so that a column has one type.
	Repeated []string `json:"repeated,omitempty"`
}

// UnmarshalJSON looks the notation up by its name, and refuses one that is not in the table.
func (s *Spelling) UnmarshalJSON(data []byte) error {
	type plain Spelling
	stored := struct {
		*plain
		Notation string `json:"notation"`
	}{plain: (*plain)(s)}
	if err := json.Unmarshal(data, &stored); err != nil {
		return err
	}
	s.Notation = lang.Named(stored.Notation)
	if s.Notation == nil {
		return fmt.Errorf("its notation is %q, and this version of graft knows only %s", stored.Notation, lang.Names("and"))
	}
	return nil
}

// Keys are the names under which a file holds the parts of a record.
// A part that the file lacks has none, so ID is set just if some record has an id of its own.
type Keys struct {
	ID      string `json:"id,omitempty"`
	Text    string `json:"text,omitempty"`
	Meaning string `json:"meaning,omitempty"`
	// IntegerIDs is set if the file gave its ids as JSON's numbers, and not as strings.
	IntegerIDs bool `json:"integer_ids,omitempty"`
	// NestedMeanings is set if the file gave its meanings as JSON's objects or arrays, and not as strings.
	NestedMeanings bool `json:"nested_meanings,omitempty"`
}

// A Record is an utterance and its meaning, not yet parsed.
type Record struct {
	// ID is the file's own, or else the record's number in the corpus from 1.
	ID string
	// Text is trimmed and in NFC.
	Text string
	// Meaning is in NFC, without comments, and otherwise as written. It is on one line, unless it is the rows of a treebank.
	Meaning string
	// Spans is the span tree of a tree, or the alignment of a graph's concepts that its file gave or that was learned.
	Spans []Span
	// Induced is set if Spans were learned rather than annotated, and
	// Confidence is then the tree's probability, or 0 if that is unknown.
	Induced    bool
	Confidence float64
	// Fields holds a JSON or CSV record's other fields, in order. A key comes once for each of its values.
	Fields []Field
	// Serial numbers the sentences of a text or the turns of a dialogue. It leaves a gap before each new
	// text, so it stays true when records are left out. It is 0 in a record that is part of none.
	Serial int
	// File and Line say where the record starts in the file that it was read from. The store keeps neither.
	File string
	Line int
	// MeaningLine is where the meaning starts, if the file has its lines as they are. The store does not keep it either.
	MeaningLine int
}

// Follows reports whether r comes just after the record with the given Serial, in one text or dialogue.
func (r *Record) Follows(serial int) bool { return serial > 0 && r.Serial == serial+1 }

// A Span is a run of tokens, both ends included. In a span tree, Type is a
// category (loc_2, stateid#'texas') or [Inner]; in an alignment it is a concept's number.
type Span struct {
	From, To int
	Type     string
}

// Inner is the type of a span that is no leaf.
const Inner = "span"

// A Field is a key and its value in JSON.
type Field struct{ Key, JSON string }

// Text returns the field's string, or else its JSON.
func (f Field) Text() string {
	if strings.HasPrefix(f.JSON, `"`) {
		return gjson.Parse(f.JSON).Str
	}
	return f.JSON
}

// A LexiconEntry says how likely a phrase is to express a category.
type LexiconEntry struct {
	Phrase, Category string
	Probability      float64
}

// A Document is a record, analysed.
type Document struct {
	Record
	Notation *lang.Notation
	Tokens   []lang.Token
	// Term or Graph, according to the notation's shape, is whatever parsed; it may be nil.
	Term  *tree.Term
	Graph *graph.Graph
	// IllFormed is why the meaning is broken, or empty.
	IllFormed string
	// Fault says where and how it is broken, or is nil.
	Fault error
	// Extents has the words of each subtree in preorder, or of each
	// concept. Leaves has those of each predicate alone, or those that the graph
	// marks, or that are learned or found by package align, for each concept. They are also its Extents, unless the
	// file gave others or the concept has only the words of its constants. Either may be nil.
	Extents, Leaves []Extent
	// AllLeaves is set if the file may give a concept several runs of words. It has them in order, and Leaves has the first of each.
	AllLeaves []Leaf
	// HoldsWords is set if the tree's atoms are the words of the text, which aligns it without Spans.
	HoldsWords bool
}

// An Extent is a run of tokens, both ends included, or [Unaligned].
type Extent struct{ From, To int }

// Unaligned is the extent of a node that has no words.
var Unaligned = Extent{-1, -1}

// TextKey returns what makes two texts the same utterance, when one must be kept
// away from the other: their characters, whatever the case and spacing, less any final mark.
func TextKey(text string) string {
	key := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, text)
	return cmp.Or(strings.TrimRight(key, ".?!"), key)
}

// All yields the corpus's records for writing, with an error once ctx is done.
func (c *Corpus) All(ctx context.Context) iter.Seq2[*Record, error] {
	return func(yield func(*Record, error) bool) {
		for i := range c.Records {
			if !yield(&c.Records[i], ctx.Err()) {
				return
			}
		}
	}
}

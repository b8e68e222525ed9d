// Package lang has the table of the notations in which meanings are written.
//
// Every notation has one of two shapes: it reads a meaning as a [tree.Term] or as
// a [graph.Graph]. The packages above this one ask for the shape, or call the
// functions in the notation's row. So a new notation is a grammar, a printer
// and a row in [Notations].
package lang

import (
	"iter"
	"slices"
	"strings"

	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
)

// A Shape is the kind of structure that a notation describes.
type Shape uint8

// The shapes.
const (
	Tree Shape = iota + 1
	Graph
)

// A Trait is something that only some notations can do. A caller that needs one asks [Notation.Has] or [With].
type Trait uint8

// The traits.
const (
	// SpellsQueries marks the notation in which queries write terms. It also serves for a term that belongs to no corpus.
	SpellsQueries Trait = 1 << iota
	// RunsOnGeobase marks a notation whose programs can be executed against GeoQuery's database.
	RunsOnGeobase
	// SpansSentences marks a notation whose files may relate the concepts of several sentences, as those of UMR do.
	SpansSentences
	// CallsTools marks the notation of a chat's tool calls. Only its meanings can be a file's own JSON, or stand among other words.
	CallsTools
	// IsFlat marks a notation whose terms are runs of atoms, under a functor that is not written.
	IsFlat
)

// A Meaning holds a Term or a Graph, according to its notation's shape.
// If nothing of a tree could be parsed, it holds neither.
type Meaning struct {
	Term  *tree.Term
	Graph *graph.Graph
}

// A Notation is a row of the table. Its functions are safe for concurrent use,
// and their errors are of type [*fault.Error].
type Notation struct {
	// Name is what users type and stores record, and Title is for sentences.
	Name, Title string
	Shape       Shape
	Traits      Trait
	// Reasons lists the ways in which a meaning can be ill-formed, in the order in which they are tested.
	Reasons []fault.Reason
	// Opens reports whether a trimmed text starts like a meaning, broken or not. It
	// should accept no prose and no other notation. If it is nil, the notation is
	// used only where it is named.
	Opens func(text string) bool
	// Tokenizer splits the utterances.
	Tokenizer Tokenizer
	// CountTokens returns the length of a meaning, as reports give it.
	CountTokens func(meaning string) int
	// ForTraining, if set, respells a meaning for the files that a trainer reads.
	ForTraining func(meaning string) string
	// EscapeBreaks, if set, respells the tabs and line breaks that are part of a meaning's strings. All others count as spaces.
	EscapeBreaks func(meaning string) string

	// A tree notation has the next three. With an error, ParseTree returns the part
	// before the fault, or nil. DetectStyle is nil if there is only one spelling.
	ParseTree   func(text string) (*tree.Term, error)
	AppendTree  func(buf []byte, style *tree.Style, t *tree.Term) []byte
	DetectStyle func(meanings iter.Seq[string]) tree.Style
	// IsVariable reports whether an atom of a tree is a variable, whose name does not matter
	// as long as it is used consistently. It is nil if the notation has no variables.
	IsVariable func(name string) bool
	// Separator stands between arguments, unless the style has a comma.
	Separator string
	// HoldsWords is set if the atoms of a tree may be the words of its utterance.
	HoldsWords bool

	// A graph notation has the next three. With an error, ParseGraph returns the part
	// before the fault, which is never nil. CheckGraph finds the faults that the grammar allows.
	ParseGraph  func(text string) (*graph.Graph, error)
	CheckGraph  func(*graph.Graph) error
	AppendGraph func(buf []byte, g *graph.Graph) []byte
	// AppendAligned is set if a meaning can hold its own alignment, which AppendGraph leaves out.
	AppendAligned func(buf []byte, g *graph.Graph) []byte
	// ArrangeGraph is set if AppendGraph may have to reorder the concepts of an edited graph
	// or turn its edges round. It returns the graph as it will be written.
	ArrangeGraph func(*graph.Graph) *graph.Graph

	// A notation that serves several frameworks has the next two. FrameworkOf returns the one that a meaning names,
	// and Complete gives a prediction what a parser may leave out, from its gold meaning.
	FrameworkOf func(meaning string) string
	Complete    func(predicted, gold string) string

	// A notation whose files give a meaning several lines has the next two. AppendIndented
	// spreads a meaning over lines, and CutComment removes the comment that may end a line.
	AppendIndented func(buf []byte, meaning string) []byte
	CutComment     func(line string) string
}

func (n *Notation) String() string { return n.Name }

// MarshalText returns the notation's name.
func (n *Notation) MarshalText() ([]byte, error) { return []byte(n.Name), nil }

// Parse reads a meaning. With an error, it returns the part before the fault.
func (n *Notation) Parse(text string) (m Meaning, err error) {
	if n.Shape == Tree {
		m.Term, err = n.ParseTree(text)
	} else {
		m.Graph, err = n.ParseGraph(text)
	}
	return m, err
}

// ParseChecked is like [Notation.Parse], but its error is nil only if the meaning is well-formed.
func (n *Notation) ParseChecked(text string) (Meaning, error) {
	m, err := n.Parse(text)
	if err == nil && n.Shape == Graph {
		err = n.CheckGraph(m.Graph)
	}
	return m, err
}

// Format spells a meaning in the notation's default style, so equal meanings give equal strings.
func (n *Notation) Format(m Meaning) string {
	if n.Shape == Tree {
		return string(n.AppendTree(nil, new(tree.Style), m.Term))
	}
	return string(n.AppendGraph(nil, m.Graph))
}

// Framework returns the framework of a meaning, or "" if it names none. Meanings of different frameworks cannot be compared.
func (n *Notation) Framework(meaning string) string {
	if n == nil || n.FrameworkOf == nil {
		return ""
	}
	return n.FrameworkOf(meaning)
}

// Named returns the notation that has a name, or nil.
func Named(name string) *Notation {
	return find(func(n *Notation) bool { return n.Name == name })
}

// Has reports whether the notation has a trait.
func (n *Notation) Has(trait Trait) bool { return n.Traits&trait != 0 }

// With returns the first notation that has a trait.
func With(trait Trait) *Notation {
	return find(func(n *Notation) bool { return n.Has(trait) })
}

// Recognize returns the notation in which text starts like a meaning, or nil.
// If several do, the one that is latest in the table wins.
func Recognize(text string) *Notation {
	text = strings.TrimSpace(text)
	for _, n := range slices.Backward(Notations) {
		if n.Opens != nil && n.Opens(text) {
			return n
		}
	}
	return nil
}

func find(holds func(*Notation) bool) *Notation {
	i := slices.IndexFunc(Notations, holds)
	if i >= 0 {
		return Notations[i]
	}
	return nil
}

// Names lists the notations for a message, as in "funql and sbn".
func Names(conjunction string) string {
	var names []string
	for _, n := range Notations {
		names = append(names, n.Name)
	}
	return enumerate(names, conjunction)
}

// Titles lists the recognisable notations of some shapes for a message, as in "SBN or PENMAN".
func Titles(shapes ...Shape) string {
	var titles []string
	for _, n := range Notations {
		if n.Opens != nil && slices.Contains(shapes, n.Shape) {
			titles = append(titles, n.Title)
		}
	}
	return enumerate(titles, "or")
}

func enumerate(words []string, conjunction string) string {
	last := len(words) - 1
	if last > 0 {
		return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
	}
	return words[0]
}

// OfGraph returns the notation of a graph's text. The engine holds a graph as
// its text alone, so the built-ins that read one start here. A text that starts like
// no graph is given to the first graph notation, whose parser says what is wrong with it.
func OfGraph(text string) *Notation {
	n := Recognize(text)
	if n != nil && n.Shape == Graph {
		return n
	}
	return find(func(n *Notation) bool { return n.Shape == Graph })
}

// SpellGraph spells g in the first notation that reads it back unchanged. There
// may be none, as when a lemma has a space in it.
func SpellGraph(g *graph.Graph) (text string, ok bool) {
	for _, n := range Notations {
		if n.Shape == Graph {
			written := g
			if n.ArrangeGraph != nil {
				written = n.ArrangeGraph(g)
			}
			text = string(n.AppendGraph(nil, written))
			read, err := n.ParseGraph(text)
			if err == nil && read.Equal(written) {
				return text, true
			}
		}
	}
	return "", false
}

package graft

import (
	"errors"
	"sync/atomic"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
)

// A Value is a cell of an answer, or a constant made by [Int], [Symbol] and the like.
// A cell can be read until its session is closed; what its methods return stays valid after that.
type Value struct {
	word  value.Value
	space *space
	// constant is set instead, for a value that belongs to no session.
	constant func(*value.Pool) (value.Value, error)
}

// A Kind classifies values.
type Kind = value.Kind

// The kinds of value.
const (
	IntKind    = value.Int
	FloatKind  = value.Float
	SymbolKind = value.Symbol
	TermKind   = value.Term
	ListKind   = value.List
	GraphKind  = value.Graph
	DocKind    = value.Doc
	NodeKind   = value.Node
	BoxKind    = value.Box
)

// A space has the pool and bank that are needed to read a word, which is only a number. A long session goes
// through several, to free memory. They number their documents, nodes and boxes alike, but not their other values.
type space struct {
	pool *value.Pool
	bank *bank.Bank
	// closed is shared by the spaces of one session, and is nil in any other space.
	closed  *atomic.Bool
	failure atomic.Pointer[error]
}

var errClosed = errors.New("the session is closed")

func (s *space) isClosed() bool { return s.closed != nil && s.closed.Load() }

func (s *space) values(words []value.Value) []Value {
	values := make([]Value, len(words))
	for i, word := range words {
		values[i] = Value{word: word, space: s}
	}
	return values
}

// read calls f, which may read the store. A failure is kept for [Rows.Err].
func (s *space) read(f func() error) bool {
	err := errClosed
	if !s.isClosed() {
		err = bank.Guard(f)
	}
	if err != nil {
		failure := err
		s.failure.CompareAndSwap(nil, &failure)
	}
	return err == nil
}

// placed returns v as a word in a space, which it makes if v has none.
func (v Value) placed() Value {
	if v.space != nil {
		return v
	}
	s := &space{pool: value.NewPool(nil)}
	words, _ := appendWords(nil, s.pool, []Value{v}) // one that is invalid has no kind
	return Value{word: append(words, value.None)[0], space: s}
}

// Kind returns the kind of v.
func (v Value) Kind() Kind {
	v = v.placed()
	return v.space.pool.Kind(v.word)
}

// Equal reports whether v and w are the same value. Documents, nodes and boxes of different sessions never are.
func (v Value) Equal(w Value) bool {
	v = v.placed()
	to, from := v.space, w.space
	if to.isClosed() { // Its pool may have passed to another session.
		return false
	}
	if from != nil && from != to && from.closed != nil && from.closed == to.closed {
		equal := false
		to.read(func() error {
			equal = to.pool.Import(from.pool, w.word) == v.word
			return nil
		})
		return equal
	}
	words, err := appendWords(nil, v.space.pool, []Value{w})
	return err == nil && words[0] == v.word
}

// Int returns the integer that v is, if it is one.
func (v Value) Int() (int64, bool) {
	v = v.placed()
	return v.space.pool.AsInt(v.word)
}

// Float returns the number that v is, be it a float or an integer.
func (v Value) Float() (float64, bool) {
	v = v.placed()
	return v.space.pool.AsFloat(v.word)
}

// Functor returns the name of a compound term, and otherwise "".
func (v Value) Functor() string {
	v = v.placed()
	if functor, _, ok := v.space.pool.AsTerm(v.word); ok {
		return Value{word: functor, space: v.space}.String()
	}
	return ""
}

// Items returns the items of a list or the arguments of a compound term, and otherwise nil.
func (v Value) Items() []Value {
	v = v.placed()
	items, ok := v.space.pool.AsList(v.word)
	if !ok {
		_, items, ok = v.space.pool.AsTerm(v.word)
		if !ok {
			return nil
		}
	}
	return v.space.values(items)
}

// String returns v as an answer shows it: a symbol's name without quotes, a
// meaning in its own notation, a document by its id, and a node or box by its
// document and number.
func (v Value) String() string { return string(v.AppendText(nil)) }

// AppendText appends what [Value.String] returns.
func (v Value) AppendText(buf []byte) []byte {
	v = v.placed()
	s := v.space
	s.read(func() error {
		if s.bank != nil {
			buf = s.bank.AppendText(buf, v.word)
		} else {
			buf = s.pool.AppendText(buf, v.word, nil)
		}
		return nil
	})
	return buf
}

// Notation returns the name of the notation in which [Value.String] spells a term. It is
// "" if v is no term, or is like no corpus's and so is spelled as a query would write it.
func (v Value) Notation() (name string) {
	s := v.space
	if s != nil && s.bank != nil {
		s.read(func() error {
			spelling := s.bank.SpellingOf(v.word)
			if spelling != nil {
				name = spelling.Notation.Name
			}
			return nil
		})
	}
	return name
}

// A Place says where a document, node or box is.
type Place struct {
	Corpus string
	// Document has the id, text, tokens and parsed meaning.
	Document *corpora.Document
	// Record is the document's position in its corpus, from 0.
	Record int
	// Number is that of the node (in preorder, for a tree) or box in its document, from 0.
	Number int
	// Words is the extent of a node's tokens, or [corpora.Unaligned].
	Words corpora.Extent
}

// Place locates v, if it is a document, node or box.
func (v Value) Place() (place Place, ok bool) {
	kind := v.word.AnchorKind()
	if kind == value.Invalid {
		return place, false
	}
	ok = v.space.read(func() (err error) {
		at := v.space.bank.Locate(v.word)
		place = Place{Corpus: at.Corpus.Name, Record: at.Record, Number: at.Number, Words: corpora.Unaligned}
		place.Document, err = v.space.bank.Document(v.word)
		if err == nil && kind == value.Node {
			for _, extents := range [][]corpora.Extent{place.Document.Leaves, place.Document.Extents} {
				if at.Number < len(extents) && extents[at.Number] != corpora.Unaligned {
					place.Words = extents[at.Number]
				}
			}
		}
		return err
	})
	return place, ok
}

package bank

import (
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// A Location says where a document, node or box is. Numbers are from 0.
type Location struct {
	Corpus   *storage.Corpus
	Notation *lang.Notation
	// Record is the document's number in the corpus.
	Record int
	// Number is that of the node (in preorder, for a tree) or box in its document.
	Number int
}

// places has the columns that locate and name one kind of anchor in a segment.
type places struct {
	ids, texts, repeats []facts.Word // of documents; repeats is nil, or 0 for the first with an id
	docs                []facts.Word // of nodes and boxes
	firsts              []int32      // the first row of each document in docs
	names               []facts.Word // of concepts
	lemma, pos, sense   []facts.Word // of concepts, if the corpus has no table of their names
}

func (s *segment) placesOf(kind value.Kind) *places {
	return must(s.places[kind-value.Doc].get(func() (*places, error) {
		p := new(places)
		switch {
		case kind == value.Doc:
			p.ids = s.keptWords(facts.DocRelation, 2)
			p.texts = s.keptWords(facts.TextRelation, 1)
			p.repeats = counted(s.part, make([]facts.Word, len(p.ids)))
			counts := must(s.words(facts.RepeatRelation, 1))
			for i, doc := range must(s.words(facts.RepeatRelation, 0)) {
				p.repeats[doc.Number()%facts.SegmentSize] = counts[i]
			}
			return p, nil
		case kind == value.Box:
			p.docs = s.keptWords(facts.BoxRelation, 1)
		case s.notation.Shape == lang.Tree:
			p.docs = s.keptWords(facts.NodeRelation, 1)
		case !s.lacksNames(int(facts.ConceptNameRelation)):
			p.docs = s.keptWords(facts.ConceptRelation, 1)
			p.names = s.keptWords(facts.ConceptNameRelation, 1)
		default:
			p.docs = s.keptWords(facts.ConceptRelation, 1)
			p.lemma = s.keptWords(facts.ConceptRelation, 2)
			p.pos = s.keptWords(facts.ConceptRelation, 3)
			p.sense = s.keptWords(facts.ConceptRelation, 4)
		}
		p.firsts = counted(s.part, make([]int32, facts.SegmentSize))
		for row, doc := range slices.Backward(p.docs) {
			p.firsts[doc.Number()%facts.SegmentSize] = int32(row)
		}
		return p, nil
	}))
}

func (s *segment) keptWords(r facts.Relation, column int) []facts.Word {
	return counted(s.part, must(s.words(r, column)))
}

// locate also returns the anchor's segment, and its place among the segment's anchors of that kind.
func (b *Bank) locate(anchor value.Value) (at Location, s *segment, row int) {
	kind := anchor.AnchorKind()
	bounds := b.Bounds(kind)
	next, _ := slices.BinarySearch(bounds, anchor.Ordinal()+1)
	s = &b.segments[next-1]
	row = anchor.Ordinal() - bounds[next-1]
	at = Location{Corpus: s.Corpus, Notation: s.notation, Record: s.number*facts.SegmentSize + row}
	if kind != value.Doc {
		p := s.placesOf(kind)
		at.Record = p.docs[row].Number()
		at.Number = row - int(p.firsts[at.Record%facts.SegmentSize])
	}
	return at, s, row
}

// Locate says where a document, node or box is. Call it under [Guard].
func (b *Bank) Locate(anchor value.Value) Location {
	at, _, _ := b.locate(anchor)
	return at
}

// Document returns the document that an anchor is, or is in, analysed afresh.
func (b *Bank) Document(anchor value.Value) (document *corpora.Document, err error) {
	err = Guard(func() error {
		at, s, _ := b.locate(anchor)
		document = new(corpora.Analyze(at.Notation, must(s.allRecords())[at.Record%facts.SegmentSize]))
		return nil
	})
	return document, err
}

// HashAnchor returns a hash of a document's id and text, and of the number of a
// node or box there. It does not depend on the corpus's name, or on which other
// corpora the bank has. Call it under [Guard].
func (b *Bank) HashAnchor(anchor value.Value) uint64 {
	at, s, _ := b.locate(anchor)
	docs, doc := s.placesOf(value.Doc), at.Record%facts.SegmentSize
	buf := append(s.appendWord(make([]byte, 0, 256), docs.ids[doc]), 0)
	if nth := docs.repeats[doc]; nth != 0 {
		buf = s.appendWord(buf, nth)
	}
	buf = append(s.appendWord(append(buf, 0), docs.texts[doc]), 0)
	return xxhash.Sum64(strconv.AppendInt(buf, int64(at.Number), 10))
}

// AppendName is a [value.Namer]. Call it under [Guard]. No two anchors have one name:
//
//	p80/d2022             a document, by its id
//	p80/d2022~2           the second document of its corpus with that id
//	en:p80/d2022          with the corpus, if the bank has several
//	p80/d2022#3:like.v.02 concept 3
//	p80/d2022#b1          box 1
//	12#2:state(all)       node 2 of a program
func (b *Bank) AppendName(buf []byte, anchor value.Value) []byte {
	at, s, row := b.locate(anchor)
	if len(b.parts) > 1 {
		buf = append(append(buf, s.Name...), ':')
	}
	docs, doc := s.placesOf(value.Doc), at.Record%facts.SegmentSize
	buf = s.appendWord(buf, docs.ids[doc])
	if nth := docs.repeats[doc]; nth != 0 {
		buf = s.appendWord(append(buf, '~'), nth)
	}
	switch anchor.AnchorKind() {
	case value.Doc:
		return buf
	case value.Box:
		return strconv.AppendInt(append(buf, "#b"...), int64(at.Number), 10)
	}
	buf = append(strconv.AppendInt(append(buf, '#'), int64(at.Number), 10), ':')
	if s.notation.Shape == lang.Tree {
		return b.appendSubterm(buf, must(b.subterms(s))[row], &s.spelling)
	}
	concepts := s.placesOf(value.Node)
	if concepts.names != nil {
		return s.appendWord(buf, concepts.names[row])
	}
	buf = append(s.appendWord(buf, concepts.lemma[row]), '.')
	buf = append(s.appendWord(buf, concepts.pos[row]), '.')
	if sense := concepts.sense[row]; sense.Tag() == facts.IntegerTag && sense.Number() < 10 {
		buf = append(buf, '0')
	}
	return s.appendWord(buf, concepts.sense[row])
}

// appendWord appends a symbol or number.
func (p *part) appendWord(buf []byte, w facts.Word) []byte {
	if w.Tag() == facts.IntegerTag {
		return strconv.AppendInt(buf, int64(w.Number()), 10)
	}
	return append(buf, must(p.Symbol(w.Number()))...)
}

package facts

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// A segment's blob holds what the facts do not tell of each record: its
// meaning as written, the printed form of its graph if that differs, its spans,
// whether and how surely they were induced, and its fields. Numbers are
// varints, and a string is its length and then its bytes.
type recordWriter struct {
	data, printed []byte
}

func (w *recordWriter) number(n int64) { w.data = binary.AppendVarint(w.data, n) }

func (w *recordWriter) text(s string) {
	if len(w.data)+len(s) > cap(w.data) {
		w.data = slices.Grow(w.data, len(w.data)+len(s))
	}
	w.number(int64(len(s)))
	w.data = append(w.data, s...)
}

func (w *recordWriter) add(notation *lang.Notation, d *corpora.Document) {
	w.text(d.Meaning)
	w.printed = w.printed[:0]
	if hasGraph(d) {
		w.printed = notation.AppendGraph(w.printed, d.Graph)
		if string(w.printed) == d.Meaning {
			w.printed = w.printed[:0]
		}
	}
	w.text(unsafe.String(unsafe.SliceData(w.printed), len(w.printed)))
	w.number(int64(len(d.Spans)))
	for _, span := range d.Spans {
		w.number(int64(span.From))
		w.number(int64(span.To))
		w.text(span.Type)
	}
	if d.Induced {
		w.number(1)
	} else {
		w.number(0)
	}
	w.number(int64(math.Float64bits(d.Confidence)))
	w.number(int64(len(d.Fields)))
	for _, field := range d.Fields {
		w.text(field.Key)
		w.text(field.JSON)
	}
}

// A recordReader returns strings that share its data.
type recordReader struct {
	data   []byte
	broken bool
}

func (r *recordReader) number() int64 {
	n, size := binary.Varint(r.data)
	if size <= 0 {
		r.broken = true
		return 0
	}
	r.data = r.data[size:]
	return n
}

// length reads the number of things that follow, each of a byte or more.
func (r *recordReader) length() int {
	n := r.number()
	if n < 0 || n > int64(len(r.data)) {
		r.broken = true
		return 0
	}
	return int(n)
}

func (r *recordReader) text() string {
	n := r.length()
	s := unsafe.String(unsafe.SliceData(r.data), n)
	r.data = r.data[n:]
	return s
}

func (r *recordReader) read(record *corpora.Record) (printed string) {
	record.Meaning = r.text()
	printed = r.text()
	if printed == "" {
		printed = record.Meaning
	}
	if n := r.length(); n > 0 {
		record.Spans = make([]corpora.Span, n)
		for i := range record.Spans {
			record.Spans[i] = corpora.Span{From: int(r.number()), To: int(r.number()), Type: r.text()}
		}
	}
	record.Induced = r.number() != 0
	record.Confidence = math.Float64frombits(uint64(r.number()))
	for range r.length() {
		record.Fields = append(record.Fields, corpora.Field{Key: r.text(), JSON: r.text()})
	}
	return printed
}

// readBlob calls visit with each record of a segment, less its id and text.
func readBlob(c *storage.Corpus, segment int, visit func(record corpora.Record, printed string)) error {
	blob, err := c.Blob(segment)
	if err != nil {
		return err
	}
	documents, err := c.Table(DocRelation.String()).Rows(segment)
	if err != nil {
		return err
	}
	r := recordReader{data: blob}
	for range documents {
		var record corpora.Record
		printed := r.read(&record)
		visit(record, printed)
	}
	if r.broken || len(r.data) > 0 {
		return fmt.Errorf("corpus %s is %w: the records of segment %d cannot be decoded", c.Name, storage.ErrDamaged, segment)
	}
	return nil
}

// Graphs returns the printed form of each record's graph in a segment of a corpus of graphs.
func Graphs(c *storage.Corpus, segment int) ([]string, error) {
	graphs := make([]string, 0, SegmentSize)
	err := readBlob(c, segment, func(_ corpora.Record, printed string) { graphs = append(graphs, printed) })
	return graphs, err
}

// Records returns a segment's records as they were given to [Build].
// They outlive the store's view.
func Records(c *storage.Corpus, segment int) (records []corpora.Record, err error) {
	ids, err := spellings(c, DocRelation, segment, 2)
	if err != nil {
		return nil, err
	}
	texts, err := spellings(c, TextRelation, segment, 1)
	if err != nil {
		return nil, err
	}
	records = make([]corpora.Record, 0, len(ids))
	err = readBlob(c, segment, func(record corpora.Record, _ string) {
		record.ID = ids[len(records)]
		record.Text = texts[len(records)]
		records = append(records, record)
	})
	return records, err
}

// spellings returns a copy of the text of each word in a column of symbols or numerals.
func spellings(c *storage.Corpus, r Relation, segment, column int) ([]string, error) {
	words, err := storage.Column[Word](c.Table(r.String()), segment, column)
	if err != nil {
		return nil, err
	}
	texts := make([]string, len(words))
	for i, w := range words {
		name, err := c.Symbol(w.Number())
		if err != nil {
			return nil, err
		}
		texts[i] = strings.Clone(name)
	}
	return texts, nil
}

// Restore is the inverse of [Build].
func Restore(ctx context.Context, c *storage.Corpus) (*corpora.Corpus, error) {
	notes, err := NotesOf(c)
	if err != nil {
		return nil, err
	}
	restored := &corpora.Corpus{Spelling: notes.Spelling, Records: make([]corpora.Record, c.Tables[DocRelation.String()].Rows)}
	err = c.Guard(func() (err error) {
		restored.Lexicon, err = restoreLexicon(c)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = parallel.For(ctx, c.Segments, func(segment int) error {
		return c.Guard(func() error {
			records, err := Records(c, segment)
			copy(restored.Records[segment*SegmentSize:], records)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return restored, c.Guard(func() error { return restoreSerials(c, restored.Records) })
}

// restoreSerials numbers the records by the relation follows.
func restoreSerials(c *storage.Corpus, records []corpora.Record) error {
	for segment := range c.Segments {
		docs, err := storage.Column[Word](c.Table(FollowsRelation.String()), segment, 0)
		if err != nil {
			return err
		}
		for _, doc := range docs {
			before := &records[doc.Number()-1]
			if before.Serial == 0 {
				before.Serial = 2 * doc.Number() // which leaves a gap after any earlier text
			}
			records[doc.Number()].Serial = before.Serial + 1
		}
	}
	return nil
}

// RestoreWithSource is [Restore] for a caller that keeps all the records in their order, so that their source stays theirs.
func RestoreWithSource(ctx context.Context, c *storage.Corpus) (*corpora.Corpus, error) {
	restored, err := Restore(ctx, c)
	if err != nil {
		return nil, err
	}
	restored.Source, err = RestoreSource(c, nil)
	return restored, err
}

// RestoreSource copies the source of a corpus into a space. It returns nil if the corpus has none.
func RestoreSource(c *storage.Corpus, space *scratch.Space) (*corpora.Source, error) {
	notes, err := NotesOf(c)
	if err != nil || c.Attached == 0 {
		return nil, err
	}
	source := notes.Source
	source.Space = space
	return source, c.Guard(func() error {
		for i := range c.Attached {
			chunk, err := c.Attachment(i)
			if err != nil {
				return err
			}
			source.Chunks = append(source.Chunks, space.Put(chunk))
		}
		return space.Err()
	})
}

func restoreLexicon(c *storage.Corpus) (lexicon []corpora.LexiconEntry, err error) {
	var columns [3][]string
	for i := range columns {
		columns[i], err = spellings(c, LexiconRelation, 0, 1+i)
		if err != nil {
			return nil, err
		}
	}
	for i, phrase := range columns[0] {
		p, err := strconv.ParseFloat(columns[2][i], 64)
		if err != nil {
			return nil, err
		}
		lexicon = append(lexicon, corpora.LexiconEntry{Phrase: phrase, Category: columns[1][i], Probability: p})
	}
	return lexicon, nil
}

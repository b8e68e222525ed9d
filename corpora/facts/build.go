package facts

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/scratch"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

// SegmentSize is the number of documents in each segment of a stored corpus but the last.
const SegmentSize = 1024

// Notes are what the catalogue says of a corpus beside the sizes of its tables.
type Notes struct {
	Spelling corpora.Spelling `json:"spelling"`
	// IllFormed counts the ill-formed records by reason.
	IllFormed map[string]int `json:"ill_formed,omitempty"`
	// Aligned counts the records in which some node has words, and Induced
	// those whose spans were learned.
	Aligned int `json:"aligned"`
	Induced int `json:"induced,omitempty"`
	// Source describes the corpus's attachment.
	Source *corpora.Source `json:"source,omitempty"`
}

// NotesOf returns the notes that [Build] left in a corpus.
func NotesOf(c *storage.Corpus) (notes Notes, err error) {
	if err := json.Unmarshal(c.Notes, &notes); err != nil {
		return notes, fmt.Errorf("corpus %s: %w", c.Name, err)
	}
	return notes, nil
}

// Build returns the facts of a corpus, in memory. It calls progress like [Job.Progress], unless that is nil.
func Build(ctx context.Context, name string, c *corpora.Corpus, progress func(done int)) (*storage.Corpus, error) {
	job := Job{Name: name, Lexicon: c.Lexicon, Source: c.Source, Progress: progress}
	return job.Run(ctx, func(add corpora.Sink) (corpora.Spelling, error) { return c.Spelling, add(c.Notation, c.Records) })
}

// A Job turns a stream of records into a stored corpus, and holds only a few segments of them at a time.
type Job struct {
	Name    string
	Lexicon []corpora.LexiconEntry
	// Source, if set, need not be complete until the records have been read.
	Source *corpora.Source
	// Space takes the finished segments. If it is nil, they stay in memory.
	Space *scratch.Space
	// Progress, if set, is told the number of records done: in order, and never concurrently.
	Progress func(done int)
	// IllFormed, if set, is told of each broken meaning in the same way.
	IllFormed func(d *corpora.Document)
}

// Run analyses on all cores the records that read gives to its sink.
func (job Job) Run(ctx context.Context, read func(add corpora.Sink) (corpora.Spelling, error)) (*storage.Corpus, error) {
	group, shared := errgroup.WithContext(ctx)
	b := &builder{
		Job: job, Builder: storage.NewBuilder(job.Space), notes: Notes{IllFormed: map[string]int{}},
		ctx: shared, group: group, segments: make(chan segment), next: segment{turn: make(chan struct{})},
	}
	close(b.next.turn)
	group.Go(func() error {
		defer close(b.segments)
		spelling, err := read(b.take)
		b.notes.Spelling = spelling
		if err == nil && len(b.next.records) > 0 {
			err = b.dispatch()
		}
		if err == nil && job.Source != nil && job.Source.Name != "" {
			b.notes.Source = job.Source
			for _, chunk := range job.Source.Chunks {
				b.Attach(job.Source.Space.Get(chunk))
			}
		}
		return err
	})
	if err := cmp.Or(group.Wait(), ctx.Err()); err != nil {
		return nil, err
	}
	notes, err := json.Marshal(b.notes)
	if err != nil {
		return nil, err
	}
	if err := b.addOwnSymbols(ctx); err != nil {
		return nil, err
	}
	return b.Finish(job.Name, notes)
}

// A segment holds up to SegmentSize records, on their way to a worker.
type segment struct {
	number   int
	notation *lang.Notation
	records  []corpora.Record
	before   int // the Serial of the record before them
	// turn is closed when all earlier segments have been numbered, and done when this one has.
	turn, done chan struct{}
}

// A builder holds what the workers share. Segments are analysed and encoded in
// parallel, but between those two steps they number their symbols, nodes and boxes
// one at a time and in order, so that the result does not depend on timing.
type builder struct {
	Job
	*storage.Builder
	ctx      context.Context
	group    *errgroup.Group
	segments chan segment
	next     segment // the one that the reader is filling

	// Only the worker whose turn it is may use these fields, or the symbols.
	notes        Notes
	nodes, boxes int
	ids, texts   []scratch.Piece // of each segment, for addOwnSymbols
}

func (b *builder) take(notation *lang.Notation, records []corpora.Record) error {
	b.next.notation = notation
	for len(records) > 0 {
		n := min(len(records), SegmentSize-len(b.next.records))
		if b.next.records == nil {
			b.next.records = records[:n:n]
		} else {
			b.next.records = append(b.next.records, records[:n]...)
		}
		records = records[n:]
		if len(b.next.records) == SegmentSize {
			if err := b.dispatch(); err != nil {
				return err
			}
		}
	}
	return nil
}

// dispatch waits for a worker to take the next segment.
func (b *builder) dispatch() error {
	// One extra worker keeps the cores busy while another waits for its turn.
	if b.next.number <= runtime.GOMAXPROCS(0) {
		b.group.Go((&worker{builder: b}).run)
	}
	b.next.done = make(chan struct{})
	select {
	case b.segments <- b.next:
	case <-b.ctx.Done():
		return b.ctx.Err()
	}
	last := &b.next.records[len(b.next.records)-1]
	b.next = segment{number: b.next.number + 1, notation: b.next.notation, before: last.Serial, turn: b.next.done}
	return nil
}

// A worker keeps its memory from one segment to the next.
type worker struct {
	*builder
	collector
	blob, ids, texts recordWriter
	broken           []corpora.Document
	aligned, induced int
	numbers          []uint32 // the corpus's number for each of the segment's symbols
	words            []uint32
}

func (w *worker) run() error {
	for s := range w.segments {
		if err := w.build(s); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) build(s segment) error {
	if err := w.analyze(s); err != nil {
		return err
	}
	// A small corpus has too few segments to keep the cores busy otherwise.
	var compressing sync.WaitGroup
	compressing.Go(func() { w.SetBlob(s.number, w.blob.data) })
	defer compressing.Wait()
	select {
	case <-s.turn:
	case <-w.ctx.Done():
		return w.ctx.Err()
	}
	shifts := [8]uint32{NodeTag: uint32(w.builder.nodes), BoxTag: uint32(w.builder.boxes)}
	if err := w.takeTurn(s.number*SegmentSize + len(s.records)); err != nil {
		return err
	}
	close(s.done)

	for r, rows := range w.rows {
		words := w.words[:0]
		for _, word := range rows {
			if tag := word.Tag(); tag <= NumeralTag {
				words = append(words, uint32(tag.Word(0))+w.numbers[word.Number()])
			} else {
				words = append(words, uint32(word)+shifts[tag])
			}
		}
		w.setRows(Relation(r), s.number, words)
		w.words = words
	}
	return nil
}

func (w *worker) analyze(s segment) error {
	w.reset()
	w.blob.data = w.blob.data[:0]
	w.broken = w.broken[:0]
	w.aligned = 0
	w.induced = 0
	w.ids.data, w.texts.data = w.ids.data[:0], w.texts.data[:0]
	corpus := w.symbol(w.Name)
	unchecked := 0 // bytes of records since memory was last checked
	for i, record := range s.records {
		if err := w.ctx.Err(); err != nil {
			return err
		}
		spans := len(w.rows[SpanRelation])
		d := corpora.Analyze(s.notation, record)
		doc := DocTag.Word(s.number*SegmentSize + i)
		w.addDocument(doc, &d)
		if record.Follows(s.before) {
			w.add(FollowsRelation, doc, doc-1)
		}
		s.before = record.Serial
		w.ids.text(record.ID)
		w.texts.text(record.Text)
		w.blob.add(s.notation, &d)
		if d.IllFormed != "" {
			w.broken = append(w.broken, corpora.Document{Record: record, IllFormed: d.IllFormed, Fault: d.Fault})
		}
		if len(w.rows[SpanRelation]) > spans {
			w.aligned++
		}
		if d.Induced {
			w.induced++
		}
		unchecked += len(record.Text) + len(record.Meaning)
		if unchecked > 1<<20 {
			// The longest table may be about to move.
			longest := slices.MaxFunc(w.rows, func(a, b []Word) int { return len(a) - len(b) })
			if err := w.Space.Check(8 * len(longest)); err != nil {
				return err
			}
			unchecked = 0
		}
	}
	if s.number == 0 {
		w.addLexicon(corpus, w.Lexicon)
	}
	return nil
}

func (w *worker) takeTurn(documents int) error {
	b := w.builder
	if err := b.checkRoom(w.symbols.Len()); err != nil {
		return err
	}
	w.numbers = b.Symbols.Merge(&w.symbols, w.numbers[:0])
	b.nodes += w.collector.nodes
	b.boxes += w.collector.boxes
	if max(documents, b.nodes, b.boxes) >= MaxInteger {
		return b.tooLarge()
	}
	b.ids = append(b.ids, b.Space.Put(slices.Clone(w.ids.data)))
	b.texts = append(b.texts, b.Space.Put(slices.Clone(w.texts.data)))
	for i, d := range w.broken {
		b.notes.IllFormed[d.IllFormed]++
		if b.IllFormed != nil {
			b.IllFormed(&w.broken[i])
		}
	}
	b.notes.Aligned += w.aligned
	b.notes.Induced += w.induced
	if b.Progress != nil {
		b.Progress(documents)
	}
	return nil
}

// checkRoom returns an error unless the corpus can take n more symbols.
func (b *builder) checkRoom(n int) error {
	if b.Symbols.Len()+n >= MaxInteger {
		return b.tooLarge()
	}
	return b.Space.Check(b.Symbols.Growth(n))
}

func (b *builder) tooLarge() error {
	return fmt.Errorf("corpus %s is too large: it has over %d documents, nodes, boxes or symbols", b.Name, MaxInteger-1)
}

// addOwnSymbols adds the tables of ids and texts. Most of these symbols occur once. They are
// numbered last, so that the vocabulary lies together and a query that reads it touches few pages.
func (b *builder) addOwnSymbols(ctx context.Context) error {
	var uses []uint32 // how many documents have each symbol as their id
	for number, piece := range b.ids {
		ids, err := b.internAll(ctx, piece)
		if err != nil {
			return err
		}
		uses = append(uses, make([]uint32, b.Symbols.Len()-len(uses))...)
		corpus := b.Symbols.Intern(b.Name)
		rows := make([]uint32, 0, 3*len(ids))
		repeats := []uint32(nil)
		for i, id := range ids {
			doc := uint32(DocTag.Word(number*SegmentSize + i))
			rows = append(rows, doc, corpus, id)
			uses[id]++
			if uses[id] > 1 {
				repeats = append(repeats, doc, uint32(integer(int(uses[id]))))
			}
		}
		b.setRows(DocRelation, number, rows)
		b.setRows(RepeatRelation, number, repeats)
	}
	for number, piece := range b.texts {
		texts, err := b.internAll(ctx, piece)
		if err != nil {
			return err
		}
		rows := make([]uint32, 0, 2*len(texts))
		for i, text := range texts {
			rows = append(rows, uint32(DocTag.Word(number*SegmentSize+i)), text)
		}
		b.setRows(TextRelation, number, rows)
	}
	return nil
}

// internAll returns the word for each string in a piece.
func (b *builder) internAll(ctx context.Context, piece scratch.Piece) ([]uint32, error) {
	r := recordReader{data: b.Space.Get(piece)}
	if err := cmp.Or(ctx.Err(), b.checkRoom(SegmentSize)); err != nil {
		return nil, err
	}
	words := make([]uint32, 0, SegmentSize)
	for len(r.data) > 0 {
		words = append(words, uint32(SymbolTag.Word(int(b.Symbols.Intern(r.text())))))
	}
	return words, nil
}

func (b *builder) setRows(r Relation, segment int, rows []uint32) {
	b.SetRows(r.String(), segment, len(Relations[r].Columns), rows)
}

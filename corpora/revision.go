package corpora

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/textdiff"
)

// A Revision is a corpus that remembers what its changed records were. Of an old meaning it
// keeps only what differs, so a small change to every sentence does not double a treebank.
//
// Its methods may be called at once for different records.
type Revision struct {
	*Corpus
	originals []*original // nil for a record that is unchanged
}

// An original has what differs from the present record.
type original struct {
	meaning textdiff.Patch
	rest    *Record // nil if only the meaning differs
}

// NewRevision returns a revision of c with no change yet. It changes c itself.
func NewRevision(c *Corpus) *Revision {
	return &Revision{Corpus: c, originals: make([]*original, len(c.Records))}
}

// Replace puts a record in place i, unless it has the meaning, text and fields of the one that is there.
func (r *Revision) Replace(i int, record Record) {
	present := &r.Records[i]
	if record.Meaning == present.Meaning && record.Text == present.Text && slices.Equal(record.Fields, present.Fields) {
		return
	}
	before := *r.Original(i)
	o := &original{meaning: textdiff.NewPatch(record.Meaning, before.Meaning)}
	before.Meaning = record.Meaning
	if !reflect.DeepEqual(&before, &record) {
		before.Meaning = ""
		o.rest = new(before)
	}
	r.originals[i] = o
	*present = record
}

// IsChanged reports whether record i has been replaced.
func (r *Revision) IsChanged(i int) bool { return r.originals[i] != nil }

// Original returns record i as it was at first. It must not be changed.
func (r *Revision) Original(i int) *Record {
	if !r.IsChanged(i) {
		return &r.Records[i]
	}
	record := *cmp.Or(r.originals[i].rest, &r.Records[i])
	record.Meaning = r.originals[i].meaning.Apply(r.Records[i].Meaning)
	return &record
}

// Detach gives a record strings of its own. As the store gives it, any one of them keeps all its neighbours in memory.
func (r *Record) Detach() {
	r.Meaning = strings.Clone(r.Meaning)
	for i, f := range r.Fields {
		r.Fields[i] = Field{strings.Clone(f.Key), strings.Clone(f.JSON)}
	}
	for i, span := range r.Spans {
		r.Spans[i].Type = strings.Clone(span.Type)
	}
}

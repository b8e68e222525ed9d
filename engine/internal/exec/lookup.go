package exec

import (
	"math"
	"sort"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/plan"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A lookup is the compiled form of a step that reads a table.
type lookup struct {
	*relation
	id     int // in the session
	cursor int // its place among those of its function
	access plan.Access
	// key holds the columns of the index, and needed all that are read.
	key, needed ir.Mask
	// anchor is the register whose value chooses the segment, and kind is the kind that it should have.
	anchor int
	kind   value.Kind
	args   []ir.Arg
}

// A cursor remembers the index that a worker last used for a lookup. The index serves the span of anchors
// that starts at from, so one subtraction and one comparison show whether it serves the next key.
type cursor struct {
	*tuples.Index
	from value.Value
	span uint32
}

var emptyIndex = new(tuples.Index)

func (c *compiler) newLookup(s *plan.Step, needed ir.Mask) *lookup {
	if s.Table != nil {
		c.compileTable(s.Table)
	}
	l := &lookup{
		relation: c.relation(s.Relation), id: c.lookupIDs, cursor: c.function.cursors,
		access: s.Access, key: s.Inputs, needed: needed | s.Inputs, args: s.Args,
	}
	if s.Access != plan.ReadHome { // a shared table counts as empty until it has a column
		l.needed = max(l.needed, 1)
	}
	c.lookupIDs++
	c.function.cursors++
	if s.Access == plan.ReadAnchored {
		l.anchor = c.registerOf(s.Args[s.LeadAnchor()])
		l.kind = s.Anchors[s.LeadAnchor()]
	} else {
		l.anchor = c.function.newRegister(value.None)
	}
	return l
}

// join is the commonest operator: it scans the rows for a key of one column, with nothing between it and its index.
func (l *lookup) join(register int, s *scan) operator {
	return func(f *frame) bool {
		key, c := f.registers[register], &f.cursors[l.cursor]
		if uint32(key-c.from) >= c.span {
			l.aim(f.worker, c, key)
		}
		rows := c.Find(key)
		return len(rows) == 0 || s.each(f, rows)
	}
}

// finder returns the function that fetches the rows for the key in some registers.
//
//go:noinline
func (l *lookup) finder(key []int) func(*frame) []value.Value {
	if len(key) == 1 {
		return func(f *frame) []value.Value { return l.index(f).Find(f.registers[key[0]]) }
	}
	return func(f *frame) []value.Value { return l.index(f).FindAll(tuples.Project(f.tuple[:], f.registers, key)) }
}

func (l *lookup) index(f *frame) *tuples.Index {
	anchor, c := f.registers[l.anchor], &f.cursors[l.cursor]
	if uint32(anchor-c.from) >= c.span {
		l.aim(f.worker, c, anchor)
	}
	return c.Index
}

// aim points c at the index that has the rows for anchor.
func (l *lookup) aim(w *worker, c *cursor, anchor value.Value) {
	if w.profile != nil && l.builder != nil {
		defer w.excludeTime()()
	}
	if c.Index == nil {
		w.aimed = append(w.aimed, c)
	}
	switch l.access {
	case plan.ReadWhole:
		*c = cursor{w.wholeIndex(l.relation, l.key, l.needed), 0, math.MaxUint32}
		return
	case plan.ReadHome:
		*c = cursor{l.indexIn(w, w.segment), 0, math.MaxUint32}
		return
	}
	bounds := w.bounds[l.kind-value.Doc]
	if anchor.AnchorKind() != l.kind || anchor.Ordinal() >= bounds[len(bounds)-1] {
		*c = cursor{emptyIndex, anchor, 1}
		return
	}
	segment := w.segment
	if segment < 0 || anchor.Ordinal() < bounds[segment] || anchor.Ordinal() >= bounds[segment+1] {
		segment = sort.SearchInts(bounds, anchor.Ordinal()+1) - 1
	}
	*c = cursor{l.indexIn(w, segment), value.Anchor(l.kind, bounds[segment]), uint32(bounds[segment+1] - bounds[segment])}
}

func (l *lookup) indexIn(w *worker, segment int) *tuples.Index {
	if segment == w.segment {
		if l.ruledOut(w.database, segment) {
			return emptyIndex
		}
		return w.homeIndex(l.relation, l.key, l.needed)
	}
	known := w.remote.at(l.id)
	if *known == nil {
		*known = make([]*tuples.Index, w.segments)
	}
	if (*known)[segment] == nil {
		(*known)[segment] = w.sharedIndex(l.relation, segment, l.key, l.needed)
	}
	return (*known)[segment]
}

// ruledOut reports whether the store knows that the segment lacks one of the goal's constants.
func (l *lookup) ruledOut(database ir.Database, segment int) bool {
	for c, a := range l.args {
		if l.Stored != nil && a.Constant != value.None {
			may, err := database.MayHold(l.Number, segment, c, a.Constant)
			ir.Check(err)
			if !may {
				return true
			}
		}
	}
	return false
}

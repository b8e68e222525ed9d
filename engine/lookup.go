package engine

import (
	"sort"

	"github.com/graft/graft/engine/value"
)

// A lookup is a move that reads a table. Its cursor, in each worker, remembers
// the index that it last used and the anchors for which that one is right.
type lookup struct {
	*predicate
	cursor      int
	access      access
	key, needed mask
	kind        value.Kind // of the anchor that chooses the segment
	// constants are those that the goal has, by column, or None.
	constants []value.Value
}

type cursor struct {
	*index
	from value.Value
	span uint32
}

// aim points c at the index that has the rows for anchor.
func (l *lookup) aim(w *worker, c *cursor, anchor value.Value) {
	if w.profile != nil && l.component != nil {
		defer w.exclude()()
	}
	switch l.access {
	case readWhole:
		*c = cursor{w.wholeIndex(l.predicate, l.key, l.needed), 0, 1<<32 - 1}
		return
	case readHome:
		*c = cursor{l.indexIn(w, w.segment), 0, 1<<32 - 1}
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

func (l *lookup) indexIn(w *worker, segment int) *index {
	if segment == w.segment {
		if l.ruledOut(w.database, segment) {
			return emptyIndex
		}
		return w.homeIndex(l.predicate, l.key, l.needed)
	}
	known := &w.remote[l.cursor]
	if *known == nil {
		*known = make([]*index, w.segments)
	}
	if (*known)[segment] == nil {
		(*known)[segment] = w.sharedIndex(l.predicate, segment, l.key, l.needed)
	}
	return (*known)[segment]
}

// ruledOut reports whether the segment is known to lack one of the goal's constants.
func (l *lookup) ruledOut(database Database, segment int) bool {
	for c, v := range l.constants {
		if v != value.None {
			may, err := database.MayHold(l.number, segment, c, v)
			if check(err); !may {
				return true
			}
		}
	}
	return false
}

package exec

import (
	"github.com/graft/graft/engine/internal/tuples"
)

// fold gives sink the rows of an aggregate over the whole corpus, in pieces and on all cores.
func (b *builder) fold(w *worker, sink tuples.Sink) {
	if len(b.base) == 0 {
		return
	}
	a, p := b.members[0].Aggregation, b.base[0]
	outer := w.rule
	w.rule = p.Origin
	if p.outerKey < 0 {
		groups := tuples.NewSharedGroups(a, p.function.width, w.cores)
		derive(w, b.base, groups.Take)
		groups.Results(w, sink)
	} else {
		groups, morsels := make([]*tuples.RunGroups, w.cores), p.split(w)
		for slot := range groups {
			groups[slot] = tuples.NewRunGroups(a, p.function.width, p.outerKey, sink)
		}
		w.parallel(len(morsels), func(w *worker, i int) {
			p.runMorsel(w, morsels[i], nil, groups[w.slot].Take)
			groups[w.slot].Flush(w)
		})
	}
	w.rule = outer
}

package plan

import (
	"slices"

	"github.com/graft/graft/engine/value"
)

// A Sampler runs plans for the planner.
type Sampler interface {
	// Sample computes t, or if it is partitioned its parts in the given segments, and
	// returns the rows of each member. It reports false if that fails or takes long.
	Sample(t *Table, segments []int) (rows [][]value.Value, ok bool)
}

const sampledSegments = 2

// sample replaces the estimates of t's members by measurements, if that is cheap.
func (pl *Planner) sample(t *Table) {
	segments, share := []int{0, 1}[:min(pl.segments, sampledSegments)], 1.0
	if pl.segments > sampledSegments {
		segments = []int{pl.segments * 3 / 8, pl.segments * 13 / 16} // any two that are far apart would do
	}
	cost := pl.estimateOf(t.Members[0]).cost
	if t.Members[0].Partitioned() {
		docs, bounds := 0, pl.database.Bounds(value.Doc)
		for _, segment := range segments {
			docs += bounds[segment+1] - bounds[segment]
		}
		share = float64(max(docs, 1)) / float64(max(bounds[pl.segments], 1))
		cost *= float64(len(segments)) / float64(max(pl.segments, 1))
	}
	if cost > maxSampleCost || t.TopDown || !pl.restsOnMeasured(slices.Concat(t.Base, t.Rounds), map[*Procedure]bool{}) {
		return
	}
	var rows [][]value.Value
	rows, t.measured = pl.sampler.Sample(t, segments)
	for i, r := range t.Members {
		e := pl.estimateOf(r)
		if !t.measured { // it costs more than a sample may, perhaps twice as much
			e.cost *= 2 * maxSampleCost / max(cost, 1)
			e.rows = max(e.rows, e.cost/failedCostPerRow)
			continue
		}
		// The sampled rows are kept for the query, so only the rest are still to be paid for.
		measured := measure(r, rows[i], share)
		measured.cost = (1 - share) * (e.cost + surplusCost*max(0, measured.rows-e.rows))
		pl.about(r).estimate = measured
	}
}

// restsOnMeasured reports whether some plans need no table that is costly or that spans the corpus.
func (pl *Planner) restsOnMeasured(plans []*Plan, seen map[*Procedure]bool) bool {
	for _, p := range plans {
		for _, s := range p.Steps {
			switch {
			case s.Access == Solve || s.Access == ReadDelta || s.Access == ReadPartial || seen[s.Procedure]:
			case s.Access == Call:
				seen[s.Procedure] = true
				if !pl.restsOnMeasured(s.Procedure.Plans, seen) {
					return false
				}
			case s.Table != nil && !s.Table.measured:
				return false
			case s.Partitioned() && pl.segments > sampledSegments && (s.Access == ReadWhole || !p.Owner.Partitioned() && !p.Home.Empty()):
				return false
			}
		}
	}
	return true
}

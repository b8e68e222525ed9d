package engine

import (
	"errors"
	"slices"

	"github.com/graft/graft/engine/value"
)

// Estimates go astray after a few rules, so the planner measures what it can.
// Once it has planned a table it computes it, if that is cheap, or else its part
// in a couple of segments. The rows are kept for the query to use.

const (
	// trialCost is the most that a trial may be expected to take.
	trialCost = 10e6
	// trialFuel is the most that it is given, in refuellings.
	trialFuel = 600
)

var errTrialTooLong = errors.New("the trial took too long")

// sampledSegments returns a few segments, spread through the corpus.
func (s *Session) sampledSegments() []int {
	if s.segments <= 2 {
		return []int{0, 1}[:s.segments]
	}
	return []int{s.segments * 3 / 8, s.segments * 13 / 16}
}

// try replaces the estimates of c's members by measurements, if it can.
func (s *Session) try(c *component) {
	first, segments := c.members[0], s.sampledSegments()
	cost := first.estimate.cost
	if first.partitioned() {
		cost *= float64(len(segments)) / float64(max(s.segments, 1))
	}
	if cost > trialCost || c.topDown || !s.restsOnTried(slices.Concat(c.base, c.steps), map[*procedure]bool{}) {
		return
	}
	s.compileTables(c)
	r := s.trialRun()
	for len(s.samplers) < max(len(segments), 1) {
		s.samplers = append(s.samplers, r.newWorker())
	}
	for i, w := range s.samplers {
		w.fit()
		w.guard(func() {
			if w.poll(); !first.partitioned() {
				w.fillWhole(first, 0)
			} else if i < len(segments) {
				w.enter(segments[i])
				w.part(first, segments[i])
			}
		})
	}
	if r.failed() != nil { // a mistake that matters will come up again
		s.trial, s.samplers = nil, nil
		for _, p := range c.members {
			p.estimate.cost *= 2 * trialCost / max(cost, 1)
			p.estimate.rows = max(p.estimate.rows, p.estimate.cost/1000)
		}
		return
	}
	c.tried = true
	for _, p := range c.members {
		chunks, share := p.whole.chunks, 1.0
		if p.partitioned() && len(segments) > 0 {
			docs, bounds := 0, s.database.Bounds(value.Doc)
			for _, segment := range segments {
				chunks, docs = append(chunks, p.parts[segment].flat()), docs+bounds[segment+1]-bounds[segment]
			}
			share = float64(max(docs, 1)) / float64(max(bounds[s.segments], 1))
		}
		measured := measure(p, slices.Concat(chunks...), share)
		// The plan was costed for the rows that it was thought to have.
		measured.cost = (1 - share) * (p.estimate.cost + 20*max(0, measured.rows-p.estimate.rows))
		p.estimate = measured
	}
}

// trialRun returns the run in which the current query's trials take place, with its fuel renewed.
func (s *Session) trialRun() *run {
	if s.trial == nil {
		s.trial = s.newRun(s.current)
		s.trial.rationed = true
	}
	s.trial.rations.Store(trialFuel)
	return s.trial
}

// restsOnTried reports whether some plans need no table that is costly or that spans the corpus.
func (s *Session) restsOnTried(plans []*plan, seen map[*procedure]bool) bool {
	for _, p := range plans {
		for _, m := range p.moves {
			switch {
			case m.access == solve || m.access == readDelta || m.access == readWorking:
			case m.access == call:
				if !seen[m.procedure] {
					if seen[m.procedure] = true; !s.restsOnTried(m.procedure.plans, seen) {
						return false
					}
				}
			case m.component != nil && !m.tried:
				return false
			case m.partitioned() && s.segments > 2 && (m.access == readWhole || !p.owner.partitioned() && !p.home.empty()):
				return false
			}
		}
	}
	return true
}

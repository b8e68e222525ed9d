package smatch

import (
	"context"
	"math"
	"slices"
)

// How the search spends its time. These change its speed, never a proved result.
const (
	rootRounds   = 150 // of tightening before the first branch
	branchRounds = 80  // and after each
	patience     = 10  // rounds without a lower bound before the pace slows
	slowing      = 0.7
)

// A search is branch and bound over a relaxation.
type search struct {
	relaxation
	effort int   // the limit on steps
	grain  worth // the least gain that is worth looking for

	best      worth
	bestImage []int

	climber climber
	times   []int   // by pair: how many rounds since the last branch chose it
	unmet   []int32 // scratch for rebalance
}

// goal is the least worth that would improve on the best map.
func (s *search) goal() worth { return s.best - s.best%s.grain + s.grain }

// run improves on image in place. It returns the worth of the result and,
// given one bound on the worth of every map, a bound no higher.
func (s *search) run(ctx context.Context, image []int, upper worth) (best, bound worth) {
	s.restart()
	s.best, s.bestImage = -1, image
	s.offer(image)
	left := s.explore(ctx, upper, rootRounds)
	return s.best, max(s.best, left)
}

// explore looks for better maps among those not ruled out, whose worth is at
// most upper. It returns a bound on those that it had to leave, or 0 if it finished.
func (s *search) explore(ctx context.Context, upper worth, rounds int) (left worth) {
	for {
		upper = s.tighten(ctx, upper, rounds)
		if upper < s.goal() {
			return 0
		}
		if s.mustStop(ctx) {
			return upper
		}
		pair, ok := s.branchPair()
		if !ok { // no two pairs are rivals, so the best map has them all
			s.offer(s.remainingPairs())
			return 0
		}
		saved := split{slices.Clone(s.shares), slices.Clone(s.ruledOut)}
		rounds = branchRounds
		s.ruleIn(pair)
		if s.explore(ctx, upper, rounds) > 0 {
			return upper
		}
		s.split = saved
		s.restart()
		s.ruleOut(pair)
	}
}

func (s *search) mustStop(ctx context.Context) bool { return s.steps > s.effort || ctx.Err() != nil }

// tighten lowers the bound by subgradient steps, and tries the maps that it meets on the way.
func (s *search) tighten(ctx context.Context, upper worth, rounds int) worth {
	s.times = filled(s.times, len(s.own), 0)
	lowest, stalled, pace := worth(math.MaxInt64), 0, 1.0
	for ; rounds > 0 && upper >= s.goal() && !s.mustStop(ctx); rounds-- {
		bound := s.bound()
		upper = min(upper, bound)
		if bound < lowest {
			lowest, stalled = bound, 0
		} else {
			stalled++
			if stalled%patience == 0 {
				pace *= slowing
			}
		}
		if stalled == 0 {
			s.offer(s.pairs.columnOf)
		}
		if upper < s.goal() {
			break
		}
		s.rebalance(worth(pace * float64(bound-s.goal()+s.grain)))
		if stalled == 0 {
			s.prune(bound - s.goal())
		}
	}
	return upper
}

// rebalance tries to take so much off the bound. Each link that the relaxed map
// collects at one end only gives some of that share to its other end.
func (s *search) rebalance(amount worth) {
	s.unmet = s.unmet[:0]
	for p, g := range s.pairs.columnOf {
		pair := p*s.columns + g
		if s.ruledOut[pair] {
			continue
		}
		s.times[pair]++
		fans := s.fansOf(pair)
		for i := range fans {
			for _, e := range s.picksOf(&fans[i]) {
				if s.shares[e] > 0 && !s.collects(s.ends[e].twin) {
					s.unmet = append(s.unmet, e)
				}
			}
		}
	}
	for _, e := range s.unmet {
		s.setShare(e, max(0, s.shares[e]-amount/worth(len(s.unmet))))
	}
}

// collects reports whether the relaxed map collects the share of an end.
func (s *search) collects(e int32) bool {
	f := &s.fans[s.ends[e].fan]
	return s.pairs.columnOf[int(f.pair)/s.columns] == int(f.pair)%s.columns && slices.Contains(s.picksOf(f), e)
}

// prune rules out each pair that would lower the latest bound by more than room.
func (s *search) prune(room worth) {
	for p, rowPrice := range s.pairs.rowPrice {
		for g, columnPrice := range s.pairs.columnPrice {
			pair := p*s.columns + g
			if rowPrice+columnPrice-s.profit[pair] > room {
				s.ruleOut(pair)
			}
		}
	}
	s.steps += len(s.own)
}

// offer climbs from a map, and keeps the result if it is the best so far.
func (s *search) offer(image []int) {
	climbed, sum := s.climber.climb(&s.relaxation, image)
	if sum > s.best {
		s.best = sum
		copy(s.bestImage, climbed)
	}
}

// matters reports whether a pair could still add to the worth of a map.
func (s *search) matters(pair int) bool {
	return !s.ruledOut[pair] && (s.own[pair] > 0 || len(s.fansOf(pair)) > 0)
}

// branchPair chooses, among pairs that have a rival, the valuable one that the
// latest rounds were least sure of.
func (s *search) branchPair() (chosen int, ok bool) {
	inRow, inColumn := make([]int, s.rows), make([]int, s.columns)
	for pair := range s.own {
		if s.matters(pair) {
			inRow[pair/s.columns]++
			inColumn[pair%s.columns]++
		}
	}
	rounds := slices.Max(s.times) + 1
	highest := worth(-1)
	for pair, times := range s.times {
		if s.matters(pair) && inRow[pair/s.columns]+inColumn[pair%s.columns] > 2 {
			stake := s.profit[pair] / (triple >> 10)
			doubt := worth(times*(rounds-times)) * stake * stake
			if doubt > highest {
				chosen, highest = pair, doubt
			}
		}
	}
	return chosen, highest >= 0
}

// remainingPairs returns the map of every pair that matters. No two may be rivals.
func (s *search) remainingPairs() []int {
	image := filled(nil, s.rows, Unmapped)
	for pair := range s.own {
		if s.matters(pair) {
			image[pair/s.columns] = pair % s.columns
		}
	}
	return image
}

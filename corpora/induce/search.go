package induce

import (
	"container/heap"
	"slices"
)

// A search finds the best leaves for an example, given their scores. It can be reused for the next example.
//
// Besides the scores of the leaves themselves, an assignment is judged by the sides on which arguments stand, by
// their distance from their predicates, and by its intrusions: a leaf intrudes if it stands among the words of a
// subtree that it is no part of. So any word order is possible, and one that fits the program is preferred.
//
// The search is A*. It gives leaves to the units from the last to the first, so arguments come before their
// predicates. Its bound assumes that each remaining unit gets its best free phrase at no cost. That is so close that
// most examples need no second try. For the others, only so many hypotheses are extended at each unit, as in a beam
// search.
type search struct {
	scores     scores
	hypotheses []hypothesis
	queue      queue
	extended   []int
	// These are indexed by unit, and describe the hypothesis that is being extended.
	leaves, hulls []window
	grown         []bool
}

// A hypothesis has leaves for a unit and, through its predecessors, for all the later ones.
type hypothesis struct {
	previous, unit int
	// hull runs from the first word of the unit's subtree to its last, and grown is set unless it is just one argument's.
	leaf, hull window
	grown      bool
	taken      wordSet
	score      float32
}

const (
	intrusionCost = 1.2
	// gapCost is for each word between a predicate and an argument. It only settles which of two equal words to take.
	gapCost = 0.002

	// The beam is at most maxWidth wide, and narrower for a long program: its width times the square of the units
	// stays below maxEffort.
	maxWidth  = 16
	maxEffort = 500_000
)

// best returns the best leaves, which are valid until the next call.
func (s *search) best(e *example) []window {
	n := len(e.units)
	s.leaves = zeroed(s.leaves, n)
	s.hulls = zeroed(s.hulls, n)
	s.grown = zeroed(s.grown, n)
	s.extended = zeroed(s.extended, n+1)
	s.hypotheses = append(s.hypotheses[:0], hypothesis{previous: none, unit: n})
	s.queue = s.queue[:0]
	width := min(maxWidth, 1+maxEffort/(n*n+1))
	for next := 0; ; next = heap.Pop(&s.queue).(int) {
		unit := s.hypotheses[next].unit
		s.extended[unit]++
		if s.extended[unit] > width {
			continue
		}
		for h := &s.hypotheses[next]; h.previous != none; h = &s.hypotheses[h.previous] {
			s.leaves[h.unit], s.hulls[h.unit], s.grown[h.unit] = h.leaf, h.hull, h.grown
		}
		if unit == 0 {
			return s.leaves
		}
		s.extend(e, next)
	}
}

func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// extend queues a hypothesis for each leaf that the next unit may have.
func (s *search) extend(e *example, previous int) {
	from := s.hypotheses[previous]
	u := from.unit - 1
	for _, c := range s.scores.units[u].choices {
		if c.words.meets(from.taken) {
			continue
		}
		h := hypothesis{previous: previous, unit: u, leaf: c.window, taken: c.words.with(from.taken), score: from.score + c.score}
		s.fit(e, &h)
		bound := h.score
		for _, rest := range s.scores.units[:u] {
			free := 0
			for rest.choices[free].words.meets(h.taken) {
				free++
			}
			bound += rest.choices[free].score
		}
		heap.Push(&s.queue, queued{bound, len(s.hypotheses)})
		s.hypotheses = append(s.hypotheses, h)
	}
}

// fit sets a hypothesis's hull, and scores how its leaf lies among those that are placed.
func (s *search) fit(e *example, h *hypothesis) {
	end, branches := int(e.units[h.unit].end), 0
	h.hull = h.leaf
	for child := h.unit + 1; child < end; child = int(e.units[child].end) {
		argument := s.hulls[child]
		if !argument.hasWords() {
			continue
		}
		h.hull = h.hull.hull(argument)
		branches++
		if h.leaf.hasWords() {
			side := after
			head := s.leaves[child]
			if head.hasWords() && head.from < h.leaf.from || argument.to <= h.leaf.from {
				side = before
			}
			h.score += s.scores.units[child].sides[side] - gapCost*float32(max(0, argument.from-h.leaf.to, h.leaf.from-argument.to))
		}
	}
	h.grown = h.leaf.hasWords() || branches > 1
	for other := h.unit + 1; h.grown && other < len(e.units); other++ {
		if s.grown[other] && s.hulls[other].overlaps(h.leaf) {
			h.score -= intrusionCost
		}
		if other >= end && h.hull.overlaps(s.leaves[other]) {
			h.score -= intrusionCost
		}
	}
}

// A wordSet has a bit for each word of an utterance.
type wordSet [2]uint64

func wordsIn(w window) wordSet {
	below := func(n int) wordSet { return wordSet{1<<uint(n) - 1, 1<<uint(max(n-64, 0)) - 1} }
	to, from := below(w.to), below(w.from)
	return wordSet{to[0] &^ from[0], to[1] &^ from[1]}
}

func (s wordSet) meets(other wordSet) bool   { return s[0]&other[0]|s[1]&other[1] != 0 }
func (s wordSet) with(other wordSet) wordSet { return wordSet{s[0] | other[0], s[1] | other[1]} }

// A queue is a heap of hypotheses, with the highest bound first. Pop returns the number of a hypothesis.
type queue []queued

type queued struct {
	bound      float32
	hypothesis int
}

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].bound > q[j].bound }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q *queue) Push(item any)     { *q = append(*q, item.(queued)) }

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last.hypothesis
}

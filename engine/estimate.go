package engine

import (
	"math"
	"slices"

	"github.com/graft/graft/engine/value"
)

// An estimate describes the rows of a relation, or the answers to one call.
// Costs, here and in plans, are rough nanoseconds.
type estimate struct {
	rows    float64
	columns []*spread
	// cost is that of computing or decoding the whole table.
	cost float64
	// exact is set if the rows have been counted.
	exact bool
}

// A spread describes the values of a column.
type spread struct {
	distinct float64
	// collision is the chance that two rows agree.
	collision float64
	// common has the rows of the commonest values, which cover so many of the total; any other value has the share rare.
	common               map[value.Value]int
	covered, total, rare float64
}

func evenSpread(distinct float64) *spread {
	distinct = max(distinct, 1)
	return &spread{distinct: distinct, collision: 1 / distinct, rare: 1 / distinct}
}

// computedSpread describes values of which nothing is known. They may all
// differ, but one that a rule names is likely to be a common one.
func computedSpread(rows float64) *spread {
	s := evenSpread(rows)
	s.rare = max(s.rare, 0.1)
	return s
}

var (
	oneValue      = &spread{distinct: 1, collision: 1, rare: 1}
	unknownSpread = computedSpread(1e6)
)

func newSpread(rows int, column ColumnStatistics) *spread {
	s := &spread{distinct: max(float64(column.Distinct), 1), common: column.Common, total: max(float64(rows), 1)}
	covered, squares := 0, 0
	for _, n := range column.Common {
		covered, squares = covered+n, squares+n*n
	}
	s.covered = float64(covered)
	rest := max(s.total-s.covered, 0.5) / s.total
	s.rare = rest / max(s.distinct-float64(len(column.Common)), 1)
	s.collision = min(float64(squares)/(s.total*s.total)+rest*s.rare, 1)
	return s
}

// share returns the share of rows that hold v.
func (s *spread) share(v value.Value) float64 {
	if n, ok := s.common[v]; ok {
		return float64(n) / s.total
	}
	return s.rare
}

// agreement returns the chance that a row holds a value drawn from source.
func (s *spread) agreement(source *spread) float64 {
	switch {
	case source == unknownSpread:
		return s.collision
	case s.common != nil && source.isListed():
		return source.meanShareIn(s)
	case source.common != nil && s.isListed():
		return s.meanShareIn(source)
	}
	return s.collision * min(1, s.distinct/source.distinct)
}

// isListed reports whether every value is among the common ones.
func (s *spread) isListed() bool { return s.common != nil && s.covered == s.total }

func (s *spread) meanShareIn(other *spread) float64 {
	// Whole numbers add up to the same in any order, so plans do not depend on the map's.
	both, rare := 0, 0
	for v, n := range s.common {
		if m, ok := other.common[v]; ok {
			both += n * m
		} else {
			rare += n
		}
	}
	return (float64(both)/other.total + float64(rare)*other.rare) / s.total
}

// within returns the spread of the same column in a table of fewer rows.
func (s *spread) within(rows float64) *spread {
	if rows >= s.distinct {
		return s
	}
	narrowed := *s
	narrowed.distinct = max(rows, 1)
	narrowed.collision, narrowed.rare = max(s.collision, 1/narrowed.distinct), max(s.rare, 1/narrowed.distinct)
	return &narrowed
}

// estimateOf describes the table of p, and plans it if it has rules.
func (s *Session) estimateOf(p *predicate) *estimate {
	switch {
	case p.estimate != nil:
	case p.stored != nil:
		p.estimate = s.storedEstimate(p)
	case p.rules == nil:
		p.estimate = measure(p, p.facts, 1)
	default:
		s.planTables(p.component)
	}
	return p.estimate
}

func (s *Session) storedEstimate(p *predicate) *estimate {
	statistics, err := s.database.Statistics(p.number)
	check(err)
	e := &estimate{rows: float64(statistics.Rows), cost: 2 * float64(statistics.Rows)}
	for c := range p.width {
		var column ColumnStatistics
		if c < len(statistics.Columns) {
			column = statistics.Columns[c]
		}
		e.columns = append(e.columns, newSpread(statistics.Rows, column))
	}
	return e
}

// measure describes the table of p from the rows of a share of the corpus.
func measure(p *predicate, rows []value.Value, share float64) *estimate {
	const sampled = 2048
	n := len(rows) / p.width
	e := &estimate{rows: float64(n) / share, exact: share == 1}
	if !e.exact { // what a sample lacks may be elsewhere
		e.rows += 1 / share
	}
	stride := 1 + n/sampled
	seen := tupleSet{width: 1}
	var counts []int
	for c := range p.width {
		seen.reset()
		counts = counts[:0]
		for i := 0; i < n; i += stride {
			if id, fresh := seen.number(rows[i*p.width+c:][:1]); fresh {
				counts = append(counts, 1)
			} else {
				counts[id]++
			}
		}
		total, once, common := (n+stride-1)/stride, 0, map[value.Value]int{}
		for id, count := range counts {
			if count == 1 {
				once++
			}
			if 32*count > total && (count > 1 || e.exact) && !p.anchored().has(c) {
				common[seen.rows[id]] = count
			}
		}
		// Values seen once stand for others that were missed, and other segments have other anchors.
		distinct, rarity := float64(len(counts)), float64(once)/float64(max(len(counts), 1))
		distinct += float64(once*(stride-1)) * rarity
		if p.anchored().has(c) || n == 0 {
			distinct = (distinct + 1 - share) / share
		} else {
			distinct *= math.Pow(1/share, rarity*rarity)
		}
		e.columns = append(e.columns, newSpread(total, ColumnStatistics{Distinct: int(distinct), Common: common}))
		if len(common) == 0 {
			e.columns[c] = evenSpread(distinct)
		}
	}
	return e
}

// unionOf describes the rows that some plans for p give together.
func unionOf(p *predicate, plans []*plan) *estimate {
	e := &estimate{columns: slices.Repeat([]*spread{oneValue}, p.width)}
	width := p.width
	if p.aggregation != nil {
		width = p.aggregation.keys
		for c := width; c < p.width; c++ {
			e.columns[c] = computedSpread(20)
		}
	}
	for i, plan := range plans {
		e.rows += plan.rows
		for c, column := range plan.columns[:width] {
			switch known := e.columns[c]; {
			case i > 0 && column == oneValue && known.common == nil:
				e.columns[c] = evenSpread(known.distinct + 1)
			case column.distinct > known.distinct:
				e.columns[c] = column
			}
		}
	}
	return e
}

// cap lowers the rows of p's table to the number of distinct ones that it can have.
func (e *estimate) cap(p *predicate) *estimate {
	columns := firstColumns(p.width)
	if p.aggregation != nil {
		columns = firstColumns(p.aggregation.keys)
	}
	e.rows = min(e.rows, e.combinations(p, columns))
	for c, column := range e.columns {
		e.columns[c] = column.within(e.rows)
	}
	return e
}

// withinDocument is roughly how many anchors one anchor's document offers.
const withinDocument = 4

// combinations bounds the distinct values of some columns together.
func (e *estimate) combinations(p *predicate, columns mask) float64 {
	product, anchors := 1.0, 1.0
	for c := range columns.all() {
		switch distinct := e.columns[c].distinct; {
		case !p.anchored().has(c):
			product *= distinct
		case anchors > 1:
			anchors = max(anchors, distinct) * withinDocument
		default:
			anchors = distinct
		}
	}
	return product * anchors
}

// selectivity returns the share of e's rows that agree with some bound columns
// of g, where sources says which column each variable's value came from.
func (e *estimate) selectivity(g *goal, bound mask, sources []*spread) float64 {
	var buffer [8]float64
	shares, anchor := buffer[:0], 1.0
	for c := range bound.all() {
		a, column := g.args[c], e.columns[c]
		if !a.isVariable() {
			shares = append(shares, column.share(a.constant))
			continue
		}
		share := column.agreement(sources[a.variable])
		switch {
		case !g.anchored().has(c):
			shares = append(shares, share)
		case anchor < 1:
			anchor = min(anchor, share) / withinDocument
		default:
			anchor = share
		}
	}
	// Columns are seldom independent, so each counts for less than the last.
	slices.Sort(shares)
	product := 1.0
	for _, share := range slices.Backward(shares) {
		product = math.Sqrt(product) * share
	}
	return anchor * product
}

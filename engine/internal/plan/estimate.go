package plan

import (
	"math"
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/rewrite"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// An estimate describes the rows of a relation, or the answers to one call.
type estimate struct {
	rows    float64
	columns []*distribution
	// cost is that of computing or decoding the whole table.
	cost float64
	// exact is set if the rows have been counted.
	exact bool
}

// A distribution describes the values of a column.
type distribution struct {
	distinct float64
	// collision is the chance that two rows agree.
	collision float64
	// common has the number of rows for each of the commonest values. Together they
	// have covered rows of the total. Any other value has the share rare.
	common               map[value.Value]int
	covered, total, rare float64
}

func uniform(distinct float64) *distribution {
	distinct = max(distinct, 1)
	return &distribution{distinct: distinct, collision: 1 / distinct, rare: 1 / distinct}
}

// computed describes values that a built-in makes, of which nothing is known. They may all differ.
// But a constant that a rule compares them with, such as the ending "ing", is likely to be a common one.
func computed(rows float64) *distribution {
	s := uniform(rows)
	s.rare = max(s.rare, namedValueShare)
	return s
}

var (
	oneValue      = &distribution{distinct: 1, collision: 1, rare: 1}
	unknownValues = computed(unknownDistinct)
)

func newDistribution(rows int, column ir.ColumnStatistics) *distribution {
	s := &distribution{distinct: max(float64(column.Distinct), 1), common: column.Common, total: max(float64(rows), 1)}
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
func (s *distribution) share(v value.Value) float64 {
	if n, ok := s.common[v]; ok {
		return float64(n) / s.total
	}
	return s.rare
}

// agreement returns the chance that a row holds a value drawn from source.
func (s *distribution) agreement(source *distribution) float64 {
	switch {
	case source == unknownValues:
		return s.collision
	case s.common != nil && source.isListed():
		return source.meanShareIn(s)
	case source.common != nil && s.isListed():
		return s.meanShareIn(source)
	}
	return s.collision * min(1, s.distinct/source.distinct)
}

// isListed reports whether every value is among the common ones.
func (s *distribution) isListed() bool { return s.common != nil && s.covered == s.total }

func (s *distribution) meanShareIn(other *distribution) float64 {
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

// within returns the distribution of the same column in a table of fewer rows.
func (s *distribution) within(rows float64) *distribution {
	if rows >= s.distinct {
		return s
	}
	narrowed := *s
	narrowed.distinct = max(rows, 1)
	narrowed.collision = max(s.collision, 1/narrowed.distinct)
	narrowed.rare = max(s.rare, 1/narrowed.distinct)
	return &narrowed
}

// estimateOf describes the table of p, and plans it if it has rules.
func (pl *Planner) estimateOf(p *rewrite.Relation) *estimate {
	k := pl.about(p)
	switch {
	case k.estimate != nil:
	case p.IsDerived():
		pl.planTable(p.Component)
	case p.Stored == nil:
		k.estimate = measure(p, p.Rows, 1)
	default:
		statistics, err := pl.database.Statistics(p.Number)
		ir.Check(err)
		k.estimate = &estimate{rows: float64(statistics.Rows), cost: decodeCost * float64(statistics.Rows)}
		for _, column := range slices.Concat(statistics.Columns, make([]ir.ColumnStatistics, p.Width()))[:p.Width()] {
			k.estimate.columns = append(k.estimate.columns, newDistribution(statistics.Rows, column))
		}
	}
	return k.estimate
}

// measure describes the table of p from the rows of a share of the corpus.
func measure(p *rewrite.Relation, rows []value.Value, share float64) *estimate {
	n := len(rows) / p.Width()
	e := &estimate{rows: float64(n) / share, exact: share == 1}
	if !e.exact { // what a sample lacks may be elsewhere
		e.rows += 1 / share
	}
	stride := 1 + n/measuredRows
	seen := tuples.Set{Width: 1}
	var counts []int
	for c := range p.Width() {
		seen.Reset()
		counts = counts[:0]
		for i := 0; i < n; i += stride {
			if id, fresh := seen.Number(rows[i*p.Width()+c:][:1]); fresh {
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
			if commonRatio*count > total && (count > 1 || e.exact) && !p.Anchored.Has(c) {
				common[seen.Rows[id]] = count
			}
		}
		// The more values were seen only once, the more the sample is likely to have missed.
		// Anchors never recur in other segments, so their number grows with the corpus.
		distinct := float64(len(counts))
		rarity := float64(once) / float64(max(len(counts), 1))
		distinct += float64(once*(stride-1)) * rarity
		if p.Anchored.Has(c) || n == 0 {
			distinct = (distinct + 1 - share) / share
		} else {
			distinct *= math.Pow(1/share, rarity*rarity)
		}
		e.columns = append(e.columns, newDistribution(total, ir.ColumnStatistics{Distinct: int(distinct), Common: common}))
		if len(common) == 0 {
			e.columns[c] = uniform(distinct)
		}
	}
	return e
}

// unionOf describes the rows that some plans for p give together.
func unionOf(p *rewrite.Relation, plans []*Plan) *estimate {
	e := &estimate{columns: slices.Repeat([]*distribution{oneValue}, p.Width())}
	for c := range (p.Columns() &^ p.HeadColumns()).All() {
		e.columns[c] = computed(distinctResults(p.Aggregation, c, plans))
	}
	for i, each := range plans {
		e.rows += each.Rows
		for c, column := range each.columns[:p.HeadColumns().Count()] {
			switch known := e.columns[c]; {
			case i > 0 && column == oneValue && known.common == nil:
				e.columns[c] = uniform(known.distinct + 1)
			case column.distinct > known.distinct:
				e.columns[c] = column
			}
		}
	}
	return e
}

// distinctResults estimates the values in a column of results. Counts and
// sums often coincide, but extremes and lists vary as much as what is folded.
func distinctResults(a *ir.Aggregation, column int, plans []*Plan) float64 {
	distinct, fold := float64(distinctAggregates), a.Folds[column-a.Keys]
	if fold.Kind == ir.FoldMin || fold.Kind == ir.FoldMax || fold.Kind == ir.FoldList {
		for _, p := range plans {
			distinct = max(distinct, p.columns[a.Keys+fold.Column].distinct)
		}
	}
	return distinct
}

// cap lowers the rows of p's table to the number of distinct ones that it can have.
func (e *estimate) cap(p *rewrite.Relation) *estimate {
	e.rows = min(e.rows, e.combinations(p, p.HeadColumns()))
	for c, column := range e.columns {
		e.columns[c] = column.within(e.rows)
	}
	return e
}

// combinations bounds the distinct values of some columns together.
func (e *estimate) combinations(p *rewrite.Relation, columns ir.Mask) float64 {
	product, anchors := 1.0, 1.0
	for c := range columns.All() {
		switch distinct := e.columns[c].distinct; {
		case !p.Anchored.Has(c):
			product *= distinct
		case anchors > 1:
			anchors = max(anchors, distinct) * anchorsPerDocument
		default:
			anchors = distinct
		}
	}
	return product * anchors
}

// selectivity returns the share of e's rows that agree with some bound columns
// of g, where sources says which column each variable's value came from.
func (e *estimate) selectivity(g *rewrite.Goal, bound ir.Mask, sources []*distribution) float64 {
	var buffer [8]float64
	shares, anchor := buffer[:0], 1.0
	for c := range bound.All() {
		a, column := g.Args[c], e.columns[c]
		if !a.IsVariable() {
			shares = append(shares, column.share(a.Constant))
			continue
		}
		share := column.agreement(sources[a.Variable])
		switch {
		case !g.Anchored.Has(c):
			shares = append(shares, share)
		case anchor < 1:
			anchor = min(anchor, share) / anchorsPerDocument
		default:
			anchor = share
		}
	}
	// Columns are seldom independent: a lemma all but fixes its part of speech. So the most selective
	// column counts in full, the next by its square root, the next by its fourth root, and so on.
	slices.Sort(shares)
	product := 1.0
	for _, share := range slices.Backward(shares) {
		product = math.Sqrt(product) * share
	}
	return anchor * product
}

package smatch

import (
	"cmp"
	"slices"
)

// worth measures matched triples in fixed point, so that bounds are exact and
// every machine takes the same path.
type worth int64

// triple is the worth of one matched triple.
const triple worth = 1 << 36

// A relaxation bounds the worth of the best map from above.
//
// A pair is a predicted variable with a gold one, numbered predicted*columns + gold.
// A link is a predicted edge with a gold edge of the same label. It matches if
// the map has both the pair of their sources and the pair of their targets.
// The relaxation splits the link's worth between those two pairs, and lets each
// collect its share whether or not the other is in the map. What remains is an
// assignment problem. Any split gives a bound, and the search looks for the lowest.
type relaxation struct {
	rows, columns int     // see shape
	own           []worth // by pair: what matches whatever the other pairs are

	fans     []fan
	firstFan []int32 // by pair, and one more
	ends     []end   // two for each link

	split
	profit []worth // by pair: own and its fans' worth, or 0 if ruled out
	stale  []int32 // fans whose shares have changed
	picks  []int32 // for each row of each fan, the end that it collects
	pairs  assignment
	within assignment
	steps  int

	atSource                    []int32 // scratch for addLinks: each link's first end
	goldSpokes, predictedSpokes []spoke // likewise
}

// A split is the state that the search changes.
type split struct {
	shares   []worth // by end
	ruledOut []bool  // by pair
}

// A fan is the links that meet in one pair with one label and direction.
// Their ends form a matrix, one side's edges by the other's. An edge matches
// only once, so the pair collects the best assignment of that matrix.
type fan struct {
	worth         worth
	pair          int32
	rows, columns int32 // rows <= columns
	firstEnd      int32
	firstPick     int32
	stale         bool
}

// An end is a link as one of its two pairs sees it.
type end struct {
	fan, twin int32
	pair      int32 // the twin's
}

// shape returns the size of the assignment: a row for each predicted variable and
// a column for each gold one, of which there must be as many or more. Idle rows
// make it square, which is quicker to solve repeatedly, unless that takes too many.
func shape(gold, predicted *Triples) (rows, columns int) {
	rows, columns = len(predicted.Nodes), len(gold.Nodes)
	if columns <= 2*rows {
		return columns, columns
	}
	return rows, columns
}

// cells returns the size of the relaxation for two graphs, in pairs and links.
func cells(gold, predicted *Triples) int {
	rows, columns := shape(gold, predicted)
	n := rows * columns
	commonRuns(gold.Edges, predicted.Edges, compareLabels, func(g, p []Edge) { n += len(g) * len(p) })
	return n
}

// build sets up the relaxation with a first split of every link.
func (x *relaxation) build(gold, predicted *Triples) {
	x.rows, x.columns = shape(gold, predicted)
	pairs := x.rows * x.columns
	x.own = filled(x.own, pairs, 0)
	for p, label := range predicted.Nodes {
		for g := range gold.Nodes {
			if gold.Nodes[g] == label {
				x.own[p*x.columns+g] = triple
			}
		}
	}
	commonRuns(gold.Attributes, predicted.Attributes, compareValues, func(gold, predicted []Attribute) {
		for _, p := range predicted {
			for _, g := range gold {
				x.own[p.Of*x.columns+g.Of] += triple
			}
		}
	})
	x.fans, x.ends, x.picks = x.fans[:0], x.ends[:0], x.picks[:0]
	commonRuns(gold.Edges, predicted.Edges, compareLabels, x.addLinks)
	x.sortFans()

	x.shares = filled(x.shares, len(x.ends), triple/2)
	if gold.Boxes == 0 {
		x.lean()
	}
	x.ruledOut = filled(x.ruledOut, pairs, false)
	x.pairs.reset(x.rows, x.columns)
	x.steps = 0
}

// lean moves most of a link's worth from a pair that matches something by itself to one that does not.
// The first is likely to be in the map and the second is not, so the search would move it there anyway.
// The amount was tuned on AMR parsers' output, where it saves a quarter of the steps.
func (x *relaxation) lean() {
	const kept = triple / 8
	for _, f := range x.fans {
		if x.own[f.pair] == 0 {
			continue
		}
		for e, limit := f.ends(); e < limit; e++ {
			end := x.ends[e]
			if x.own[end.pair] == 0 {
				x.shares[e], x.shares[end.twin] = kept, triple-kept
			}
		}
	}
}

// A spoke is an edge seen from one of its variables, the hub.
type spoke struct{ hub, rim, edge int }

// spokes returns the edges other than loops, grouped by source or by target.
func spokes(buf []spoke, edges []Edge, byTarget bool) []spoke {
	for i, e := range edges {
		switch {
		case e.From == e.To:
		case byTarget:
			buf = append(buf, spoke{e.To, e.From, i})
		default:
			buf = append(buf, spoke{e.From, e.To, i})
		}
	}
	slices.SortFunc(buf, func(a, b spoke) int { return cmp.Or(a.hub-b.hub, a.rim-b.rim) })
	return buf
}

// cutHub splits off the spokes of the first hub.
func cutHub(s []spoke) (first, rest []spoke) {
	n := runLength(s, func(a, b spoke) int { return a.hub - b.hub })
	return s[:n], s[n:]
}

// addLinks adds the links between edges that all have one label.
func (x *relaxation) addLinks(gold, predicted []Edge) {
	for _, p := range predicted {
		for _, g := range gold {
			if p.From == p.To && g.From == g.To {
				x.own[p.From*x.columns+g.From] += triple
			}
		}
	}
	x.atSource = resized(x.atSource, len(gold)*len(predicted))
	for _, byTarget := range [...]bool{false, true} {
		x.goldSpokes = spokes(x.goldSpokes[:0], gold, byTarget)
		x.predictedSpokes = spokes(x.predictedSpokes[:0], predicted, byTarget)
		for rest := x.predictedSpokes; len(rest) > 0; {
			var ps, gs []spoke
			ps, rest = cutHub(rest)
			for goldRest := x.goldSpokes; len(goldRest) > 0; {
				gs, goldRest = cutHub(goldRest)
				first := x.addFan(ps[0].hub*x.columns+gs[0].hub, len(ps), len(gs))
				for i, p := range ps {
					for j, g := range gs {
						e := first + int32(i*len(gs)+j)
						if len(ps) > len(gs) {
							e = first + int32(j*len(ps)+i)
						}
						x.ends[e].pair = int32(p.rim*x.columns + g.rim)
						twin := &x.atSource[p.edge*len(gold)+g.edge]
						if byTarget {
							x.ends[e].twin, x.ends[*twin].twin = *twin, e
						} else {
							*twin = e
						}
					}
				}
			}
		}
	}
}

// addFan makes room for a fan of m by n ends, which it does not clear, and returns the first.
func (x *relaxation) addFan(pair, m, n int) int32 {
	f := fan{
		pair: int32(pair), rows: int32(min(m, n)), columns: int32(max(m, n)),
		firstEnd: int32(len(x.ends)), firstPick: int32(len(x.picks)),
	}
	x.fans = append(x.fans, f)
	x.ends = slices.Grow(x.ends, m*n)[:len(x.ends)+m*n]
	x.picks = slices.Grow(x.picks, int(f.rows))[:len(x.picks)+int(f.rows)]
	return f.firstEnd
}

// sortFans groups the fans by pair, by counting.
func (x *relaxation) sortFans() {
	x.firstFan = filled(x.firstFan, len(x.own)+1, 0)
	for _, f := range x.fans {
		x.firstFan[f.pair]++
	}
	for pair := range x.own {
		x.firstFan[pair+1] += x.firstFan[pair]
	}
	n := len(x.fans)
	x.fans = append(x.fans, x.fans...)
	for _, f := range x.fans[n:] {
		x.firstFan[f.pair]--
		i := x.firstFan[f.pair]
		x.fans[i] = f
		for e := range f.rows * f.columns {
			x.ends[f.firstEnd+e].fan = i
		}
	}
	x.fans = x.fans[:n]
}

func (x *relaxation) fansOf(pair int) []fan { return x.fans[x.firstFan[pair]:x.firstFan[pair+1]] }

// ends returns the range of a fan's ends.
func (f *fan) ends() (first, limit int32) { return f.firstEnd, f.firstEnd + f.rows*f.columns }

// restart brings the profits in line with a split that was set from outside.
func (x *relaxation) restart() {
	x.profit = append(x.profit[:0], x.own...)
	for pair, out := range x.ruledOut {
		if out {
			x.profit[pair] = 0
		}
	}
	x.stale = x.stale[:0]
	for i := range x.fans {
		x.fans[i].worth, x.fans[i].stale = 0, false
		x.touch(int32(i))
	}
	x.steps += len(x.own) + len(x.ends)
}

func (x *relaxation) touch(i int32) {
	f := &x.fans[i]
	if !f.stale && !x.ruledOut[f.pair] {
		f.stale = true
		x.stale = append(x.stale, i)
	}
}

// setShare gives an end so much of its link, and its twin the rest.
func (x *relaxation) setShare(e int32, share worth) {
	if x.shares[e] != share {
		twin := x.ends[e].twin
		x.shares[e], x.shares[twin] = share, triple-share
		x.touch(x.ends[e].fan)
		x.touch(x.ends[twin].fan)
	}
}

// ruleOut bars a pair from the map. Its links can no longer match, so it takes their whole worth with it.
func (x *relaxation) ruleOut(pair int) {
	if x.ruledOut[pair] {
		return
	}
	x.ruledOut[pair], x.profit[pair] = true, 0
	for _, f := range x.fansOf(pair) {
		for e, limit := f.ends(); e < limit; e++ {
			x.setShare(e, triple)
		}
	}
}

// ruleIn bars the rivals of a pair.
func (x *relaxation) ruleIn(pair int) {
	p, g := pair/x.columns, pair%x.columns
	for v := range x.columns {
		if v != g {
			x.ruleOut(p*x.columns + v)
		}
		if v != p && v < x.rows {
			x.ruleOut(v*x.columns + g)
		}
	}
}

// bound solves the relaxed problem, and leaves its map in x.pairs.
func (x *relaxation) bound() worth {
	for _, i := range x.stale {
		f := &x.fans[i]
		f.stale = false
		if !x.ruledOut[f.pair] {
			x.profit[f.pair] -= f.worth
			x.collect(f)
			x.profit[f.pair] += f.worth
		}
	}
	x.stale = x.stale[:0]
	if x.rows < x.columns {
		x.pairs.reset(x.rows, x.columns)
	}
	sum, steps := x.pairs.solve(x.profit)
	x.steps += steps
	return sum
}

// collect finds a fan's picks and their worth.
func (x *relaxation) collect(f *fan) {
	first, limit := f.ends()
	shares := x.shares[first:limit]
	if f.rows == 1 {
		best := 0
		for i, share := range shares {
			if share > shares[best] {
				best = i
			}
		}
		f.worth, x.picks[f.firstPick] = shares[best], first+int32(best)
		x.steps += len(shares)
		return
	}
	x.within.reset(int(f.rows), int(f.columns))
	sum, steps := x.within.solve(shares)
	for r, c := range x.within.columnOf {
		x.picks[int(f.firstPick)+r] = first + int32(r)*f.columns + int32(c)
	}
	f.worth = sum
	x.steps += steps
}

func (x *relaxation) picksOf(f *fan) []int32 { return x.picks[f.firstPick:][:f.rows] }

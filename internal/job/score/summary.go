package score

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/graft/graft/lang"
)

// Statistics say how to resample.
type Statistics struct {
	Resamples int
	Seed      uint64
}

// summarize sums up the pairs and errors of each parser. There must be some pairs.
func (c *Comparison) summarize(pairs [][]Pair, errors [][]Error) []Summary {
	summaries := make([]Summary, len(pairs))
	for k, own := range pairs {
		var baseline []Pair
		if k > 0 {
			baseline = pairs[0]
		}
		estimate := func(of func(*Pair) ratio) *Estimate {
			return new(c.estimate(measure(own, of), measure(baseline, of)))
		}
		s := Summary{
			Name: c.predictions[k].Name, Pairs: own, Errors: errors[k], Reasons: map[string]int{},
			Precision: mean(measure(own, macro((*Pair).Precision))),
			Recall:    mean(measure(own, macro((*Pair).Recall))),
			F1:        mean(measure(own, macro((*Pair).F1))),
		}
		if c.hasWords {
			s.UAS = estimate(unlabelledAttachment)
		}
		if c.Rooted || c.hasWords {
			s.Score = *estimate(microF1)
		} else {
			s.Score = *estimate(macro((*Pair).F1))
		}
		for i := range own {
			count(&s, &own[i])
		}
		if c.Gold.Notation.Shape == lang.Graph {
			s.Kinds = sumKinds(own)
		} else {
			s.Equivalent = estimate(macro(func(p *Pair) Bounds { return p.Equivalent }))
			s.SubtreeF1 = estimate(macro(func(p *Pair) Bounds { return p.SubtreeF1 }))
		}
		if c.Geobase != "" {
			s.Denotation = estimate(macro((*Pair).Denotation))
		}
		summaries[k] = s
	}
	return summaries
}

// count adds a pair to the totals of s.
func count(s *Summary, p *Pair) {
	s.Total.Matched += p.Matched
	s.Total.AtMost += p.AtMost
	s.Total.Predicted += p.Predicted
	s.Total.Gold += p.Gold
	if p.IllFormed != "" {
		s.IllFormed++
		s.Reasons[p.IllFormed]++
	}
	if !p.Proved() {
		s.Unproved++
	}
}

// A ratio is one pair's part of a figure. The figure is the sum of the numerators over the sum of the weights.
type ratio struct {
	Bounds
	weight float64
}

// macro gives every pair the same weight.
func macro(of func(*Pair) Bounds) func(*Pair) ratio {
	return func(p *Pair) ratio { return ratio{of(p), 1} }
}

func microF1(p *Pair) ratio {
	return ratio{Bounds{Low: float64(p.Matched), High: float64(p.AtMost)}, float64(p.Predicted+p.Gold) / 2}
}

func (r ratio) plus(s ratio) ratio {
	return ratio{Bounds{Low: r.Low + s.Low, High: r.High + s.High}, r.weight + s.weight}
}

func (r ratio) times(n float64) ratio {
	return ratio{Bounds{Low: n * r.Low, High: n * r.High}, n * r.weight}
}

func (r ratio) value() Bounds { return Bounds{Low: r.Low / r.weight, High: r.High / r.weight} }

func measure(pairs []Pair, of func(*Pair) ratio) []ratio {
	values := make([]ratio, len(pairs))
	for i := range pairs {
		values[i] = of(&pairs[i])
	}
	return values
}

func total(values []ratio) (sum ratio) {
	for _, v := range values {
		sum = sum.plus(v)
	}
	return sum
}

func mean(values []ratio) Bounds { return total(values).value() }

// estimate describes values, and tests them against a baseline unless that is empty.
func (s Statistics) estimate(values, baseline []ratio) Estimate {
	e := Estimate{Bounds: mean(values), Interval: s.bootstrap(values), Gain: math.NaN(), P: math.NaN()}
	if len(baseline) > 0 && e.Exact() && mean(baseline).Exact() {
		e.Gain = e.Low - mean(baseline).Low
		e.P = s.pairedTest(values, baseline)
	}
	return e
}

// bootstrap returns the 2.5th and 97.5th percentiles of the means of samples
// drawn with replacement: the first of lower bounds, the second of upper bounds.
func (s Statistics) bootstrap(values []ratio) Bounds {
	source := rand.NewPCG(s.Seed, 0)
	n := uint64(len(values))
	// Few values are distinct, and to count the draws of each keeps the work within the processor's cache.
	distinct, places := distinctOf(values)
	draws := make([]int, len(distinct))
	lows, highs := make([]float64, s.Resamples), make([]float64, s.Resamples)
	for r := range lows {
		clear(draws)
		for range n {
			draws[places[source.Uint64()>>32*n>>32]]++
		}
		var sum ratio
		for i, v := range distinct {
			sum = sum.plus(v.times(float64(draws[i])))
		}
		lows[r], highs[r] = sum.value().Low, sum.value().High
	}
	slices.Sort(lows)
	slices.Sort(highs)
	tail := s.Resamples / 40
	return Bounds{Low: lows[tail], High: highs[s.Resamples-1-tail]}
}

// distinctOf returns each value once, and the place among those of each that was given.
func distinctOf(values []ratio) (distinct []ratio, places []int32) {
	known := map[ratio]int32{}
	for _, v := range values {
		place, ok := known[v]
		if !ok {
			place = int32(len(distinct))
			known[v] = place
			distinct = append(distinct, v)
		}
		places = append(places, place)
	}
	return distinct, places
}

// pairedTest is approximate randomization: it exchanges the two parsers' results on random
// pairs, and sees how often their means then lie as far apart as the real ones.
func (s Statistics) pairedTest(values, baseline []ratio) float64 {
	const rounding = 1e-13
	// An exchange changes the sign of a pair's difference, and leaves the sum of both parsers alone.
	type difference struct{ numerator, weight float64 }
	var differences []difference
	for i, v := range values {
		if v != baseline[i] {
			differences = append(differences, difference{v.Low - baseline[i].Low, v.weight - baseline[i].weight})
		}
	}
	both := total(values).plus(total(baseline))
	observed := math.Abs(mean(values).Low - mean(baseline).Low)
	source := rand.NewPCG(s.Seed, 1)
	trials := 10 * s.Resamples
	extreme := 0
	for range trials {
		var numerator, weight float64
		for chunk := range slices.Chunk(differences, 64) {
			signs := source.Uint64()
			for i, d := range chunk {
				numerator += math.Float64frombits(math.Float64bits(d.numerator) ^ signs>>i<<63)
				weight += math.Float64frombits(math.Float64bits(d.weight) ^ signs>>i<<63)
			}
		}
		gap := (both.Low+numerator)/(both.weight+weight) - (both.Low-numerator)/(both.weight-weight)
		if math.Abs(gap) >= observed-rounding {
			extreme++
		}
	}
	return float64(extreme+1) / float64(trials+1)
}

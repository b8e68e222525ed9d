package split

import (
	"context"
	"math"
	"math/rand/v2"
)

// A split of maximum compound divergence (Shaw et al. 2021) starts as a random one. A group in
// training and a held-out one of the same size are then swapped, again and again, if that
// keeps every atom in training and raises the divergence. Early on, a swap may also lower
// it a little, which lets the last few records with some compound leave training together.

const (
	// alpha is the weight of training in the Chernoff coefficient, as in Keysers et al. (2020).
	alpha = 0.1
	// The number of swaps that are tried. Both are guesses, past which GeoQuery gains little.
	swapsPerGroup, minSwaps = 100, 400_000
	// A swap may at first raise the coefficient by tolerance over the number of held-out groups, and in the end by nothing.
	tolerance = 0.1
)

// A chernoff keeps the Chernoff coefficient of the compounds in training and those held out, which is 1 less their divergence.
type chernoff struct {
	// The occurrences of each compound, and of all.
	trained, held       []int
	allTrained, allHeld int
	// sum is that of trained^alpha * held^(1-alpha) over the compounds, and the tables have those powers.
	sum                     float64
	trainedPower, heldPower []float64
}

func (c *chernoff) coefficient() float64 {
	if c.allTrained == 0 || c.allHeld == 0 {
		return 1 // so that a part is not filled with meanings that have no compounds
	}
	return c.sum / (c.trainedPower[c.allTrained] * c.heldPower[c.allHeld])
}

// hold moves occurrences of compounds out of training if by is 1, and back if it is -1.
func (c *chernoff) hold(compounds []int, by int) {
	for _, i := range compounds {
		// The conversions keep a compiler from fusing the operations, so every machine makes the same split.
		c.sum -= float64(c.trainedPower[c.trained[i]] * c.heldPower[c.held[i]])
		c.trained[i], c.held[i] = c.trained[i]-by, c.held[i]+by
		c.sum += float64(c.trainedPower[c.trained[i]] * c.heldPower[c.held[i]])
	}
	c.allTrained, c.allHeld = c.allTrained-by*len(compounds), c.allHeld+by*len(compounds)
}

// newChernoff counts the groups' compounds, of which there are so many distinct ones.
func newChernoff(groups []*group, distinct int) *chernoff {
	c := &chernoff{trained: make([]int, distinct), held: make([]int, distinct)}
	for _, g := range groups {
		for _, i := range g.compounds {
			c.trained[i]++
			c.allTrained++
		}
	}
	for n := range c.allTrained + 1 {
		c.trainedPower = append(c.trainedPower, math.Pow(float64(n), alpha))
		c.heldPower = append(c.heldPower, math.Pow(float64(n), 1-alpha))
	}
	for _, g := range groups {
		if g.part != Train {
			c.hold(g.compounds, 1)
		}
	}
	return c
}

// diverge swaps groups between training and the held-out parts, to raise their compound divergence.
func (d *division) diverge(ctx context.Context, seed uint64) error {
	var held []*group
	trained := map[int][]*group{} // by size
	for _, g := range d.groups {
		if g.part == Train {
			trained[len(g.records)] = append(trained[len(g.records)], g)
		} else {
			held = append(held, g)
		}
	}
	c := newChernoff(d.groups, d.compounds)
	random := rand.New(rand.NewPCG(seed, 0))
	swaps := max(swapsPerGroup*len(d.groups), minSwaps)
	for swap := range swaps {
		if swap%4096 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		back := &held[random.IntN(len(held))]
		peers := trained[len((*back).records)]
		if len(peers) == 0 {
			continue
		}
		out := &peers[random.IntN(len(peers))]
		if d.trySwap(c, *out, *back, tolerance*float64(swaps-swap)/float64(swaps)/float64(len(held))) {
			*out, *back = *back, *out
		}
	}
	return nil
}

// trySwap holds one group out and takes another back into training, unless that
// would lose an atom or raise the coefficient by more than slack.
func (d *division) trySwap(c *chernoff, out, back *group, slack float64) bool {
	before := c.coefficient()
	c.hold(out.compounds, 1)
	c.hold(back.compounds, -1)
	if c.coefficient() < before+slack {
		d.adjust(back, +1)
		if d.release(out) {
			out.part = back.part
			back.part = Train
			return true
		}
		d.adjust(back, -1)
	}
	c.hold(back.compounds, 1)
	c.hold(out.compounds, -1)
	return false
}

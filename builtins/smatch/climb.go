package smatch

import "slices"

// A climber improves a map by exchanging the images of two variables for as long
// as that helps. Good maps found early let the bounds close the search sooner.
type climber struct {
	// image is a permutation of the columns. Those past the last row are spare.
	image []int
	taken []bool
	// support is, by pair, what would match at that pair if the rest of the map stayed.
	support []worth
}

// worthOf starts from a map, gives a column to each row that lacks one, and returns the worth.
func (c *climber) worthOf(x *relaxation, image []int) (sum worth) {
	c.image = filled(c.image, x.columns, Unmapped)
	c.taken = filled(c.taken, x.columns, false)
	for p, g := range image {
		if g != Unmapped {
			c.image[p], c.taken[g] = g, true
		}
	}
	next := 0
	for p := range c.image {
		if c.image[p] == Unmapped {
			next += slices.Index(c.taken[next:], false)
			c.image[p], c.taken[next] = next, true
		}
	}
	c.support = append(c.support[:0], x.own...)
	for p := range x.rows {
		sum += c.place(x, p, triple)
	}
	return sum
}

// place adds p's pair to the support of its neighbours, or with a negative
// amount takes it away. It returns what the pair matches.
func (c *climber) place(x *relaxation, p int, amount worth) worth {
	if p >= x.rows {
		return 0
	}
	pair := p*x.columns + c.image[p]
	fans := x.fansOf(pair)
	for i := range fans {
		first, limit := fans[i].ends()
		for _, e := range x.ends[first:limit] {
			c.support[e.pair] += amount
		}
	}
	return c.support[pair]
}

// climb returns a map at least as good as start, valid until the next call, and its worth.
func (c *climber) climb(x *relaxation, start []int) ([]int, worth) {
	sum, image, n := c.worthOf(x, start), c.image, x.columns
	for rising := true; rising; {
		rising = false
		for p := range n {
			for q := range min(p, x.rows) {
				// This understates the gain if an edge joins p and q.
				g, h := image[p], image[q]
				gain := c.support[q*n+g] - c.support[q*n+h]
				if p < x.rows {
					gain += c.support[p*n+h] - c.support[p*n+g]
				}
				if gain > 0 {
					sum -= c.place(x, p, -triple)
					sum -= c.place(x, q, -triple)
					image[p], image[q] = h, g
					sum += c.place(x, p, triple)
					sum += c.place(x, q, triple)
					rising = true
				}
			}
		}
		x.steps += len(x.own)
	}
	return image, sum
}

package smatch

// A climber improves a map by exchanging the images of two variables for as long
// as that helps. Good maps found early let the bounds close the search sooner.
type climber struct {
	image []int
	// support is, by pair, what would match at that pair if the rest of the map stayed.
	support []worth
}

// worthOf starts from a map, which is a permutation of the padded variables, and returns its worth.
func (c *climber) worthOf(x *relaxation, image []int) (sum worth) {
	c.image, c.support = append(c.image[:0], image...), append(c.support[:0], x.own...)
	for p := range image {
		sum += c.place(x, p, triple)
	}
	return sum
}

// place adds p's pair to the support of its neighbours, or with a negative
// amount takes it away. It returns what the pair matches.
func (c *climber) place(x *relaxation, p int, amount worth) worth {
	pair := p*x.size + c.image[p]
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
	sum, image, n := c.worthOf(x, start), c.image, x.size
	for rising := true; rising; {
		rising = false
		for p := range n {
			for q := range p {
				// This understates the gain if an edge joins p and q.
				g, h := image[p], image[q]
				if c.support[p*n+h]+c.support[q*n+g] > c.support[p*n+g]+c.support[q*n+h] {
					sum -= c.place(x, p, -triple)
					sum -= c.place(x, q, -triple)
					image[p], image[q] = h, g
					sum += c.place(x, p, triple)
					sum += c.place(x, q, triple)
					rising = true
				}
			}
		}
		x.steps += n * n
	}
	return image, sum
}

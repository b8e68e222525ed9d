package smatch

import (
	"math"
	"slices"
)

// An assignment gives each row of a matrix a column of its own so that the sum
// of the chosen cells is greatest, by shortest augmenting paths (the Hungarian
// method). Every cell is at most the price of its row plus that of its column,
// and the chosen cells are exactly that.
type assignment struct {
	rows, columns         int // rows <= columns
	columnOf, rowOf       []int
	rowPrice, columnPrice []worth

	distance  []worth // scratch for augment
	via, todo []int
}

const free = -1

// reset forgets the last solution and sets the size of the matrix.
func (a *assignment) reset(rows, columns int) {
	a.rows, a.columns = rows, columns
	a.columnOf = filled(a.columnOf, rows, free)
	a.rowOf = filled(a.rowOf, columns, free)
	a.rowPrice = filled(a.rowPrice, rows, 0)
	a.columnPrice = filled(a.columnPrice, columns, 0)
	a.distance = resized(a.distance, columns)
	a.via = resized(a.via, columns)
	a.todo = resized(a.todo, columns)
}

// solve returns the greatest sum and roughly how many cells it looked at. A
// square matrix may be solved again without a reset, which is quick if it changed little.
func (a *assignment) solve(cells []worth) (sum worth, steps int) {
	for r := range a.rows {
		row := cells[r*a.columns:][:a.columns]
		best, price := 0, worth(math.MinInt64)
		for c, columnPrice := range a.columnPrice[:len(row)] {
			surplus := row[c] - columnPrice
			if surplus > price {
				best, price = c, surplus
			}
		}
		a.rowPrice[r] = price
		c := a.columnOf[r]
		if c != free {
			if row[c]-a.columnPrice[c] == price {
				continue
			}
			a.columnOf[r], a.rowOf[c] = free, free
		}
		if a.rowOf[best] == free {
			a.columnOf[r], a.rowOf[best] = best, r
		}
	}
	steps = len(cells)
	for r := range a.rows {
		if a.columnOf[r] == free {
			steps += a.augment(cells, r)
		}
	}
	for r, c := range a.columnOf {
		sum += cells[r*a.columns+c]
	}
	return sum, steps
}

// augment finds row start a column by Dijkstra's search, moving other rows as needed.
func (a *assignment) augment(cells []worth, start int) (steps int) {
	distance, via, prices := a.distance, a.via, a.columnPrice
	for c := range a.todo {
		a.todo[c], distance[c] = c, math.MaxInt64
	}
	todo, last, reached := a.todo, free, worth(0)
	for r := start; r != free; r = a.rowOf[last] {
		row, base := cells[r*a.columns:][:a.columns], reached+a.rowPrice[r]
		nearest := 0
		reached = math.MaxInt64
		for i, c := range todo {
			d := distance[c]
			through := base + prices[c] - row[c]
			if through < d {
				d, distance[c], via[c] = through, through, r
			}
			if d < reached || d == reached && a.rowOf[c] == free {
				nearest, reached = i, d
			}
		}
		steps += len(todo)
		last = todo[nearest]
		todo[nearest], todo[0] = todo[0], last
		todo = todo[1:]
	}
	a.rowPrice[start] -= reached
	for _, c := range a.todo[:len(a.todo)-len(todo)-1] {
		prices[c] += reached - distance[c]
		a.rowPrice[a.rowOf[c]] -= reached - distance[c]
	}
	for c := last; c != free; {
		r := via[c]
		a.rowOf[c] = r
		a.columnOf[r], c = c, a.columnOf[r]
	}
	return steps
}

// resized returns a slice of n items, reusing the memory of s.
func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func filled[T any](s []T, n int, item T) []T {
	s = resized(s, n)
	for i := range s {
		s[i] = item
	}
	return s
}

package score

import (
	"fmt"
	"slices"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/tree"
	"github.com/graft/graft/results"
)

// A treeDiff aligns two programs from the root down, and lists their nodes and differences in the order of the gold.
type treeDiff struct {
	pair        *Pair
	lines       []Line
	differences []difference
	// Variables are paired where they first meet.
	predictedOf, goldOf map[int]int
}

func (c *Comparison) diffTrees(k int, pair *Pair) *treeDiff {
	d := &treeDiff{pair: pair, predictedOf: map[int]int{}, goldOf: map[int]int{}}
	gold, predicted := c.programs(k, pair)
	d.align(gold.root, predicted.root)
	return d
}

// A difference is a row of tree_difference in the rule file tree_errors, which explains the kinds. One of its nodes may be nil.
type difference struct {
	kind            string
	gold, predicted *node
}

func (d *treeDiff) report(kind string, gold, predicted *node) {
	d.differences = append(d.differences, difference{kind, gold, predicted})
}

// headOf gives a subterm's name, or its functor and arity.
func headOf(t *tree.Term) string {
	if t.Kind == tree.Compound {
		return fmt.Sprintf("%s/%d", t.Name, len(t.Args))
	}
	return t.Name
}

// part returns the subterm that comes so many places after n in preorder.
func (n *node) part(later int) results.Part { return results.Part{Number: n.number + later} }

// align compares two subtrees, of which either may be nil.
func (d *treeDiff) align(g, p *node) {
	switch {
	case g == nil && p == nil:
	case p == nil:
		d.report("subtree", g, nil)
		for i, t := range slices.Collect(g.term.Preorder()) {
			d.lines = append(d.lines, Line{Gold: headOf(t), GoldPart: g.part(i)})
		}
	case g == nil:
		d.report("subtree", nil, p)
		for i, t := range slices.Collect(p.term.Preorder()) {
			d.lines = append(d.lines, Line{Predicted: headOf(t), PredictedPart: p.part(i)})
		}
	default:
		d.alignNodes(g, p)
	}
}

// alignNodes pairs two nodes, unless an argument of one is more like the other than they are like each other.
func (d *treeDiff) alignNodes(g, p *node) {
	inGold, goldLikeness := closest(g.args, p)
	inPredicted, predictedLikeness := closest(p.args, g)
	own := likeness(g, p)
	switch {
	case goldLikeness > own && goldLikeness >= predictedLikeness:
		d.report("node", g, nil)
		d.lines = append(d.lines, Line{Gold: headOf(g.term), GoldPart: g.part(0)})
		for _, arg := range g.args {
			d.align(arg, onlyIf(arg == inGold, p))
		}
	case predictedLikeness > own:
		d.report("node", nil, p)
		d.lines = append(d.lines, Line{Predicted: headOf(p.term), PredictedPart: p.part(0)})
		for _, arg := range p.args {
			d.align(onlyIf(arg == inPredicted, g), arg)
		}
	default:
		d.pairNodes(g, p)
	}
}

func onlyIf(holds bool, n *node) *node {
	if holds {
		return n
	}
	return nil
}

// How alike two subtrees are, from least to most.
const (
	unlike  = iota + 1
	similar // they have the same head or the same arguments
	sameShape
)

func likeness(a, b *node) int {
	switch {
	case a.shape == b.shape:
		return sameShape
	case a.head == b.head, len(a.args) > 0 && slices.EqualFunc(a.args, b.args, func(a, b *node) bool { return a.shape == b.shape }):
		return similar
	}
	return unlike
}

// closest returns the first of the nodes that are most like n.
func closest(nodes []*node, n *node) (best *node, most int) {
	for _, candidate := range nodes {
		l := likeness(candidate, n)
		if l > most {
			best, most = candidate, l
		}
	}
	return best, most
}

func (d *treeDiff) pairNodes(g, p *node) {
	line := Line{Gold: headOf(g.term), Predicted: headOf(p.term), GoldPart: g.part(0), PredictedPart: p.part(0)}
	switch {
	case g.head != p.head:
		line.Unmatched = []string{"subterm"}
		d.report("label", g, p)
	case g.variable != 0 && d.pair.Equivalent.Low < 1 && !d.pairVariables(g.variable, p.variable):
		line.Unmatched = []string{"variable"}
		d.report("variable", g, p)
	}
	partners, permuted := pairInAnyOrder(g.args, p.args)
	if !g.unordered && !permuted {
		partners = pairInOrder(g.args, p.args)
	} else if !g.unordered && !slices.IsSorted(partners) {
		line.Unmatched = append(line.Unmatched, "order")
		d.report("order", g, p)
	}
	d.lines = append(d.lines, line)

	// An argument with no partner follows the one that is written before it.
	partnerOf := smatch.Inverse(partners, len(p.args))
	alignExtras := func(from int) {
		for j := from; j < len(p.args) && partnerOf[j] == smatch.Unmapped; j++ {
			d.align(nil, p.args[j])
		}
	}
	alignExtras(0)
	for i, j := range partners {
		if j == smatch.Unmapped {
			d.align(g.args[i], nil)
		} else {
			d.align(g.args[i], p.args[j])
			alignExtras(j + 1)
		}
	}
}

// pairVariables pairs two variables if both are new, and reports whether they are a pair.
func (d *treeDiff) pairVariables(gold, predicted int) bool {
	if d.predictedOf[gold] == 0 && d.goldOf[predicted] == 0 {
		d.predictedOf[gold], d.goldOf[predicted] = predicted, gold
	}
	return d.predictedOf[gold] == predicted
}

// pairInAnyOrder returns the partner of each gold argument. It pairs equal shapes, then equal heads over equal first
// arguments, then equal heads, and then whatever is left. It also reports whether the two sides have just the same shapes.
func pairInAnyOrder(gold, predicted []*node) (partners []int, permuted bool) {
	partners = slices.Repeat([]int{smatch.Unmapped}, len(gold))
	pairBy := func(key func(*node) [2]int) {
		waiting := map[[2]int][]int{}
		for j, partner := range smatch.Inverse(partners, len(predicted)) {
			if partner == smatch.Unmapped {
				waiting[key(predicted[j])] = append(waiting[key(predicted[j])], j)
			}
		}
		for i, g := range gold {
			queue := waiting[key(g)]
			if partners[i] == smatch.Unmapped && len(queue) > 0 {
				partners[i] = queue[0]
				waiting[key(g)] = queue[1:]
			}
		}
	}
	pairBy(func(n *node) [2]int { return [2]int{n.shape} })
	permuted = len(gold) == len(predicted) && !slices.Contains(partners, smatch.Unmapped)
	pairBy(func(n *node) [2]int {
		if len(n.args) == 0 {
			return [2]int{n.head}
		}
		return [2]int{n.head, n.args[0].shape}
	})
	pairBy(func(n *node) [2]int { return [2]int{n.head} })
	pairBy(func(*node) [2]int { return [2]int{} })
	return partners, permuted
}

// maxTable bounds the table of [pairInOrder]. Longer lists of arguments are paired by position.
const maxTable = 1 << 20

// pairInOrder returns the partner of each gold argument, in the pairing without crossings that has the greatest total likeness.
func pairInOrder(gold, predicted []*node) []int {
	partners := slices.Repeat([]int{smatch.Unmapped}, len(gold))
	if len(gold)*len(predicted) > maxTable {
		for i := range min(len(gold), len(predicted)) {
			partners[i] = i
		}
		return partners
	}
	width := len(predicted) + 1
	best := make([]int, (len(gold)+1)*width) // for the arguments from i and j onwards
	paired := func(i, j int) int { return likeness(gold[i], predicted[j]) + best[(i+1)*width+j+1] }
	for i := range slices.Backward(gold) {
		for j := range slices.Backward(predicted) {
			best[i*width+j] = max(paired(i, j), best[(i+1)*width+j], best[i*width+j+1])
		}
	}
	for i, j := 0, 0; i < len(gold) && j < len(predicted); {
		switch best[i*width+j] {
		case paired(i, j):
			partners[i] = j
			i, j = i+1, j+1
		case best[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
	return partners
}

package score

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/tree"
)

// A side is the gold tree of a pair, or the predicted one.
type side struct {
	pair   *Pair
	isGold bool
}

// marks are what the rule file equivalence says about the nodes of a tree, by their numbers in preorder.
type marks map[int]mark

// A mark says what may vary at a node.
type mark struct {
	// unordered is set if the order of the arguments means nothing.
	unordered bool
	// grouping is set if the node only groups its arguments. An argument with the same
	// label then adds its own to them, and a group of one is that argument.
	grouping bool
	// keyword is set if the node names the argument after it, and moves with that.
	keyword bool
	// binder is set if the first argument is a variable that is local to this node.
	binder bool
	// ignored is set if the node is left out, which only a leaf can be.
	ignored bool
	// variable is the name of the variable of which the node is an occurrence, or empty.
	variable string
	// label, unless it is empty, is compared in place of the node's own.
	label string
}

// A node is a subterm, as the looser match sees it.
type node struct {
	term *tree.Term
	// number is its place in the preorder of the tree as written.
	number int
	args   []*node
	// head numbers the node's label, and shape its whole subtree. Both leave out
	// the names of variables, and shape leaves out the order of unordered arguments.
	head, shape         int
	unordered, grouping bool
	// variable numbers the variable that occurs here from 1, or is 0. Variables
	// of one name that have different binders have different numbers.
	variable int
	// open is set if a variable occurs in the subtree.
	open bool
}

// A numbering gives equal keys equal numbers, from 1. The two trees of a pair share one.
type numbering map[string]int

func (n numbering) of(key []byte) int {
	number, ok := n[string(key)]
	if !ok {
		number = len(n) + 1
		n[string(key)] = number
	}
	return number
}

// A program is a tree with its marks applied.
type program struct {
	root      *node // nil if nothing parsed
	variables int
}

// A programReader builds a program from a term.
type programReader struct {
	program
	marks   marks
	numbers numbering
	visited int
	scope   map[string]int // the number of each variable that is in scope or free
	key     []byte
}

func readProgram(t *tree.Term, marks marks, numbers numbering) program {
	r := programReader{marks: marks, numbers: numbers, scope: map[string]int{}}
	if t != nil {
		r.root = r.read(t)
	}
	return r.program
}

// appendShapes appends the shape of each node of a subtree.
func (n *node) appendShapes(shapes []int) []int {
	for _, arg := range n.args {
		shapes = arg.appendShapes(shapes)
	}
	return append(shapes, n.shape)
}

func (r *programReader) read(t *tree.Term) *node {
	mark := r.marks[r.visited]
	r.visited++
	n := &node{term: t, number: r.visited - 1, unordered: mark.unordered, grouping: mark.grouping}
	bound := r.marks[r.visited].variable
	if mark.binder && len(t.Args) > 0 && bound != "" {
		outer := r.scope[bound]
		defer func() { r.scope[bound] = outer }()
		r.scope[bound] = 0
	}
	label := cmp.Or(mark.label, t.Name)
	if mark.variable != "" {
		if r.scope[mark.variable] == 0 {
			r.variables++
			r.scope[mark.variable] = r.variables
		}
		n.variable = r.scope[mark.variable]
		n.open = true
		label = strings.Replace(label, mark.variable, "", 1) // what is left is a type, as in $0:e
	}
	isQuotedNumber := t.Quoted && tree.Atom(t.Name).Kind == tree.Number
	r.key = append(append(r.key[:0], 'h', flag(t.Kind == tree.Compound), flag(isQuotedNumber), flag(n.open)), label...)
	n.head = r.numbers.of(r.key)
	r.readArgs(n)
	if n.grouping && len(n.args) == 1 {
		return n.args[0]
	}
	r.finish(n)
	return n
}

// readArgs puts a value under its keyword, and opens each group that lies within one of its own kind.
func (r *programReader) readArgs(n *node) {
	for args := n.term.Args; len(args) > 0; args = args[1:] {
		if r.marks[r.visited].ignored && len(args[0].Args) == 0 {
			r.visited++
			continue
		}
		isKeyword := r.marks[r.visited].keyword && len(args) > 1
		arg := r.read(args[0])
		if isKeyword {
			args = args[1:]
			arg.term = &tree.Term{Kind: tree.Compound, Name: arg.term.Name, Args: args[:1]}
			arg.args = append(arg.args, r.read(args[0]))
			r.finish(arg)
		}
		if n.grouping && arg.grouping && arg.head == n.head {
			n.args = append(n.args, arg.args...)
		} else {
			n.args = append(n.args, arg)
		}
	}
}

// finish works out what depends on a node's arguments.
func (r *programReader) finish(n *node) {
	r.key = binary.AppendUvarint(append(r.key[:0], 's', flag(n.unordered)), uint64(n.head))
	for _, arg := range n.canonicalArgs() {
		r.key = binary.AppendUvarint(r.key, uint64(arg.shape))
		n.open = n.open || arg.open
	}
	n.shape = r.numbers.of(r.key)
}

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// canonicalArgs returns the arguments, in the order of their shapes if their own order means nothing.
func (n *node) canonicalArgs() []*node {
	if !n.unordered {
		return n.args
	}
	return slices.SortedStableFunc(slices.Values(n.args), func(a, b *node) int { return a.shape - b.shape })
}

// equivalence is 1 if reordering and renaming can turn one program into the other, and otherwise 0.
//
// Equal shapes settle that unless there are variables. With variables it is as hard as
// graph isomorphism, since conjuncts of one shape may pair off in many ways. So the programs
// are written as graphs, and are equivalent if Smatch can match every triple.
func equivalence(ctx context.Context, gold, predicted program, effort int) Bounds {
	if gold.root.shape != predicted.root.shape || gold.variables != predicted.variables {
		return Bounds{}
	}
	g, p := gold.triples(), predicted.triples()
	goldOrder, predictedOrder := refine(g), refine(p)
	if !slices.EqualFunc(goldOrder, predictedOrder, func(v, w int) bool { return g.Nodes[v] == p.Nodes[w] }) {
		return Bounds{}
	}
	start := make([]int, len(p.Nodes))
	for i, w := range predictedOrder {
		start[w] = goldOrder[i]
	}
	r := smatch.MatchFrom(ctx, g, p, start, effort)
	return Bounds{Low: float64(flag(r.Matched == g.Len())), High: float64(flag(r.AtMost == g.Len()))}
}

// refine adds to each label a hash of the vertex's surroundings, and returns the vertices in the order of
// the new labels. This is colour refinement: an isomorphism keeps the hashes, and they seldom leave a choice to search.
func refine(t *smatch.Triples) (order []int) {
	const maxVisits = 1 << 24 // to edges and vertices, over all rounds
	hash := func(a, b uint64) uint64 {
		var buf [16]byte
		return xxhash.Sum64(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(buf[:0], a), b))
	}
	colours := make([]uint64, len(t.Nodes))
	for v, label := range t.Nodes {
		colours[v] = xxhash.Sum64String(label)
		order = append(order, v)
	}
	for classes, rounds := 0, maxVisits/t.Len(); rounds > 0; rounds-- {
		next := make([]uint64, len(colours))
		for v, colour := range colours {
			next[v] = hash(colour, 0)
		}
		for _, e := range t.Edges {
			label := xxhash.Sum64String(e.Label)
			next[e.From] += hash(colours[e.To], label)
			next[e.To] += hash(colours[e.From], ^label)
		}
		copy(colours, next)
		slices.Sort(next)
		n := len(slices.Compact(next))
		if n == classes {
			break
		}
		classes = n
	}
	for v, colour := range colours {
		t.Nodes[v] += " " + strconv.FormatUint(colour, 36)
	}
	slices.SortStableFunc(order, func(v, w int) int { return strings.Compare(t.Nodes[v], t.Nodes[w]) })
	return order
}

// triples has a vertex for each variable and for each subtree in which one occurs.
// The labels are shapes, which already account for the other subtrees.
func (p program) triples() *smatch.Triples {
	t := new(smatch.Triples)
	vertex := func(label string) int {
		t.Nodes = append(t.Nodes, label)
		return len(t.Nodes) - 1
	}
	vertexOf := make([]int, p.variables+1) // by variable; the root is vertex 0
	var add func(n *node) int
	add = func(n *node) int {
		shape := strconv.Itoa(n.shape)
		v := vertex(shape)
		if n.variable != 0 {
			if vertexOf[n.variable] == 0 {
				vertexOf[n.variable] = vertex("variable")
			}
			t.Edges = append(t.Edges, smatch.Edge{Label: "is", From: v, To: vertexOf[n.variable]})
		}
		for i, arg := range n.canonicalArgs() {
			if n.unordered {
				i = arg.shape
			}
			if arg.open {
				w := add(arg)
				t.Edges = append(t.Edges, smatch.Edge{Label: shape + " " + strconv.Itoa(i), From: v, To: w})
			}
		}
		return v
	}
	add(p.root)
	t.Normalize()
	return t
}

// programs returns the two sides of a pair of the kth prediction, or as much of them as parses.
func (c *Comparison) programs(k int, pair *Pair) (gold, predicted program) {
	g, _ := c.Gold.Notation.ParseTree(c.Gold.Records[pair.Number-1].Meaning)
	p, _ := c.Gold.Notation.ParseTree(c.predictions[k].Records[pair.Number-1].Meaning)
	numbers := numbering{}
	return readProgram(g, c.marks[side{pair, true}], numbers), readProgram(p, c.marks[side{pair, false}], numbers)
}

// compareLoosely fills in Equivalent and SubtreeF1 for a pair of the kth prediction that is well-formed but no exact match.
func (c *Comparison) compareLoosely(ctx context.Context, k int, pair *Pair) {
	gold, predicted := c.programs(k, pair)
	pair.Equivalent = equivalence(ctx, gold, predicted, c.Effort)

	goldShapes, predictedShapes := gold.root.appendShapes(nil), predicted.root.appendShapes(nil)
	slices.Sort(goldShapes)
	slices.Sort(predictedShapes)
	shared := float64(smatch.Overlap(goldShapes, predictedShapes, cmp.Compare))
	if gold.root.shape == predicted.root.shape {
		shared-- // whole trees match only if they are equivalent
	}
	half := float64(len(goldShapes)+len(predictedShapes)) / 2
	pair.SubtreeF1 = Bounds{Low: (shared + pair.Equivalent.Low) / half, High: (shared + pair.Equivalent.High) / half}
}

// Package split divides a corpus into training, development and test parts.
//
// Records that must stay together form a group: those with one text, so that
// no test utterance is trained on, and those with one template or length if
// that is the method. The groups are put in order, and each held-out part takes
// from the front until it is full. The random order comes from a hash of the
// seed and the group's content, so it is the same in every version and for every
// order of the records.
package split

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/structure"
	"github.com/graft/graft/lang"
)

// A Method says which records are held out.
type Method string

// The methods.
const (
	Random        Method = "random"
	Template      Method = "template"       // those of some templates, all of whose predicates stay in training
	TMCD          Method = "tmcd"           // those whose compounds differ most from training, and all of whose atoms stay in it
	Length        Method = "length"         // those with the most tokens
	MeaningLength Method = "meaning-length" // those with the most subterms or concepts
	Query         Method = "query"          // those that a goal picks
)

// A Size is a share of the records if it is below 1, and otherwise a number of them.
type Size float64

func (s Size) of(records int) int {
	if 0 < s && s < 1 {
		return max(int(math.Round(float64(s)*float64(records))), 1)
	}
	return int(min(s, math.MaxInt32))
}

// A Part is where a record goes.
type Part int

// The parts.
const (
	Train Part = iota
	Dev
	Test
)

func (p Part) String() string { return [...]string{"train", "dev", "test"}[p] }

// A trait is what a method sees in a record.
type trait struct {
	kind      string   // records of one kind stay together
	length    int      // the longest are held out
	atoms     []string // each must remain in training
	compounds []string // should differ between training and the rest
}

type group struct {
	records []int
	length  int
	rank    uint64
	part    Part
	// The numbers of its records' atoms and compounds, with repeats.
	atoms, compounds []int
}

// A Plan says how to divide a corpus. Only the methods Template and TMCD need Rules, which may override those that define structure.
type Plan struct {
	Method    Method
	Dev, Test Size
	Seed      uint64
	Rules     ask.Rules
}

// A Result says where the records went.
type Result struct {
	// Parts has the part of each record.
	Parts []Part
	// Templates counts those of each part, if the method is Template.
	Templates [3]int
}

// Divide assigns each record to a part. A part comes as near to its size as
// whole groups allow; it is an error if one that is asked for stays empty.
func Divide(ctx context.Context, c *corpora.Corpus, plan Plan) (*Result, error) {
	method, dev, test := plan.Method, plan.Dev, plan.Test
	traits, err := traitsOf(ctx, c, plan)
	if err != nil {
		return nil, err
	}
	n := len(c.Records)
	if dev.of(n)+test.of(n) >= n {
		return nil, fmt.Errorf("cannot hold out %d of %d records and leave any for training", dev.of(n)+test.of(n), n)
	}
	templates := map[string]int{} // has a record of each
	for record, t := range traits {
		if method == Template && t.kind != "" {
			templates[t.kind] = record
		}
	}
	if len(templates) == 1 {
		return nil, fmt.Errorf("all %d records have one template, so none can be held out; choose another way to split", n)
	}
	d := newDivision(groupsOf(c.Records, traits, plan.Seed), traits)
	for _, held := range []struct {
		Part
		size int
	}{{Test, test.of(n)}, {Dev, dev.of(n)}} {
		if held.size > 0 && d.fill(held.Part, held.size, method == Length || method == MeaningLength) == 0 {
			if method == Template {
				return nil, fmt.Errorf("none of the %d templates can be held out for %s: training would lose a predicate, or share a text with it", len(templates), held.Part)
			}
			return nil, fmt.Errorf("the records are too alike for a %s split: nothing can be held out for %s", method, held.Part)
		}
	}
	if method == TMCD && d.training < n {
		if err := d.diverge(ctx, plan.Seed); err != nil {
			return nil, err
		}
	}
	result := &Result{Parts: make([]Part, n)}
	for _, g := range d.groups {
		for _, record := range g.records {
			result.Parts[record] = g.part
		}
	}
	for _, record := range templates {
		result.Templates[result.Parts[record]]++
	}
	return result, nil
}

type division struct {
	groups    []*group
	training  int   // records
	uses      []int // of each atom in training
	compounds int   // distinct ones
}

// newDivision numbers the groups' atoms and compounds, and puts every group in training.
func newDivision(groups []*group, traits []trait) *division {
	atoms, compounds := numbering{}, numbering{}
	for _, g := range groups {
		var all trait
		for _, record := range g.records {
			all.atoms = append(all.atoms, traits[record].atoms...)
			all.compounds = append(all.compounds, traits[record].compounds...)
		}
		slices.Sort(all.compounds) // so that sums over them do not depend on the order of the records
		g.atoms, g.compounds = atoms.of(all.atoms), compounds.of(all.compounds)
	}
	d := &division{groups: groups, uses: make([]int, len(atoms)), compounds: len(compounds)}
	for _, g := range groups {
		d.adjust(g, +1)
	}
	return d
}

// A numbering gives each name the next number when it first sees it.
type numbering map[string]int

func (n numbering) of(names []string) []int {
	numbers := make([]int, len(names))
	for i, name := range names {
		if _, seen := n[name]; !seen {
			n[name] = len(n)
		}
		numbers[i] = n[name]
	}
	return numbers
}

// fill moves groups from training to a part, and returns how many records it
// then has. A strict part stops at the first group that it cannot take.
func (d *division) fill(part Part, size int, strict bool) (filled int) {
	// A part is never left empty just because every group is too large for it.
	for _, oversize := range []bool{false, true} {
		for _, g := range d.groups {
			if g.part != Train {
				continue
			}
			fits := filled+len(g.records) <= size || strict && 2*filled+len(g.records) <= 2*size || oversize && filled == 0
			if fits && d.release(g) {
				g.part = part
				filled += len(g.records)
			} else if strict {
				break
			}
		}
		if filled > 0 {
			break
		}
	}
	return filled
}

// release takes a group out of training, unless that would lose an atom or the last record.
func (d *division) release(g *group) bool {
	if d.adjust(g, -1) {
		d.adjust(g, +1)
		return false
	}
	return true
}

// adjust adds a group to training or takes it away, and reports whether that lost an atom or the last record.
func (d *division) adjust(g *group, by int) (lost bool) {
	d.training += by * len(g.records)
	for _, atom := range g.atoms {
		d.uses[atom] += by
		lost = lost || d.uses[atom] == 0
	}
	return lost || d.training == 0
}

func traitsOf(ctx context.Context, c *corpora.Corpus, plan Plan) ([]trait, error) {
	switch plan.Method {
	case Random:
		return make([]trait, len(c.Records)), nil
	case Length:
		return lengthsOf(ctx, c.Records, func(r corpora.Record) int { return len(c.Notation.Tokenizer.Split(r.Text)) })
	case MeaningLength:
		return lengthsOf(ctx, c.Records, func(r corpora.Record) int { return nodesOf(c.Notation, r.Meaning) })
	case Template, TMCD:
		return structuresOf(ctx, c, plan)
	}
	return nil, fmt.Errorf("unknown way to split %q: choose random, template, tmcd, length, meaning-length or query", plan.Method)
}

// structuresOf gives each record its template or, for TMCD, its atoms and compounds.
func structuresOf(ctx context.Context, c *corpora.Corpus, plan Plan) ([]trait, error) {
	learned, err := structure.Learn(ctx, plan.Rules, c)
	if err != nil {
		return nil, err
	}
	traits := make([]trait, len(c.Records))
	if plan.Method == Template {
		templates, err := learned.Templates(ctx, c)
		for i, template := range templates {
			traits[i] = trait{kind: corpora.TemplateKey(template), atoms: predicatesOf(template)}
		}
		return traits, err
	}
	atoms, err := learned.Atoms(ctx, c)
	if err != nil {
		return nil, err
	}
	compounds, err := learned.Compounds(ctx, c)
	for i := range compounds {
		traits[i] = trait{atoms: atoms[i], compounds: compounds[i]}
	}
	return traits, err
}

// lengthsOf measures the records. Those with one text must stay together, and would chain
// all lengths into one group if theirs differed, so each counts as long as the longest of them.
func lengthsOf(ctx context.Context, records []corpora.Record, measure func(corpora.Record) int) ([]trait, error) {
	traits := make([]trait, len(records))
	texts := make([]string, len(records))
	err := parallel.For(ctx, len(records), func(i int) error {
		traits[i].length = measure(records[i])
		texts[i] = corpora.TextKey(records[i].Text)
		return nil
	})
	longest := map[string]int{}
	for i, text := range texts {
		if text != "" {
			longest[text] = max(longest[text], traits[i].length)
		}
	}
	for i, text := range texts {
		traits[i].length = max(traits[i].length, longest[text])
		traits[i].kind = strconv.Itoa(traits[i].length)
	}
	return traits, err
}

// nodesOf counts the subterms or concepts in as much of a meaning as parses.
func nodesOf(notation *lang.Notation, meaning string) (n int) {
	m, _ := notation.Parse(meaning)
	if m.Graph != nil {
		return len(m.Graph.Concepts)
	}
	for range m.Term.Preorder() {
		n++
	}
	return n
}

// predicatesOf returns the symbols of a tree's template, or a graph's labels and separators.
func predicatesOf(m lang.Meaning) (names []string) {
	for t := range m.Term.Preorder() {
		if t.Name != corpora.Hole {
			names = append(names, t.Name)
		}
	}
	if m.Graph != nil {
		for _, box := range m.Graph.Boxes {
			names = append(names, box.Separator)
		}
		for _, concept := range m.Graph.Concepts {
			for _, edge := range concept.Edges {
				names = append(names, edge.Label)
			}
		}
	}
	return names
}

// groupsOf joins records by kind and by text, and orders the groups: the longest first, and then at random.
func groupsOf(records []corpora.Record, traits []trait, seed uint64) []*group {
	leader := make([]int, len(records)) // a union-find forest
	find := func(i int) int {
		for leader[i] != i {
			leader[i], i = leader[leader[i]], leader[leader[i]]
		}
		return i
	}
	byKind := map[string]int{}
	byText := make(map[string]int, len(records))
	join := func(first map[string]int, key string, i int) {
		if other, seen := first[key]; seen {
			leader[find(i)] = find(other)
		} else if key != "" {
			first[key] = i
		}
	}
	for i, r := range records {
		leader[i] = i
		join(byKind, traits[i].kind, i)
		join(byText, corpora.TextKey(r.Text), i)
	}
	var groups []*group
	groupOf := make([]*group, len(records))
	for i, r := range records {
		g := groupOf[find(i)]
		if g == nil {
			g = &group{length: traits[i].length, rank: math.MaxUint64}
			groups = append(groups, g)
			groupOf[find(i)] = g
		}
		g.records = append(g.records, i)
		g.rank = min(g.rank, rank(seed, "part", cmp.Or(traits[i].kind, corpora.TextKey(r.Text), r.Meaning)))
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Or(b.length-a.length, cmp.Compare(a.rank, b.rank)) })
	return groups
}

func rank(seed uint64, content ...string) uint64 {
	return xxhash.Sum64String(strconv.FormatUint(seed, 10) + strings.Join(content, "\x00"))
}

// Shots returns n of the records, chosen uniformly and kept in order. With one
// seed, a smaller choice lies inside a larger one.
func Shots(records []corpora.Record, n int, seed uint64) ([]corpora.Record, error) {
	if n < 1 || n > len(records) {
		return nil, fmt.Errorf("cannot take %d shots from %d training records", n, len(records))
	}
	order := make([]int, len(records))
	ranks := make([]uint64, len(records))
	for i, r := range records {
		order[i] = i
		ranks[i] = rank(seed, "shot", r.ID, r.Text, r.Meaning)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(ranks[a], ranks[b]), a-b) })
	slices.Sort(order[:n])
	shots := make([]corpora.Record, n)
	for i := range shots {
		shots[i] = records[order[i]]
	}
	return shots, nil
}

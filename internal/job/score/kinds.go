package score

import (
	"slices"
	"strings"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/sbn"
)

// A kind is a part of a graph with boxes that is scored apart. Each is a bag of items
// that name no variables, so its score does not depend on which best map was found.
type kind uint8

const (
	concepts kind = iota
	senses
	roles
	names
	operators
	discourse
	negation
	modality
	kinds
)

func (k kind) String() string {
	return [kinds]string{"concepts", "senses", "roles", "names", "operators", "discourse", "negation", "modality"}[k]
}

// An item is a concept (lemma, part of speech, sense), an edge (lemma, label,
// lemma or constant) or a separator.
type item struct {
	kind  kind
	parts [3]string
}

func compareItems(a, b item) int {
	if a.kind != b.kind {
		return int(a.kind) - int(b.kind)
	}
	return slices.Compare(a.parts[:], b.parts[:])
}

// itemsOf returns the sorted items of a graph.
func itemsOf(t *smatch.Triples) []item {
	items := make([]item, 0, t.Len())
	add := func(k kind, a, b, c string) { items = append(items, item{k, [3]string{a, b, c}}) }
	lemma := func(v int) string {
		if v < t.Boxes {
			return ""
		}
		lemma, _ := t.LemmaAndPos(v)
		return lemma
	}
	for _, concept := range t.Nodes[t.Boxes:] {
		add(concepts, concept[:strings.LastIndexByte(concept, '.')], "", "")
		add(senses, concept, "", "")
	}
	for _, a := range t.Attributes {
		if a.Label == "Name" {
			add(names, a.Value, "", "")
		} else {
			add(kindOfEdge(a.Label), lemma(a.Of), a.Label, a.Value)
		}
	}
	for _, e := range t.Edges {
		switch {
		case e.Label == smatch.MemberLabel:
		case e.From < t.Boxes && e.To < t.Boxes:
			add(kindOfSeparator(e.Label), e.Label, "", "")
		default:
			add(kindOfEdge(e.Label), lemma(e.From), e.Label, lemma(e.To))
		}
	}
	slices.SortFunc(items, compareItems)
	return items
}

func kindOfEdge(label string) kind {
	if sbn.IsOperator(label) {
		return operators
	}
	return roles
}

func kindOfSeparator(label string) kind {
	switch label {
	case "NEGATION":
		return negation
	case "POSSIBILITY", "NECESSITY":
		return modality
	}
	return discourse
}

// A tally is one pair's part of a [Kind].
type tally struct{ matched, atMost, predicted, gold int32 }

func exactTally(matched, predicted, gold int) tally {
	return tally{int32(matched), int32(matched), int32(predicted), int32(gold)}
}

func tallyKinds(gold, predicted []item) []tally {
	tallies := make([]tally, kinds)
	cut := func(items []item, k kind) (first, rest []item) {
		n := 0
		for n < len(items) && items[n].kind == k {
			n++
		}
		return items[:n], items[n:]
	}
	for k := range kinds {
		var g, p []item
		g, gold = cut(gold, k)
		p, predicted = cut(predicted, k)
		tallies[k] = exactTally(smatch.Overlap(g, p, compareItems), len(p), len(g))
	}
	return tallies
}

// A Kind is the score of one aspect of the graphs, such as roles, over all pairs.
type Kind struct {
	Name                     string
	Matched, Predicted, Gold int
	// AtMost exceeds Matched if the kind is scored by Smatch, and a limit stopped a proof.
	AtMost int
}

// F1 is NaN if neither side has anything of the kind.
func (k Kind) F1() float64 { return 2 * float64(k.Matched) / float64(k.Predicted+k.Gold) }

// Bounds hold the true F1.
func (k Kind) Bounds() Bounds {
	return Bounds{k.F1(), 2 * float64(k.AtMost) / float64(k.Predicted+k.Gold)}
}

func (c *Comparison) sumKinds(pairs []Pair) []Kind {
	sums := make([]Kind, len(pairs[0].kinds))
	for k := range sums {
		sum := &sums[k]
		if c.Rooted {
			sum.Name = aspects[k].name
		} else {
			sum.Name = kind(k).String()
		}
		for i := range pairs {
			t := pairs[i].kinds[k]
			sum.Matched += int(t.matched)
			sum.AtMost += int(t.atMost)
			sum.Predicted += int(t.predicted)
			sum.Gold += int(t.gold)
		}
	}
	return sums
}

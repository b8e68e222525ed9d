package score

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/sbn"
)

// boxedKinds are the parts of a graph with boxes that are scored apart. Each is a bag of
// items that name no variables, so its score does not depend on which best map was found.
var boxedKinds = []string{"concepts", "senses", "roles", "names", "operators", "discourse", "negation", "modality"}

// An item is a concept, a separator, or an edge as its source's lemma, its label, and its target's lemma or constant.
type item [3]string

func compareItems(a, b item) int { return slices.Compare(a[:], b[:]) }

// itemsOf returns the sorted items of a graph, by kind.
func itemsOf(t *smatch.Triples) map[string][]item {
	items := map[string][]item{}
	add := func(kind string, i item) { items[kind] = append(items[kind], i) }
	lemma := func(v int) string {
		if v < t.Boxes {
			return ""
		}
		lemma, _ := t.LemmaAndPos(v)
		return lemma
	}
	for _, concept := range t.Nodes[t.Boxes:] {
		add("concepts", item{concept[:strings.LastIndexByte(concept, '.')]})
		add("senses", item{concept})
	}
	for _, a := range t.Attributes {
		if a.Label == "Name" {
			add("names", item{a.Value})
		} else {
			add(kindOfEdge(a.Label), item{lemma(a.Of), a.Label, a.Value})
		}
	}
	for _, e := range t.Edges {
		switch {
		case e.Label == smatch.MemberLabel:
		case e.From < t.Boxes && e.To < t.Boxes:
			add(cmp.Or(scopalKinds[e.Label], "discourse"), item{e.Label})
		default:
			add(kindOfEdge(e.Label), item{lemma(e.From), e.Label, lemma(e.To)})
		}
	}
	for _, bag := range items {
		slices.SortFunc(bag, compareItems)
	}
	return items
}

// scopalKinds has the separators that are no discourse relations.
var scopalKinds = map[string]string{"NEGATION": "negation", "POSSIBILITY": "modality", "NECESSITY": "modality"}

func kindOfEdge(label string) string {
	if sbn.IsOperator(label) {
		return "operators"
	}
	return "roles"
}

func scoreBoxedKinds(gold, predicted map[string][]item) []Kind {
	kinds := make([]Kind, len(boxedKinds))
	for i, name := range boxedKinds {
		kinds[i] = overlap(name, gold[name], predicted[name], compareItems)
	}
	return kinds
}

// overlap scores a kind by what two sorted bags share.
func overlap[T any](name string, gold, predicted []T, compare func(a, b T) int) Kind {
	matched := smatch.Overlap(gold, predicted, compare)
	return Kind{Name: name, Matched: matched, AtMost: matched, Predicted: len(predicted), Gold: len(gold)}
}

func sumKinds(pairs []Pair) []Kind {
	sums := slices.Clone(pairs[0].Kinds)
	for _, pair := range pairs[1:] {
		for i, k := range pair.Kinds {
			sums[i].Matched += k.Matched
			sums[i].AtMost += k.AtMost
			sums[i].Predicted += k.Predicted
			sums[i].Gold += k.Gold
		}
	}
	return sums
}

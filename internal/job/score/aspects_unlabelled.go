package score

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/graph"
)

// withoutRoles gives every role the same label, and keeps only whether it ends in -of. So :mod is not turned round, and :consist-of is.
// Roles that then say the same thing, such as :ARG0 and :ARG1 to one concept, are numbered so that each still counts.
func withoutRoles(t *smatch.Triples) view {
	type role struct {
		from, to int
		value    string
	}
	concepts := slices.Clone(conceptsOf(t))
	seen := make(map[role]int, len(t.Edges)+len(t.Attributes))
	for v := range concepts {
		concepts[v].Edges = slices.Clone(concepts[v].Edges)
		for i := range concepts[v].Edges {
			e := &concepts[v].Edges[i]
			r := role{v, e.Target, e.Text}
			suffix := ""
			if strings.HasSuffix(e.Label, "-of") {
				r.from, r.to = r.to, r.from
				suffix = "-of"
			}
			e.Label = strconv.Itoa(seen[r]) + suffix
			seen[r]++
		}
	}
	return view{Triples: smatch.TriplesOf(&graph.Graph{Concepts: concepts})}
}

// crossRepeats makes every copy of a repeated gold triple match every predicted copy, as in smatch 1.0.4.
// Gold copy i becomes the triples i.0, i.1 and so on, and predicted copy j becomes 0.j, 1.j and so on.
func crossRepeats(gold, predicted *smatch.Triples) (g, p *smatch.Triples) {
	g = relabel(gold, repeatLabels(predicted), func(own, other string) string { return own + "." + other })
	p = relabel(predicted, repeatLabels(gold), func(own, other string) string { return other + "." + own })
	return g, p
}

// repeatLabels returns the numbers that the copies of triples have, up to a limit that keeps the search small.
func repeatLabels(t *smatch.Triples) (labels []string) {
	const limit = 8
	for n := range limit {
		label := strconv.Itoa(n)
		if slices.ContainsFunc(t.Edges, func(e smatch.Edge) bool { return e.Label == label }) ||
			slices.ContainsFunc(t.Attributes, func(a smatch.Attribute) bool { return a.Label == label }) {
			labels = append(labels, label)
		}
	}
	return labels
}

// relabel returns each triple of t once for each of the other labels, but the mark of the root only once.
func relabel(t *smatch.Triples, others []string, join func(own, other string) string) *smatch.Triples {
	u := &smatch.Triples{Nodes: t.Nodes}
	for _, a := range t.Attributes {
		if a.Label == smatch.TopLabel {
			u.Attributes = append(u.Attributes, a)
			continue
		}
		for _, other := range others {
			u.Attributes = append(u.Attributes, smatch.Attribute{Label: join(a.Label, other), Value: a.Value, Of: a.Of})
		}
	}
	for _, e := range t.Edges {
		for _, other := range others {
			u.Edges = append(u.Edges, smatch.Edge{Label: join(e.Label, other), From: e.From, To: e.To})
		}
	}
	u.Normalize()
	return u
}

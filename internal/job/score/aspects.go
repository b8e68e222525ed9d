package score

import (
	"context"
	"slices"
	"strings"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/corpora/pairing"
	"github.com/graft/graft/lang/graph"
)

// An aspect is one of the measures into which Damonte, Cohen and Satta (2017) break
// down the score of an AMR. It is either the Smatch of a view of the two graphs, or
// the overlap of a set of labels from each. Each is defined as amrlib 0.8 computes it,
// so that figures compare with published ones.
type aspect struct {
	name   string
	view   func(*smatch.Triples) view
	labels func(*smatch.Triples) []string
	// repeats is set if the view can have a triple several times, and labels each with its number among them.
	repeats bool
}

// A view is a graph made from another.
type view struct {
	*smatch.Triples
	// number has the variable that each of the original's became, or [smatch.Unmapped]. It is nil if they all kept their numbers.
	number []int
}

// project turns a map between two graphs into one between their views.
func project(image []int, gold, predicted view) []int {
	if predicted.number == nil {
		return slices.Clone(image)
	}
	projected := slices.Repeat([]int{smatch.Unmapped}, len(predicted.Nodes))
	for p, g := range image {
		if g != smatch.Unmapped && predicted.number[p] != smatch.Unmapped {
			projected[predicted.number[p]] = gold.number[g]
		}
	}
	return projected
}

var aspects = []aspect{
	{name: "unlabelled", view: withoutRoles, repeats: true},
	{name: "no_senses", view: withoutSenses},
	{name: "concepts", labels: conceptNames},
	{name: "names", labels: func(t *smatch.Triples) []string { return conceptsWith(t, "name") }},
	{name: "negation", labels: func(t *smatch.Triples) []string { return conceptsWith(t, "polarity") }},
	{name: "wikification", labels: wikiTitles},
	{name: "reentrancy", view: reentrancies},
	{name: "roles", view: coreRoles},
}

// scoreAspects scores each aspect of a pair, given the best map between the whole graphs.
func scoreAspects(ctx context.Context, gold, predicted *smatch.Triples, whole smatch.Result, effort int) []Kind {
	kinds := make([]Kind, len(aspects))
	for i, a := range aspects {
		if a.labels != nil {
			g, p := sortedSet(a.labels(gold)), sortedSet(a.labels(predicted))
			kinds[i] = overlap(a.name, g, p, strings.Compare)
			continue
		}
		g, p := a.view(gold), a.view(predicted)
		goldSize, predictedSize := g.Len(), p.Len()
		if a.repeats {
			g.Triples, p.Triples = crossRepeats(g.Triples, p.Triples)
		}
		r := smatch.MatchFrom(ctx, g.Triples, p.Triples, project(whole.Image, g, p), effort)
		most := min(goldSize, predictedSize)
		kinds[i] = Kind{Name: a.name, Matched: min(r.Matched, most), AtMost: min(r.AtMost, most), Predicted: predictedSize, Gold: goldSize}
	}
	return kinds
}

func sortedSet(labels []string) []string {
	slices.Sort(labels)
	return slices.Compact(labels)
}

// withoutSenses gives every frame the same sense. So run-01 equals run-02, and neither equals run.
func withoutSenses(t *smatch.Triples) view {
	u := &smatch.Triples{Nodes: slices.Clone(t.Nodes), Attributes: t.Attributes, Edges: t.Edges}
	for v, concept := range u.Nodes {
		stem := strings.TrimRight(concept, "0123456789")
		if strings.HasSuffix(stem, "-") {
			u.Nodes[v] = stem
		}
	}
	return view{Triples: u}
}

// conceptsOf returns the concepts as they were written. An ill-formed prediction has none.
func conceptsOf(t *smatch.Triples) []graph.Concept {
	if t.Written == nil {
		return nil
	}
	return t.Written.Concepts
}

// conceptNames keeps the case of each concept, which Smatch ignores and the sets of labels do not.
func conceptNames(t *smatch.Triples) (names []string) {
	for _, c := range conceptsOf(t) {
		names = append(names, c.String())
	}
	return names
}

// conceptsWith returns the concepts that have a role, whatever its value.
func conceptsWith(t *smatch.Triples, role string) (names []string) {
	concepts := conceptsOf(t)
	for _, a := range t.Attributes {
		if a.Label == role {
			names = append(names, concepts[a.Of].String())
		}
	}
	for _, e := range t.Edges {
		if e.Label == role {
			names = append(names, concepts[e.From].String())
		}
	}
	return names
}

// wikiTitles returns the values of :wiki, up to their first space. The title "-" is not the constant -.
func wikiTitles(t *smatch.Triples) (titles []string) {
	for _, c := range conceptsOf(t) {
		for _, e := range c.Edges {
			if e.Label != "wiki" {
				continue
			}
			title, _, _ := strings.Cut(e.Text, " ")
			if e.Kind == graph.ToName {
				title = `"` + title
			}
			titles = append(titles, title)
		}
	}
	return titles
}

// constantsDiffer reports whether the graphs of the kth parser's pair differ in their constants. Smatch may
// still be 1, since it reads a string only up to its first space, and passes over a constant under :mod.
func (c *Comparison) constantsDiffer(k int, pair *Pair) bool {
	constants := func(s pairing.Side) (all []string) {
		g, _ := s.Notation.ParseGraph(s.Records[pair.Number-1].Meaning) // The score has told of any fault.
		for _, concept := range g.Concepts {
			for _, e := range concept.Edges {
				if e.Kind == graph.ToName || e.Kind == graph.ToConstant {
					all = append(all, strings.ToLower(concept.String()+" "+e.Label+" "+e.Text))
				}
			}
		}
		return sortedSet(all)
	}
	return c.Rooted && !slices.Equal(constants(c.Gold), constants(c.predictions[k]))
}

package corpora

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/lang"
)

// bracketed reads a span tree such as "[ [:f a b ] [:g c ] ]".
func bracketed(tree, program string) Record {
	r := Record{Meaning: program}
	var (
		words []string
		open  []Span
	)
	for word := range strings.FieldsSeq(tree) {
		category, isLeaf := strings.CutPrefix(word, "[:")
		switch {
		case isLeaf:
			open = append(open, Span{From: len(words), Type: category})
		case word == "[":
			open = append(open, Span{From: len(words), Type: Inner})
		case word == "]":
			span := open[len(open)-1]
			span.To, open = len(words)-1, open[:len(open)-1]
			r.Spans = append(r.Spans, span)
		default:
			words = append(words, word)
		}
	}
	r.Text = strings.Join(words, " ")
	return r
}

func TestTie(t *testing.T) {
	for _, test := range []struct{ name, tree, program, want string }{
		{
			"a subtree gets its smallest span, and an entity's arguments none",
			"[ what is [ [ [:capital capital ] of ] [ [:cityid#'perth' perth ] ? ] ] ]",
			"answer(capital(cityid('perth', _)))",
			"answer=what is capital of perth ?/-, capital=capital of perth ?/capital, cityid=perth/perth, perth=-/-, _=-/-",
		},
		{
			"connectedness settles a predicate that occurs twice",
			"[ [ [ [:stateid#'x' x ] [:next_to near ] ] [:state A ] ] [ [:next_to beside ] [:state B ] ] ]",
			"state(next_to(state(next_to(stateid(x)))))",
			"state=x near A beside B/B, next_to=-/beside, state=x near A/A, next_to=x near/near, stateid=x/x, x=-/-",
		},
		{
			"the middle child takes the outer two",
			"[ [ [:river rivers ] [:exclude not ] [ [:loc in ] [:x x ] ] ] ]",
			"exclude(river(all), loc(x))",
			"exclude=rivers not in x/not, river=rivers/rivers, all=-/-, loc=in x/in, x=x/x",
		},
		{
			"a predicate with no words may join two subtrees",
			"[ [:count count ] [ [:a a ] [:b b ] ] ]",
			"count(both(a(), wrap(b())))",
			"count=count a b/count, both=a b/-, a=a/a, wrap=-/-, b=b/b",
		},
		{
			"a subtree with a missing branch has no span",
			"[ [ [:capital capital ] [:largest largest ] ] in the us ]",
			"answer(largest(capital(loc(us))))",
			"answer=capital largest in the us/-, largest=-/largest, capital=-/capital, loc=-/-, us=-/-",
		},
		{
			"a leaf that the program lacks spoils only the spans above it",
			"[ [:f f ] [ [:stray stray ] [:g g ] ] ]",
			"top(f(g()))",
			"top=f stray g/-, f=-/f, g=g/g",
		},
	} {
		d := Analyze(lang.FunQL, bracketed(test.tree, test.program))
		var got []string
		for i, node := range slices.Collect(d.Term.Preorder()) {
			got = append(got, fmt.Sprintf("%s=%s/%s", node.Name, wordsOf(&d, d.Extents[i]), wordsOf(&d, d.Leaves[i])))
		}
		joined := strings.Join(got, ", ")
		if joined != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.name, joined, test.want)
		}
	}
}

// A chain of one predicate has factorially many assignments.
func TestTieLongChain(t *testing.T) {
	const n = 40
	program := strings.Repeat("f(", n) + "x" + strings.Repeat(")", n)
	for name, tree := range map[string]string{
		"head first": strings.Repeat("[ [:f f ] ", n) + "[:x x ]" + strings.Repeat(" ]", n),
		"head last":  strings.Repeat("[ ", n) + "[:x x ]" + strings.Repeat(" [:f f ] ]", n),
	} {
		d := Analyze(lang.FunQL, bracketed(tree, program))
		for i, e := range d.Extents {
			if e.To-e.From != n-i {
				t.Fatalf("%s: node %d has the span %v", name, i, e)
			}
		}
	}
}

func wordsOf(d *Document, e Extent) string {
	if e == Unaligned {
		return "-"
	}
	return string([]rune(d.Text)[d.Tokens[e.From].Start:d.Tokens[e.To].End])
}

// CanTie reports whether some assignment of leaves to nodes breaks no span.
func CanTie(d *Document) bool {
	tying := newTying(d.Term, slices.Compact(sortedSpans(d.Spans)))
	tying.bestFaults = 1
	tying.search(0, 0)
	return tying.best != nil
}

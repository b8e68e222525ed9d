package induce_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/induce"
	"github.com/graft/graft/corpora/samples"
	"github.com/graft/graft/lang"
)

func sample(t testing.TB) []corpora.Record {
	t.Helper()
	corpus, err := samples.Read("geo")
	if err != nil {
		t.Fatal(err)
	}
	return corpus.Records
}

// bracketed shows a tree on one line.
func bracketed(text string, spans []corpora.Span) string {
	words := strings.Fields(text)
	for _, s := range slices.Backward(spans) {
		if s.Type != corpora.Inner {
			words[s.To] += ":" + s.Type
		}
		words[s.From] = "[" + words[s.From]
		words[s.To] += "]"
	}
	return strings.Join(words, " ")
}

func TestShapes(t *testing.T) {
	lexicon := []corpora.LexiconEntry{
		{Phrase: "aa", Category: "f"},
		{Phrase: "bb", Category: "g"},
		{Phrase: "cc", Category: "h"},
		{Phrase: "dd ee", Category: "k"},
		{Phrase: "Big Apple", Category: "town#new york"},
	}
	for _, c := range []struct{ name, text, program, want string }{
		{"idle words", "x aa y y bb z", "q(f(g()))", "[x [[[aa:f] y y] [bb:g]] z]"},
		{"head last", "cc bb aa", "q(f(g(h())))", "[[[cc:h] [bb:g]] [aa:f]]"},
		{"three children", "cc aa bb", "q(f(g(h())))", "[[cc:h] [aa:f] [bb:g]]"},
		{"two arguments", "bb cc aa", "q(f(g(), h()))", "[[bb:g] [[cc:h] [aa:f]]]"},
		{"predicate with no words", "aa cc", "q(f(g(h())))", "[[aa:f] [cc:h]]"},
		{"phrase", "dd ee aa", "q(k(f()))", "[[dd ee:k] [aa:f]]"},
		{"name in the lexicon", "aa big apple", "q(f(town(new york)))", "[[aa:f] [big apple:town#'new york']]"},
		{"inflected name", "São Paulossa, aa", "q(f(town(sao paulo)))", "[[São Paulossa,:town#'sao paulo'] [aa:f]]"},
		{"further name", "aa perth scotland", "q(f(town(perth, uk)))", "[[aa:f] [perth scotland:town#'perth']]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			tree := learn(t, []corpora.Record{{Text: c.text, Meaning: c.program}}, induce.Options{Lexicon: lexicon}).Trees[0]
			got := bracketed(c.text, tree.Spans)
			if got != c.want {
				t.Errorf("got  %s %s\nwant %s", got, tree.Failure, c.want)
			}
		})
	}
}

func chain(n int) string { return strings.Repeat("f(", n) + "g()" + strings.Repeat(")", n) }

func TestReasons(t *testing.T) {
	for _, c := range []struct{ text, program, want string }{
		{"a b", "f(g(", "ill-formed"},
		{"", "f(g())", "empty"},
		{strings.Repeat("w ", 100_000), "f(g())", "more than 120 words"},
		{"a b", "f(" + strings.Repeat("g(), ", 2000) + "g())", "more than 1000 predicates"},
		{"没有空格的句子", "q(" + chain(5) + ")", "no words"},
	} {
		tree := learn(t, []corpora.Record{{Text: c.text, Meaning: c.program}}, induce.Options{}).Trees[0]
		if tree.Spans != nil || !strings.Contains(tree.Failure, c.want) {
			t.Errorf("%.30s: got %q, want %q", c.program, tree.Failure, c.want)
		}
	}
}

// randomRecord has n predicates among kinds, each with a word of its own and
// at most arity arguments, in any order that brackets allow, and idle words.
func randomRecord(random *rand.Rand, n, kinds, arity, idle int) corpora.Record {
	var build func(n int) (words []string, program string)
	build = func(n int) ([]string, string) {
		kind := random.IntN(kinds)
		parts := [][]string{{fmt.Sprintf("%cw", '一'+kind)}}
		var args []string
		for n--; n > 0; {
			size := n
			if len(args) < arity-1 {
				size = 1 + random.IntN(n)
			}
			words, arg := build(size)
			parts = append(parts, words)
			args = append(args, arg)
			n -= size
		}
		random.Shuffle(len(parts), reflect.Swapper(parts))
		return slices.Concat(parts...), fmt.Sprintf("p%d(%s)", kind, strings.Join(args, ","))
	}
	words, program := build(n)
	for range idle {
		words = slices.Insert(words, random.IntN(len(words)+1), fmt.Sprint("idle", random.IntN(5)))
	}
	return corpora.Record{Text: strings.Join(words, " "), Meaning: "q(" + program + ")"}
}

func TestRecoversRandomLanguages(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var records []corpora.Record
	for range 300 {
		records = append(records, randomRecord(random, 1+random.IntN(7), 25, 3, random.IntN(4)))
	}
	records = append(records, randomRecord(random, 30, 25, 1, 30), randomRecord(random, 30, 25, 2, 30))
	for i, tree := range learn(t, records, induce.Options{}).Trees {
		records[i].Spans = tree.Spans
		d := corpora.Analyze(lang.FunQL, records[i])
		if d.Leaves == nil || tree.Confidence <= 0 || tree.Confidence > 1 {
			t.Fatalf("%s: %+v", d.Text, tree)
		}
		for n, node := range slices.Collect(d.Term.Preorder())[1:] {
			leaf := d.Leaves[n+1]
			if leaf.From < 0 || fmt.Sprint("p", []rune(d.Tokens[leaf.From].Word)[0]-'一') != node.Name {
				t.Fatalf("%s: %s has the words %v", bracketed(d.Text, d.Spans), node.Name, leaf)
			}
		}
	}
}

func TestSameTreesOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := learn(t, sample(t), induce.Options{Seed: 7})
	runtime.GOMAXPROCS(4)
	if !reflect.DeepEqual(one, learn(t, sample(t), induce.Options{Seed: 7})) {
		t.Error("the results differ")
	}
}

func TestKeptTreesTeach(t *testing.T) {
	// Nothing but the first record's tree tells which word is which.
	for _, types := range [][2]string{{"f", "g"}, {"g", "f"}} {
		given := []corpora.Span{{From: 0, To: 1, Type: corpora.Inner}, {From: 0, To: 0, Type: types[0]}, {From: 1, To: 1, Type: types[1]}}
		records := []corpora.Record{{Text: "aa bb", Meaning: "q(f(g()))", Spans: given}, {Text: "aa bb", Meaning: "q(f(g()))"}}
		trees := learn(t, records, induce.Options{Keep: func(d *corpora.Document) bool { return d.Spans != nil }}).Trees
		if !trees[0].Kept || !slices.Equal(trees[1].Spans, given) {
			t.Errorf("got %+v, want the second like the first: %v", trees, given)
		}
	}
}

func TestCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	corpus := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.FunQL}, Records: sample(t)}
	_, err := induce.Trees(ctx, corpus, induce.Options{})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkLongRecord(b *testing.B) {
	for _, size := range [][2]int{{30, 60}, {63, 120}} { // The second is at the limits.
		for arity := 1; arity <= 3; arity++ {
			b.Run(fmt.Sprintf("%d predicates, %d words, arity %d", size[0], size[1], arity), func(b *testing.B) {
				random := rand.New(rand.NewPCG(5, 6))
				records := append(sample(b), randomRecord(random, size[0], 6, arity, size[1]-size[0]))
				for b.Loop() {
					failure := learn(b, records, induce.Options{}).Trees[len(records)-1].Failure
					if failure != "" {
						b.Fatal(failure)
					}
				}
			})
		}
	}
}

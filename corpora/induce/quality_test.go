package induce_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/induce"
	"github.com/graft/graft/lang"
)

func read(t testing.TB, path string) []corpora.Record {
	t.Helper()
	return readCorpus(t, format.ReadOptions{}, path).Records
}

func learn(t testing.TB, records []corpora.Record, options induce.Options) *induce.Result {
	t.Helper()
	return treesOf(t, &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.FunQL}, Records: records}, options)
}

func leavesOf(spans []corpora.Span) []corpora.Span {
	var leaves []corpora.Span
	for _, s := range spans {
		if s.Type != corpora.Inner && !slices.Contains(leaves, s) {
			leaves = append(leaves, s)
		}
	}
	return leaves
}

// agreement compares induced leaves with gold ones. Two agree if they have one category and a word in common.
type agreement struct{ records, trees, gold, induced, agreed int }

func (a *agreement) add(gold, induced []corpora.Span) {
	a.records++
	if induced != nil {
		a.trees++
	}
	unmatched := leavesOf(gold)
	a.gold += len(unmatched)
	for _, leaf := range leavesOf(induced) {
		a.induced++
		i := slices.IndexFunc(unmatched, func(g corpora.Span) bool {
			return g.Type == leaf.Type && g.From <= leaf.To && leaf.From <= g.To
		})
		if i >= 0 {
			a.agreed++
			unmatched = slices.Delete(unmatched, i, i+1)
		}
	}
}

func (a agreement) f1() float64 { return 2 * float64(a.agreed) / float64(a.gold+a.induced) }

// reaches reports whether every record has a tree, and F1 is at least a figure that is rounded as in the manual.
func (a agreement) reaches(f1 float64) bool { return a.trees == a.records && a.f1() >= f1-0.0005 }

func (a agreement) String() string {
	return fmt.Sprintf("%d of %d trees, precision %.3f, recall %.3f, F1 %.3f",
		a.trees, a.records, float64(a.agreed)/float64(a.induced), float64(a.agreed)/float64(a.gold), a.f1())
}

// withheld learns trees for records without showing their own, and compares.
func withheld(t testing.TB, gold []corpora.Record) agreement {
	t.Helper()
	bare := slices.Clone(gold)
	for i := range bare {
		bare[i].Spans = nil
	}
	var a agreement
	for i, tree := range learn(t, bare, induce.Options{}).Trees {
		a.add(gold[i].Spans, tree.Spans)
	}
	return a
}

// A labelled word has the number of its gold leaf, or -1.
type labelled struct {
	word string
	leaf int
}

// A language turns an English utterance into that of an artificial language.
type language func(words []labelled, random *rand.Rand) []labelled

// translate also takes the quotes off names, and the final mark off utterances.
func translate(records []corpora.Record, changes ...language) []corpora.Record {
	random := rand.New(rand.NewPCG(1, 2))
	var translated []corpora.Record
	for _, r := range records {
		leaves := leavesOf(r.Spans)
		var words []labelled
		for i, word := range strings.Fields(strings.TrimRight(r.Text, "?. ")) {
			words = append(words, labelled{word, slices.IndexFunc(leaves, func(s corpora.Span) bool { return s.From <= i && i <= s.To })})
		}
		for _, change := range changes {
			words = change(words, random)
		}
		record := corpora.Record{Meaning: strings.ReplaceAll(r.Meaning, "'", "")}
		for i, w := range words {
			record.Text = strings.TrimSpace(record.Text + " " + w.word)
			if i > 0 && w.leaf >= 0 && w.leaf == words[i-1].leaf {
				record.Spans[len(record.Spans)-1].To = i
			} else if w.leaf >= 0 {
				record.Spans = append(record.Spans, corpora.Span{From: i, To: i, Type: leaves[w.leaf].Type})
			}
		}
		translated = append(translated, record)
	}
	return translated
}

func respell(spell func(word string, random *rand.Rand) string) language {
	return func(words []labelled, random *rand.Rand) []labelled {
		for i := range words {
			words[i].word = spell(words[i].word, random)
		}
		return words
	}
}

// ciphered leaves no word, and no name, that resembles the program.
var ciphered = respell(func(word string, _ *rand.Rand) string {
	return strings.Map(func(r rune) rune { return r - 'a' + 'а' }, word)
})

// suffixed gives each word of over three letters one of six endings.
var suffixed = respell(func(word string, random *rand.Rand) string {
	if len([]rune(word)) <= 3 {
		return word
	}
	return word + []string{"", "ssa", "n", "lle", "sta", "ien"}[random.IntN(6)]
})

var prefixed = respell(func(word string, random *rand.Rand) string {
	if len([]rune(word)) <= 3 {
		return word
	}
	return []string{"", "wa", "ki", "ma"}[random.IntN(4)] + word
})

// respelled changes letters as a neighbouring language might.
var respelled = respell(func(word string, _ *rand.Rand) string {
	return strings.NewReplacer("c", "k", "ia", "ien", "new", "neu", "th", "d", "x", "j", "y", "í").Replace(word)
})

// phrases groups the words of each leaf.
func phrases(words []labelled) [][]labelled {
	var groups [][]labelled
	for i, w := range words {
		if i == 0 || w.leaf < 0 || w.leaf != words[i-1].leaf {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], w)
	}
	return groups
}

func headFinal(words []labelled, _ *rand.Rand) []labelled {
	groups := phrases(words)
	slices.Reverse(groups)
	return slices.Concat(groups...)
}

// scrambled exchanges two neighbouring phrases of each utterance.
func scrambled(words []labelled, random *rand.Rand) []labelled {
	groups := phrases(words)
	i := random.IntN(len(groups) - 1)
	groups[i], groups[i+1] = groups[i+1], groups[i]
	return slices.Concat(groups...)
}

// terse has no articles, copula or prepositions, so that many predicates have no words.
func terse(words []labelled, _ *rand.Rand) []labelled {
	return slices.DeleteFunc(words, func(w labelled) bool {
		return slices.Contains([]string{"the", "is", "are", "in", "of"}, w.word)
	})
}

func TestAgreesWithGoldLeaves(t *testing.T) {
	train := read(t, "geoquery/query-split/train.json")
	for _, c := range []struct {
		name    string
		records []corpora.Record
		least   float64
	}{
		{"query-split train", train, 0.992},
		{"100 records", train[:100], 0.972},
		{"unquoted", translate(train), 0.992},
		{"ciphered", translate(train, ciphered), 0.985},
		{"ciphered, 100 records", translate(train[:100], ciphered), 0.965},
		{"respelled", translate(train, respelled), 0.992},
		{"head-final", translate(train, ciphered, headFinal), 0.983},
		{"scrambled", translate(train, ciphered, scrambled), 0.970},
		{"suffixed", translate(train, suffixed), 0.984},
		{"suffixed, ciphered", translate(train, suffixed, ciphered), 0.984},
		{"prefixed, ciphered", translate(train, prefixed, ciphered), 0.959},
		{"terse", translate(train, terse, ciphered), 0.986},
		{"terse, suffixed, head-final", translate(train, terse, suffixed, ciphered, headFinal), 0.979},
		{"SCAN", read(t, "scan/dev_right_spans.json"), 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := withheld(t, c.records)
			t.Log(a)
			if !a.reaches(c.least) {
				t.Errorf("want F1 of %.3f and a tree for every record", c.least)
			}
		})
	}
}

// No setting was chosen with this file in view.
func TestAgreesOnHeldOutQuestions(t *testing.T) {
	a := withheld(t, read(t, "geoquery/question-split/test.json"))
	t.Log(a)
	if !a.reaches(0.990) {
		t.Error("want F1 of 0.990 and a tree for every record")
	}
}

// In this split "around" never goes with "right", so co-occurrence alone confuses it with "left".
func TestEverySCANWordFindsItsNode(t *testing.T) {
	records := read(t, "scan/train_around_right.json")
	english := slices.Clone(records)
	for i := range records {
		records[i].Text = strings.Map(func(r rune) rune {
			if r == ' ' {
				return r
			}
			return r - 'a' + 'а'
		}, records[i].Text)
	}
	for i, tree := range learn(t, records, induce.Options{}).Trees {
		english[i].Spans = tree.Spans
		d := corpora.Analyze(lang.FunQL, english[i])
		for n, node := range slices.Collect(d.Term.Preorder()) {
			leaf := d.Leaves[n]
			if leaf.From < 0 || leaf.From != leaf.To || "i_"+d.Tokens[leaf.From].Word != node.Name {
				t.Fatalf("%s: %s has the words %v", d.Text, node.Name, leaf)
			}
		}
	}
}

func TestConfidenceSortsTrees(t *testing.T) {
	gold := translate(read(t, "geoquery/query-split/train.json"), ciphered)
	var trees, right [2]int
	for i, tree := range learn(t, gold, induce.Options{}).Trees {
		var a agreement
		a.add(gold[i].Spans, tree.Spans)
		half := min(int(2*tree.Confidence), 1)
		trees[half]++
		if a.f1() == 1 {
			right[half]++
		}
	}
	t.Logf("every leaf agrees in %d of %d trees below 0.5, and in %d of %d others", right[0], trees[0], right[1], trees[1])
	wrong := func(half int) float64 { return 1 - float64(right[half])/float64(trees[half]) }
	if wrong(0) < 7*wrong(1) || wrong(1) > 0.03 {
		t.Error("confidence does not tell good trees from bad")
	}
}

package induce_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/english"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/corpora/induce"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
)

func readCorpus(t testing.TB, options format.ReadOptions, paths ...string) *corpora.Corpus {
	t.Helper()
	var inputs []format.Input
	for _, path := range paths {
		inputs = append(inputs, format.Input{Path: filepath.Join(testenv.Data(t), path)})
	}
	corpus, _, err := format.Read(t.Context(), inputs, options)
	if err != nil {
		t.Fatal(err)
	}
	return corpus
}

func treesOf(t testing.TB, corpus *corpora.Corpus, options induce.Options) *induce.Result {
	t.Helper()
	result, err := induce.Trees(t.Context(), corpus, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// learned returns a record as a store would hold it after learning.
func learned(corpus *corpora.Corpus, result *induce.Result, i int) corpora.Document {
	record := corpus.Records[i]
	record.Spans, record.Induced = result.Trees[i].Spans, !result.Trees[i].Kept
	return corpora.Analyze(corpus.Notation, record)
}

func phraseAt(d corpora.Document, e corpora.Extent) string {
	if e == corpora.Unaligned {
		return ""
	}
	return string([]rune(d.Text)[d.Tokens[e.From].Start:d.Tokens[e.To].End])
}

// orders has lists of things in boxes. Every text has idle words, and a program's arguments are sorted.
func orders() *corpora.Corpus {
	random := rand.New(rand.NewPCG(7, 8))
	corpus := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.SExpr}}
	for range 300 {
		var phrases, boxes []string
		for range 1 + random.IntN(3) {
			words, items := []string{[]string{"zu", "vo"}[random.IntN(2)]}, []string(nil)
			for _, n := range random.Perm(9)[:2+random.IntN(2)] {
				words, items = append(words, fmt.Sprintf("%cw", 'а'+n)), append(items, fmt.Sprintf("(p%d $0)", n))
			}
			slices.Sort(items)
			phrases, boxes = append(phrases, strings.Join(words, " ")), append(boxes, "(box "+strings.Join(items, " ")+")")
		}
		slices.Sort(boxes)
		corpus.Records = append(corpus.Records, corpora.Record{
			Text: "bitte " + strings.Join(phrases, " "), Meaning: "(lambda $0 (and " + strings.Join(boxes, " ") + "))",
		})
	}
	return corpus
}

func TestStructureGetsNoWords(t *testing.T) {
	corpus := orders()
	result := treesOf(t, corpus, induce.Options{})
	got := fmt.Sprint(result.Wordless, len(result.Lexicon))
	if got != "[and box] 9" {
		t.Errorf("got %v, with the lexicon %v", result.Wordless, result.Lexicon)
	}
	// Boxes repeat each other's items, and yet each must be tied to its own.
	boxes, right := 0, 0
	for i := range corpus.Records {
		d := learned(corpus, result, i)
		for n, node := range slices.Collect(d.Term.Preorder()) {
			if node.Name == "box" {
				boxes++
				if len(strings.Fields(phraseAt(d, d.Extents[n]))) == len(node.Args) {
					right++
				}
			}
		}
	}
	if 100*right < 98*boxes {
		t.Errorf("%d of %d boxes span just their items", right, boxes)
	}
}

func TestUserOverridesWordless(t *testing.T) {
	result := treesOf(t, orders(), induce.Options{Wordless: []string{"p0", "nowhere"}, Lexicon: []corpora.LexiconEntry{{Phrase: "zu", Category: "box"}}})
	has := func(category string) bool {
		return slices.ContainsFunc(result.Lexicon, func(e corpora.LexiconEntry) bool { return e.Category == category })
	}
	if has("p0") || !has("box") || !slices.Equal(result.Absent, []string{"nowhere"}) {
		t.Errorf("got %v, and absent %v", result.Lexicon, result.Absent)
	}
}

func TestRealNotations(t *testing.T) {
	for _, c := range []struct {
		path     string
		options  format.ReadOptions
		wordless string
		entries  string
	}{
		{"logic/atis_lambda_train.tsv", format.ReadOptions{}, "_lambda _and e $0", "salt lake city=salt_lake_city:_ci, 8pm=2000:_ti, from=_from, nonstop=_nonstop, earliest=_argmin"},
		{"logic/geo_prolog_train.tsv", format.ReadOptions{}, "_answer _const , A", "texas=_stateid#'texas', how many=_count"},
		{"logic/overnight_calendar_train.tsv", format.ReadOptions{}, "call string SW.filter SW.getProperty", "weekly standup=en.meeting.weekly_standup, ends=string#'end_time'"},
		{"top/PIZZA_dev.jsonl", format.ReadOptions{TextKey: "dev.SRC", MeaningKey: "dev.EXR"}, "ORDER PIZZAORDER", "two=NUMBER#'2', cokes=DRINKTYPE#'COKE', no=NOT"},
		{"logic/geo_sql_question_based_train.tsv", format.ReadOptions{As: "tokens"}, "SELECT FROM WHERE", `texas="texas", boulder="boulder"`},
		{"scan/original/tasks_train_addprim_jump.txt", format.ReadOptions{}, "tokens", "jump=I_JUMP, walk=I_WALK, left=I_TURN_LEFT"},
	} {
		t.Run(c.path, func(t *testing.T) {
			result := treesOf(t, readCorpus(t, c.options, c.path), induce.Options{})
			failures := slices.DeleteFunc(slices.Clone(result.Trees), func(tree induce.Tree) bool { return tree.Failure == "" })
			if 100*len(failures) > len(result.Trees) {
				t.Errorf("%d records have no tree: %s", len(failures), failures[0].Failure)
			}
			likely := map[string]bool{}
			for _, e := range result.Lexicon {
				likely[e.Phrase+"="+e.Category] = e.Probability >= 0.5
				if slices.Contains(strings.Fields(c.wordless), e.Category) {
					t.Errorf("%s has the words %q", e.Category, e.Phrase)
				}
			}
			for entry := range strings.SplitSeq(c.entries, ", ") {
				if !likely[entry] {
					t.Errorf("the lexicon lacks %s", entry)
				}
			}
		})
	}
}

// The learner knows no inflection, so package english can check it. Some of these words occur once.
func TestEveryCOGSWordFindsItsNode(t *testing.T) {
	corpus := readCorpus(t, format.ReadOptions{}, "cogs/train.tsv")
	result := treesOf(t, corpus, induce.Options{})
	marks := map[string][]string{"*": {"the", "The"}, "agent": {""}, "theme": {""}, "recipient": {"", "to"}, "xcomp": {"to"}, "ccomp": {"that"}}
	for i := range corpus.Records {
		d, seen := learned(corpus, result, i), map[string]bool{}
		for n, node := range slices.Collect(d.Term.Preorder()) {
			want := marks[node.Name]
			if want == nil {
				want = slices.Concat([]string{strings.TrimPrefix(node.Name, "nmod.")}, english.Spellings(node.Name, english.Past), english.Spellings(node.Name, english.Participle))
			}
			// The subject of an infinitive is said only once.
			got := phraseAt(d, d.Leaves[n])
			if !slices.Contains(want, got) && (got != "" || !seen[node.Name] || !seen["xcomp"]) {
				t.Fatalf("%s: %s has the words %q", d.Text, node.Name, got)
			}
			seen[node.Name] = true
		}
	}
}

func TestConceptsOfOtherLanguages(t *testing.T) {
	for language, least := range map[string]int{"de": 90, "it": 85, "nl": 85} {
		folder := "pmb/5.1.0/" + language
		corpus := readCorpus(t, format.ReadOptions{}, folder+"/train-gold.sbn", folder+"/dev.sbn", folder+"/test.sbn")
		result, err := induce.Concepts(t.Context(), corpus, induce.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var verbs, found, capitals int
		for i := range corpus.Records {
			d := learned(corpus, result, i)
			for n, c := range d.Graph.Concepts {
				if c.Pos != "v" {
					continue
				}
				verbs++
				leaf := d.Leaves[n]
				if leaf != corpora.Unaligned {
					found++
					// A capital inside a sentence marks a name or a German noun.
					word := d.Tokens[leaf.From].Word
					if leaf.From > 0 && word != strings.ToLower(word) {
						capitals++
					}
				}
			}
		}
		t.Logf("%s: %d of %d verbs have a word, and %d of those a capital", language, found, verbs, capitals)
		if 100*found < least*verbs || 50*capitals > found {
			t.Errorf("%s: want words for %d%%, and capitals in under 2%%", language, least)
		}
	}
}

func TestEnglishConceptsAreLeftAlone(t *testing.T) {
	for _, path := range []string{"pmb/5.1.0/en/dev.sbn", "pmb/automatic/en.sbn"} {
		result, err := induce.Concepts(t.Context(), readCorpus(t, format.ReadOptions{}, path), induce.Options{})
		if err != nil || slices.ContainsFunc(result.Trees, func(tree induce.Tree) bool { return !tree.Kept }) {
			t.Errorf("%s: some record was not kept, or %v", path, err)
		}
	}
}

package graft_test

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/tree"
)

// realStore loads files of the real data, each under the name that precedes it.
func realStore(t *testing.T, namesAndPaths ...string) *graft.DB {
	db := graft.Memory()
	for corpus := range slices.Chunk(namesAndPaths, 2) {
		if _, err := db.Load(t.Context(), corpus[0], []graft.Input{{Path: filepath.Join(testenv.Data(t), corpus[1])}}, graft.LoadOptions{}); err != nil {
			t.Fatal(err)
		}
	}
	return db
}

// augmentedLines returns what a rule file makes of the corpus named train.
func augmentedLines(t *testing.T, db *graft.DB, rules string, options graft.AugmentOptions, session ...graft.Option) ([]string, *graft.AugmentSummary) {
	t.Helper()
	program, err := graft.Compile(graft.RuleFile(rules))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	options.Writer = &out
	summary, err := db.Augment(t.Context(), program, options, append(session, graft.In("train"))...)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n"), summary
}

func dataLines(t *testing.T, path string) []string {
	file, err := os.ReadFile(filepath.Join(testenv.Data(t), path))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(string(file)), "\n")
}

// checkQuestions wants one final mark and one program for each utterance, and programs that parse.
func checkQuestions(t *testing.T, lines []string) {
	t.Helper()
	texts, parsed := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		text, program, _ := strings.Cut(line, "\t")
		mark := strings.IndexAny(text, "?.")
		if mark != len(text)-1 || text[mark-1] != ' ' || texts[text] {
			t.Fatalf("a stray or missing mark, or a repeated utterance: %s", line)
		}
		texts[text] = true
		if !parsed[program] {
			if _, err := funql.Parse(program); err != nil {
				t.Fatalf("%s: %v", line, err)
			}
			parsed[program] = true
		}
	}
}

func TestSubsCoversTheReleasedSet(t *testing.T) {
	t.Parallel()
	db := realStore(t, "train", "geoquery/query-split/train.json", "test", "geoquery/query-split/test.json")
	lines, summary := augmentedLines(t, db, "subs", graft.AugmentOptions{WithOriginal: true, Against: "test"})
	checkQuestions(t, lines[summary.Originals:])
	reach := summary.Coverage.Templates
	if reach.Records < 144 || reach.AllRecords != 253 || reach.AllDistinct != 110 {
		t.Errorf("templates: %+v", reach)
	}

	bare := strings.NewReplacer(" ", "", "'", "", "?", "", ".", "")
	ours, released := map[string]bool{}, map[string]bool{}
	for _, line := range lines {
		ours[bare.Replace(line)] = true
	}
	programs := dataLines(t, "geoquery/subs-reference/tgt_aug.train")
	for i, text := range dataLines(t, "geoquery/subs-reference/src_aug.train") {
		released[bare.Replace(text+"\t"+programs[i])] = true
	}
	covered := 0
	for pair := range released {
		if ours[pair] {
			covered++
		}
	}
	share := float64(covered) / float64(len(released))
	if share < 0.9905 {
		t.Errorf("covers %.3f of the released pairs", share)
	}

	again, _ := augmentedLines(t, db, "subs", graft.AugmentOptions{WithOriginal: true}, graft.Cores(1))
	if !slices.Equal(lines, again) {
		t.Error("a second run, on one core, differs")
	}
}

func TestSubsIsCleanOnOtherSplits(t *testing.T) {
	t.Parallel()
	for _, file := range []string{"question-split/train", "query-split/train-induced", "query-split/train-50", "query-split/train-100", "query-split/train-200"} {
		lines, _ := augmentedLines(t, realStore(t, "train", "geoquery/"+file+".json"), "subs", graft.AugmentOptions{})
		checkQuestions(t, lines)
	}
}

func TestSubsAgreesWithThePaper(t *testing.T) {
	t.Parallel()
	db := realStore(t, "train", "geoquery/query-split/train.json")
	_, summary := augmentedLines(t, db, "subs_argument", graft.AugmentOptions{})
	near := func(l graft.Length, mean float64) bool { return math.Abs(l.Mean()/mean-1) < 0.02 }
	if summary.New < 28_000 || summary.New > 31_000 || !near(summary.Lengths.Text, 10.43) || !near(summary.Lengths.Meaning, 19.33) {
		t.Errorf("%d pairs, lengths %+v", summary.New, summary.Lengths)
	}
	lines, _ := augmentedLines(t, db, "subs_subtree", graft.AugmentOptions{})
	const example = "what is the population of the largest city in the smallest state in the usa ?\t" +
		"answer ( population_1 ( largest ( city ( loc_2 ( smallest ( state ( loc_2 ( countryid ( 'usa' ) ) ) ) ) ) ) ) )"
	if !slices.Contains(lines, example) {
		t.Error("the paper's example is missing")
	}
}

func TestSubsOnInducedTrees(t *testing.T) {
	t.Parallel()
	db := realStore(t, "train", "geoquery/query-split/train.json", "test", "geoquery/query-split/test.json")
	if _, err := db.Induce(t.Context(), "train", graft.InduceOptions{Replace: true}); err != nil {
		t.Fatal(err)
	}
	lines, summary := augmentedLines(t, db, "subs", graft.AugmentOptions{Against: "test"})
	checkQuestions(t, lines)
	reach := summary.Coverage.Templates
	if reach.Records < 137 {
		t.Errorf("templates: %+v", reach)
	}
}

// turned swaps one direction of each SCAN command in a file, with no use of span trees.
func turned(t *testing.T, path string) (lines []string) {
	direction := regexp.MustCompile(`left|right`)
	swap := func(s string, n int) string {
		at := direction.FindAllStringIndex(s, -1)[n]
		return s[:at[0]] + map[string]string{"left": "right", "right": "left"}[s[at[0]:at[1]]] + s[at[1]:]
	}
	known := map[string]bool{}
	for _, line := range dataLines(t, path) {
		var record struct{ Question, Program string }
		if err := json.Unmarshal([]byte(line), &record); err != nil {
			t.Fatal(err)
		}
		known[record.Question+"\t"+record.Program] = true
		for n := range direction.FindAllString(record.Question, -1) { // programs keep the order of the words
			lines = append(lines, swap(record.Question, n)+"\t"+swap(record.Program, n))
		}
	}
	slices.Sort(lines)
	return slices.DeleteFunc(slices.Compact(lines), func(line string) bool { return known[line] })
}

func TestSubsScanSwapsOneDirection(t *testing.T) {
	for _, c := range []struct {
		train, test string
		pairs       int
	}{
		{"scan/dev_right_spans.json", "", 4235},
		{"scan/train_around_right.json", "scan/test_around_right.json", 6660},
	} {
		t.Run(filepath.Base(c.train), func(t *testing.T) {
			t.Parallel()
			db := realStore(t, "train", c.train)
			options := graft.AugmentOptions{}
			if c.test != "" {
				db = realStore(t, "train", c.train, "test", c.test)
				options.Against = "test"
				if _, err := db.Induce(t.Context(), "train", graft.InduceOptions{}); err != nil {
					t.Fatal(err)
				}
			}
			lines, summary := augmentedLines(t, db, "subs_scan", options)
			slices.Sort(lines)
			if len(lines) != c.pairs || !slices.Equal(lines, turned(t, c.train)) {
				t.Errorf("%d pairs, want the %d that swapping gives", len(lines), c.pairs)
			}
			if c.test != "" && summary.Coverage.Pairs.Distinct != 3351 {
				t.Errorf("test pairs: %+v", summary.Coverage.Pairs)
			}
		})
	}
}

// A new pair's tree must tie to its program as well as those of its sources did.
func TestGraftedTreesFitTheirPrograms(t *testing.T) {
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "train", []graft.Input{{Path: "corpora/samples/geo.jsonl"}}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	for _, rules := range []string{"subs", "scfg"} {
		lines, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Format: "jsonl", Sample: 1500})
		corpus, warnings, err := format.Read(t.Context(), []format.Input{{Path: "new.jsonl", Reader: strings.NewReader(strings.Join(lines, "\n"))}}, format.ReadOptions{})
		if err != nil || len(warnings) > 0 {
			t.Fatal(warnings, err)
		}
		for _, record := range corpus.Records {
			d := corpora.Analyze(lang.FunQL, record)
			for i, node := range slices.Collect(d.Term.Preorder()) {
				hasWords := node.Kind == tree.Compound && node.Name != "answer"
				if d.Leaves == nil || hasWords && d.Leaves[i] == corpora.Unaligned {
					t.Fatalf("%s has no leaf in %v", node.Name, record)
				}
				name := node.Name
				if name == "stateid" && !strings.HasPrefix(node.Args[0].Name, d.Tokens[d.Leaves[i].From].Word) {
					t.Fatalf("%s has the wrong words in %v", node.Name, record)
				}
			}
		}
	}
}

func TestSamplesAreNestedAndUniform(t *testing.T) {
	var corpus strings.Builder
	for _, word := range strings.Fields("a b c d e f g h i j k l") {
		for i := range 100 {
			name := word + string(rune('a'+i/10)) + string(rune('a'+i%10))
			corpus.WriteString(name + "\tf(" + name + ")\n")
		}
	}
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "train", []graft.Input{{Path: "train.tsv", Reader: strings.NewReader(corpus.String())}}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	// Each text has two meanings.
	rules := writeRules(t, `rival(Text, g(Word, P), P) :- text(_, Word), member(P, [1, 2]), string_concat(Word, "!", Text).
		augmented(Text, Meaning) :- rival(Text, Meaning, _).
		augmented_field(Text, Meaning, priority, P) :- rival(Text, Meaning, P).`)

	all, summary := augmentedLines(t, db, rules, graft.AugmentOptions{Seed: 5})
	if len(all) != 1200 || summary.Conflicting != 1200 || slices.ContainsFunc(all, func(line string) bool { return !strings.HasSuffix(line, "2)") }) {
		t.Fatalf("%d pairs, %d conflicts: %q...", len(all), summary.Conflicting, all[:5])
	}
	for _, size := range []int{1, 300, 1200, 5000} {
		sample, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Seed: 5, Sample: size})
		if !slices.Equal(sample, all[:min(size, len(all))]) {
			t.Errorf("a sample of %d is not the start of the whole", size)
		}
	}
	drawn := map[byte]int{}
	for seed := range uint64(20) {
		sample, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Seed: seed, Sample: 120})
		for _, line := range sample {
			drawn[line[0]]++
		}
	}
	for letter := byte('a'); letter <= 'l'; letter++ {
		n := drawn[letter]
		if n < 150 || n > 250 {
			t.Errorf("words in %c were drawn %d times, where 200 is expected", letter, n)
		}
	}
}

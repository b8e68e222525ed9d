package graft_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// checkAgainstQuery wants augment to write, for each new text that the goal holds of, one of
// its meanings. A sample of each size must have the first texts of that output, each with one of
// its meanings too. The size 0 stands for everything, and must give the same bytes and summary.
func checkAgainstQuery(t *testing.T, db *graft.DB, rules, where string, sizes ...int) {
	t.Helper()
	program, err := graft.Compile(graft.RuleFile(rules))
	if err != nil {
		t.Fatal(err)
	}
	query, err := program.Prepare(strings.TrimSuffix("augmented(Text, Meaning), not text(_, Text), "+where, ", ") + " select Text, Meaning")
	if err != nil {
		t.Fatal(err)
	}
	rows, err := db.Run(t.Context(), query, graft.In("train"))
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	bare := strings.NewReplacer(" ", "", "'", "")
	held := map[string][]string{}
	for row := range rows.All() {
		held[row[0].String()] = append(held[row[0].String()], bare.Replace(row[1].String()))
	}

	lines, whole := augmentedLines(t, db, rules, graft.AugmentOptions{Where: where, Format: "jsonl"})
	if len(lines) != len(held) {
		t.Fatalf("augment writes %d texts, and the query has %d", len(lines), len(held))
	}
	textsOf := func(lines []string) (texts []string) {
		for _, line := range lines {
			var r struct{ Question, Program, Text, Meaning string }
			err := json.Unmarshal([]byte(line), &r)
			if err != nil || !slices.Contains(held[r.Question+r.Text], bare.Replace(r.Program+r.Meaning)) {
				t.Fatalf("the query does not have %s (%v)", line, err)
			}
			texts = append(texts, r.Question+r.Text)
		}
		return texts
	}
	texts := textsOf(lines)
	for _, size := range sizes {
		size = min(cmp.Or(size, len(lines)), len(lines))
		sample, summary := augmentedLines(t, db, rules, graft.AugmentOptions{Where: where, Format: "jsonl", Sample: size})
		if !slices.Equal(textsOf(sample), texts[:size]) {
			t.Errorf("a sample of %d is not the start of the whole", size)
		}
		summary.Warnings = nil
		if size == len(lines) && (!slices.Equal(sample, lines) || !reflect.DeepEqual(summary, whole)) {
			t.Errorf("a sample of everything differs from the whole; its summary is\n%+v, and the whole's\n%+v", summary, whole)
		}
	}
}

func writeRules(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "method.dl")
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// wordStore has a corpus named train of so many one-word texts, in 40 groups.
func wordStore(t *testing.T, words int) *graft.DB {
	var corpus strings.Builder
	for i := range words {
		fmt.Fprintf(&corpus, "w%d\tf(g%d)\n", i, i%40)
	}
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "train", []graft.Input{{Path: "train.tsv", Reader: strings.NewReader(corpus.String())}}, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	return db
}

// On 1,500 words, these rules have too many choices for one batch. Each new text is made from many hosts.
const madeOfDraws = `.use draws. .extend choices/2.
	choices(D, 90) :- text(D, _).
	made(Text, g(N mod 7), Host) :- drawn(D, 0), text(D, Host), term_hash(Host, 1, H), N = H mod 200, atomic_list_concat([new, N], Text).
	`

func TestUsersMethodsAgreeWithQuery(t *testing.T) {
	db := wordStore(t, 1500)
	const plain = "augmented(T, M) :- made(T, M, _).\n"
	for name, c := range map[string]struct{ rules, where string }{
		"plain":                   {rules: plain},
		"one text for a meaning":  {rules: "augmented(T, M) :- made(_, M, _), T = min { U : made(U, M, _) }."},
		"negation":                {rules: "augmented(T, M) :- made(T, M, H), not (made(_, M, Other), Other < H)."},
		"two uses":                {rules: "augmented(T, M) :- made(T, M, H), made(T, _, Other), Other != H."},
		"a rule with no draw":     {rules: plain + `augmented(T, M) :- text(D, W), meaning(D, M), string_concat(W, "!", T).`},
		"a new text":              {rules: `augmented(T, M) :- made(Old, M, _), string_concat(Old, "!", T).`},
		"recursion":               {rules: plain + `augmented(T, M) :- augmented(Old, M), string_length(Old) < 6, string_concat(Old, "!", T).`},
		"choices that are drawn":  {rules: plain + "choices(again(D), 1) :- drawn(D, 89), text(D, _)."},
		"another drawn":           {rules: plain + ".override drawn/2. drawn(D, 0) :- text(D, w7)."},
		"no draws at all":         {rules: `augmented(T, M) :- text(D, W), meaning(D, M), string_concat(W, "!", T).`},
		"a condition that counts": {rules: plain, where: "count { H : made(Text, _, H) } > 7"},
		"a negated condition":     {rules: plain, where: `not ends_with(Text, "1")`},
		"fields":                  {rules: plain + "augmented_field(T, M, length, N) :- made(T, M, _), string_length(T, N)."},
	} {
		t.Run(name, func(t *testing.T) { checkAgainstQuery(t, db, writeRules(t, madeOfDraws+c.rules), c.where, 0, 3) })
	}
}

// Each text has a meaning for each of its hosts, and those are drawn in different batches.
func TestRivalsAcrossBatches(t *testing.T) {
	db, rules := wordStore(t, 1500), writeRules(t, madeOfDraws+`
		augmented(T, g(H)) :- made(T, _, H).
		augmented_field(T, g(H), priority, P) :- made(T, _, H), term_hash(H, 2, P).
		best(T, H) :- made(T, _, _), [_, H] = max { [P, Host] : made(T, _, Host), term_hash(Host, 2, P) }.`)
	best, _ := augmentedLines(t, db, writeRules(t, fmt.Sprintf(".use %q. .override augmented/2. augmented(T, g(H)) :- best(T, H).", rules)), graft.AugmentOptions{})
	slices.Sort(best)
	for _, size := range []int{0, len(best), 10_000} {
		lines, summary := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: size})
		slices.Sort(lines)
		if !slices.Equal(lines, best) || summary.Conflicting != 1500-len(best) {
			t.Errorf("a sample of %d does not have the best meaning of each text, or counts %d conflicts", size, summary.Conflicting)
		}
	}
	small, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 60})
	large, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 180})
	if !slices.Equal(small, large[:60]) {
		t.Error("a small sample is not the start of a large one")
	}
}

// There are 1,500 million million pairs, and a word's share of them is its group's number.
const vast = `.use draws. .extend choices/2.
	choices(W, N * 50000000000) :- text(D, W), meaning(D, f(Group)), string_concat(g, Digits, Group), number_string(N, Digits).
	augmented(T, f(Group)) :- drawn(W, I), text(D, W), meaning(D, f(Group)), atomic_list_concat([W, " ", I], T).
	`

func TestSampleOfAVastMethod(t *testing.T) {
	db := wordStore(t, 1500)
	rules := writeRules(t, vast)
	lines, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 15_600, Seed: 3})
	drawn := map[string]int{}
	for _, line := range lines {
		drawn[line[strings.Index(line, "\t")+1:]]++
	}
	for group := range 40 {
		n, want := drawn[fmt.Sprintf("f(g%d)", group)], float64(20*group)
		if math.Abs(float64(n)-want) > 4*math.Sqrt(want) {
			t.Errorf("group %d was drawn %d times, where %v is expected", group, n, want)
		}
	}
	small, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 5000, Seed: 3}, graft.Cores(1))
	if !slices.Equal(small, lines[:5000]) {
		t.Error("a small sample on one core is not the start of a large one")
	}
	other, _ := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 1, Seed: 4})
	if slices.Contains(lines, other[0]) {
		t.Error("another seed draws the same")
	}
}

func TestJobsThatCannotFitAreRefused(t *testing.T) {
	db := wordStore(t, 1500)
	for want, rules := range map[string]string{
		"draw fewer with": vast,
		"method.dl:4 does not take the draws one by one, so": vast + "augmented(T, M) :- drawn(T, M), drawn(M, T).",
		"the choices many, which are no ":                    ".use draws. .extend choices/2. choices(a, many). augmented(T, M) :- drawn(T, M).",
	} {
		program, err := graft.Compile(graft.RuleFile(writeRules(t, rules)))
		if err != nil {
			t.Fatal(err)
		}
		_, err = db.Augment(t.Context(), program, graft.AugmentOptions{Writer: io.Discard}, graft.In("train"), graft.MaxMemory(32<<20))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestEndlessDrawsRunDry(t *testing.T) {
	db, rules := wordStore(t, 40), writeRules(t, `.use draws. .extend choices/2.
		choices(pair, endless).
		words(Words) :- Words = list { W : text(_, W) }.
		word(K, Place, W) :- drawn(pair, K), words(Words), member(Place, [1, 2]), random_member([K, Place], Words, W).
		augmented(T, f(A, B)) :- word(K, 1, A), word(K, 2, B), join_words([A, B], T).`)
	some, summary := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 1550})
	if len(some) != 1550 || len(summary.Warnings) > 0 {
		t.Errorf("%d pairs, %q", len(some), summary.Warnings)
	}
	all, summary := augmentedLines(t, db, rules, graft.AugmentOptions{Sample: 100_000})
	if len(all) < 1595 || !slices.Equal(all[:1550], some) || len(summary.Warnings) != 1 {
		t.Errorf("%d of the 1,600 pairs, %q", len(all), summary.Warnings)
	}
}

func TestShippedMethodsAgreeWithQuery(t *testing.T) {
	t.Parallel()
	db := graft.Memory()
	folder := filepath.Join(testenv.Data(t), "geoquery/query-split")
	inputs := []graft.Input{{Path: filepath.Join(folder, "train.json")}, {Path: filepath.Join(folder, "test.json")}}
	if _, err := db.Load(t.Context(), "train", inputs, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	for name, rules := range map[string]string{
		"subs": ".use subs.",
		"geca": ".use geca. .param longest_run 1.",
		"scfg": ".use scfg. .override strategy/1. strategy(entities). strategy(phrases).",
		"one text for a program": `.use subs. .override augmented/2.
			augmented(T, M) :- swapped(_, M), T = min { U : swapped(U, M) }.`,
	} {
		t.Run(name, func(t *testing.T) { checkAgainstQuery(t, db, writeRules(t, rules), "", 5000) })
	}
}

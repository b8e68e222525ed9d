package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	corpusfacts "github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/storage"
)

// The programs here run on corpora that are built and read as users' are, so
// they meet the keys, orders and segments that the stored relations really have.
func TestRandomProgramsOverTheStoredSchema(t *testing.T) {
	const programsPerStore = 20
	var store world
	judgeMany(t, func(seed uint64, r *rand.Rand) world {
		if store.Database == nil || seed%programsPerStore == 0 {
			store = randomStore(t, rand.New(rand.NewPCG(seed/programsPerStore, 1)))
		}
		w := store
		// A few relations to a program, so that its atoms meet.
		w.shapes = nil
		for range 3 + r.IntN(4) {
			w.shapes = append(w.shapes, store.shapes[r.IntN(len(store.shapes))])
		}
		if r.IntN(2) == 0 {
			w.Database = misreported{store.Database, falseStatistics(r, w.schema)}
		}
		return w
	})
}

// The random stores are too small for workers to share what a built-in has computed for a stored symbol.
func TestSharedCacheKeepsEveryOutput(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: lang.FunQL}}
	for range 3 * corpusfacts.SegmentSize {
		var words []string
		for range 8 {
			words = append(words, strings.Repeat(string(rune('a'+r.IntN(26))), 1+r.IntN(9)))
		}
		c.Records = append(c.Records, corpora.Record{Text: strings.Join(words, " "), Meaning: "f(a)"})
	}
	b := must(bank.New(must(corpusfacts.Build(t.Context(), "words", c, nil))))
	// The same questions are asked of the built-in, and of a table of its solutions.
	var table strings.Builder
	for letter := 'a'; letter <= 'z'; letter++ {
		for length := 1; length <= 9 && letter != 'f'; length++ {
			fmt.Fprintf(&table, "measure(%s, %d, %d).\n", strings.Repeat(string(letter), length), letter%4, length)
		}
	}
	const queries = `
		?- token(D, I, W), measure(W, N, L) select N, L, count(D).
		?- token(D, I, W), measure(W, N, I) select N, I, count(D).
		?- doc(D, _, _), S = sum { L, N, I : token(D, I, W), measure(W, N, L) }.
		?- token(D, 0, W), measure(W, _, L), K = list { N : token(D, _, V), measure(V, N, L) }.`
	answers := func(text string, builtins ...engine.Builtin) (all []string) {
		program := must(engine.Compile(engine.Config{Schema: bank.Schema(), Builtins: builtins}, &engine.File{Source: datalog.Source{Name: "measures.dl", Text: text}}))
		session := must(program.NewSession(b, b.Pool(), engine.Options{Workers: 2}))
		for _, q := range program.Queries() {
			result := must(session.Run(t.Context(), q))
			all = append(all, formatRows(b.Pool(), slices.Collect(slices.Chunk(result.Values, result.Width))))
		}
		return all
	}
	got := answers(queries, measure)
	for i, want := range answers(table.String() + queries) {
		if got[i] != want || want == "" {
			t.Errorf("query %d gives:\n%.300s\nwant:\n%.300s", i+1, got[i], want)
		}
	}
}

// A misreported database leads the planner to the plans that larger corpora would get.
type misreported struct {
	engine.Database
	statistics []engine.Statistics
}

func (db misreported) Statistics(relation int) (engine.Statistics, error) {
	return db.statistics[relation], nil
}

func falseStatistics(r *rand.Rand, schema engine.Schema) (all []engine.Statistics) {
	for _, s := range schema {
		lie := engine.Statistics{Rows: int(math.Pow(10, 7*r.Float64()))}
		for range s.Columns {
			lie.Columns = append(lie.Columns, engine.ColumnStatistics{Distinct: int(math.Pow(float64(lie.Rows), r.Float64()))})
		}
		all = append(all, lie)
	}
	return all
}

// randomStore returns up to seven corpora: of trees, of graphs or of both.
func randomStore(t *testing.T, r *rand.Rand) world {
	notations := [][]*lang.Notation{{lang.FunQL}, {lang.SBN}, {lang.FunQL, lang.SBN}}[r.IntN(3)]
	var stored []*storage.Corpus
	for i := range []int{1, 2, 3, 4, 7}[r.IntN(5)] {
		c := randomCorpus(&generator{Rand: r}, notations[i%len(notations)])
		stored = append(stored, must(corpusfacts.Build(t.Context(), "abcdefg"[i:i+1], c, nil)))
	}
	b := must(bank.New(stored...))
	w := world{Database: b, schema: bank.Schema(), pool: b.Pool(), tables: readTables(b, bank.Schema())}
	for _, declared := range w.schema {
		s, weight := shape{declared.Name, sortsOf(declared)}, 1
		if w.tables[s.name] != nil {
			weight = 4 + 8*min(1, strings.Count(s.sorts, "N")+strings.Count(s.sorts, "B"))
		}
		w.shapes = append(w.shapes, slices.Repeat([]shape{s}, weight)...)
	}
	w.edges = map[*lang.Notation][]string{
		lang.FunQL: {"N child(%s, _, %s)", "N node(%s, _, V), node(%s, _, V)", "V token(E, I, %s), token(E, I + 1, %s)"},
		lang.SBN:   {"N role(%s, _, %s)", "N arc(%s, _, %s)", "B link(%s, _, %s)", "N in_box(%s, X), in_box(%s, X)"},
	}[notations[0]]
	return w
}

func sortsOf(relation engine.Stored) (sorts string) {
	for _, column := range relation.Columns {
		switch {
		case column.Anchor != value.Invalid:
			sorts += map[value.Kind]string{value.Doc: "D", value.Node: "N", value.Box: "B"}[column.Anchor]
		case column.Name == "M" || column.Name == "Term":
			sorts += "T"
		case column.Name == "Label":
			sorts += "L"
		default:
			sorts += "V"
		}
	}
	return sorts
}

// randomCorpus returns a few records, some of them ill-formed. Now and then
// empty records push the last of them into a second segment.
func randomCorpus(g *generator, notation *lang.Notation) *corpora.Corpus {
	c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: notation}}
	for range 1 + g.IntN(3) {
		record := corpora.Record{ID: g.constant(), Text: pick(g, "a", "b a", "a a b", "f b 1")}
		for range g.IntN(3) {
			record.Fields = append(record.Fields, corpora.Field{Key: pick(g, "a", "b"), JSON: pick(g, `"a"`, `"1"`, "1", "2", "0.5")})
		}
		if notation == lang.SBN {
			record.Meaning = randomGraph(g)
		} else {
			record.Meaning = randomTree(g, 2)
		}
		if notation != lang.SBN && g.IntN(2) == 0 {
			record.Induced = true
			record.Confidence = pick(g, 0.25, 0.5)
			record.Spans = []corpora.Span{{Type: pick(g, "a", "b", "f")}, {Type: pick(g, "a", corpora.Inner)}}
			c.Lexicon = append(c.Lexicon, corpora.LexiconEntry{Phrase: pick(g, "a", "b"), Category: pick(g, "a", "f"), Probability: pick(g, 0.25, 0.5)})
		}
		if g.IntN(8) == 0 {
			record.Meaning = record.Meaning[:g.IntN(len(record.Meaning))]
		}
		c.Records = append(c.Records, record)
	}
	if g.IntN(20) == 0 {
		c.Records = slices.Insert(c.Records, len(c.Records)-1, make([]corpora.Record, corpusfacts.SegmentSize+1-len(c.Records))...)
	}
	return c
}

func randomTree(g *generator, depth int) string {
	switch roll := g.IntN(4); {
	case depth == 0 || depth == 1 && roll == 0:
		return g.constant()
	case roll < 2:
		return fmt.Sprintf("%s(%s)", pick(g, "a", "b"), randomTree(g, depth-1))
	}
	return fmt.Sprintf("f(%s, %s)", randomTree(g, depth-1), randomTree(g, depth-1))
}

// randomGraph may write an edge twice, or one that dangles or closes a cycle.
func randomGraph(g *generator) string {
	var items []string
	for i := range 1 + g.IntN(4) {
		if i > 0 && g.IntN(3) == 0 {
			items = append(items, pick(g, "NEGATION", "CONTINUATION"), pick(g, "<1", "<1", "<2"))
		}
		items = append(items, pick(g, "a.n.01", "b.n.01", "a.v.02"))
		for range g.IntN(3) {
			items = append(items, pick(g, "Agent", "Part", "PartOf", "EQU"), pick(g, "-1", "-1", "+1", "+1", "-2", "<1", ">1", `"a"`, "2"))
		}
	}
	return strings.Join(items, " ")
}

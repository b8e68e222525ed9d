package bank

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/storage"
)

func build(t testing.TB, name string, inputs ...format.Input) *storage.Corpus {
	t.Helper()
	c, _, err := format.Read(t.Context(), inputs, format.ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return must(facts.Build(t.Context(), name, c, nil))
}

func rowsOf(b *Bank, relation, segment int) (rows [][]value.Value) {
	arity := len(Schema()[relation].Columns)
	flat := make([]value.Value, must(b.Rows(relation, segment))*arity)
	for column := range min(arity, len(flat)) {
		must(0, b.Read(relation, segment, column, flat[column:], arity))
	}
	return slices.Collect(slices.Chunk(flat, arity))
}

// factsOf prints a relation, one row to a line.
func factsOf(b *Bank, relation int) (out []byte) {
	for segment := range b.Segments() {
		for _, row := range rowsOf(b, relation, segment) {
			fact := b.pool.Term(b.pool.Symbol(Schema()[relation].Name), row...)
			out = append(b.pool.AppendLiteral(out, fact, b.AppendName), '\n')
		}
	}
	return out
}

// A case has a file for each corpus, and then one for each relation to compare, named NAME/.
func TestFacts(t *testing.T) {
	for _, path := range testenv.Glob(t, "testdata/*.txtar") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			var stored []*storage.Corpus
			var b *Bank
			for _, f := range must(txtar.ParseFile(path)).Files {
				name, isRelation := strings.CutSuffix(f.Name, "/")
				if !isRelation {
					name, _, _ = strings.Cut(name, ".")
					stored = append(stored, build(t, name, format.Input{Path: f.Name, Reader: strings.NewReader(string(f.Data))}))
					b = must(New(stored...))
					continue
				}
				relation := slices.IndexFunc(Schema(), func(s engine.Stored) bool { return s.Name == name })
				if d := diff.Diff("want", f.Data, "got", factsOf(b, relation)); d != nil {
					t.Errorf("%s", d)
				}
			}
			checkContract(t, b)
		})
	}
}

// checkContract holds a bank to what [engine.Database] and the schema promise.
func checkContract(t *testing.T, b *Bank) {
	for relation, declared := range Schema() {
		total, keys := 0, map[[4]value.Value]bool{}
		counts := make([]map[value.Value]int, len(declared.Columns))
		for i := range counts {
			counts[i] = map[value.Value]int{}
		}
		for segment := range b.Segments() {
			rows := rowsOf(b, relation, segment)
			total += len(rows)
			for _, row := range rows {
				var key [4]value.Value
				copy(key[:], row[:declared.Key])
				keys[key] = true
			}
			if len(keys) != total {
				t.Fatalf("%s has %d keys for %d rows", declared.Name, len(keys), total)
			}
			for column := range declared.Columns {
				checkColumn(t, b, relation, segment, column, rows)
				for _, row := range rows {
					counts[column][row[column]]++
				}
			}
		}
		s := must(b.Statistics(relation))
		if s.Rows != total {
			t.Errorf("%s has %d rows, not %d", declared.Name, total, s.Rows)
		}
		for column, c := range s.Columns {
			if len(b.parts) == 1 && !isMeaning(relation, column) && c.Distinct != len(counts[column]) {
				t.Errorf("%s/%d has %d values, not %d", declared.Name, column, len(counts[column]), c.Distinct)
			}
			for v, n := range c.Common {
				if n > counts[column][v] || len(b.parts) == 1 && n != counts[column][v] {
					t.Errorf("%s/%d has a value %d times, not %d", declared.Name, column, counts[column][v], n)
				}
			}
		}
	}
	for kind := value.Doc; kind <= value.Box; kind++ {
		names, total := map[string]bool{}, b.Bounds(kind)[b.Segments()]
		for i := range total {
			names[string(b.AppendName(nil, value.Anchor(kind, i)))] = true
		}
		if len(names) != total {
			t.Errorf("%d of kind %s have %d names", total, kind, len(names))
		}
	}
}

func checkColumn(t *testing.T, b *Bank, relation, segment, column int, rows [][]value.Value) {
	declared := Schema()[relation].Columns[column]
	for i, row := range rows {
		v := row[column]
		sound := must(b.MayHold(relation, segment, column, v)) && v.AnchorKind() == declared.Anchor
		if name, ok := b.pool.AsSymbol(v); ok {
			sound = sound && b.pool.Symbol(name) == v
		}
		if declared.Anchor != value.Invalid {
			first := b.Bounds(declared.Anchor)[segment]
			end := b.Bounds(declared.Anchor)[segment+1]
			sound = sound && first <= v.Ordinal() && v.Ordinal() < end && b.Locate(v).Record == b.Locate(row[0]).Record &&
				(declared.Order == engine.Unordered || rows[max(0, i-1)][column] <= v) &&
				(declared.Order != engine.Dense || v.Ordinal() == first+i && len(rows) == end-first)
		}
		if !sound {
			t.Fatalf("%s: %s is unsound in row %d of segment %d", Schema()[relation].Name, declared.Name, i, segment)
		}
	}
}

// invented returns a corpus of several segments, whose words overlap with those of other seeds.
func invented(t testing.TB, name string, notation *lang.Notation, seed uint64, records int) *storage.Corpus {
	r := rand.New(rand.NewPCG(seed, 0))
	word := func() string { return fmt.Sprint("w", r.IntN(300*int(seed))) }
	constant := func() string { return []string{word(), "7", "-7", "0.5", "9999999999"}[r.IntN(5)] }
	c := &corpora.Corpus{Spelling: corpora.Spelling{Notation: notation}}
	for i := range records {
		meaning := fmt.Sprintf("%s(%s, %s(%s))", word(), constant(), word(), constant())
		if notation == lang.SBN {
			meaning = fmt.Sprintf("%s.n.01 EQU %s PartOf +1 NEGATION <%d %s.v.02 Agent -%d Proposition <1", word(), constant(), r.IntN(3), word(), r.IntN(3))
		}
		if r.IntN(20) == 0 {
			meaning = meaning[:r.IntN(len(meaning))]
		}
		c.Records = append(c.Records, corpora.Record{ID: fmt.Sprint("id", i%2500), Text: word() + " " + word(), Meaning: meaning})
	}
	return must(facts.Build(t.Context(), name, c, nil))
}

func TestCorporaReadTheSameTogetherAsApart(t *testing.T) {
	stored := []*storage.Corpus{
		invented(t, "a", lang.FunQL, 1, 1025), invented(t, "b", lang.SBN, 2, 0),
		invented(t, "c", lang.SBN, 3, 3000), invented(t, "d", lang.SBN, 4, 1024),
	}
	together := must(New(stored...))
	checkContract(t, together)
	unprefixed := strings.NewReplacer("a:id", "id", "c:id", "id", "d:id", "id")
	for relation, declared := range Schema() {
		var apart []byte
		for _, c := range stored {
			apart = append(apart, factsOf(must(New(c)), relation)...)
		}
		if unprefixed.Replace(string(factsOf(together, relation))) != string(apart) {
			t.Errorf("%s differs", declared.Name)
		}
	}
	checkContract(t, must(New()))
}

func TestAnIdIsSoughtInOneSegment(t *testing.T) {
	b := must(New(invented(t, "a", lang.SBN, 1, 2500), invented(t, "b", lang.SBN, 2, 2100)))
	for id, want := range map[string][]int{"id5": {0, 3}, "id1500": {1, 4}, "id2499": {2}, "id2500": nil} {
		var got []int
		for segment := range b.Segments() {
			if must(b.MayHold(int(facts.DocRelation), segment, 2, b.pool.Symbol(id))) {
				got = append(got, segment)
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s may be in segments %v, want %v", id, got, want)
		}
	}
}

func TestDocumentOfAnAnchor(t *testing.T) {
	b := must(New(invented(t, "a", lang.FunQL, 1, 10), invented(t, "b", lang.SBN, 2, 1500)))
	for _, row := range rowsOf(b, int(facts.ConceptRelation), 2) {
		at, d := b.Locate(row[0]), must(b.Document(row[0]))
		if lemma, _ := b.pool.AsSymbol(row[2]); at.Corpus.Name != "b" || d.ID != fmt.Sprint("id", at.Record) || d.Graph.Concepts[at.Number].Lemma != lemma {
			t.Fatalf("%s is at %+v, in %+v", lemma, at, d)
		}
	}
}

func TestRealCorpora(t *testing.T) {
	data := testenv.Data(t)
	for path, want := range map[string]map[string]int{
		// Smatch finds 20,986 triples: a label and a member edge for each concept, and the rest one each.
		"pmb/5.1.0/en/test.sbn":           {"doc": 1195, "concept": 5808, "triples": 20986},
		"geoquery/query-split/train.json": {"doc": 519, "meaning": 519, "ill_formed": 0},
	} {
		b := must(New(build(t, "c", format.Input{Path: filepath.Join(data, path)})))
		checkContract(t, b)
		got := map[string]int{}
		for relation, declared := range Schema() {
			got[declared.Name] = must(b.Statistics(relation)).Rows
		}
		for _, name := range strings.Fields("concept in_box box link arc constant embeds") {
			got["triples"] += got[name]
		}
		maps.DeleteFunc(got, func(name string, _ int) bool { _, ok := want[name]; return !ok })
		if !maps.Equal(got, want) {
			t.Errorf("%s has %v, want %v", path, got, want)
		}
	}
}

//go:build unix

package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/tree"
)

// tables gives DuckDB's columns. Documents, nodes and boxes are dense integers in corpus order.
var tables = []string{
	"doc(d INTEGER, corpus VARCHAR, id VARCHAR, text VARCHAR)",
	"token(d INTEGER, i INTEGER, word VARCHAR)",
	"concept(n INTEGER, d INTEGER, lemma VARCHAR, pos VARCHAR, sense INTEGER, position INTEGER)",
	"in_box(n INTEGER, b INTEGER)",
	"role(n INTEGER, label VARCHAR, m INTEGER)",
	"constant(n INTEGER, label VARCHAR, value VARCHAR)",
	"embeds(n INTEGER, label VARCHAR, b INTEGER)",
	"link(b1 INTEGER, label VARCHAR, b2 INTEGER)",
	"funql_doc(d INTEGER, text VARCHAR)",
	"funql_node(n INTEGER, d INTEGER, functor VARCHAR)",
	"funql_child(n INTEGER, i INTEGER, m INTEGER)",
	"cogs_doc(d INTEGER, text VARCHAR)",
	"cogs_node(n INTEGER, d INTEGER, functor VARCHAR)",
	"cogs_child(n INTEGER, i INTEGER, m INTEGER)",
	"amr_concept(n INTEGER, d INTEGER, lemma VARCHAR, name VARCHAR)",
	"amr_role(n INTEGER, label VARCHAR, m INTEGER)",
	"edge(x INTEGER, y INTEGER)",
	"parent(p INTEGER, c INTEGER)",
}

// plainTSV has DuckDB's options for a table with no quotes and no header.
const plainTSV = "DELIMITER '\t', QUOTE '', ESCAPE '', HEADER false"

// files writes the corpora for graft, and the same facts as tables for DuckDB.
type files map[string]*bufio.Writer

func (f files) row(table string, fields ...string) {
	fmt.Fprintln(f[table+".tsv"], strings.Join(fields, "\t"))
}

var number = strconv.Itoa

func writeData(dir string) {
	if *data == "" {
		log.Fatal("say where the corpora are, with -data or GRAFT_DATA")
	}
	check(os.MkdirAll(dir, 0o777))
	f := files{}
	names := []string{"first.sbn", "second.sbn", "funql.tsv", "cogs.tsv", "amr.amr", "load.sql"}
	load := ""
	for _, table := range tables {
		name, _, _ := strings.Cut(table, "(")
		names = append(names, name+".tsv")
		load += fmt.Sprintf("CREATE TABLE %s; COPY %s FROM '%[2]s.tsv' (%s, AUTO_DETECT false);\n", table, name, plainTSV)
	}
	for _, name := range names {
		file, err := os.Create(filepath.Join(dir, name))
		check(err)
		f[name] = bufio.NewWriter(file)
		defer func() { check(errors.Join(f[name].Flush(), file.Close())) }()
	}
	fmt.Fprint(f["load.sql"], load)
	f.writeGraphs()
	f.writePMB()
	f.writeAMR()
	f.writeTrees("funql", "geoquery/raw/geoFunql-en.corpus", 36**repeat)
	f.writeTrees("cogs", "cogs/train.tsv", *repeat)
}

func readDocuments(pattern string) (documents []corpora.Document) {
	paths, _ := filepath.Glob(filepath.Join(*data, pattern))
	if paths == nil {
		log.Fatalf("%s has no %s", *data, pattern)
	}
	var inputs []format.Input
	for _, path := range paths {
		inputs = append(inputs, format.Input{Path: path})
	}
	corpus, _, err := format.Read(context.Background(), inputs, format.ReadOptions{})
	check(err)
	for _, record := range corpus.Records {
		documents = append(documents, corpora.Analyze(corpus.Notation, record))
	}
	return documents
}

// writePMB leaves out the documents with a dangling index, and divides the copies of the rest between two corpora.
// Each copy has its own ids, and some words of its own.
func (f files) writePMB() {
	documents := readDocuments("pmb/5.1.0/??/*.sbn")
	documents = slices.DeleteFunc(documents, func(d corpora.Document) bool { return d.IllFormed != "" && d.IllFormed != "cycle" })
	concepts, boxes := 0, 0
	total := len(documents) * *repeat
	for d := range total {
		record := documents[d%len(documents)].Record
		round := d / len(documents)
		corpus := []string{"first", "second"}[2*d/total]
		record.ID = fmt.Sprintf("p%02d/d%04d", d/10_000, d%10_000)
		record.Text = respell(record.Text, round, "")
		record.Meaning = respell(record.Meaning, round, ".")
		document := corpora.Analyze(documents[0].Notation, record)
		fmt.Fprintf(f[corpus+".sbn"], "%s\n%s\n%s\n\n", document.ID, document.Text, document.Meaning)
		f.row("doc", number(d), corpus, document.ID, document.Text)
		for i, t := range document.Tokens {
			f.row("token", number(d), number(i), t.Word)
		}
		g := document.Graph
		for i, c := range g.Concepts {
			n := number(concepts + i)
			f.row("concept", n, number(d), c.Lemma, c.Pos, c.Sense, number(i))
			f.row("in_box", n, number(boxes+c.Box))
			for j, e := range c.Edges {
				switch {
				case slices.Contains(c.Edges[:j], e):
				case e.Kind == graph.ToConcept:
					f.row("role", n, e.Label, number(concepts+e.Target))
				case e.Kind == graph.ToBox:
					f.row("embeds", n, e.Label, number(boxes+e.Target))
				default:
					f.row("constant", n, e.Label, e.Text)
				}
			}
		}
		for b, box := range g.Boxes {
			if from, ok := g.Parent(b); ok {
				f.row("link", number(boxes+from), box.Separator, number(boxes+b))
			}
		}
		concepts += len(g.Concepts)
		boxes += len(g.Boxes)
	}
}

// respell makes the vocabulary grow with the corpus. In each round of copying but the first, it gives a new spelling
// to a third of the words that have six letters or more and are followed by the given mark.
func respell(text string, round int, mark string) string {
	fields := strings.Split(text, " ")
	for i, field := range fields {
		rest := strings.TrimLeftFunc(field, unicode.IsLetter)
		word := strings.TrimSuffix(field, rest)
		if round > 0 && len(word) >= 6 && strings.HasPrefix(rest, mark) && xxhash.Sum64String(word+number(round))%3 == 0 {
			_, initial := utf8.DecodeRuneInString(word)
			fields[i] = field[:initial] + string([]rune{'a' + rune(round%26), 'a' + rune(round/26%26)}) + field[initial:]
		}
	}
	return strings.Join(fields, " ")
}

// writeAMR repeats The Little Prince until it has about as many concepts as the PMB's documents.
func (f files) writeAMR() {
	documents := readDocuments("amr/prince.amr")
	concepts := 0
	for d, document := range slices.Repeat(documents, 15**repeat) {
		fmt.Fprintf(f["amr.amr"], "# ::id %d\n# ::snt %s\n%s\n\n", d, document.Text, document.Meaning)
		for i, c := range document.Graph.Concepts {
			f.row("amr_concept", number(concepts+i), number(d), c.Lemma, c.String())
			for j, e := range c.Edges {
				repeats := func(other graph.Edge) bool {
					return other.Kind == e.Kind && other.Label == e.Label && other.Target == e.Target
				}
				if e.Kind == graph.ToConcept && !slices.ContainsFunc(c.Edges[:j], repeats) {
					f.row("amr_role", number(concepts+i), e.Label, number(concepts+e.Target))
				}
			}
		}
		concepts += len(document.Graph.Concepts)
	}
}

// writeTrees writes so many copies of a corpus of trees, to the file and the tables that start with name.
func (f files) writeTrees(name, pattern string, copies int) {
	documents := readDocuments(pattern)
	nodes := 0
	for d, document := range slices.Repeat(documents, copies) {
		f.row(name, document.Text, document.Meaning)
		f.row(name+"_doc", number(d), document.Text)
		var write func(*tree.Term)
		write = func(t *tree.Term) {
			n := number(nodes)
			nodes++
			f.row(name+"_node", n, number(d), t.Name)
			for i, argument := range t.Args {
				f.row(name+"_child", n, number(i), number(nodes))
				write(argument)
			}
		}
		write(document.Term)
	}
}

// writeGraphs writes a random graph of 2,000 nodes and 10,000 edges, and one of
// 14 layers of 600 nodes in which each node draws two parents from the layer above.
func (f files) writeGraphs() {
	state := uint64(1)
	below := func(n int) int { // SplitMix64, which any language can repeat
		state += 0x9E3779B97F4A7C15
		z := (state ^ state>>30) * 0xBF58476D1CE4E5B9
		z = (z ^ z>>27) * 0x94D049BB133111EB
		return int((z ^ z>>31) % uint64(n))
	}
	edges, parents := map[[2]int]bool{}, map[[2]int]bool{}
	add := func(table string, seen map[[2]int]bool, a, b int) {
		if !seen[[2]int{a, b}] {
			seen[[2]int{a, b}] = true
			f.row(table, number(a), number(b))
		}
	}
	for len(edges) < 10_000 {
		add("edge", edges, below(2000), below(2000))
	}
	const layer = 600
	for c := layer; c < 14*layer; c++ {
		for range 2 {
			add("parent", parents, (c/layer-1)*layer+below(layer), c)
		}
	}
}

package draw

import (
	"encoding/xml"
	"errors"
	"io"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang"
)

func picture(notation *lang.Notation, record corpora.Record) Picture {
	document := corpora.Analyze(notation, record)
	return Picture{Document: &document, Name: "<b>d"}
}

func mustDraw(t *testing.T, p Picture, style Style) string {
	t.Helper()
	drawn, err := p.Draw(style, 0)
	if err != nil {
		t.Fatal(err)
	}
	return drawn
}

// textOf parses markup strictly, and returns its text. It allows only the elements that draw makes.
func textOf(t *testing.T, markup string) string {
	t.Helper()
	var text strings.Builder
	for decoder := xml.NewDecoder(strings.NewReader(markup)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String()
		} else if err != nil {
			t.Fatalf("%v in %s", err, markup)
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.StartElement:
			if !slices.Contains(strings.Fields("figure figcaption small mark p div svg title g rect path text"), token.Name.Local) {
				t.Fatalf("element %s in %s", token.Name.Local, markup)
			}
		}
	}
}

// check draws a document in every style, and looks for each of its nodes.
func check(t *testing.T, p Picture) {
	t.Helper()
	var names []string
	if p.Graph != nil {
		for _, c := range p.Graph.Concepts {
			names = append(names, render.Harmless(c.String()))
		}
	} else {
		for _, b := range p.branches() {
			names = append(names, b.label)
		}
	}
	usual := strings.TrimPrefix(mustDraw(t, p, Usual), p.heading())
	for _, drawn := range []string{usual, mustDraw(t, p, Indented), textOf(t, mustDraw(t, p, SVG)), textOf(t, p.Figure(render.Drawings{}))} {
		for _, name := range names {
			if !strings.Contains(drawn, name) {
				t.Fatalf("%s lacks %s:\n%s", p.Meaning, name, drawn)
			}
		}
	}
	if all := usual + mustDraw(t, p, Indented) + mustDraw(t, p, DOT); strings.ContainsAny(all, "\x1b\a") {
		t.Fatalf("a control character in %q", all)
	}
	if p.Graph == nil || p.isRooted() {
		return
	}
	if n := strings.Count(usual, "┌"); n != len(p.Graph.Boxes) {
		t.Fatalf("%s has %d boxes drawn:\n%s", p.Meaning, n, usual)
	}
	columns := 0
	for line := range strings.Lines(usual) {
		if strings.HasPrefix(line, "┌") {
			columns = render.Width(line)
		} else if render.Width(line) != columns {
			t.Fatalf("a ragged box:\n%s", usual)
		}
	}
}

const hostile = "<script>alert(\"&amp;\")</script> 猫 \x1b[2J e\u0301 👩‍🔬 \uffff"

func TestGraphsWithoutBoxesDraw(t *testing.T) {
	const meaning = "(a / <i>-01~e.0 :<b>\x1b 1 :mod b :op1 (b / 猫~e.1 :\a<u> a :op1 \"<b>&\\\"\" :mod (c / c :mod c)) :op2 (d / d))"
	for end := range meaning + " " {
		check(t, picture(lang.Penman, corpora.Record{Text: hostile, Meaning: meaning[:end]}))
	}
}

func TestAnyGraphDraws(t *testing.T) {
	pieces := []string{
		"cat.n.01", "猫.n.01", "<i>.v.01", "see.v.01 Agent -1", "a.a.01 Theme +0", "b.n.01 Theme +2 Of -9", `c.n.01 Name "<b>&\"`,
		"say.v.01 Proposition >1", "d.v.01 Proposition <1", "e.v.01 Proposition <0", "NEGATION <1", "NEGATION >1",
		"POSSIBILITY <2", "CONTINUATION <0", "CONTRAST <1", "CONJUNCTION <9", "é\a.n.01 EQU \x1b",
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var meaning []string
		for range random.IntN(9) {
			meaning = append(meaning, pieces[random.IntN(len(pieces))])
		}
		if random.IntN(10) == 0 {
			meaning = append(meaning, "Agent")
		}
		check(t, picture(lang.SBN, corpora.Record{Text: hostile, Meaning: strings.Join(meaning, " ")}))
	}
	check(t, picture(lang.SBN, corpora.Record{Meaning: strings.Repeat("a.n.01 NEGATION <1 ", 100)}))
}

func TestAnyTreeDraws(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	categories := []string{"f", "g", "h", "k", "州", "id#'<b>'"}
	for _, program := range []string{"", "f(g(", "f", "f(g(h(k())), 州(id('<b>'), all))", "f(g(), h(), k(州, id('<b>')))"} {
		for range 50 {
			record := corpora.Record{Text: hostile, Meaning: program}
			for word, category := range random.Perm(len(categories)) {
				if random.IntN(3) > 0 {
					record.Spans = append(record.Spans, corpora.Span{From: word, To: word, Type: categories[category]})
				}
			}
			check(t, picture(lang.FunQL, record))
		}
	}
}

func TestRealDocumentsDraw(t *testing.T) {
	for _, path := range []string{"geoquery/query-split/test.json", "pmb/5.1.0/en/test-long.sbn", "pmb/predictions/en-long.byt5.sbn"} {
		corpus, _, err := format.Read(t.Context(), []format.Input{{Path: filepath.Join(testenv.Data(t), path)}}, format.ReadOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if len(corpus.Records) == 0 {
			t.Errorf("%s has no records", path)
		}
		for _, record := range corpus.Records {
			check(t, picture(corpus.Notation, record))
		}
	}
}

func TestLitNodes(t *testing.T) {
	p := picture(lang.SBN, corpora.Record{Text: "Él <b> cat sleeps.", Meaning: "cat.n.01 NEGATION <1 sleep.v.01 Agent -1"})
	p.Nodes, p.Boxes = []int{0}, []int{1}
	figure := p.Figure(render.Drawings{})
	if want := "Él &lt;b&gt; <mark>cat</mark> <mark>sleeps</mark>."; !strings.Contains(figure, want) || strings.Count(figure, litStroke) != 2 {
		t.Errorf("want %s, and a card and a box lit, in %s", want, figure)
	}
}

func TestWideTreeIsIndented(t *testing.T) {
	p := picture(lang.FunQL, corpora.Record{Text: "one two three", Meaning: "f(g())", Spans: []corpora.Span{{Type: "f"}}})
	if got, _ := p.Draw(Tree, 10); got != mustDraw(t, p, Indented) || got == mustDraw(t, p, Tree) {
		t.Errorf("got\n%s", got)
	}
}

func TestHugeMeaningIsRefused(t *testing.T) {
	p := picture(lang.SBN, corpora.Record{Meaning: strings.Repeat("a.n.01 EQU +1 ", maxParts)})
	if _, err := p.Draw(SVG, 0); err == nil || !strings.Contains(p.Figure(render.Drawings{}), "indented") {
		t.Error("it was drawn")
	}
}

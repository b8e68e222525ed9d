package lang_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/tree"
)

// Each text is read as the term beside it, and is printed back as it is.
var treeCases = []struct {
	notation   *lang.Notation
	text, term string
}{
	{lang.SExpr, "( lambda $0 e ( from $0 ci0 ) )", "lambda[$0 e from[$0 ci0]]"},
	{lang.SExpr, "(size:<lo,i> $0)", "size:<lo,i>[$0]"},
	{lang.SExpr, "(ORDER i'd like (NUMBER 2 ) )", "ORDER[i'd like NUMBER[=2]]"},
	{lang.SExpr, "((f) () 007 2.50 2.5 -0 0.0 99999999999999999999)", "[f[] [] 007 2.50 =2.5 -0 =0.0 99999999999999999999]"},
	{lang.SExpr, `(Yield :output #(Name "a (b) \" c"))`, `Yield[:output #[Name["a (b) \" c"]]]`},
	{lang.SExpr, "^Unit (^(Event) Empty (^ 2 3))", "^Unit[[^[Event[] Empty] ^[=2 =3]]]"},
	{lang.TOP, `[IN:SET set " [SL:TIME (at) 2 ] . ]`, `IN:SET[set " SL:TIME[(at) 2] .]`},
	{lang.TOP, "[IN:GET [SL:WHAT rain]]", "IN:GET[SL:WHAT[rain]]"},
	{lang.COGS, "give ( agent = * boy , theme = * cake ( nmod . on = table ) )", "give[agent[*[boy]] theme[*[cake[nmod.on[table]]]]]"},
	{lang.COGS, "run(agent = Emma)", "run[agent[Emma]]"},
	{lang.ReCOGS, "Liam ( 0 ) ; box ( 4 )", ";[Liam[=0] box[=4]]"},
	{lang.ReCOGS, "box ( x _ 1 ) AND burn . theme ( x _ 2 , x _ 1 )", "AND[box[x_1] burn.theme[x_2 x_1]]"},
	{lang.ReCOGS, "* owl ( 1 ) ; nap ( 2 ) AND agent ( 2 , 1 )", ";[*[owl[=1]] AND[nap[=2] agent[=2 =1]]]"},
	{lang.ReCOGS, "LAMBDA a . LAMBDA e . run . agent ( e , a )", "LAMBDA[a LAMBDA[e run.agent[e a]]]"},
	{lang.FunQL, "job ( ANS ) , loc ( ANS , ely )", ",[job[ANS] loc[ANS ely]]"},
	{lang.FunQL, "f(A,(p(A),q(A);r(A);s(A,'B')))", `f[A ;[,[p[A] q[A]] r[A] s[A "B"]]]`},
	{lang.FunQL, "f(k('St Mary's'),k('Queens' Hall'),k('Ely'),d(NEAR))", "f[k[St Mary's] k[Queens' Hall] k[Ely] d[NEAR]]"},
	{lang.Tokens, `SELECT MAX( "a b" ) 007 7`, `tokens[SELECT MAX( "a b" ) 007 =7]`},
	{lang.FunQL, `_answer ( A , ( _state ( A ) , \+ ( _loc ( B , A ) , _id ( ' new york ' ) ) ) )`, `_answer[A ,[_state[A] \+[,[_loc[B A] _id[new york]]]]]`},
	{lang.FunQL, `answer(State,(not((p(A))),\+q(007,'a b')))`, `answer[State ,[not[,[p[A]]] \+[q[007 a b]]]]`},
	{lang.FunQL, "f(2.50, 2.5, -0, g('7'), 99999999999999999999)", "f[2.50 =2.5 -0 g[7] 99999999999999999999]"},
}

// outline spells a term in no notation, with = before a number.
func outline(t *tree.Term) string {
	switch {
	case t == nil:
		return ""
	case t.Kind == tree.Number:
		return "=" + t.Name
	case t.Kind == tree.Name:
		return t.Name
	}
	var args []string
	for _, arg := range t.Args {
		args = append(args, outline(arg))
	}
	return fmt.Sprint(t.Name, args)
}

func squeezed(s string) string { return strings.Join(strings.Fields(s), "") }

func styleOf(n *lang.Notation, texts ...string) *tree.Style {
	if n.DetectStyle == nil {
		return new(tree.Style)
	}
	return new(n.DetectStyle(slices.Values(texts)))
}

func TestTextsWithOneSkeletonKeepTheirOwnWords(t *testing.T) {
	for _, c := range treeCases {
		for _, text := range []string{c.text, "  " + strings.ReplaceAll(c.text, "a", "aaa")} {
			term, err := c.notation.ParseTree(text)
			got := strings.ReplaceAll(outline(term), "aaa", "a")
			if err != nil || got != c.term || strings.Count(outline(term), "a") != strings.Count(text, "a") {
				t.Errorf("%s is read as %s, %v", text, outline(term), err)
			}
		}
	}
}

func TestTreesAreReadAndPrinted(t *testing.T) {
	for _, c := range treeCases {
		term, err := c.notation.ParseTree(c.text)
		if err != nil || outline(term) != c.term {
			t.Errorf("%s is read as %s, %v; want %s", c.text, outline(term), err, c.term)
			continue
		}
		printed := string(c.notation.AppendTree(nil, styleOf(c.notation, c.text), term))
		if printed != c.text {
			t.Errorf("%s is printed as %s", c.text, printed)
		}
		got := lang.Recognize(c.text)
		if got != c.notation && c.notation != lang.Tokens {
			t.Errorf("%s is taken for %v", c.text, got)
		}
	}
}

func TestTheParserSaysWhatIsAVariable(t *testing.T) {
	for text, want := range map[string]string{
		"answer(A,(a(A),b(B,'C'),c(_12,_,Texas)))":            "A A B _12",
		"answer(State,state(State))":                          "State State",
		"job(ANS), loc(ANS,cityid(Ely)), near(cityid(Ely))":   "ANS ANS",
		"dist(q(maxdist(NEAR)),q(maxdist(NEAR)),language(C))": "",
		"near(name('Paris'),name('Paris'))":                   "",
		"(lambda $0:e (near $0 $1 x0))":                       "$0 $0 $1",
		"(f (lambda s (var s)) s)":                            "s s",
		"(let (x0 (A x1) x1 (B x0)) (C x0 x1))":               "x0 x1 x0 x0 x1",
		"(f (lambda (^Event x0) (g x0 Event)))":               "x0 x0",
		"(ORDER (PRICE $5 ) (TIP $5 ) )":                      "",
		"(Cost (Under $5))":                                   "",
		"see . agent ( x _ 1 , Emma )":                        "x_1",
	} {
		var got []string
		for node := range must(lang.Recognize(text).ParseTree(text)).Preorder() {
			if node.Variable {
				got = append(got, node.VariableName())
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s has the variables %q, want %s", text, got, want)
		}
	}
}

func TestOtherTextsAreNoTrees(t *testing.T) {
	for _, text := range []string{
		"(w / want-01 :ARG0 (b / boy))", "(w/want-01 :ARG0 (b/boy))", "(see above)", "(a) Which state (if any)?", "[1, 2]", "[laughs] yes",
		"I_JUMP I_JUMP", "Select a river from Ohio",
	} {
		n := lang.Recognize(text)
		if n != nil && n.Shape == lang.Tree {
			t.Errorf("%s is taken for %v", text, n)
		}
	}
}

func TestBrokenTrees(t *testing.T) {
	for _, c := range []struct {
		notation            *lang.Notation
		text, want, partial string
	}{
		{lang.SExpr, "(f (g a)", `column 9: the program ends before its last ")"`, "f[g[a]]"},
		{lang.SExpr, "(f a))", `column 6: unexpected ")"`, "f[a]"},
		{lang.SExpr, "(f a) g", `column 7: unexpected "g"`, "f[a]"},
		{lang.SExpr, "two words", `column 5: unexpected "words"`, "two"},
		{lang.SExpr, `(f "a)`, "column 4: this quote is never closed", ""},
		{lang.SExpr, strings.Repeat("(", 1e6), "column 1001: nested more than 1000 deep", ""},
		{lang.SExpr, strings.Repeat("# ", 2000) + "(a)", "column 1: nested more than 1000 deep", ""},
		{lang.SExpr, "(" + strings.Repeat("a ", tree.MaxNodes+1) + ")", "column 200002: more than 100000 subterms", ""},
		{lang.TOP, "[IN:A [SL:B c ]", `column 16: the program ends before its last "]"`, "IN:A[SL:B[c]]"},
		{lang.TOP, "[IN:A [ ] ]", "column 7: this bracket has no label", "IN:A[[]]"},
		{lang.TOP, "word", `column 1: expected "["`, ""},
		{lang.COGS, "eat ( agent = boy , cake )", `column 21: unexpected "cake"`, "eat[agent[boy]]"},
		{lang.COGS, "eat ( agent = )", `column 15: unexpected ")"`, "eat"},
		{lang.COGS, strings.Repeat("a ( b = ", 1e4), "column 8003: nested more than 1000 deep", ""},
		{lang.ReCOGS, "owl ( 1 ) AND", `column 14: the program ends before its last ")"`, "owl[=1]"},
		{lang.ReCOGS, "owl ( 1 ) nap ( 2 )", `column 11: unexpected "nap"`, "owl[=1]"},
		{lang.FunQL, "f(a),train", `column 5: unexpected ","`, "f[a]"},
		{lang.FunQL, `book(city="Oslo, Norway")`, `column 6: "city=\"Oslo" is no name: keyword arguments, lists and infix operators are not read`, "book[]"},
		{lang.FunQL, "f(g(a), [b, c])", `column 9: "[b" is no name: keyword arguments, lists and infix operators are not read`, "f[g[a]]"},
		{lang.Tokens, " ", "column 2: the program is empty", ""},
		{lang.Tokens, strings.Repeat("a ", 2e5), "column 200001: more than 100000 subterms", ""},
		{lang.FunQL, strings.Repeat(`\+`, 1e5), "column 2001: nested more than 1000 deep", ""},
	} {
		term, err := c.notation.ParseTree(c.text)
		if err == nil || err.Error() != c.want || outline(term) != c.partial {
			t.Errorf("%.30s is read as %.30s, %v; want %s, %s", c.text, outline(term), err, c.partial, c.want)
		}
	}
}

var realTrees = []struct {
	pattern  string
	notation *lang.Notation
	column   int
}{
	{"logic/*lambda*", lang.SExpr, 1}, {"logic/overnight*", lang.SExpr, 1}, {"logic/*prolog*", lang.FunQL, 1},
	{"top/hinglish*", lang.TOP, 2}, {"top/hinglish*", lang.TOP, 3}, {"cogs/[tg]*.tsv", lang.COGS, 1},
	{"logic/*sql*", lang.Tokens, 1}, {"logic/*sql*", lang.SQL, 1}, {"cogs/*dev*", lang.Tokens, 1}, {"cogs/*dev*", lang.ReCOGS, 1},
	{"lispress/*.tgt", lang.SExpr, 0}, {"nlmaps/*.mrl", lang.FunQL, 0},
}

// eachRealColumn visits the meanings of each real file.
func eachRealColumn(t testing.TB, visit func(name string, n *lang.Notation, texts []string)) {
	for _, c := range realTrees {
		for _, path := range testenv.Glob(t, filepath.Join(testenv.Data(t), c.pattern)) {
			var texts []string
			for line := range strings.Lines(string(must(os.ReadFile(path)))) {
				if !strings.HasPrefix(line, "en_query") {
					texts = append(texts, strings.TrimSpace(strings.Split(line, "\t")[c.column]))
				}
			}
			visit(filepath.Base(path), c.notation, texts)
		}
	}
}

func TestRealTreesArePrintedAsWritten(t *testing.T) {
	eachRealColumn(t, func(name string, n *lang.Notation, texts []string) {
		style := styleOf(n, texts...)
		for _, text := range texts {
			term, err := n.ParseTree(text)
			if err != nil {
				t.Errorf("%s: %s: %v", name, text, err)
				continue
			}
			printed := string(n.AppendTree(nil, style, term))
			if squeezed(printed) != squeezed(text) {
				t.Errorf("%s: %s is printed as %s", name, text, printed)
			}
		}
	})
}

func TestJumbledTreesReadBackTheSame(t *testing.T) {
	for n, vocabulary := range map[*lang.Notation]string{
		lang.FunQL:  `f( f( g(A) g(A,B) ( ) ) ) , , , ; \+ a A _1 State 'A' 'State' 'a;b' 'a=b' 'd'a' 'a'~b' 1 '1'`,
		lang.SExpr:  `( ( ( ) ) ) lambda let x0 $0 $0:e ^ ^T Type # :k "a" 1 : (x0) ()`,
		lang.ReCOGS: `a(1) b(x~_~1,2) a . _ ( ) , ; ; AND AND * LAMBDA~a~. LAMBDA 1`,
	} {
		random := rand.New(rand.NewPCG(1, 2))
		pieces := strings.Fields(vocabulary)
		parsed := 0
		for range 30_000 {
			text := ""
			for range 1 + random.IntN(8) {
				text += strings.ReplaceAll(pieces[random.IntN(len(pieces))], "~", " ") + " "
			}
			term, err := n.ParseTree(text)
			if err != nil {
				continue
			}
			parsed++
			for _, style := range []*tree.Style{{}, styleOf(n, text)} {
				printed := string(n.AppendTree(nil, style, term))
				again, err := n.ParseTree(printed)
				if err != nil || !tree.Equal(again, term) {
					t.Errorf("%q is printed as %q, which is read as %s, %v", text, printed, outline(again), err)
				}
			}
		}
		if parsed < 500 {
			t.Errorf("only %d texts are in %s", parsed, n)
		}
	}
}

func BenchmarkParseTree(b *testing.B) {
	eachRealColumn(b, func(name string, n *lang.Notation, texts []string) {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				must(n.ParseTree(texts[i%len(texts)]))
			}
		})
	})
}

func FuzzSExpr(f *testing.F)  { fuzzTrees(f, lang.SExpr) }
func FuzzTOP(f *testing.F)    { fuzzTrees(f, lang.TOP) }
func FuzzCOGS(f *testing.F)   { fuzzTrees(f, lang.COGS) }
func FuzzReCOGS(f *testing.F) { fuzzTrees(f, lang.ReCOGS) }
func FuzzTokens(f *testing.F) { fuzzTrees(f, lang.Tokens) }

// fuzzTrees checks that what parses is printed as it was written, up to white space, and is read back as the same term.
func fuzzTrees(f *testing.F, n *lang.Notation) {
	for _, c := range treeCases {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		term, err := n.ParseTree(text)
		if err != nil {
			if fault.ReasonOf(err) == "" {
				t.Fatalf("%q has an error without a reason: %v", text, err)
			}
			return
		}
		for _, style := range []*tree.Style{{}, styleOf(n, text)} {
			printed := string(n.AppendTree(nil, style, term))
			again, err := n.ParseTree(printed)
			if err != nil || outline(again) != outline(term) || squeezed(printed) != squeezed(text) {
				t.Fatalf("%q is printed as %q, which is read as %s, %v", text, printed, outline(again), err)
			}
		}
	})
}

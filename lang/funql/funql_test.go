package funql

import (
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/lang/tree"
)

func TestParse(t *testing.T) {
	for src, want := range map[string]string{
		"answer ( cityid ( 'new york', _ ) )":     "answer(cityid('new york', _))",
		"answer ( cityid ( st.  louis , mo ) )":   "answer(cityid('st. louis', mo))",
		"stateid ( ' new york ' )":                "stateid('new york')",
		`stateid("texas")`:                        "stateid(texas)",
		"stateid(‘texas’)":                        "stateid(texas)",
		"stateid(Île-de-France, 北京, münchen)":     "stateid('Île-de-France', 北京, münchen)",
		`c(d'a, 'd'a', 'd''a', 'd\'a', "d'a")`:    `c('d\'a', 'd\'a', 'd\'a', 'd\'a', 'd\'a')`,
		"i_and ( i_jump ( ) , i_left )":           "i_and(i_jump(), i_left)",
		"elevation_2(0, '0', -2.5, 010, 1st, '')": "elevation_2(0, '0', -2.5, 010, '1st', '')",
		"'a b'('(', ',')":                         "'a b'('(', ',')",
		"all":                                     "all",
	} {
		term, err := Parse(src)
		if err != nil || format(term) != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", src, term, err, want)
		}
	}
}

func TestErrors(t *testing.T) {
	for _, test := range []struct{ src, want, partial string }{
		{" ", "column 2: the program is empty", ""},
		{"f(a, )", `column 6: an argument is missing before ")"`, "f(a)"},
		{"f(,a)", `column 3: an argument is missing before ","`, "f()"},
		{"é(g(a)", `column 7: the program ends before its last ")"`, "é(g(a))"},
		{"f(g(a,", `column 7: the program ends before its last ")"`, "f(g(a))"},
		{"f(a))", `column 5: unexpected ")"`, "f(a)"},
		{"f(g(a) h(b))", `column 8: unexpected "h"`, "f(g(a))"},
		{"f('a)", "column 3: this quote is never closed", ""},
		{"f(state city(all))", `column 8: expected a bracket or a comma after "state"`, "f()"},
		{"just some words", `column 5: expected a bracket or a comma after "just"`, ""},
		{strings.Repeat("f(", 1_000_000), "column 2002: nested more than 1000 deep", ""},
		{"f(" + strings.Repeat("a,", tree.MaxNodes), "column 200001: more than 100000 subterms", ""},
	} {
		term, err := Parse(test.src)
		partial := ""
		if term != nil {
			partial = format(term)
		}
		if err == nil || err.Error() != test.want || partial != test.partial {
			t.Errorf("Parse(%.20q) = %q, %v; want %q, %s", test.src, partial, err, test.partial, test.want)
		}
	}
}

var spellings = [][]string{
	{"answer ( exclude ( city ( all ) , cityid ( 'new york', _ ) ) )", "answer ( cityid ( 'erie', 'pa' ) )"},
	{"answer ( exclude ( city ( all ) , cityid ( new york, _ ) ) )", "answer ( cityid ( st. louis, mo ) )"},
	{"answer(exclude(city(all), cityid('austin', _)))", "answer(elevation_2(0))"},
	{"answer(cityid('new york',ny))", "answer(cityid(austin,_))"},
	{"i_and ( i_jump ( ) , i_run ( i_left , i_around ) )"},
	{"answer ( cityid ( ' new york ' , _ ) )", "answer ( cityid ( ' austin ' , ' tx ' ) )"},
	{`paint(riverid("red"), colour(red))`},
}

func TestProgramsAreWrittenAsTheyCame(t *testing.T) {
	for _, corpus := range spellings {
		style := DetectStyle(slices.Values(corpus))
		for _, src := range corpus {
			term, err := Parse(src)
			if err != nil {
				t.Fatal(err)
			}
			got := string(Append(nil, &style, term))
			if got != src {
				t.Errorf("%s is written as %s in %+v", src, got, style)
			}
		}
	}
}

// FuzzParse checks that what parses is printed, in any style, as the same term.
func FuzzParse(f *testing.F) {
	var styles []tree.Style
	for _, corpus := range spellings {
		styles = append(styles, DetectStyle(slices.Values(corpus)))
		f.Add(corpus[0])
	}
	f.Add(`answer(A, (p(A, 007), \+ (q(A), \+ r)))`)
	f.Add(`f('\ a ', ' \\ ', “x”, 'a\tb', 1(2), 'a ''b')`)
	f.Fuzz(func(t *testing.T, src string) {
		own := DetectStyle(slices.Values([]string{src}))
		term, err := Parse(src)
		if err != nil {
			return
		}
		for _, style := range append(slices.Clip(styles), tree.Style{}, own) {
			printed := string(Append(nil, &style, term))
			again, err := Parse(printed)
			if err != nil || !slices.EqualFunc(slices.Collect(again.Preorder()), slices.Collect(term.Preorder()), sameNode) {
				t.Fatalf("%q is printed as %q, which parses as %v, %v", src, printed, again, err)
			}
		}
	})
}

func sameNode(a, b *tree.Term) bool {
	return a.Kind == b.Kind && a.Name == b.Name && len(a.Args) == len(b.Args)
}

func format(t *tree.Term) string { return string(Append(nil, new(tree.Style), t)) }

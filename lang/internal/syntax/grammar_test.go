package syntax

import (
	"strings"
	"testing"
)

// A pair is a list of just two items, and the whole text is one pair.
type pair struct {
	Whole  Place `parser:"  @List"`
	First  Place `parser:"| OpenList @( Word | List )"`
	Second Place `parser:"  @( Word | List ) CloseList"`
}

func tokensOf(text string) (tokens []Token) {
	types := Types{"(": OpenList, ")": CloseList}
	for word := range strings.FieldsSeq(text) {
		token := Token{Type: Word, Value: word}
		if kind, ok := types[word]; ok {
			token.Type = kind
		}
		tokens = append(tokens, token)
	}
	return tokens
}

// spell writes the item at a place, with its pairs as <a b>.
func spell(c Clause[pair], place *Place) string {
	if c.At(place).Type != OpenList {
		return c.At(place).Value
	}
	c = c.Inside(place)
	return "<" + spell(c, &c.Rule.First) + " " + spell(c, &c.Rule.Second) + ">"
}

func TestClausesShareTheirParses(t *testing.T) {
	grammar := NewGrammar[pair](treeTypes)
	first, _, _ := grammar.Match(tokensOf("( a b )"))
	second, _, ok := grammar.Match(tokensOf("( c ( d e ) )"))
	got := spell(second, &second.Rule.Whole)
	if !ok || got != "<c <d e>>" {
		t.Fatalf("got %s", got)
	}
	outer := second.Inside(&second.Rule.Whole)
	if outer.Inside(&outer.Rule.Second).Rule != first.Inside(&first.Rule.Whole).Rule {
		t.Error("( a b ) and ( d e ) were each parsed")
	}
}

func TestTheFirstFaultEndsTheParse(t *testing.T) {
	grammar := NewGrammar[pair](treeTypes)
	for _, c := range []struct {
		text   string
		fault  int
		before string
	}{
		{"a", 0, ""},
		{"( a b ) c", 4, "<a b>"},
		{"( ( a ) b )", 3, "<<a > >"},
		{"( ( a b c ) d e )", 4, "<<a b> >"},
		{"( a b ( c ) )", 3, "<a b>"},
		{"( a ( b", 4, "<a <b >>"},
	} {
		for range 2 { // A fault must not be remembered as a parse.
			whole, fault, ok := grammar.Match(tokensOf(c.text))
			got := spell(whole, &whole.Rule.Whole)
			if ok || fault != c.fault || got != c.before {
				t.Errorf("%s: fault at %d after %s, want %d after %s", c.text, fault, got, c.fault, c.before)
			}
		}
	}
}

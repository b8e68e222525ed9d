package funql

import (
	"math/rand/v2"
	"testing"
)

func TestWithoutNeedlessQuotes(t *testing.T) {
	for program, want := range map[string]string{
		"stateid ( 'new york' )":      "stateid ( new york )",
		"cityid ( ' st. louis ', _ )": "cityid ( st. louis, _ )",
		`'f'("Zoë", 'd\'alene')`:      "f(Zoë, d'alene)",
		"f('12', 'a, b', '', 'a  b')": "f('12', 'a, b', '', 'a  b')",
		"'two words'('a' 'b')":        "'two words'('a' 'b')",
		"f('Ely', g('C'))":            "f(Ely, g(C))",
		"f(A, (g(A, 'B'), h('x')))":   "f(A, (g(A, 'B'), h(x)))",
		"f('a', 'never closed)":       "f('a', 'never closed)",
	} {
		got := WithoutNeedlessQuotes(program)
		if got != want {
			t.Errorf("%s: got %s, want %s", program, got, want)
		}
	}
}

func TestUnquotedProgramsReadTheSame(t *testing.T) {
	pieces := []string{"f(", "(", ")", ",", " ", "'", "'a'", "'a b'", "' a '", "'1'", "'('", `"'a"`, `'a\\'`, `'a\tb'`, "“é”", "x"}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		program := ""
		for range 1 + random.IntN(4) {
			program += pieces[random.IntN(len(pieces))]
		}
		if random.IntN(4) > 0 {
			program = "f(" + program + ")"
		}
		bare := WithoutNeedlessQuotes(program)
		want, wantErr := Parse(program)
		got, err := Parse(bare)
		if (err == nil) != (wantErr == nil) || err == nil && format(got) != format(want) {
			t.Fatalf("%s became %s", program, bare)
		}
	}
}

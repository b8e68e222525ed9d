package separated

import (
	"bytes"
	"encoding/csv"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestCells(t *testing.T) {
	for _, c := range []struct{ text, csv, tsv string }{
		{`a\tb`, `a\tb`, `a\tb`},
		{"", `""`, `""`},
		{" ", `" "`, `" "`},
		{`say "no"`, `"say ""no"""`, `"say ""no"""`},
		{"a,b", `"a,b"`, "a,b"},
		{"a;=1", `"a;=1"`, "a;=1"},
		{"a\tb", "\"a\tb\"", "\"a\tb\""},
		{"=1+1", "'=1+1", "=1+1"},
		{" =1+1", "' =1+1", `" =1+1"`},
		{"@SUM(A1)", "'@SUM(A1)", "@SUM(A1)"},
		{"- Yes, sir.", `"'- Yes, sir."`, "- Yes, sir."},
		{"-3+A1", "'-3+A1", "-3+A1"},
		{"-Inf", "'-Inf", "-Inf"},
		{"'=1+1", "''=1+1", "'=1+1"},
		{"'tis", "'tis", "'tis"},
		{"'-3", "'-3", "'-3"},
		{"-3", "-3", "-3"},
		{"-2.5e-07", "-2.5e-07", "-2.5e-07"},
		{"+", "+", "+"},
	} {
		for format, want := range map[Format]string{CSV: c.csv, TSV: c.tsv} {
			got := string(format.AppendRow(nil, c.text))
			if got != want+"\n" {
				t.Errorf("%q, separated by %q: got %q, want %q", c.text, format, got, want)
			}
		}
	}
}

func TestRandomRowsReadBack(t *testing.T) {
	pieces := []string{"'", "'", "=", "-", "+", "@", "3", ".", " ", "\t", "\n", `"`, ",", `\`, "é"}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 10_000 {
		format, want := []Format{CSV, TSV}[i%2], make([]string, 1+random.IntN(3))
		for column := range want {
			for range random.IntN(5) {
				want[column] += pieces[random.IntN(len(pieces))]
			}
		}
		line := format.AppendRow(nil, want...)
		reader := csv.NewReader(bytes.NewReader(line))
		reader.Comma = rune(format)
		got, err := reader.Read()
		for column := range got {
			if format == CSV {
				got[column] = unguard(got[column])
			}
		}
		if err != nil || !slices.Equal(got, want) {
			t.Fatalf("%q was written %q and read as %q, %v", want, line, got, err)
		}
	}
}

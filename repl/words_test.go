package repl

import (
	"slices"
	"testing"
)

func TestABackslashInAPathIsKept(t *testing.T) {
	for line, want := range map[string][]string{
		`a data\geo.txt`:              {"a", `data\geo.txt`},
		`-o C:\new\train.tsv`:         {"-o", `C:\new\train.tsv`},
		`"My Data\geo.txt" 'a\b'`:     {`My Data\geo.txt`, `a\b`},
		`\\server\a "\\server\a b"`:   {`\\server\a`, `\\server\a b`},
		`--db=\\server\a`:             {`--db=\\server\a`},
		`data\`:                       {`data\`},
		`data\\geo.txt`:               {`data\geo.txt`},
		`my\ file it\'s`:              {"my file", "it's"},
		`"p(\"it's\", \$x, \"\d+\")"`: {`p("it's", $x, "\d+")`},
	} {
		if got, err := splitWords(line); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %v, want %q", line, got, err, want)
		}
	}
}

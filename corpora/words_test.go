package corpora

import (
	"fmt"
	"testing"

	"github.com/graft/graft/lang"
)

func TestWordsInAnyOrder(t *testing.T) {
	for _, c := range []struct{ text, tree, extents string }{
		{"b a", "[IN:X [SL:A a ] [SL:B b ] ]", "[{0 1} {1 1} {1 1} {0 0} {0 0}]"},
		// The longer slot has its words first.
		{"c Kiel Hbf Kiel", "[IN:X [SL:A Kiel ] [SL:B Kiel Hbf ] c ]", "[{0 3} {3 3} {3 3} {1 2} {1 1} {2 2} {0 0}]"},
		// A subtree around another's word has no extent.
		{"a c b", "[IN:X [IN:Y [SL:A a ] [SL:B b ] ] c ]", "[{0 2} {-1 -1} {0 0} {0 0} {2 2} {2 2} {1 1}]"},
		{"a", "[IN:X [SL:A a ] [SL:B a ] ]", "[]"},
	} {
		d := Analyze(lang.TOP, Record{Text: c.text, Meaning: c.tree})
		got := fmt.Sprint(d.Extents)
		if got != c.extents {
			t.Errorf("%s in %q: got %s, want %s", c.tree, c.text, got, c.extents)
		}
	}
}

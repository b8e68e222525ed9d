package top

import (
	"slices"
	"testing"
)

func TestClosingLabelsAreAStyle(t *testing.T) {
	const plain = "[IN:SET wake [SL:TIME at 6 ] [SL:DAY ] ]"
	for _, src := range []string{
		plain,
		"[IN:SET wake [SL:TIME at 6 ]SL:TIME [SL:DAY ]SL:DAY ]IN:SET",
		"[IN:SET wake [SL:TIME at 6 SL:TIME] [SL:DAY SL:DAY] IN:SET]",
	} {
		term, err := Parse(src)
		if err != nil {
			t.Fatalf("%s: %v", src, err)
		}
		got := string(Append(nil, &usual, term))
		if got != plain {
			t.Errorf("%s is read as %s", src, got)
		}
		style := DetectStyle(slices.Values([]string{src}))
		got = string(Append(nil, &style, term))
		if got != src {
			t.Errorf("%s is written as %s", src, got)
		}
	}
}

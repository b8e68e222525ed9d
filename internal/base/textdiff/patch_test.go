package textdiff

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestAPatchMakesOneTextOfAnother(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"a", "b", "é", "è", " ", "\n", "\n"}
	text := func() string {
		var b strings.Builder
		for range random.IntN(30) {
			b.WriteString(pieces[random.IntN(len(pieces))])
		}
		return b.String()
	}
	for range 5000 {
		from, to := text(), text()
		got := NewPatch(from, to).Apply(from)
		if got != to {
			t.Fatalf("the patch from %q to %q gives %q", from, to, got)
		}
	}
}

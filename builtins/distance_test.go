package builtins

import (
	"math/rand/v2"
	"testing"

	"github.com/agnivade/levenshtein"
)

func TestTheQuickEditDistanceAgreesWithThePlainOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	text := func() string {
		letters := make([]rune, r.IntN(1+r.IntN(70)))
		alphabet := []rune("abcé")[:2+r.IntN(3)]
		for i := range letters {
			letters[i] = alphabet[r.IntN(len(alphabet))]
		}
		return string(letters)
	}
	var s spelling
	compared := 0
	for range 5000 {
		a, b := text(), text()
		if !s.prepare(a) {
			continue
		}
		compared++
		if got, want := s.distance(b), levenshtein.ComputeDistance(a, b); got != want {
			t.Fatalf("from %q to %q is %d, want %d", a, b, got, want)
		}
	}
	if compared < 2000 {
		t.Errorf("only %d pairs were compared", compared)
	}
}

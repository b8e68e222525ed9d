package augment

import (
	"testing"

	"github.com/graft/graft/builtins"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/rulefile"
)

// A method that could not be drawn in batches would still be right, but would take quadratic time over a sample.
func TestQuadraticMethodsAreDrawnInBatches(t *testing.T) {
	for _, name := range []string{"subs", "subs_subtree", "subs_argument", "subs_scan", "geca", "scfg"} {
		file, err := rulefile.Open(nil, name)
		if err != nil {
			t.Fatal(err)
		}
		program, err := engine.Compile(engine.Config{Schema: bank.Schema(), Builtins: builtins.All(), Use: rulefile.Open}, file)
		if err != nil {
			t.Fatal(err)
		}
		method, err := NewMethod(program, "term_depth(Meaning, D), D < 7")
		if err != nil {
			t.Fatal(err)
		}
		if method.batching == nil || method.batching.Obstacle != nil {
			t.Errorf("%s cannot be drawn in batches", name)
		}
	}
}

func TestShuffledIsAPermutation(t *testing.T) {
	for _, total := range []uint64{1, 2, 3, 4, 5, 63, 64, 1000} {
		seen := map[uint64]bool{}
		for position := range total {
			n := shuffled(position, total, 7)
			if n >= total || seen[n] {
				t.Fatalf("position %d of %d has %d", position, total, n)
			}
			seen[n] = true
		}
	}
}

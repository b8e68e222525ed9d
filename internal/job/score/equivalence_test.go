package score

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/graft/graft/builtins/smatch"
	"github.com/graft/graft/lang/tree"
)

// conjunction returns and(...) of n goals r(X, Y) or eq(X, Y), over the variables A to D.
func conjunction(rng *rand.Rand, n int) *tree.Term {
	and := &tree.Term{Kind: tree.Compound, Name: "and"}
	for range n {
		goal := &tree.Term{Kind: tree.Compound, Name: []string{"r", "r", "r", "eq"}[rng.IntN(4)]}
		for range 2 {
			goal.Args = append(goal.Args, &tree.Term{Name: string(rune('A' + rng.IntN(4)))})
		}
		and.Args = append(and.Args, goal)
	}
	return and
}

func marksOf(t *tree.Term) marks {
	marks := marks{}
	for i, s := range slices.Collect(t.Preorder()) {
		if s.Kind == tree.Compound {
			marks[i] = mark{unordered: s.Name != "r"}
		} else {
			marks[i] = mark{variable: s.Name}
		}
	}
	return marks
}

// sorted spells t with its variables renamed and its unordered arguments sorted.
func sorted(t *tree.Term, names string) string {
	if t.Kind != tree.Compound {
		return string(names[t.Name[0]-'A'])
	}
	var args []string
	for _, arg := range t.Args {
		args = append(args, sorted(arg, names))
	}
	if t.Name != "r" {
		slices.Sort(args)
	}
	return t.Name + "(" + strings.Join(args, ",") + ")"
}

func someRenaming(a, b *tree.Term, chosen string) bool {
	if len(chosen) == 4 {
		return sorted(a, chosen) == sorted(b, "ABCD")
	}
	return strings.ContainsFunc("ABCD", func(r rune) bool { return !strings.ContainsRune(chosen, r) && someRenaming(a, b, chosen+string(r)) })
}

func TestEquivalenceAgreesWithTryingEveryRenaming(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	equivalent := 0
	for range 5000 {
		n := 1 + rng.IntN(4)
		numbers := numbering{}
		a, b := conjunction(rng, n), conjunction(rng, n)
		gold := readProgram(a, marksOf(a), numbers)
		predicted := readProgram(b, marksOf(b), numbers)
		got := equivalence(t.Context(), gold, predicted, smatch.DefaultEffort)
		want := someRenaming(a, b, "")
		if !got.Exact() || (got.Low == 1) != want {
			t.Fatalf("%s and %s: got %v, want %v", sorted(a, "ABCD"), sorted(b, "ABCD"), got, want)
		}
		d := &treeDiff{pair: &Pair{Equivalent: got}, predictedOf: map[int]int{}, goldOf: map[int]int{}}
		d.align(gold.root, predicted.root)
		if (len(d.differences) == 0) != want {
			t.Fatalf("%s and %s have the errors %v", sorted(a, "ABCD"), sorted(b, "ABCD"), d.differences)
		}
		equivalent += int(got.Low)
	}
	if equivalent < 100 {
		t.Errorf("only %d pairs were equivalent", equivalent)
	}
}

func TestALongShuffledChainIsProvedEquivalent(t *testing.T) {
	chain := &tree.Term{Kind: tree.Compound, Name: "and"}
	numbers := numbering{}
	for i := range 500 {
		chain.Args = append(chain.Args, &tree.Term{Kind: tree.Compound, Name: "r", Args: []*tree.Term{{Name: strconv.Itoa(i)}, {Name: strconv.Itoa(i + 1)}}})
	}
	gold := readProgram(chain, marksOf(chain), numbers)
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(chain.Args), reflect.Swapper(chain.Args))
	got := equivalence(t.Context(), gold, readProgram(chain, marksOf(chain), numbers), 1)
	if got.Low != 1 {
		t.Errorf("got %v", got)
	}
}

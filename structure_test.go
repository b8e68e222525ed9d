package graft_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/graft/graft"
)

// splitAndAsk splits made-up records, each of whose frames has ten names, and returns a function that answers goals about the parts.
func splitAndAsk(t *testing.T, as, pattern string, options graft.SplitOptions) func(goal string) float64 {
	t.Helper()
	var text strings.Builder
	for i := range 360 {
		meaning := strings.NewReplacer("<f>", fmt.Sprintf("f%c", 'a'+i%6), "<g>", fmt.Sprintf("g%c", 'a'+i/6%6), "<name>", fmt.Sprintf("n%c", 'a'+i/36), "<more>", strings.Repeat(" w", i/36%3)).Replace(pattern)
		fmt.Fprintf(&text, "utterance %d\t%s\n", i, meaning)
	}
	db := graft.Memory()
	if _, err := db.Load(t.Context(), "c", []graft.Input{{Path: "c.tsv", Reader: strings.NewReader(text.String())}}, graft.LoadOptions{ReadOptions: graft.ReadOptions{As: as}}); err != nil {
		t.Fatal(err)
	}
	if _, err := db.Split(t.Context(), "c", options); err != nil {
		t.Fatal(err)
	}
	program, err := graft.Compile(graft.RuleFile("trees"), graft.RuleFile("compositional"))
	if err != nil {
		t.Fatal(err)
	}
	return func(goal string) float64 {
		t.Helper()
		query, err := program.Prepare(goal)
		if err != nil {
			t.Fatal(err)
		}
		rows, err := db.Run(t.Context(), query)
		if err != nil {
			t.Fatal(err)
		}
		defer rows.Close()
		n, _ := rows.At(0, 0).Float()
		return n
	}
}

const sharedTemplates = "N = count { T : doc(A, c_train, _), template(A, T), doc(B, c_test, _), template(B, T) }"

func TestNoTemplateIsInTwoParts(t *testing.T) {
	for _, c := range [][2]string{
		{"funql", "<f>(<g>(stateid(<name>)))"},
		{"funql", "answer(A, (<f>(A), <g>(A), const(A, cityid(<name>, _))))"},
		{"sexpr", "( lambda $0 e ( <f> ( <g> $0 <name>:ci ) ) )"},
		{"sexpr", "( call <f> ( <g> en.meeting.<name> ) )"},
		{"sexpr", "(ORDER (<f> (<g> (TOPPING <name><more> ) ) ) )"},
		{"top", "[IN:<f> play<more> [SL:<g> <name> ] ]"},
		{"cogs", "<f> ( agent = * <name> , ccomp = <g> ( theme = <name> ( nmod . on = table ) ) )"},
		{"recogs", "* <name> ( 1 ) ; <name> ( 4 ) ; <f> ( 2 ) AND agent ( 2 , 1 ) AND <g> ( 2 , 4 )"},
		{"recogs", "<name> ( x _ 1 ) AND <name> . nmod . on ( x _ 1 , x _ 4 ) AND <f> . agent ( x _ 5 , x _ 1 ) AND <g> . theme ( x _ 5 , <name> )"},
		{"tokens", `SELECT <f> WHERE <g> = "<name><more>" ;`},
	} {
		ask := splitAndAsk(t, c[0], c[1], graft.SplitOptions{By: "template"})
		all, shared := ask("N = count { T : template(_, T) }"), ask(sharedTemplates)
		if all != 36 || shared != 0 {
			t.Errorf("%s has %v templates, and %v are in two parts", c[1], all, shared)
		}
	}
}

func TestSplitHeedsAnOverriddenEntity(t *testing.T) {
	// The file exports nothing of entities, and overrides it all the same.
	program, err := graft.Compile(graft.RuleText("mine", ".use entities. .export p/1. p(1). .override entity/1. entity(called)."))
	if err != nil {
		t.Fatal(err)
	}
	const shared = "N = count { F, G : doc(A, c_train, _), meaning(A, pair(F, G, _)), doc(B, c_test, _), meaning(B, pair(F, G, _)) }"
	for p, leaks := range map[*graft.Program]bool{nil: true, program: false} {
		ask := splitAndAsk(t, "funql", "pair(<f>, <g>, called(<name>))", graft.SplitOptions{By: "template", Filter: graft.Filter{Program: p}})
		n := ask(shared)
		if (n > 0) != leaks {
			t.Errorf("with the override %v, %v frames are in two parts", !leaks, n)
		}
	}
}

func TestTMCD(t *testing.T) {
	const (
		pattern    = "<f>(<g>(stateid(<name>)))"
		divergence = "compound_divergence(c_train, c_test, D)"
	)
	ask := splitAndAsk(t, "funql", pattern, graft.SplitOptions{By: "tmcd"})
	random := splitAndAsk(t, "funql", pattern, graft.SplitOptions{})
	got, chance := ask(divergence), random(divergence)
	if got < 3*chance || chance == 0 {
		t.Errorf("the divergence is %v, and %v at random", got, chance)
	}
	unseen := ask("N = count { A : doc(D, c_test, _), atom_at(D, _, A), not (doc(E, c_train, _), atom_at(E, _, A)) }")
	if unseen != 0 {
		t.Errorf("training lacks %v atoms", unseen)
	}
	n := ask("N = count { D : doc(D, c_test, _) }")
	if n != 72 {
		t.Errorf("the test part has %v records", n)
	}
}

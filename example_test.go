package graft_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/graft/graft"
)

// Load a corpus from a reader, and ask it a question.
func Example() {
	ctx := context.Background()
	db := graft.Memory()
	corpus := strings.NewReader("name the rivers\tanswer(river(all))\nthe longest river\tanswer(longest(river(all)))\n")
	if _, err := db.Load(ctx, "geo", []graft.Input{{Path: "geo.tsv", Reader: corpus}}, graft.LoadOptions{}); err != nil {
		log.Fatal(err)
	}

	rows, err := db.Query(ctx, "node(N, _, Functor) select Functor, count(N) as Uses order by Uses")
	if err != nil {
		log.Fatal(err)
	}
	for row := range rows.All() {
		uses, _ := row[1].Int()
		fmt.Println(row[0], uses)
	}
	if err := rows.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// longest 1
	// all 2
	// answer 2
	// river 2
}

// show prints the answer to a goal.
func show(db *graft.DB, program *graft.Program, goal string) {
	query, err := program.Prepare(goal)
	if err != nil {
		log.Fatal(err)
	}
	rows, err := db.Run(context.Background(), query)
	if err != nil {
		log.Fatal(err)
	}
	for row := range rows.All() {
		fmt.Println(row)
	}
	if err := rows.Close(); err != nil {
		log.Fatal(err)
	}
}

// Prepare a query once, and run it with different values.
func ExampleSet() {
	db, err := graft.Samples()
	if err != nil {
		log.Fatal(err)
	}
	program, err := graft.Compile(graft.RuleText("params", ".param verb be."))
	if err != nil {
		log.Fatal(err)
	}
	query, err := program.Prepare("concept(_, D, $verb, v, _), text(D, Text) select Text order by D limit 1")
	if err != nil {
		log.Fatal(err)
	}
	for _, verb := range []string{"paint", "swim"} {
		rows, err := db.Run(context.Background(), query, graft.In("pmb"), graft.Set("verb", graft.Symbol(verb)))
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(rows.At(0, 0))
		rows.Close()
	}
	// Output:
	// Nora painted the fence.
	// Eva can swim, but Max can't.
}

func ExampleFacts() {
	program, err := graft.Compile(
		graft.Facts("hypernym", 2,
			[]graft.Value{graft.Symbol("cat"), graft.Symbol("feline")},
			[]graft.Value{graft.Symbol("feline"), graft.Symbol("animal")}),
		graft.RuleText("kinds", "kind(A, C) :- hypernym(A, C) ; hypernym(A, B), kind(B, C)."))
	if err != nil {
		log.Fatal(err)
	}
	show(graft.Memory(), program, "kind(cat, Kind)")
	// Output:
	// [animal]
	// [feline]
}

func ExampleFunc() {
	part := graft.Func("part", "+--", func(in []graft.Value, yield func(...graft.Value) bool) error {
		for i, part := range strings.Split(in[0].String(), "-") {
			if !yield(graft.Int(int64(i)), graft.Symbol(part)) {
				break
			}
		}
		return nil
	})
	program, err := graft.Compile(part)
	if err != nil {
		log.Fatal(err)
	}
	show(graft.Memory(), program, `part("mother-in-law", I, Part)`)
	// Output:
	// [0 mother]
	// [1 in]
	// [2 law]
}

// Find the sentence and the words behind a node.
func ExampleValue_Place() {
	db, err := graft.Samples()
	if err != nil {
		log.Fatal(err)
	}
	rows, err := db.Query(context.Background(), "concept(V, _, paint, v, _)", graft.In("pmb"))
	if err != nil {
		log.Fatal(err)
	}
	defer rows.Close()
	if place, ok := rows.At(0, 0).Place(); ok {
		fmt.Println(place.Corpus, place.Document.ID, place.Document.Text, place.Words)
	}
	// Output: pmb p00/d0001 Nora painted the fence. {1 1}
}

func ExampleSession_Why() {
	ctx := context.Background()
	program, err := graft.Compile(graft.RuleText("size.dl", "long(W) :- string_length(W, N), N > 3.\n?- long(river)."))
	if err != nil {
		log.Fatal(err)
	}
	session, err := graft.Memory().Session(ctx, program)
	if err != nil {
		log.Fatal(err)
	}
	defer session.Close()
	derivation, err := session.Why(ctx, program.Queries()[0])
	if err != nil {
		log.Print(err)
	}
	fmt.Print(derivation)
	// Output:
	// long(river)   % size.dl:1
	//   string_length(river, 5)   % built-in
	//   5 > 3
}

// A context ends a query that would never finish.
func ExampleDB_Run_timeout() {
	program, err := graft.Compile(graft.RuleText("numbers", "n(0). n(X + 1) :- n(X). ?- n(X)."))
	if err != nil {
		log.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	_, err = graft.Memory().Run(ctx, program.Queries()[0])
	fmt.Println(errors.Is(err, context.DeadlineExceeded))
	// Output: true
}

func ExampleError() {
	_, err := graft.Compile(graft.RuleText("mine.dl", "% Agents.\nagent(X) :- rol(_, \"Agent\", X)."))
	if mistake, ok := errors.AsType[*graft.Error](err); ok {
		fmt.Printf("line %d: %s (%s)\n", mistake.Line(), mistake.Message, mistake.Remedy)
	}
	// Output: line 2: unknown predicate rol/3 (did you mean role?)
}

package graft

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"runtime"
	"slices"
	"strconv"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/score"
)

// classify runs the rule file errors on the kth parser's imperfect pairs.
func (s *scoring) classify(ctx context.Context, k int, pairs []PairScore) (found []score.Error, err error) {
	query, err := prepare("doc(D, gold, Id), parser_error(D, Class, At, Expected, Found) select D, Id, At, Class, Expected, Found", RuleFile("errors"))
	if err != nil {
		return nil, err
	}
	var flawed []*PairScore
	for i := range pairs {
		if pairs[i].F1().Low < 1 || s.ConstantsDiffer(k, &pairs[i]) {
			flawed = append(flawed, &pairs[i])
		}
	}
	err = s.ask(ctx, k, flawed, query, func(pair *PairScore, row []Value) {
		found = append(found, score.Error{Pair: pair, Class: row[1].String(), Expected: row[2].String(), Found: row[3].String()})
	})
	return found, err
}

// definesEquivalence reports whether a user's rules take the place of the rule file equivalence.
func definesEquivalence(program *Program) bool {
	return program != nil && slices.ContainsFunc(program.Predicates(), func(p Predicate) bool { return p.Name == "unordered_node" })
}

// loosen compares again the trees that are no exact match, ignoring what the rule file equivalence says to ignore.
func (s *scoring) loosen(ctx context.Context, pairs [][]PairScore) (err error) {
	program, options := s.options.Program, s.options.Options
	if !definesEquivalence(program) {
		if program, err = Compile(RuleFile("equivalence")); err != nil {
			return err
		}
		options = nil
	} else if program.HasCorpora() {
		return errors.New("rules that say which trees are equivalent cannot have a .corpus")
	}
	options = append(slices.Clip(options), Set("notation", Symbol(s.Gold.Notation.Name)))
	query, err := program.Prepare(`doc(D, Side, Id), node(N, D, _),
		( ` + markGoals(program) + ` ) select D, Id, Side, N, Mark, Name`)
	if err != nil {
		return err
	}
	for k := 0; k < len(pairs) && err == nil; k++ {
		err = s.loosenParser(ctx, k, pairs[k], query, options)
	}
	return err
}

// markGoals returns the alternatives that give each Mark on a node N. A user's own rules may lack the last three.
func markGoals(program *Program) string {
	goals := `Mark = unordered, unordered_node(N), Name = "" ; Mark = binder, binder_node(N), Name = "" ; Mark = variable, variable_node(N, Name)`
	for _, p := range program.Predicates() {
		switch p.Name {
		case "grouping_node":
			goals += ` ; Mark = grouping, grouping_node(N), Name = ""`
		case "keyword_node":
			goals += ` ; Mark = keyword, keyword_node(N), Name = ""`
		case "compared_as":
			goals += ` ; Mark = label, compared_as(N, Name)`
		}
	}
	return goals
}

// loosenParser asks the query of [scoring.loosen] for the marks on the kth parser's trees, and compares them.
func (s *scoring) loosenParser(ctx context.Context, k int, pairs []PairScore, query *Query, options []Option) error {
	var inexact []*PairScore
	for i := range pairs {
		if p := &pairs[i]; p.Matched == 0 && p.IllFormed == "" {
			inexact = append(inexact, p)
		}
	}
	marks := map[*PairScore]map[string]score.Marks{}
	for _, pair := range inexact {
		marks[pair] = map[string]score.Marks{"gold": {}, "predicted": {}}
	}
	err := s.ask(ctx, k, inexact, query, func(pair *PairScore, row []Value) {
		side := marks[pair][row[0].String()]
		number := row[1].space.bank.Locate(row[1].word).Number // Value.Place would parse the document each time
		mark := side[number]
		switch row[2].String() {
		case "unordered":
			mark.Unordered = true
		case "binder":
			mark.Binder = true
		case "grouping":
			mark.Grouping = true
		case "keyword":
			mark.Keyword = true
		case "label":
			mark.Label = row[3].String()
		default:
			mark.Variable = row[3].String()
		}
		side[number] = mark
	}, options...)
	if err != nil {
		return err
	}
	return parallel.Share(ctx, runtime.GOMAXPROCS(0), len(inexact), func(ctx context.Context, numbers iter.Seq[int]) error {
		for i := range numbers {
			s.Loosen(ctx, k, inexact[i], marks[inexact[i]]["gold"], marks[inexact[i]]["predicted"])
		}
		return nil
	})
}

// denote finds which of the kth parser's programs give the gold answer.
func (s *scoring) denote(ctx context.Context, k int, pairs []PairScore) error {
	query, err := prepare(`doc(D, gold, Id), meaning(D, _Gold),
		( Outcome = same, doc(_P, predicted, Id), meaning(_P, _Predicted), denotation(_Gold, _Answer), denotation(_Predicted, _Answer)
		; Outcome = unknown, not denotation(_Gold, _) )`, RuleFile("geoquery"), RuleFile(s.options.Geobase))
	if err != nil {
		return err
	}
	var inexact, unknown []*PairScore
	for i := range pairs {
		if p := &pairs[i]; p.Matched == 1 {
			p.SameDenotation = true
		} else if p.IllFormed == "" {
			inexact = append(inexact, p)
		}
	}
	err = s.ask(ctx, k, inexact, query, func(pair *PairScore, row []Value) {
		if pair.SameDenotation = row[0].String() == "same"; !pair.SameDenotation {
			unknown = append(unknown, pair)
		}
	})
	if len(unknown) > 0 {
		s.warnings = append(s.warnings, fmt.Sprintf("%s: only an exact match counts where the gold program cannot be run, which fails %d of its pairs; the first is number %d",
			s.Predictions[k].Name, len(unknown), unknown[0].Number))
	}
	return err
}

// ask runs a query on some pairs of the kth parser, as corpora called gold and
// predicted. Its first two columns must be a document and its id; visit gets the others.
func (s *scoring) ask(ctx context.Context, k int, pairs []*PairScore, query *Query, visit func(*PairScore, []Value), options ...Option) error {
	const batchSize = 4096 // pairs, to bound the memory of the relations
	for batch := range slices.Chunk(pairs, batchSize) {
		db := Memory()
		gold, predicted := excerpt(s.Gold, s.Predictions[k], batch)
		if err := db.put(ctx, false, named{"gold", gold}, named{"predicted", predicted}); err != nil {
			return err
		}
		rows, err := db.Run(ctx, query, options...)
		if err != nil {
			return err
		}
		for _, hint := range rows.Hints() {
			if !slices.Contains(s.warnings, hint) {
				s.warnings = append(s.warnings, hint)
			}
		}
		for row := range rows.All() {
			i, _ := strconv.Atoi(row[1].String()) // as excerpt wrote it
			visit(batch[i], row[2:])
		}
		if err := rows.Close(); err != nil {
			return err
		}
	}
	return nil
}

// excerpt returns the two sides of some pairs, with each pair's place among them
// as its id. Only the gold has texts, so the rules find nothing against that pairing.
func excerpt(goldSide, predictedSide score.Side, pairs []*PairScore) (gold, predicted *corpora.Corpus) {
	gold, predicted = &corpora.Corpus{Spelling: goldSide.Spelling}, &corpora.Corpus{Spelling: predictedSide.Spelling}
	for i, p := range pairs {
		id := strconv.Itoa(i)
		gold.Records = append(gold.Records, corpora.Record{ID: id, Text: p.Text, Meaning: goldSide.Records[p.Number-1].Meaning})
		predicted.Records = append(predicted.Records, corpora.Record{ID: id, Meaning: predictedSide.Records[p.Number-1].Meaning})
	}
	return gold, predicted
}

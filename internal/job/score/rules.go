package score

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strconv"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/rulefile"
	"github.com/graft/graft/lang"
)

//go:embed denotations.dl
var denotationRules string

// rulesFor returns the user's rules if they take the place of a shipped file, and otherwise that file.
func (c *Comparison) rulesFor(file string) (rules ask.Rules, err error) {
	rules = c.User
	if !c.userReplaces(file) {
		rules, err = c.compile(file)
		if err != nil {
			return rules, err
		}
	}
	// The user may have set the last three for a goal about stored corpora.
	for param, symbol := range map[string]string{"notation": c.Gold.Notation.Name, "gold": "gold", "predicted": "predicted", "pair_by": "auto"} {
		rules = rules.Set(param, func(pool *value.Pool) value.Value { return pool.Symbol(symbol) })
	}
	return rules, nil
}

// userReplaces reports whether the user's rules define what a shipped file is asked for, as they do if they use it.
func (c *Comparison) userReplaces(file string) bool {
	if file == "equivalence" {
		return c.User.Defines("unordered_node", 1)
	}
	isForTrees := c.User.Defines("tree_difference", 5)
	return c.User.Defines("parser_error", 5) && isForTrees == (file == "tree_errors")
}

// compile returns rules that have a named file and some others, and nothing of the user's.
func (c *Comparison) compile(name string, first ...*engine.File) (ask.Rules, error) {
	file, err := rulefile.Open(nil, name)
	if err != nil {
		return ask.Rules{}, err
	}
	return c.Plain.After(append(first, file)...)
}

// HeedsUser reports whether the user's rules say how to compare meanings or to classify errors.
func (c *Comparison) HeedsUser() bool {
	if c.Gold.Notation.Shape == lang.Graph {
		return c.Errors && c.userReplaces("errors")
	}
	return c.userReplaces("equivalence") || c.Errors && c.userReplaces("tree_errors")
}

// A question is a goal whose first column is a document or node of a pair, and what to do with each row.
type question struct {
	goal  string
	visit func(pair *Pair, s *ask.Session, row []value.Value)
}

// ask puts questions about a batch of the kth parser's pairs, which the rules see as corpora called gold and predicted.
// A document's id is its pair's place in the batch. Only the gold has texts, so nothing contradicts that pairing.
func (c *Comparison) ask(ctx context.Context, rules ask.Rules, k int, batch []*Pair, questions ...question) error {
	gold := &corpora.Corpus{Spelling: c.Gold.Spelling}
	predicted := &corpora.Corpus{Spelling: c.predictions[k].Spelling}
	for i, p := range batch {
		id := strconv.Itoa(i)
		truth := &c.Gold.Records[p.Number-1]
		gold.Records = append(gold.Records, corpora.Record{ID: id, Text: p.Text, Meaning: truth.Meaning, Fields: truth.Fields})
		predicted.Records = append(predicted.Records, corpora.Record{ID: id, Meaning: c.predictions[k].Records[p.Number-1].Meaning})
	}
	rules.Hint = c.Warnings.Add
	s, err := rules.About(ctx, ask.Named{Name: "gold", Corpus: gold}, ask.Named{Name: "predicted", Corpus: predicted})
	if err != nil {
		return err
	}
	for _, q := range questions {
		err := s.Each(ctx, q.goal, func(row []value.Value) error {
			q.visit(batch[s.Bank.Locate(row[0]).Record], s, row)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// batchesOf returns the pairs that pass a test, in batches for [Comparison.ask].
func batchesOf(pairs []Pair, test func(*Pair) bool) [][]*Pair {
	var passed []*Pair
	for i := range pairs {
		if test(&pairs[i]) {
			passed = append(passed, &pairs[i])
		}
	}
	return slices.Collect(slices.Chunk(passed, ask.BatchSize))
}

// isInexact reports whether a predicted tree is well-formed, but no exact match.
func isInexact(p *Pair) bool { return p.Matched == 0 && p.IllFormed == "" }

// markers are the predicates of the rule file equivalence. Each marks a node, perhaps with a name.
var markers = []struct {
	predicate string
	arity     int
	mark      func(m *mark, name string)
}{
	{"unordered_node", 1, func(m *mark, _ string) { m.unordered = true }},
	{"grouping_node", 1, func(m *mark, _ string) { m.grouping = true }},
	{"keyword_node", 1, func(m *mark, _ string) { m.keyword = true }},
	{"binder_node", 1, func(m *mark, _ string) { m.binder = true }},
	{"ignored_node", 1, func(m *mark, _ string) { m.ignored = true }},
	{"variable_node", 2, func(m *mark, name string) { m.variable = name }},
	{"compared_as", 2, func(m *mark, name string) { m.label = name }},
}

// loosen compares again the kth parser's trees that are no exact match, ignoring what the rule file equivalence says to ignore.
func (c *Comparison) loosen(ctx context.Context, k int, pairs []Pair) error {
	rules, err := c.rulesFor("equivalence")
	if err != nil {
		return err
	}
	var questions []question
	for _, m := range markers {
		if !rules.Defines(m.predicate, m.arity) {
			continue
		}
		goal := m.predicate + [...]string{1: "(N)", 2: "(N, Name)"}[m.arity]
		questions = append(questions, question{goal, func(pair *Pair, s *ask.Session, row []value.Value) {
			at := s.Bank.Locate(row[0])
			name := ""
			if m.arity == 2 {
				name = s.Text(row[1])
			}
			marks := c.marks[side{pair, at.Corpus.Name == "gold"}]
			mark := marks[at.Number]
			m.mark(&mark, name)
			marks[at.Number] = mark
		}})
	}
	for _, batch := range batchesOf(pairs, isInexact) {
		for _, pair := range batch {
			c.marks[side{pair, true}] = marks{}
			c.marks[side{pair, false}] = marks{}
		}
		if err := c.ask(ctx, rules, k, batch, questions...); err != nil {
			return err
		}
		err := parallel.For(ctx, len(batch), func(i int) error {
			c.compareLoosely(ctx, k, batch[i])
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// denote finds which of the kth parser's programs give the gold answer.
func (c *Comparison) denote(ctx context.Context, k int, pairs []Pair) error {
	rules, err := c.compile(c.Geobase, ask.File("denotations", denotationRules))
	if err != nil {
		return err
	}
	var unknown []*Pair
	same := question{"same_answer(Gold)", func(pair *Pair, _ *ask.Session, _ []value.Value) { pair.SameDenotation = true }}
	failed := question{"no_answer(Gold)", func(pair *Pair, _ *ask.Session, _ []value.Value) { unknown = append(unknown, pair) }}
	for _, batch := range batchesOf(pairs, isInexact) {
		if err := c.ask(ctx, rules, k, batch, same, failed); err != nil {
			return err
		}
	}
	if len(unknown) > 0 {
		c.Warnings.Add(fmt.Sprintf("%s: only an exact match counts where the gold program cannot be run, which fails %d of its pairs; the first is number %d",
			c.predictions[k].Name, len(unknown), unknown[0].Number))
	}
	return nil
}

// classify asks the rule file errors, or for trees tree_errors, about the kth parser's imperfect pairs.
func (c *Comparison) classify(ctx context.Context, k int, pairs []Pair) (found []Error, err error) {
	file := "tree_errors"
	isFlawed := func(p *Pair) bool { return p.Equivalent.Low < 1 }
	if c.Gold.Notation.Shape == lang.Graph {
		file = "errors"
		isFlawed = func(p *Pair) bool { return p.F1().Low < 1 || c.constantsDiffer(k, p) }
	}
	if c.hasWords {
		file = "dependency_errors"
	}
	rules, err := c.rulesFor(file)
	if err != nil {
		return nil, err
	}
	errors := question{"parser_error(Doc, Class, At, Expected, Found) order by Doc, At", func(pair *Pair, s *ask.Session, row []value.Value) {
		found = append(found, Error{Pair: pair, Class: s.Text(row[1]), Expected: s.Text(row[3]), Found: s.Text(row[4])})
	}}
	for _, batch := range batchesOf(pairs, isFlawed) {
		informed := rules
		if file == "tree_errors" {
			informed = rules.Set("differences", func(pool *value.Pool) value.Value { return c.differences(pool, k, batch) })
		}
		if err := c.ask(ctx, informed, k, batch, errors); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// differences returns those between the trees of a batch, as the rule file tree_errors takes them.
func (c *Comparison) differences(pool *value.Pool, k int, batch []*Pair) value.Value {
	part := func(n *node) value.Value {
		if n == nil {
			return pool.Symbol("none")
		}
		head := pool.Symbol(headOf(n.term))
		text := pool.Symbol(string(c.Gold.Notation.AppendTree(nil, &c.Gold.Style, n.term)))
		return pool.Term(pool.Symbol("part"), value.SmallInt(n.number), head, value.SmallInt(len(n.args)), text)
	}
	var all []value.Value
	for i, pair := range batch {
		if pair.IllFormed != "" {
			continue
		}
		id := pool.Symbol(strconv.Itoa(i))
		for at, d := range c.diffTrees(k, pair).differences {
			all = append(all, pool.Term(pool.Symbol("difference"), id, value.SmallInt(at), pool.Symbol(d.kind), part(d.gold), part(d.predicted)))
		}
	}
	return pool.List(all...)
}

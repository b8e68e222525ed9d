package graft

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/lang/tree"
	"github.com/graft/graft/storage"
)

// A structure tells the templates, atoms and compounds of meanings. The shipped rule files
// entities and compositional define them, with whatever a user's program overrides.
type structure struct {
	program  *Program
	settings settings
}

// structureRules give the shipped predicates names that no user's file has.
const structureRules = `.use entities.
.use name_places.
.use compositional.
.export graft_fact/1, graft_template/2, graft_atom/3, graft_compound/3.
graft_fact(Fact) :- learned_place(Place), term_string(learned_place(Place), Fact).
graft_fact(Fact) :- learned_keys(Functor), term_string(learned_keys(Functor), Fact).
graft_template(Doc, Template) :- template(Doc, Template).
graft_atom(Doc, N, Atom) :- atom_at(Doc, N, Atom).
graft_compound(Doc, N, Compound) :- compound_at(Doc, N, Compound).
`

// learnedRules put facts in place of what name_places learns. No tree has [] for a place or a functor.
const learnedRules = `.override learned_place/1.
.override learned_keys/1.
learned_place([]).
learned_keys([]).
`

// learnStructure returns the structure that p gives to meanings. A nil p overrides nothing.
//
// It learns from c and the others which places hold names, and then fixes those places as facts. So a
// meaning has the same template in whatever batch it is asked about, and even if it comes without a text.
func learnStructure(ctx context.Context, p *Program, options []Option, c *corpora.Corpus, others ...*storage.Corpus) (structure, error) {
	learner, err := compileStructure(p, options, structureRules)
	if err != nil || c.Notation.Shape == lang.Graph {
		return learner, err
	}
	stored, err := facts.Build(ctx, unstoredName, c, nil)
	if err != nil {
		return structure{}, err
	}
	var rules strings.Builder
	rules.WriteString(structureRules + learnedRules)
	err = learner.run(ctx, append(slices.Clip(others), stored), "graft_fact(Fact)", func(_ *bank.Bank, row []Value) {
		fmt.Fprintf(&rules, "%s.\n", row[0])
	})
	if err != nil {
		return structure{}, err
	}
	return compileStructure(p, options, rules.String())
}

// unstoredName is the name of a corpus that is built only to be asked about.
const unstoredName = "(unstored)"

func compileStructure(p *Program, options []Option, rules string) (structure, error) {
	// RuleText would give the file a key that the first text of p may have too.
	file := &engine.File{Source: datalog.Source{Name: "structure", Text: rules}, Key: "structure rules"}
	sources := []Source{{add: func(c *compilation) error {
		c.files = append(c.files, file)
		return nil
	}}}
	if p != nil {
		sources = append(sources, p.asSource())
	}
	program, err := Compile(sources...)
	return structure{program, settingsOf(options)}, err
}

// Templates returns the template of each record's meaning, as far as that parses.
func (s structure) Templates(ctx context.Context, c *corpora.Corpus) ([]lang.Meaning, error) {
	templates := make([]lang.Meaning, len(c.Records))
	if c.Notation.Shape == lang.Graph {
		for i, r := range c.Records {
			templates[i], _ = c.Notation.Parse(r.Meaning)
		}
		return templates, nil
	}
	return templates, s.ask(ctx, c, "graft_template(Doc, Item)", func(record int, template Value) {
		budget := tree.MaxNodes
		templates[record].Term = treeOf(template, &budget)
	})
}

// Atoms returns the atoms of each record's meaning, each as often as it occurs.
func (s structure) Atoms(ctx context.Context, c *corpora.Corpus) ([][]string, error) {
	return s.items(ctx, c, "graft_atom(Doc, N, Item)")
}

// Compounds returns the compounds of each record's meaning, each as often as it occurs.
func (s structure) Compounds(ctx context.Context, c *corpora.Corpus) ([][]string, error) {
	return s.items(ctx, c, "graft_compound(Doc, N, Item)")
}

func (s structure) items(ctx context.Context, c *corpora.Corpus, goal string) ([][]string, error) {
	items := make([][]string, len(c.Records))
	return items, s.ask(ctx, c, goal, func(record int, item Value) { items[record] = append(items[record], item.String()) })
}

// ask runs a goal on a corpus that need not be stored. The goal's first column is a document, and visit gets its last.
func (s structure) ask(ctx context.Context, c *corpora.Corpus, goal string, visit func(record int, item Value)) error {
	const batchSize = 1 << 14 // records, to bound the memory of the relations
	first := 0
	for records := range slices.Chunk(c.Records, batchSize) {
		stored, err := facts.Build(ctx, unstoredName, &corpora.Corpus{Spelling: c.Spelling, Records: records}, nil)
		if err != nil {
			return err
		}
		err = s.run(ctx, []*storage.Corpus{stored}, goal, func(b *bank.Bank, row []Value) {
			visit(first+b.Locate(row[0].word).Record, row[len(row)-1])
		})
		if err != nil {
			return err
		}
		first += len(records)
	}
	return nil
}

// run calls visit with each row of a goal on some corpora.
func (s structure) run(ctx context.Context, scope []*storage.Corpus, goal string, visit func(b *bank.Bank, row []Value)) error {
	query, err := s.program.Prepare(goal)
	if err != nil {
		return err
	}
	session, err := s.program.sessionOn(scope, s.settings)
	if err != nil {
		return err
	}
	rows, err := session.Run(ctx, query)
	if err != nil {
		return err
	}
	return bank.Guard(func() error {
		for row := range rows.All() {
			visit(rows.space.bank, row)
		}
		return rows.Err()
	})
}

// structureFor learns a structure from the corpora that p sees, and from c.
func (db *DB) structureFor(ctx context.Context, p *Program, in []string, options []Option, c *corpora.Corpus) (structure, error) {
	s, err := db.scope(ctx, p, in)
	if err != nil {
		return structure{}, err
	}
	defer s.close()
	return learnStructure(ctx, p, options, c, s.corpora...)
}

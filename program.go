package graft

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/builtins"
	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/rulefile"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/storage"
)

// An Error is a mistake at a place in a rule file or goal. It prints the line with a caret, and a remedy.
type Error = datalog.Error

// A Program is a checked set of rules. It is safe for concurrent use, on any stores.
type Program struct {
	compiled *engine.Program
	paths    []string

	mu sync.Mutex
	// own holds the corpora of its .corpus lines, once they have been read.
	own      []*storage.Corpus
	warnings []string
}

// A Source is a part of a program: see [RuleFile], [RuleText], [Facts] and [Func].
type Source struct {
	add func(*compilation) error
}

type compilation struct {
	engine.Config
	files []*engine.File
	paths []string
}

// RuleFile is the shipped rule file with that name, or else the file at that path.
func RuleFile(nameOrPath string) Source {
	return Source{func(c *compilation) error {
		f, err := c.Use(nil, nameOrPath)
		c.files = append(c.files, f)
		return err
	}}
}

// RuleText is a rule file given as text. Errors cite it by name.
func RuleText(name, text string) Source {
	return Source{func(c *compilation) error {
		c.files = append(c.files, &engine.File{Source: datalog.Source{Name: name, Text: text}, Key: fmt.Sprint("text ", len(c.files))})
		return nil
	}}
}

// Facts is a relation with the given rows, which every file of the program sees.
func Facts(name string, arity int, rows ...[]Value) Source {
	return Source{func(c *compilation) error {
		for _, row := range rows {
			if len(row) != arity {
				return fmt.Errorf("a row of %s/%d has %d values", name, arity, len(row))
			}
		}
		c.Tables = append(c.Tables, engine.Table{Name: name, Arity: arity, Rows: func(pool *value.Pool) ([]value.Value, error) {
			return appendWords(nil, pool, slices.Concat(rows...))
		}})
		return nil
	}}
}

// Func is a predicate written in Go, which every file of the program sees.
//
// The pattern has a + for each argument that must be bound, and a - for each
// that solve computes. Solve gets the former, and calls yield with the latter
// for each solution, until yield returns false. It runs on several goroutines,
// in no set order and perhaps on inputs that other goals go on to reject, so it
// must be a pure function. Its inputs are valid only until it returns.
func Func(name, pattern string, solve func(inputs []Value, yield func(outputs ...Value) bool) error) Source {
	mode := engine.Mode{Pattern: pattern, Rows: 1.5, Cost: 300, Solve: func(c *engine.Call) error {
		from := &space{pool: c.Pool}
		from.bank, _ = c.Database().(*bank.Bank)
		var inputs []Value
		for i, a := range c.Args {
			if pattern[i] == '+' {
				inputs = append(inputs, Value{word: a, space: from})
			}
		}
		var failure error
		tested := false
		err := solve(inputs, func(outputs ...Value) bool {
			if failure == nil {
				c.Values, failure = appendWords(c.Values[:0], c.Pool, outputs)
			}
			if failure != nil || tested {
				return false
			}
			tested = len(outputs) == 0 // a test holds once
			return c.Yield(c.Values...) && !tested
		})
		if err != nil {
			return err
		}
		return failure
	}}
	if !strings.Contains(pattern, "-") {
		mode.Rows = 0
	}
	return Source{func(c *compilation) error {
		if strings.Trim(pattern, "+-") != "" {
			return fmt.Errorf("the pattern of %s, %q, has more than + and - in it", name, pattern)
		}
		c.Builtins = append(c.Builtins, engine.Builtin{Name: name, Params: strings.Split(pattern, ""), Modes: []engine.Mode{mode}})
		return nil
	}}
}

// Compile checks a program. With no sources it has just the stored relations and the built-ins.
// Each rule file sees what the earlier ones export, and a goal sees what they all do.
func Compile(sources ...Source) (*Program, error) {
	c := &compilation{Config: engine.Config{Schema: bank.Schema(), Builtins: slices.Clip(builtins.All()), Libraries: rulefile.Shipped}}
	c.Use = func(from *engine.File, name string) (*engine.File, error) {
		f, err := rulefile.Open(from, name)
		if err == nil && !f.Library {
			c.paths = append(c.paths, f.Name)
		}
		return f, err
	}
	c.Input = func(from *engine.File, path string, arity int, header bool) (engine.Supply, error) {
		path = rulefile.Path(from, path)
		c.paths = append(c.paths, path)
		return rulefile.ReadTable(path, arity, header)
	}
	for _, s := range sources {
		if err := s.add(c); err != nil {
			return nil, err
		}
	}
	compiled, err := engine.Compile(c.Config, c.files...)
	if err != nil {
		return nil, err
	}
	for _, corpus := range compiled.Corpora() {
		for _, path := range corpus.Paths {
			c.paths = append(c.paths, rulefile.Path(corpus.File, path))
		}
	}
	return &Program{compiled: compiled, paths: c.paths}, nil
}

// Files returns the paths that the program reads: rule files, tables and corpora.
func (p *Program) Files() []string { return slices.Clone(p.paths) }

// HasCorpora reports whether the program names its own data with .corpus, and so sees no store.
func (p *Program) HasCorpora() bool { return len(p.compiled.Corpora()) > 0 }

// Warnings returns the likely slips in the program's own rules, such as a variable used once.
func (p *Program) Warnings() []string { return messages(p.compiled.Warnings()) }

func messages(errs []*Error) (texts []string) {
	for _, err := range errs {
		texts = append(texts, err.Error())
	}
	return texts
}

// A Predicate describes something that a goal can use.
type Predicate struct {
	Name string
	// Params names the arguments.
	Params       []string
	Doc, Example string
	// Origin is "stored", "built-in", or the name of the file that defines it.
	Origin string
}

// Predicates lists all that a goal can use, by name.
func (p *Program) Predicates() (all []Predicate) {
	for _, d := range p.compiled.Predicates() {
		origin := "built-in"
		if d.Stored {
			origin = "stored"
		} else if d.Pos.Source != nil {
			origin = d.Pos.Source.Name
		}
		all = append(all, Predicate{d.Name, d.Params, d.Doc, d.Example, origin})
	}
	return all
}

// ShippedRules returns the names of the rule files that come with graft.
func ShippedRules() []string { return rulefile.Shipped() }

// ReadRules returns the text of a shipped rule file, or of the one at a path.
func ReadRules(nameOrPath string) (string, error) {
	f, err := rulefile.Open(nil, nameOrPath)
	if err != nil {
		return "", err
	}
	return f.Text, nil
}

// A Query is a checked goal of a [Program]. It can be run any number of times, concurrently.
type Query struct {
	program  *Program
	compiled *engine.Query
}

// Prepare checks a goal, whose "?-" and full stop may be left out.
func (p *Program) Prepare(goal string) (*Query, error) {
	compiled, err := p.compiled.Prepare(goal)
	if err != nil {
		return nil, err
	}
	return &Query{p, compiled}, nil
}

// Queries returns the ?- statements of the rule files given to [Compile], in order.
func (p *Program) Queries() (queries []*Query) {
	for _, q := range p.compiled.Queries() {
		queries = append(queries, &Query{p, q})
	}
	return queries
}

// Text returns the query as written.
func (q *Query) Text() string { return q.compiled.Text }

// Comment returns the comment directly above the query in its file.
func (q *Query) Comment() string { return q.compiled.Doc }

// Columns returns the names of the answer's columns. A yes-or-no question has none.
func (q *Query) Columns() []string { return slices.Clone(q.compiled.Columns) }

// ownCorpora reads the program's .corpus lines the first time that it is called.
func (p *Program) ownCorpora(ctx context.Context) ([]*storage.Corpus, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, line := range p.compiled.Corpora()[len(p.own):] {
		var inputs []Input
		for _, path := range line.Paths {
			inputs = append(inputs, Input{Path: rulefile.Path(line.File, path)})
		}
		var (
			corpus   *corpora.Corpus
			warnings []string
			built    *storage.Corpus
			err      error
		)
		if inputs == nil {
			corpus, err = corpora.Sample(line.Sample)
		} else {
			corpus, warnings, err = corpora.Read(ctx, inputs, ReadOptions{})
		}
		if err == nil {
			built, err = corpora.Build(ctx, line.Name, corpus, nil)
		}
		if err != nil {
			return nil, &Error{Pos: line.Pos, Message: err.Error(), Cause: err}
		}
		p.own, p.warnings = append(p.own, built), append(p.warnings, warnings...)
	}
	return p.own, nil
}

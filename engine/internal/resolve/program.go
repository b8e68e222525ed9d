// Package resolve turns rule files and goals into the checked rules of package ir.
// It reads no data, and what it returns never changes.
//
// Compile works in three steps. First it loads each file as a module and declares
// its names, so that .extend and .override can redirect a name before any rule
// is read. Then it lowers each clause to a flat rule: patterns and operators
// become goals on built-ins, and each ;, not and aggregate becomes a predicate
// whose arguments are the variables that it shares with the rest of the clause.
// Last it checks that nothing depends on itself through a negation or aggregate,
// and that every variable is bound. A rule may rely on its callers for that, so
// each query is checked under the bindings that it really passes down.
package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// Config is what a program may refer to.
type Config struct {
	Schema   ir.Schema
	Builtins []ir.Builtin
	Tables   []Table
	// Use finds the file that .use names in from. A path is quoted; a library's name need not be.
	Use func(from *File, name string) (*File, error)
	// Input reads the file that .input names in from.
	Input func(from *File, path string, arity int, header bool) (Input, error)
	// Libraries returns the names that Use knows, so that an error can say where a predicate is.
	Libraries func() []string
}

// A Table is a relation whose facts come from the host program.
type Table struct {
	Name  string
	Arity int
	Rows  ir.Supply
}

// A File is a source of rules.
type File struct {
	datalog.Source
	// Key is the same for two Files exactly when they are one file.
	Key string
	// Library is set for a shipped file. Errors and hints point to its callers instead.
	Library bool

	// A file is parsed once, however many programs it is part of.
	once   sync.Once
	parsed *datalog.File
	err    error
}

func (f *File) parse() (*datalog.File, error) {
	f.once.Do(func() { f.parsed, f.err = datalog.Parse(&f.Source) })
	return f.parsed, f.err
}

// A Program is a checked set of rule files. It is safe for concurrent use.
type Program struct {
	config   Config
	pool     *value.Pool // of its constants
	global   map[ir.Signature]*ir.Predicate
	modules  []*module // in the order finished, so each follows those that it uses
	top      *module   // what a goal sees
	params   map[string]*ir.Param
	inputs   map[*ir.Predicate]inputTable
	queries  []*ir.Query
	hints    []*ir.Query
	corpora  []Corpus
	warnings []*datalog.Error
}

// A Corpus is a .corpus line.
type Corpus struct {
	datalog.Pos
	File *File
	Name string
	// It has either paths or the name of a sample.
	Paths  []string
	Sample string
}

// Compile checks the given files and those that they use. Each file sees what
// the earlier ones export. An error in a file is a [*datalog.Error].
func Compile(config Config, files ...*File) (*Program, error) {
	p := &Program{
		config: config, pool: value.NewPool(nil),
		global: map[ir.Signature]*ir.Predicate{}, params: map[string]*ir.Param{}, inputs: map[*ir.Predicate]inputTable{},
	}
	p.top = p.newModule(&File{})
	if err := catch(func() { p.compile(files) }); err != nil {
		return nil, err
	}
	return p, nil
}

// catch returns the mistake with which f panics, if any. This package reports
// mistakes by panicking, because the first one ends its work.
func catch(f func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *datalog.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	f()
	return nil
}

func (p *Program) declareGlobals() {
	declare := func(name string, params []string, doc string) *ir.Predicate {
		d := &ir.Predicate{Signature: ir.Signature{Name: name, Arity: len(params)}, Params: params, Doc: doc}
		if _, taken := p.global[d.Signature]; taken {
			panic(datalog.Pos{}.Errorf("%s is already defined", d.Signature))
		} else if d.Arity < 1 || d.Arity > ir.MaxArity {
			panic(datalog.Pos{}.Errorf("%s must have from 1 to %d arguments", d.Signature, ir.MaxArity))
		}
		p.global[d.Signature] = d
		return d
	}
	for i := range p.config.Schema {
		s := &p.config.Schema[i]
		params := make([]string, len(s.Columns))
		for c, column := range s.Columns {
			params[c] = column.Name
		}
		d := declare(s.Name, params, s.Doc)
		d.Stored, d.Number = s, i
	}
	for i := range p.config.Builtins {
		b := &p.config.Builtins[i]
		declare(b.Name, b.Params, b.Doc).Builtin = b
	}
	for _, t := range p.config.Tables {
		declare(t.Name, slices.Repeat([]string{"_"}, max(t.Arity, 0)), "").Facts = t.Rows
	}
}

func (p *Program) compile(files []*File) {
	p.declareGlobals()
	var given []*module
	for _, f := range files {
		m := p.load(f, given, nil)
		given = append(given, m)
		p.top.use(m)
	}
	var defined []*ir.Predicate
	for _, m := range p.modules {
		m.supplyExternals()
		defined = append(defined, m.defined...)
	}
	for _, m := range p.modules {
		m.define()
	}
	checkStrata(defined)
	p.typeInputs(defined, false)
	safety := new(ir.Safety)
	for _, d := range defined {
		checkSafety(safety, d, d.Columns())
	}
	for _, m := range p.modules {
		for _, q := range m.queries {
			if slices.Contains(given, m) {
				p.queries = append(p.queries, m.lowerQuery(q, nil, safety))
			}
		}
		for _, name := range m.hintNames {
			p.hints = append(p.hints, m.lowerMessages(name, safety))
		}
		for _, name := range m.refusalNames {
			m.refusals = append(m.refusals, m.lowerMessages(name, safety))
		}
	}
}

// Queries returns the ?- statements of the files given to Compile.
func (p *Program) Queries() []*ir.Query { return p.queries }

// HintQueries returns a query for each predicate that .hint names in a file on whose
// rules q depends. Each row is a message for the user.
func (p *Program) HintQueries(q *ir.Query) []*ir.Query {
	if len(p.hints) == 0 {
		return nil
	}
	used := ir.Reachable(q.Answer)
	return slices.DeleteFunc(slices.Clone(p.hints), func(hint *ir.Query) bool {
		return !slices.ContainsFunc(used, func(d *ir.Predicate) bool { return d.Pos.Source == hint.Source })
	})
}

// RefusalQueries returns a query for each predicate that .refuse names in a file whose exports
// q or a rule of the user's calls. Each row is a reason not to answer q.
//
// A call from a shipped file does not count, since that file states its own needs. So the rules
// that classify a parser's errors can look for ellipsis in any corpus, and find it only in English.
func (p *Program) RefusalQueries(q *ir.Query) []*ir.Query {
	called := map[*ir.Predicate]bool{}
	for _, d := range slices.Concat(ir.Components([]*ir.Predicate{q.Answer}, (*ir.Predicate).IsLibrary)...) {
		for _, r := range d.Rules {
			for _, g := range r.Body {
				called[g.Pred] = true
			}
		}
	}
	var queries []*ir.Query
	for _, m := range p.modules {
		if len(m.refusals) > 0 && m.offersAny(called) {
			queries = append(queries, m.refusals...)
		}
	}
	return queries
}

// offersAny reports whether m exports one of the predicates or, if it has no .export, defines one.
func (m *module) offersAny(predicates map[*ir.Predicate]bool) bool {
	offered := slices.Collect(maps.Values(m.own))
	if len(m.exports) > 0 {
		offered = nil
	}
	for _, s := range m.exports {
		offered = append(offered, m.meanings(s)...)
	}
	return slices.ContainsFunc(offered, func(d *ir.Predicate) bool { return predicates[d] })
}

// Corpora returns the .corpus lines of all files.
func (p *Program) Corpora() []Corpus { return p.corpora }

// Warnings returns the likely slips in the user's rules.
func (p *Program) Warnings() []*datalog.Error { return p.warnings }

// Defines reports whether a goal can use the predicate.
func (p *Program) Defines(name string, arity int) bool {
	return len(p.top.meanings(ir.Signature{Name: name, Arity: arity})) > 0
}

// CheckParam returns an error unless some file declares the parameter.
func (p *Program) CheckParam(name string) error {
	if p.params[name] != nil {
		return nil
	}
	if near, ok := Nearest(name, slices.Sorted(maps.Keys(p.params))); ok {
		return fmt.Errorf("no rule file has the parameter %s; did you mean %s?", name, near)
	}
	return fmt.Errorf("no rule file has the parameter %s; a file declares it with \".param %s DEFAULT.\"", name, name)
}

// A Description documents a predicate.
type Description struct {
	Name         string
	Params       []string
	Doc, Example string
	// Stored and Builtin say where it comes from; otherwise Pos does.
	Stored, Builtin bool
	Pos             datalog.Pos
}

// Predicates describes all that a goal can use, by name and arity.
func (p *Program) Predicates() []Description {
	var all []Description
	for _, s := range p.top.signatures() {
		d := p.top.meanings(s)[0]
		description := Description{Name: s.Name, Params: d.Params, Doc: d.Doc, Pos: d.Pos}
		switch {
		case d.Stored != nil:
			description.Stored, description.Example = true, d.Stored.Example
		case d.Builtin != nil:
			description.Builtin, description.Example = true, d.Builtin.Example
		}
		all = append(all, description)
	}
	return all
}

func sortedSignatures[V any](m map[ir.Signature]V) []ir.Signature {
	return slices.SortedFunc(maps.Keys(m), func(a, b ir.Signature) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.Arity-b.Arity)
	})
}

package graft

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graft/graft/builtins"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/recent"
	"github.com/graft/graft/internal/job/ask"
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
	// from is what was compiled.
	from *compilation

	mu sync.Mutex
	// own holds the corpora of its .corpus lines, once they have been read.
	own      []*storage.Corpus
	warnings []string
}

// Compile checks a program. With no sources it has just the stored relations and the built-ins.
// Each rule file sees what the earlier ones export, and a goal sees what they all do.
func Compile(sources ...Source) (*Program, error) {
	c := &compilation{Config: engine.Config{Schema: bank.Schema(), Builtins: slices.Clip(builtins.All()), Libraries: rulefile.Shipped}}
	c.Use, c.Input = c.useFile, c.readTable
	c.forbidsFiles = slices.ContainsFunc(sources, func(s Source) bool { return s.forbidsFiles })
	for _, s := range sources {
		if s.add == nil {
			return nil, errors.New("a Source is unset")
		}
		if err := s.add(c); err != nil {
			return nil, err
		}
	}
	if err := c.compile(); err != nil {
		return nil, err
	}
	for _, corpus := range c.compiled.Corpora() {
		for _, path := range corpus.Paths {
			if c.forbidsFiles {
				return nil, corpus.Pos.Errorf("%v", errNoFiles).Advise("put the corpus in the store first, with graft load")
			}
			c.paths = append(c.paths, rulefile.Path(corpus.File, path))
		}
	}
	return &Program{compiled: c.compiled, paths: c.paths, from: c}, nil
}

// compilations has the latest programs that depend on nothing but their texts. Each weighs about its bytes.
var compilations recent.List[*compilation]

// compile sets c.compiled, from an earlier compilation of the same texts if there was one.
func (c *compilation) compile() (err error) {
	const capacity, bytesPerCharacter = 16 << 20, 100
	isText := len(c.Tables) == 0 && len(c.Builtins) == len(builtins.All())
	named := len(c.paths)
	earlier, ok := compilations.Take(func(other *compilation) bool { return isText && c.hasTextsOf(other) })
	if ok {
		c.compiled = earlier.compiled
	} else {
		c.compiled, err = engine.Compile(c.Config, c.files...)
	}
	if err != nil {
		return err
	}
	var weight int64
	for _, f := range c.files {
		weight += bytesPerCharacter * int64(len(f.Text))
	}
	// A path that the rules themselves name is a file that may change.
	c.isKept = isText && len(c.paths) == named && weight <= capacity
	if c.isKept {
		compilations.Put(c, weight, capacity)
	}
	return nil
}

func (c *compilation) hasTextsOf(other *compilation) bool {
	return c.forbidsFiles == other.forbidsFiles && slices.EqualFunc(c.files, other.files, func(f, g *engine.File) bool {
		return f.Key == g.Key && f.Name == g.Name && f.Text == g.Text
	})
}

// rules returns p as the jobs take it.
func (p *Program) rules(s settings) ask.Rules {
	return ask.Rules{Program: p.compiled, Options: s.engineOptions, Recompile: p.recompile}
}

// recompile compiles p again after some other files. The files that p was given are not read again.
func (p *Program) recompile(files ...*engine.File) (*engine.Program, error) {
	c := &compilation{Config: p.from.Config, forbidsFiles: p.from.forbidsFiles}
	c.Use, c.Input = c.useFile, c.readTable // They note paths, and so must not be those of p, which others may be using.
	return engine.Compile(c.Config, slices.Concat(files, p.from.files)...)
}

func (c *compilation) useFile(from *engine.File, name string) (*engine.File, error) {
	if c.forbidsFiles {
		return useShipped(name)
	}
	f, err := openRules(from, name)
	if err == nil && !f.Library {
		c.paths = append(c.paths, f.Name)
	}
	return f, err
}

func (c *compilation) readTable(from *engine.File, path string, arity int, header bool) (engine.Input, error) {
	if c.forbidsFiles {
		return nil, errNoFiles
	}
	path = rulefile.Path(from, path)
	c.paths = append(c.paths, path)
	return rulefile.ReadTable(path, arity, header)
}

var errNoFiles = errors.New("these rules may not read files")

func useShipped(name string) (*engine.File, error) {
	shipped := rulefile.Shipped()
	if !slices.Contains(shipped, name) {
		return nil, fmt.Errorf("%w, and the shipped rules are %s", errNoFiles, strings.Join(shipped, ", "))
	}
	return rulefile.Open(nil, name)
}

// Files returns the paths that the program reads: rule files, tables and corpora.
func (p *Program) Files() []string { return slices.Clone(p.paths) }

// HasCorpora reports whether the program names its own data with .corpus, and so sees no store.
func (p *Program) HasCorpora() bool { return len(p.compiled.Corpora()) > 0 }

// Warnings returns the likely slips in the program's own rules, such as a variable used once.
func (p *Program) Warnings() []string { return ask.Messages(p.compiled.Warnings()) }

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
	f, err := openRules(nil, nameOrPath)
	if err != nil {
		return "", err
	}
	return f.Text, nil
}

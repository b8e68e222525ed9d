package command

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/dustin/go-humanize"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
)

// Evaluation has the fields that say which rules a command uses, and how they are evaluated.
type Evaluation struct {
	RuleFiles  []string   `name:"rules" short:"r" value:"R" complete:"rules" file:"read" help:"also use the rule file R, a path or a shipped name; may be repeated"`
	Parameters Parameters `name:"set" value:"NAME=VALUE" help:"give a parameter a value; may be repeated"`
	MaxMemory  Size       `name:"max-memory" value:"SIZE" help:"stop rules that need more than this, such as 500MB (default: half the machine's, at most 4GiB)"`
	Cores      uint64     `name:"cores" value:"N" help:"use at most N cores (default: all)"`
}

// Scope is an [Evaluation] over a choice of corpora.
type Scope struct {
	Evaluation
	// An empty list, as from an unset variable, must not mean all corpora.
	In []string `name:"in" value:"A,B" split:"," complete:"corpora" needs:"the name of a corpus" help:"see only the corpora A,B"`
}

// Parameters are the values of a program's .param lines, by name.
type Parameters map[string]graft.Value

// Set adds a parameter that is written as NAME=VALUE.
func (p *Parameters) Set(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok {
		return errors.New("write NAME=VALUE")
	}
	if *p == nil {
		*p = Parameters{}
	}
	(*p)[strings.TrimSpace(name)] = graft.ParseValue(strings.TrimSpace(value))
	return nil
}

// declare returns a .param line for each parameter that one of the texts mentions. The goal
// "token(D, $n, W)" needs one for n, and a goal cannot declare it. A parameter that no text
// mentions stays undeclared, so that setting a misspelt name is still an error.
func (p Parameters) declare(texts []string) (declarations string) {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		if slices.ContainsFunc(texts, func(text string) bool { return mentions(text, name) }) {
			declarations += fmt.Sprintf(".param %q 0.\n", name)
		}
	}
	return declarations
}

func mentions(text, parameter string) bool {
	return slices.ContainsFunc(strings.Split(text, "$")[1:], func(rest string) bool {
		after := strings.TrimLeftFunc(rest, func(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		return rest[:len(rest)-len(after)] == parameter
	})
}

// A Size is a number of bytes.
type Size int64

// Set reads a size such as 2GB.
func (s *Size) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n < humanize.MByte || n > math.MaxInt64 {
		return errors.New("write a size of at least 1MB, such as 500MB or 2GB")
	}
	*s = Size(n)
	return nil
}

// compile checks the request's rule files and then the given ones, and reports any warnings.
// If no file is given, a shell's own rules are used.
func (e Evaluation) compile(c *call, files ...string) (*graft.Program, error) {
	if c.Shell != nil && len(files) == 0 {
		files = []string{Session}
	}
	if c.UseSamples {
		go samples() // so that they are built while the rules compile
	}
	program, err := e.program(c, slices.Concat(e.RuleFiles, files))
	if err != nil {
		return nil, err
	}
	for _, warning := range program.Warnings() {
		if !strings.HasPrefix(warning, Session+":") { // those were shown as they were typed
			c.warn(warning)
		}
	}
	return program, nil
}

// program compiles the rule files of those names.
func (e Evaluation) program(c *call, names []string) (*graft.Program, error) {
	sources := slices.Clone(c.Sources)
	typed := slices.Clone(c.given)
	for _, name := range names {
		if c.Shell != nil && name == Session {
			sources = append(sources, graft.RuleText(name, c.Shell.Rules))
		} else if text, ok := c.Texts[name]; ok {
			sources = append(sources, graft.RuleText(name, string(text)))
			typed = append(typed, string(text))
		} else {
			sources = append(sources, graft.RuleFile(name))
		}
	}
	declarations := e.Parameters.declare(typed)
	if declarations != "" {
		sources = slices.Insert(sources, 0, graft.RuleText("parameters", declarations))
	}
	return graft.Compile(sources...)
}

// prepare checks the rules, and a goal against them.
func (e Evaluation) prepare(c *call, goal string) (*graft.Program, *graft.Query, error) {
	program, err := e.compile(c)
	if err != nil {
		return nil, nil, err
	}
	query, err := program.Prepare(goal)
	return program, query, err
}

func (e Evaluation) options() []graft.Option {
	const maxCores = 1024
	options := []graft.Option{graft.Cores(int(min(e.Cores, maxCores))), graft.MaxMemory(int64(e.MaxMemory))}
	for name, value := range e.Parameters {
		options = append(options, graft.Set(name, value))
	}
	return options
}

func (s Scope) options() []graft.Option {
	if len(s.In) == 0 {
		return s.Evaluation.options()
	}
	return append(s.Evaluation.options(), graft.In(s.In...))
}

// suggestCorpora adds to the error of a query that found no store the other ways to give it a corpus.
func suggestCorpora(err error) error {
	if errors.Is(err, graft.ErrNoStore) {
		return field.Errorf("%w\n  or add %s to try the embedded corpora, or name a file in the rules: .corpus geo \"train.json\"", err, field.Name("samples"))
	}
	return err
}

// Selection has the fields that pick some of a corpus's records.
type Selection struct {
	Evaluation
	Where   string   `name:"where" value:"GOAL" needs:"a goal" help:"only the documents that this GOAL picks, by its first column of documents, nodes or boxes"`
	Exclude []string `name:"exclude" value:"CORPORA" split:"," complete:"corpora" help:"leave out the texts of these CORPORA"`
}

// filter compiles the selection. Rule files without a goal are a
// mistake, unless usesRules says that the command has its own use for them.
func (s Selection) filter(c *call, usesRules bool) (filter graft.Filter, err error) {
	filter = graft.Filter{Where: s.Where, Exclude: s.Exclude, Options: s.options(), Hint: func(hint string) { c.warn(hint) }}
	if s.Where != "" || usesRules {
		filter.Program, err = s.compile(c)
	} else if len(s.RuleFiles) > 0 {
		err = usagef("%s serves only %s, which is missing", field.Name("rules"), field.Name("where"))
	}
	return filter, err
}

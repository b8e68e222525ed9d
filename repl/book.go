package repl

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/textfile"
	"github.com/graft/graft/lang/datalog"
)

// A passage is a statement, and its text with the comments that lead up to it.
type passage struct {
	statement datalog.Statement
	text      string
}

func passagesOf(file *datalog.File) []passage {
	var passages []passage
	start := 0
	for i, statement := range file.Statements {
		written := statement.Written()
		end := written.Offset + len(written.Text)
		restOfLine, _, _ := strings.Cut(file.Text[end:], "\n")
		if i == len(file.Statements)-1 {
			end = len(file.Text)
		} else if strings.HasPrefix(strings.TrimSpace(restOfLine), "%") {
			end += len(restOfLine)
		}
		text := strings.TrimPrefix(strings.TrimLeft(file.Text[start:end], " \t"), "\n")
		passages = append(passages, passage{statement, strings.TrimRight(text, " \t\n")})
		start = end
	}
	return passages
}

// comment returns the text before the statement.
func (p passage) comment() string {
	before, _, _ := strings.Cut(p.text, p.statement.Written().Text)
	return before
}

// subject returns what a passage is about: name/arity for a clause, and the first argument of a directive.
func (p passage) subject() string {
	switch statement := p.statement.(type) {
	case *datalog.Clause:
		return indicator(statement.Head)
	case *datalog.Directive:
		if len(statement.Args) > 0 {
			return strings.NewReplacer(" ", "", "'", "").Replace(statement.Args[0].String())
		}
	}
	return ""
}

func indicator(atom *datalog.Atom) string { return fmt.Sprintf("%s/%d", atom.Name, len(atom.Args)) }

// isAbout reports whether name, with or without an arity, is the passage's subject.
func (p passage) isAbout(name string) bool {
	subject := p.subject()
	return subject == name || strings.TrimRight(subject, "0123456789") == name+"/"
}

// relocate returns passages as a rule file in the folder to must have them, if they are right for one in from.
func relocate(passages []passage, from, to string) []passage {
	moved := slices.Clone(passages)
	for i, p := range moved {
		moved[i] = p.relocated(from, to)
	}
	return moved
}

func (p passage) relocated(from, to string) passage {
	directive, ok := p.statement.(*datalog.Directive)
	if !ok {
		return p
	}
	moved := *directive
	moved.Args = slices.Clone(directive.Args)
	for i, arg := range directive.Args {
		symbol, ok := arg.(*datalog.Symbol)
		if !ok || filepath.IsAbs(symbol.Name) || !strings.ContainsAny(symbol.Name, "./") {
			continue
		}
		old := filepath.Join(from, symbol.Name)
		if found, _ := filepath.Glob(old); len(found) > 0 {
			moved.Args[i] = &datalog.Symbol{Name: pathFrom(to, old)}
		}
	}
	if moved.String() == directive.String() {
		return p
	}
	moved.Text = moved.String()
	return passage{&moved, strings.Replace(p.text, directive.Text, moved.Text, 1)}
}

// pathFrom returns the way from a folder to path.
func pathFrom(folder, path string) string {
	folder, _ = filepath.Abs(folder)
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

func textOf(passages []passage) string {
	var text strings.Builder
	for _, p := range passages {
		text.WriteString(p.text + "\n")
	}
	return text.String()
}

// A book is the shell's rules. Those that it has accepted compile. Others
// wait, since a rule may be entered before one that it calls.
type book struct {
	accepted, waiting []passage
	program           *graft.Program    // of the accepted passages, or nil
	callable          []graft.Predicate // the program's, or nil
	// past has what was accepted before each change.
	past [][]passage
	// file is where the book was last opened from or saved to, and filed what was in it then.
	file  string
	filed []passage
	// draft is what came back from the editor, if it was refused.
	draft string
	// warn is told of each likely slip, once.
	warn func(string)
}

func (b *book) text() string { return textOf(b.accepted) }

// rewrite makes passages the accepted ones, if they compile.
func (b *book) rewrite(passages []passage) error {
	program, err := graft.Compile(graft.RuleText(Session, textOf(passages)))
	if err != nil {
		return err
	}
	known := map[string]bool{}
	if b.program != nil {
		for _, warning := range b.program.Warnings() {
			known[withoutPlace(warning)] = true
		}
	}
	for _, warning := range program.Warnings() {
		if strings.HasPrefix(warning, Session+":") && !known[withoutPlace(warning)] {
			b.warn(warning)
		}
	}
	if textOf(passages) != b.text() {
		b.past = append(b.past[max(0, len(b.past)+1-undoDepth):], b.accepted)
	}
	b.accepted, b.program, b.callable = passages, program, nil
	return nil
}

const undoDepth = 100

// undo takes back the last passage that waits, or else the last change.
func (b *book) undo() error {
	if n := len(b.waiting); n > 0 {
		b.waiting = b.waiting[:n-1]
		return nil
	}
	if len(b.past) == 0 {
		return errors.New("there is nothing to undo")
	}
	last := len(b.past) - 1
	earlier := slices.Clone(b.past[:last])
	err := b.rewrite(b.past[last])
	if err == nil {
		b.past = earlier
	}
	return err
}

func withoutPlace(message string) string {
	_, rest, _ := strings.Cut(message, ": ")
	return rest
}

// acceptWaiting accepts all the passages that wait, or none.
func (b *book) acceptWaiting() error {
	if len(b.waiting) == 0 {
		return nil
	}
	err := b.rewrite(slices.Concat(b.accepted, b.waiting))
	if err == nil {
		b.waiting = nil
	}
	return err
}

// predicates returns what a query can call.
func (b *book) predicates() []graft.Predicate {
	if b.program == nil && b.rewrite(b.accepted) != nil {
		return nil
	}
	if b.callable == nil {
		b.callable = b.program.Predicates()
	}
	return b.callable
}

// files returns the paths that the rules read.
func (b *book) files() []string {
	if b.program == nil {
		return nil
	}
	return b.program.Files()
}

// knows reports whether a query can call a predicate of that name.
func (b *book) knows(name string) bool {
	return slices.ContainsFunc(b.predicates(), func(p graft.Predicate) bool { return p.Name == name })
}

// latest returns the last clause for an atom's predicate, or nil.
func (b *book) latest(atom *datalog.Atom) *datalog.Clause {
	for _, passages := range [][]passage{b.waiting, b.accepted} {
		for _, p := range slices.Backward(passages) {
			if c, ok := p.statement.(*datalog.Clause); ok && c.Head.Name == atom.Name && len(c.Head.Args) == len(atom.Args) {
				return c
			}
		}
	}
	return nil
}

// readPassages reads a rule file, whose paths start from the given folder.
func readPassages(path, folder string) ([]passage, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	file, err := datalog.Parse(&datalog.Source{Name: path, Text: text})
	if err != nil {
		return nil, err
	}
	return relocate(passagesOf(file), folder, "."), nil
}

package repl

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/textfile"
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

// readPassages reads a rule file, whose paths start from the given folder.
func readPassages(path, folder string) ([]passage, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	passages, err := parsePassages(path, text)
	return relocate(passages, folder, "."), err
}

func parsePassages(name, text string) ([]passage, error) {
	file, err := datalog.Parse(&datalog.Source{Name: name, Text: text})
	if err != nil {
		return nil, err
	}
	return passagesOf(file), nil
}

func (p passage) repeats(other passage) bool { return p.statement.String() == other.statement.String() }

// rivals reports whether two passages are clauses of one predicate, or like directives for one name.
func (p passage) rivals(other passage) bool {
	kind := func(p passage) string {
		if d, ok := p.statement.(*datalog.Directive); ok {
			return d.Name
		}
		return ""
	}
	return p.subject() == other.subject() && kind(p) == kind(other)
}

package repl

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/lang/datalog"
)

// readEntry reads lines until they make a command, whole statements, or nothing but comment.
// With an error it returns the lines that it had.
func readEntry(next func(sofar string) (string, error)) (string, error) {
	var entry strings.Builder
	for {
		line, err := next(entry.String())
		mayEnd := entry.Len() == 0 || mayEndStatement(line) || strings.HasPrefix(entry.String(), ".")
		entry.WriteString(line)
		if err != nil || mayEnd && isComplete(entry.String()) {
			return entry.String(), err
		}
	}
}

// mayEndStatement is a quick test that spares a long statement from being scanned again after each of its lines.
func mayEndStatement(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasSuffix(line, ".") || strings.HasSuffix(line, "*/") || strings.Contains(line, "%") && strings.ContainsAny(line, "./")
}

func isComplete(entry string) bool {
	name, rest, ok := cutCommand(entry)
	if !ok {
		return datalog.Complete(entry)
	}
	switch kind := commandNamed(name).argument; {
	case kind == statements:
		return datalog.Complete(rest)
	case kind == goal, isDirective(name, rest):
		return !strings.HasSuffix(rest, ",")
	}
	_, openQuote := splitWords(rest)
	return openQuote == nil
}

// cutCommand splits an entry such as ".drop geo" into "drop" and "geo".
func cutCommand(entry string) (name, rest string, ok bool) {
	name, ok = strings.CutPrefix(strings.TrimSpace(entry), ".")
	if line, pasted := strings.CutPrefix(name, "graft "); pasted && !ok && unicode.IsLower(rune(line[0])) {
		name = line
		ok = true // a command line, as the docs give it
	}
	if word := strings.TrimSuffix(name, "."); word == "help" || word == "quit" || word == "exit" {
		return word, "", true // a newcomer does not know of the dot
	}
	if space := strings.IndexFunc(name, unicode.IsSpace); space >= 0 {
		return name[:space], strings.TrimSpace(name[space:]), ok
	}
	return strings.TrimSuffix(name, "."), "", ok
}

// isDirective reports whether a line that starts with a dot belongs to the language.
// Both it and the shell have an .export: the language's lists name/arity.
func isDirective(name, rest string) bool {
	if name == "export" {
		_, arity, _ := strings.Cut(strings.Split(rest, " ")[0], "/")
		return arity != "" && strings.Trim(arity, "0123456789,.") == ""
	}
	return commandNamed(name).group == directiveGroup
}

func directives() []shellCommand {
	return []shellCommand{
		{"use R", "Use a shipped rule file, or one of your own", directiveGroup, nothing, nil},
		{"input NAME/ARITY \"FILE\"", "Read a relation from TSV or CSV; add header to skip the first row", directiveGroup, nothing, nil},
		{"param NAME DEFAULT", "Declare $NAME", directiveGroup, nothing, nil},
		{"corpus NAME \"FILE\"", "Query a file in place of the store", directiveGroup, nothing, nil},
		{"extern NAME/ARITY", "Declare a predicate that another file may define", directiveGroup, nothing, nil},
		{"extend NAME/ARITY", "Add clauses to a stored, built-in or imported predicate", directiveGroup, nothing, nil},
		{"override NAME/ARITY", "Replace such a predicate, also in the rules that call it", directiveGroup, nothing, nil},
		{"table NAME/ARITY", "Compute all the rows of a predicate once, whatever the planner expects", directiveGroup, nothing, nil},
		{"hint NAME/1", "Show each row of a predicate as a hint, when a query uses these rules", directiveGroup, nothing, nil},
	}
}

func useDirective(name string) string {
	return ".use " + datalog.Quote(name) + "."
}

// enter acts on an entry.
func (s *Shell) enter(ctx context.Context, entry string) error {
	entry = norm.NFC.String(entry)
	name, rest, ok := cutCommand(entry)
	if !ok {
		return s.enterStatements(ctx, entry)
	}
	if !isDirective(name, rest) {
		s.comment = ""
		return s.command(ctx, name, rest)
	}
	// At the prompt, a directive needs no full stop and a path no quotes.
	if name == "use" && !strings.ContainsAny(rest, `"',% “`) {
		entry = useDirective(strings.TrimSuffix(rest, "."))
	} else if !datalog.Complete(entry) {
		entry = strings.TrimSpace(entry) + "."
	}
	return s.enterStatements(ctx, entry)
}

func (s *Shell) enterStatements(ctx context.Context, text string) error {
	comment := s.comment
	s.comment = ""
	source := &datalog.Source{Name: "input", Text: text}
	file, err := datalog.Parse(source)
	if err != nil {
		// A query needs no "?-". If it is no query either, report the error of the parse that got further.
		_, asQuery := datalog.ParseQuery(source)
		if asQuery == nil || !strings.Contains(text, ":-") && reach(asQuery) >= reach(err) {
			return s.query(ctx, text)
		}
		return err
	}
	if len(file.Statements) == 0 && strings.TrimSpace(text) != "" {
		s.comment = comment + text
	}
	for _, p := range passagesOf(file) {
		p.text = comment + p.text
		comment = ""
		if s.isQuery(p.statement) {
			err = s.query(ctx, p.statement.Written().Text)
		} else {
			err = s.add(p)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// reach returns how far a parse got before its error.
func reach(err error) int {
	if mistake, ok := errors.AsType[*datalog.Error](err); ok {
		return mistake.Offset
	}
	return 0
}

// isQuery tells queries from the rest. A lone atom could be either a query or a fact:
//
//   - If its predicate is new, it is a fact, as pet(cat) is. With no arguments, or with a
//     variable that occurs once, as in pet(X), it makes no sense as a fact, and is a query.
//   - If the session has clauses for it, it is a fact only if it has no variable and the last of those is a fact.
func (s *Shell) isQuery(statement datalog.Statement) bool {
	clause, ok := statement.(*datalog.Clause)
	if !ok || len(clause.Body) > 0 {
		_, ok := statement.(*datalog.Query)
		return ok
	}
	uses := map[string]int{}
	datalog.Walk(clause.Head, func(n datalog.Node) bool {
		if v, ok := n.(*datalog.Variable); ok {
			uses[v.Name]++
		}
		return true
	})
	switch latest := s.book.latest(clause.Head); {
	case latest == nil:
		return len(clause.Head.Args) == 0 || s.book.knows(clause.Head.Name) || slices.Contains(slices.Collect(maps.Values(uses)), 1)
	case len(uses) > 0:
		return true
	case len(latest.Body) > 0:
		s.warn(fmt.Sprintf("%s is taken as a query; to add it as a fact, put .add before it", clause.Head))
		return true
	}
	return false
}

func (s *Shell) query(ctx context.Context, goal string, flags ...string) error {
	err := s.run(ctx, "query", flags, strings.TrimSpace(goal))
	if err == nil {
		s.lastGoal = goal
	}
	return err
}

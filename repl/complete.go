package repl

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
)

const (
	mostCandidates = 120
	longestLabel   = 60
	lookupPatience = 2 * time.Second
)

// A completer answers the Tab key. It runs on readline's goroutine while the shell waits for the line.
type completer struct {
	shell *Shell
	ctx   context.Context
	// earlier is the entry's lines before the one being edited.
	earlier string
}

// Do returns the endings of the word before the cursor, and its length in runes.
func (c *completer) Do(line []rune, cursor int) (endings [][]rune, length int) {
	typed, candidates := c.complete(c.earlier + withoutSigns(string(line[:cursor])))
	slices.Sort(candidates)
	for _, candidate := range slices.Compact(candidates) {
		ending, ok := strings.CutPrefix(candidate, norm.NFC.String(typed))
		if ok && ending == render.Harmless(ending) {
			endings = append(endings, []rune(ending))
		}
	}
	if len(endings) > mostCandidates {
		// The last stays, so that readline finds no common start that the whole list lacks.
		endings = append(endings[:mostCandidates-1], endings[len(endings)-1])
	}
	return endings, min(cursor, len([]rune(typed)))
}

// complete returns the word that text ends in, and words that it may become, among others.
func (c *completer) complete(text string) (typed string, candidates []string) {
	text = strings.TrimLeftFunc(text, unicode.IsSpace)
	if !strings.HasPrefix(text, ".") {
		return c.inRule(text)
	}
	name, rest, spaced := strings.Cut(text[1:], " ")
	if !spaced {
		for _, name := range commandNames() {
			candidates = append(candidates, "."+name+" ")
		}
		return text, candidates
	}
	words := strings.Split(rest, " ")
	typed = words[len(words)-1]
	switch kind := commandNamed(name).argument; {
	case name == "extend" || name == "override":
		return typed, indicatorsOf(c.shell.book.program.Predicates())
	case isDirective(name, rest):
		typed = strings.TrimLeft(typed, `"'`)
		if name == "use" {
			candidates = graft.ShippedRules()
		}
		return typed, append(candidates, paths(typed)...)
	case kind == commandLine:
		return typed, c.shell.blankForm(name).complete(c.ctx, words)
	case kind == goal || kind == statements:
		return c.inRule(rest)
	case kind == topic:
		return typed, c.shell.topics()
	case kind == filePath:
		return typed, paths(typed)
	case kind == queryFlags:
		return typed, c.shell.blankForm("query").complete(c.ctx, words)
	case kind == flagValue:
		query := c.shell.blankForm("query")
		return typed, query.completeField(c.ctx, query.all.Lookup(field.Name(name)), typed)
	case kind == subjects:
		for _, p := range c.shell.book.accepted {
			candidates = append(candidates, p.subject())
		}
	}
	return typed, candidates
}

// paths returns the files in the folder that typed ends in.
func paths(typed string) []string {
	folder, start := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(expandPath(folder)))
	var found []string
	for _, entry := range entries {
		name := strings.ReplaceAll(entry.Name(), " ", `\ `)
		if entry.IsDir() {
			name += "/"
		}
		if name[0] != '.' || strings.HasPrefix(start, ".") {
			found = append(found, folder+name)
		}
	}
	return found
}

// A spot is where the text of an unfinished statement ends.
type spot struct {
	// calls are the brackets that are open, outermost first.
	calls []call
	// word is what has been typed of a name, after its opening quote if it has one.
	word    string
	quote   rune
	comment bool
}

// A call is an open bracket, the name before it, and the number of the argument reached.
type call struct {
	name     string
	argument int
}

// spotAt follows brackets, quotes and comments, which is all that can be said of half a statement.
func spotAt(text string) spot {
	var s spot
	escaped := false
	for _, r := range text {
		switch {
		case s.comment:
			s.comment = r != '\n'
		case s.quote != 0 && (r != s.quote || escaped):
			s.word += string(r)
			escaped = r == '\\' && !escaped
		case s.quote != 0:
			s.word, s.quote = "", 0
		case r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark):
			s.word += string(r)
		default:
			s.punctuate(r)
			s.word = ""
		}
	}
	return s
}

func (s *spot) punctuate(r rune) {
	switch last := len(s.calls) - 1; {
	case r == '"' || r == '\'':
		s.quote = r
	case r == '%':
		s.comment = true
	case r == '(':
		s.calls = append(s.calls, call{name: s.word})
	case r == '[':
		s.calls = append(s.calls, call{name: "["})
	case r == '{':
		s.calls = append(s.calls, call{})
	case last >= 0 && strings.ContainsRune(")]}", r):
		s.calls = s.calls[:last]
	case last >= 0 && r == ',':
		s.calls[last].argument++
	}
}

// inRule completes a predicate where a goal may start, and a stored value in a relation's argument.
func (c *completer) inRule(text string) (typed string, candidates []string) {
	s := spotAt(text)
	if s.comment || s.word == "" && s.quote == 0 {
		return "", []string{tabSign} // the tab may have been pasted
	}
	n := len(s.calls)
	if n > 0 && s.calls[n-1].name != "" && s.calls[n-1].name != "not" {
		return s.word, c.labels(s.calls[n-1], s.word, s.quote)
	}
	if s.quote != 0 {
		return "", nil
	}
	candidates = []string{"select ", "order by ", "limit ", "desc", "not "}
	for _, p := range c.shell.book.program.Predicates() {
		candidates = append(candidates, p.Name+"(")
	}
	return s.word, candidates
}

// labels returns the symbols in a column of a stored relation that start with a word, as they would be typed.
func (c *completer) labels(in call, word string, quote rune) []string {
	predicates := c.shell.book.program.Predicates()
	i := slices.IndexFunc(predicates, func(p graft.Predicate) bool { return p.Origin == stored && p.Name == in.name })
	db, err := c.shell.Env().DB()
	if i < 0 || in.argument >= len(predicates[i].Params) || err != nil {
		return nil
	}
	args := slices.Repeat([]string{"_"}, len(predicates[i].Params))
	args[in.argument] = "X"
	goal := fmt.Sprintf("%s(%s), atom(X), starts_with(X, %s)", in.name, strings.Join(args, ", "), datalog.Quote(norm.NFC.String(word)))
	ctx, cancel := context.WithTimeout(c.ctx, lookupPatience)
	defer cancel()
	var options []graft.Option
	if corpora := c.shell.settings["in"]; len(corpora) > 0 {
		options = append(options, graft.In(corpora...))
	}
	rows, err := db.Query(ctx, goal, options...)
	if err != nil {
		return nil
	}
	defer rows.Close()
	var labels []string
	for row := range rows.Len() {
		switch label := rows.At(row, 0).String(); {
		case len(label) > longestLabel:
		case quote != 0:
			labels = append(labels, strings.NewReplacer(`\`, `\\`, string(quote), `\`+string(quote)).Replace(label)+string(quote))
		case label == datalog.Quote(label):
			labels = append(labels, label)
		}
	}
	return labels
}

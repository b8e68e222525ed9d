package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/graft/graft/internal/outfile"
	"github.com/graft/graft/lang/datalog"
	"github.com/graft/graft/repl/render"
)

// add puts a clause or directive in the book. A script's clauses are checked
// together when they are needed; a person hears of a mistake at once.
func (s *Shell) add(p passage) error {
	b := &s.book
	_, isClause := p.statement.(*datalog.Clause)
	if s.interactive && slices.ContainsFunc(b.accepted, p.repeats) {
		s.notef("That is already among the rules.")
		return nil
	}
	b.waiting = append(b.waiting, p)
	if !s.interactive && isClause {
		return nil
	}
	err := b.acceptWaiting()
	if err != nil && s.interactive {
		b.waiting = b.waiting[:len(b.waiting)-1]
		if len(b.waiting) > 0 {
			err = b.rewrite(append(slices.Clip(b.accepted), p))
		}
		if missing, ok := missingPredicate(err); ok {
			b.waiting = append(b.waiting, p)
			s.notef("This waits for %s: define it before the next query.", missing)
			return nil
		}
		if err != nil {
			return err
		}
	}
	s.announce(p)
	return nil
}

func (p passage) repeats(other passage) bool { return p.statement.String() == other.statement.String() }

// missingPredicate returns the predicate that err says is undefined, unless the engine has a better idea.
func missingPredicate(err error) (string, bool) {
	mistake, ok := errors.AsType[*datalog.Error](err)
	if !ok || !strings.HasPrefix(mistake.Remedy, "define it") {
		return "", false
	}
	return strings.CutPrefix(mistake.Message, "unknown predicate ")
}

// announce says what the book now has for a passage's predicate.
func (s *Shell) announce(p passage) {
	if _, ok := p.statement.(*datalog.Clause); !ok {
		return
	}
	clauses := 0
	for _, other := range s.book.accepted {
		if _, ok := other.statement.(*datalog.Clause); ok && other.subject() == p.subject() {
			clauses++
		}
	}
	s.notef("%s has %s.", p.subject(), render.Count(clauses, "clause"))
}

// settle accepts the passages that wait, or drops them and says why.
func (s *Shell) settle() error {
	err := s.book.acceptWaiting()
	if dropped := len(s.book.waiting); err != nil && s.interactive {
		err = fmt.Errorf("%w\ndropped %s that waited", err, render.Count(dropped, "statement"))
	}
	s.book.waiting = nil
	return err
}

func parsePassages(text string) ([]passage, error) {
	file, err := datalog.Parse(&datalog.Source{Name: "input", Text: text})
	if err != nil {
		return nil, err
	}
	return passagesOf(file), nil
}

func (s *Shell) addCommand(_ context.Context, text string) error {
	passages, err := parsePassages(text)
	for _, p := range passages {
		err = errors.Join(err, s.add(p))
	}
	return err
}

func (s *Shell) replace(_ context.Context, text string) error {
	passages, err := parsePassages(text)
	if err = cmp.Or(err, s.settle()); err != nil {
		return err
	}
	replaced := func(old passage) bool { return slices.ContainsFunc(passages, old.rivals) }
	place := slices.IndexFunc(s.book.accepted, replaced)
	if place < 0 {
		place = len(s.book.accepted)
	} else if old := s.book.accepted[place]; old.rivals(passages[0]) && passages[0].comment() == "" {
		passages[0].text = old.comment() + passages[0].text
	}
	kept := slices.DeleteFunc(slices.Clone(s.book.accepted), replaced)
	if err := s.book.rewrite(slices.Insert(kept, place, passages...)); err != nil {
		return err
	}
	for _, p := range slices.CompactFunc(passages, passage.rivals) {
		s.announce(p)
	}
	return nil
}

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

// about returns a test for the passages about any of the names, each of which must have some.
func (b *book) about(names string) (func(passage) bool, error) {
	list := strings.Fields(strings.ReplaceAll(strings.TrimSuffix(names, "."), ",", " "))
	for _, name := range list {
		if !slices.ContainsFunc(slices.Concat(b.accepted, b.waiting), func(p passage) bool { return p.isAbout(name) }) {
			return nil, fmt.Errorf("the session has nothing about %s; .listing shows what it has", name)
		}
	}
	return func(p passage) bool { return len(list) == 0 || slices.ContainsFunc(list, p.isAbout) }, nil
}

func (s *Shell) listing(_ context.Context, names string) error {
	wanted, err := s.book.about(names)
	if err != nil {
		return err
	}
	passages := slices.DeleteFunc(slices.Concat(s.book.accepted, s.book.waiting), func(p passage) bool { return !wanted(p) })
	if len(passages) == 0 {
		s.notef("The session has no rules.")
	}
	_, err = io.WriteString(s.Stdout, render.HarmlessLines(textOf(passages)))
	return err
}

func (s *Shell) forget(_ context.Context, names string) error {
	b := &s.book
	unwanted, err := b.about(names)
	if err != nil {
		return err
	}
	before := len(b.accepted) + len(b.waiting)
	if err := b.rewrite(slices.DeleteFunc(slices.Clone(b.accepted), unwanted)); err != nil {
		return fmt.Errorf("another rule needs that, so nothing was forgotten:\n%w", err)
	}
	b.waiting = slices.DeleteFunc(b.waiting, unwanted)
	s.notef("Forgot %s.", render.Count(before-len(b.accepted)-len(b.waiting), "statement"))
	return nil
}

func (s *Shell) clear(context.Context, string) error {
	s.book.file = ""
	return s.adopt(nil)
}

func (s *Shell) undo(context.Context, string) error {
	err := s.book.undo()
	if err == nil {
		s.notef("The session has %s.", render.Count(len(s.book.accepted), "statement"))
	}
	return err
}

// adopt replaces the book's rules.
func (s *Shell) adopt(passages []passage) error {
	if err := s.book.rewrite(passages); err != nil {
		return err
	}
	s.book.waiting, s.book.draft = nil, ""
	s.notef("The session has %s.", render.Count(len(passages), "statement"))
	return nil
}

func (s *Shell) open(_ context.Context, args string) error {
	path, err := onePath(args)
	if err != nil {
		return err
	}
	if err := s.read(path, nil); err != nil {
		return err
	}
	for _, p := range s.book.accepted {
		if query, ok := p.statement.(*datalog.Query); ok {
			s.lastGoal = query.Text
		}
	}
	return nil
}

// read takes a file's statements, and those of typed that the file has no rival for.
func (s *Shell) read(path string, typed []passage) error {
	filed, err := readPassages(path, filepath.Dir(path))
	if err != nil {
		return err
	}
	typed = slices.DeleteFunc(typed, func(p passage) bool { return slices.ContainsFunc(filed, p.rivals) })
	if err := s.adopt(slices.Concat(filed, typed)); err != nil {
		return err
	}
	s.book.file, s.book.filed = path, filed
	return nil
}

// reload reads the open file again. Files named by .use are read for each query, and only checked here.
func (s *Shell) reload(context.Context, string) error {
	b := &s.book
	all := slices.Concat(b.accepted, b.waiting)
	if b.file == "" {
		return s.adopt(all)
	}
	return s.read(b.file, slices.DeleteFunc(all, func(p passage) bool { return slices.ContainsFunc(b.filed, p.repeats) }))
}

func (s *Shell) save(_ context.Context, args string) error {
	args, replace := cutFlag(args, "--replace")
	path := s.book.file
	if args != "" || path == "" {
		var err error
		if path, err = onePath(args); err != nil {
			return err
		}
	}
	if err := s.settle(); err != nil {
		return err
	}
	if err := outfile.Check(path, s.book.files()); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && path != s.book.file && !replace {
		return fmt.Errorf("%s exists; add --replace to overwrite it", path)
	}
	s.keepLastQuery()
	err := outfile.Write(path, s.book.files(), func(w io.Writer) error {
		_, err := io.WriteString(w, textOf(relocate(s.book.accepted, ".", filepath.Dir(path))))
		return err
	})
	if err == nil {
		s.book.file, s.book.filed = path, s.book.accepted
		s.notef("Saved %s to %s.", render.Count(len(s.book.accepted), "statement"), path)
	}
	return err
}

func cutFlag(args, flag string) (rest string, found bool) {
	before, after, found := strings.Cut(" "+args+" ", " "+flag+" ")
	return strings.TrimSpace(before + " " + after), found
}

// keepLastQuery writes the last query into the book, so that a saved file has something to run.
func (s *Shell) keepLastQuery() {
	query, err := datalog.ParseQuery(&datalog.Source{Text: s.lastGoal})
	if err != nil {
		return
	}
	p := passage{query, "?- " + strings.TrimSuffix(strings.TrimSpace(strings.TrimPrefix(query.Text, "?-")), ".") + "."}
	if !slices.ContainsFunc(s.book.accepted, p.repeats) {
		_ = s.book.rewrite(append(slices.Clip(s.book.accepted), p)) // it is left out if its rules have gone
	}
}

func (s *Shell) edit(ctx context.Context, args string) error {
	if args != "" {
		path, err := onePath(args)
		if err != nil {
			return err
		}
		if err := s.runEditor(path); err != nil || path != s.book.file {
			return err
		}
		return s.reload(ctx, "")
	}
	folder, err := os.MkdirTemp("", "graft")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	b, path := &s.book, filepath.Join(folder, Session+".dl")
	if err := os.WriteFile(path, []byte(cmp.Or(b.draft, textOf(slices.Concat(b.accepted, b.waiting)))), 0o600); err != nil {
		return err
	}
	if err := s.runEditor(path); err != nil {
		return err
	}
	passages, err := readPassages(path, ".")
	if err == nil {
		err = s.adopt(passages)
	}
	if err != nil {
		draft, _ := os.ReadFile(path)
		b.draft = string(draft)
		return fmt.Errorf("%w\nthe rules are as they were; .edit takes you back to your text", err)
	}
	return nil
}

func (s *Shell) runEditor(path string) error {
	editor := cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), "vi")
	words, err := shlex.Split(editor)
	if err != nil || len(words) == 0 {
		return fmt.Errorf("EDITOR is not a command: %q", editor)
	}
	cmd := exec.Command(words[0], append(words[1:], path)...)
	cmd.Stdout, cmd.Stderr = s.Stdout, s.Stderr
	if s.interactive {
		cmd.Stdin = s.Stdin
	}
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("the editor (set EDITOR to choose one): %w", err)
	}
	return nil
}

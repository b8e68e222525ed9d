package repl

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/graft/graft/internal/base/outfile"
	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
)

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

// read replaces the rules with a file's statements. It keeps each typed passage too,
// unless the file has clauses of the same predicate or the same directive.
func (s *Shell) read(path string, typed []passage) error {
	onDisk := contentsOf(path)
	filed, err := readPassages(path, filepath.Dir(path))
	if err != nil {
		return err
	}
	var kept, displaced []passage
	for _, p := range typed {
		if !slices.ContainsFunc(filed, p.rivals) {
			kept = append(kept, p)
		} else if !slices.ContainsFunc(filed, p.repeats) {
			displaced = append(displaced, p)
		}
	}
	if err := s.adopt(slices.Concat(filed, kept)); err != nil {
		return err
	}
	if len(displaced) > 0 {
		s.warn(fmt.Sprintf("%s takes the place of what was typed; .undo brings it back:\n%s", path, strings.TrimSpace(textOf(displaced))))
	}
	s.book.file = path
	s.book.filed = filed
	s.book.onDisk = onDisk
	return nil
}

// contentsOf returns the bytes of a regular file, and nil for anything else: a pipe can be read only once.
func contentsOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	contents, _ := os.ReadFile(path)
	return contents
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
		path, err = onePath(args)
		if err != nil {
			return err
		}
	}
	if err := s.settle(); err != nil {
		return err
	}
	if err := outfile.Check(path, s.book.program.Files()); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil && path != s.book.file && !replace {
		return fmt.Errorf("%s exists; add --replace to overwrite it", path)
	}
	now := contentsOf(path)
	if now != nil && !replace && !bytes.Equal(now, s.book.onDisk) {
		return fmt.Errorf("%s has changed since it was opened or saved; take in the changes with .reload, or add --replace to overwrite them", path)
	}
	s.keepLastQuery()
	err := outfile.Write(path, s.book.program.Files(), func(w io.Writer) error {
		_, err := io.WriteString(w, textOf(relocate(s.book.accepted, ".", filepath.Dir(path))))
		return err
	})
	if err == nil {
		s.book.file = path
		s.book.filed = s.book.accepted
		s.book.onDisk = contentsOf(path)
		s.notef("Saved %s to %s.", render.Count(len(s.book.accepted), "statement"), path)
	}
	return err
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
	b := &s.book
	path := filepath.Join(folder, Session+".dl")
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
	words, err := shlex.Split(protectBackslashes(editor))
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

package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/graft/graft/internal/front/render"
	"github.com/graft/graft/lang/datalog"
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
		if missing, ok := errors.AsType[datalog.UndefinedError](err); ok {
			b.waiting = append(b.waiting, p)
			s.notef("This waits for %s: define it before the next query.", string(missing))
			return nil
		}
		if err != nil {
			return err
		}
	}
	s.announce(p)
	return nil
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
	dropped := len(s.book.waiting)
	if err != nil && s.interactive {
		err = fmt.Errorf("%w\ndropped %s that waited", err, render.Count(dropped, "statement"))
	}
	s.book.waiting = nil
	return err
}

func (s *Shell) addCommand(_ context.Context, text string) error {
	passages, err := parsePassages("input", text)
	for _, p := range passages {
		err = errors.Join(err, s.add(p))
	}
	return err
}

func (s *Shell) replace(_ context.Context, text string) error {
	passages, err := parsePassages("input", text)
	err = cmp.Or(err, s.settle())
	if err != nil {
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

// about returns a test for the passages about any of the names, each of which must have some.
func (b *book) about(names string) (func(passage) bool, error) {
	list := splitNames(strings.TrimSuffix(names, "."))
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
	s.book.waiting = nil
	s.book.draft = ""
	s.notef("The session has %s.", render.Count(len(passages), "statement"))
	return nil
}

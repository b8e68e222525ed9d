package repl

import (
	"errors"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/lang/datalog"
)

// A book is the shell's rules. Those that it has accepted compile. Others
// wait, since a rule may be entered before one that it calls.
type book struct {
	accepted, waiting []passage
	// program is the accepted passages, compiled.
	program *graft.Program
	// past has what was accepted before each change.
	past [][]passage
	// file is where the book was last opened from or saved to, and filed what was in it then.
	file  string
	filed []passage
	// onDisk is the file's bytes at that time, by which .save notices the edits of others.
	onDisk []byte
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
	for _, warning := range b.program.Warnings() {
		known[withoutPlace(warning)] = true
	}
	for _, warning := range program.Warnings() {
		if strings.HasPrefix(warning, Session+":") && !known[withoutPlace(warning)] {
			b.warn(warning)
		}
	}
	if textOf(passages) != b.text() {
		b.past = append(b.past[max(0, len(b.past)+1-undoDepth):], b.accepted)
	}
	b.accepted = passages
	b.program = program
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

// knows reports whether a query can call a predicate of that name.
func (b *book) knows(name string) bool {
	return slices.ContainsFunc(b.program.Predicates(), func(p graft.Predicate) bool { return p.Name == name })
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

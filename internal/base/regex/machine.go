package regex

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// A machine runs a compiled pattern on a text, with word boundaries between words of any script.
//
// It is Pike's algorithm. All the ways in which the pattern may yet match advance together, one character at a time, as
// threads in order of preference. Two threads that reach one instruction at one place have the same future, so only
// the first is kept. Each character therefore takes at most one step for each instruction.
type machine struct {
	program *syntax.Prog
	text    string
	// blank is a match in which nothing has been captured.
	blank Match
	// reached has, for each instruction, the last step at which a thread reached it.
	reached []int
	step    int
}

// A thread waits at an instruction that reads a character or ends a match. Threads share their captures, and never change them.
type thread struct {
	instruction *syntax.Inst
	captures    Match
}

func newMachine(program *syntax.Prog, groups int, text string) *machine {
	return &machine{program: program, text: text, blank: slices.Repeat(Match{-1, -1}, 1+groups), reached: make([]int, len(program.Inst))}
}

func (m *machine) findAll() (matches []Match) {
	for from := 0; from <= len(m.text); {
		match := m.find(from)
		if match == nil {
			break
		}
		empty := match[0] == match[1]
		if !empty || len(matches) == 0 || matches[len(matches)-1][1] < match[0] {
			matches = append(matches, match)
		}
		from = match[1]
		if empty {
			_, size := utf8.DecodeRuneInString(m.text[from:])
			from += max(size, 1)
		}
	}
	return matches
}

// find returns the first match that starts at or after an offset, or nil.
func (m *machine) find(at int) (match Match) {
	var threads, next []thread
	m.step++
	for {
		if match == nil {
			threads = m.follow(threads, uint32(m.program.Start), at, captured(m.blank, 0, at))
		}
		r, size := utf8.DecodeRuneInString(m.text[at:])
		m.step++
		for _, t := range threads {
			if t.instruction.Op == syntax.InstMatch {
				match = captured(t.captures, 1, at)
				break // the other threads are less preferred
			}
			if size > 0 && t.instruction.MatchRune(r) {
				next = m.follow(next, t.instruction.Out, at+size, t.captures)
			}
		}
		if size == 0 || match != nil && len(next) == 0 {
			return match
		}
		threads, next = next, threads[:0]
		at += size
	}
}

// follow appends the threads that an instruction leads to, at an offset, before any character is read.
func (m *machine) follow(threads []thread, pc uint32, at int, captures Match) []thread {
	if m.reached[pc] == m.step {
		return threads
	}
	m.reached[pc] = m.step
	instruction := &m.program.Inst[pc]
	switch instruction.Op {
	case syntax.InstFail:
		return threads
	case syntax.InstNop:
		return m.follow(threads, instruction.Out, at, captures)
	case syntax.InstAlt, syntax.InstAltMatch:
		threads = m.follow(threads, instruction.Out, at, captures)
		return m.follow(threads, instruction.Arg, at, captures)
	case syntax.InstCapture:
		return m.follow(threads, instruction.Out, at, captured(captures, int(instruction.Arg), at))
	case syntax.InstEmptyWidth:
		if syntax.EmptyOp(instruction.Arg)&^m.assertionsAt(at) != 0 {
			return threads
		}
		return m.follow(threads, instruction.Out, at, captures)
	default:
		return append(threads, thread{instruction, captures})
	}
}

// captured returns a copy of captures with one offset set.
func captured(captures Match, slot, at int) Match {
	captures = slices.Clone(captures)
	captures[slot] = at
	return captures
}

// assertionsAt returns which of ^, $, \b and their kin hold at an offset.
func (m *machine) assertionsAt(at int) syntax.EmptyOp {
	return syntax.EmptyOpContext(standIn(utf8.DecodeLastRuneInString(m.text[:at])), standIn(utf8.DecodeRuneInString(m.text[at:])))
}

// standIn returns a character that package syntax treats as a decoded one should be treated, or -1 for an end of the text.
func standIn(r rune, size int) rune {
	switch {
	case size == 0:
		return -1
	case r >= utf8.RuneSelf && isWordRune(r):
		return 'a'
	}
	return r
}

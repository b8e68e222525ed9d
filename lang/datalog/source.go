package datalog

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/graft/graft/internal/base/field"
)

// A Source is a named text: a rule file, or a goal from the command line.
type Source struct {
	Name string
	Text string
}

// A Pos is a byte offset in a source. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int
}

// Position returns p.
func (p Pos) Position() Pos { return p }

// Line returns the line number, from 1.
func (p Pos) Line() int { return 1 + strings.Count(p.Source.Text[:p.Offset], "\n") }

// Place returns "file:line".
func (p Pos) Place() string { return fmt.Sprintf("%s:%d", p.Source.Name, p.Line()) }

// Errorf returns an error at p.
func (p Pos) Errorf(format string, args ...any) *Error {
	return &Error{Pos: p, Message: fmt.Sprintf(format, args...)}
}

// An Error is a mistake at a place in a source.
type Error struct {
	Pos
	Message string
	// Remedy, if any, says how to mend it.
	Remedy string
	// Cause, if any, is the error that Message reports.
	Cause error
	// advice is the remedy in a form that lets a front end respell the fields that it names.
	advice error
}

func (e *Error) Unwrap() error { return e.Cause }

// An UndefinedError is the cause of an [Error] that only a new definition would mend. It is the predicate, as name/arity.
type UndefinedError string

func (e UndefinedError) Error() string { return "unknown predicate " + string(e) }

// Advise sets the remedy and returns e.
func (e *Error) Advise(format string, args ...any) *Error {
	e.advice = field.Errorf(format, args...)
	e.Remedy = e.advice.Error()
	return e
}

// Advice returns the remedy that Advise set, or nil.
func (e *Error) Advice() error { return e.advice }

// Error gives the place and message, the line with a caret beneath, and the remedy.
func (e *Error) Error() string {
	text := e.Message
	if e.Source != nil {
		before := e.Source.Text[:e.Offset]
		before = before[strings.LastIndexByte(before, '\n')+1:]
		after, _, _ := strings.Cut(e.Source.Text[e.Offset:], "\n")
		text = fmt.Sprintf("%s:%d: %s\n%s", e.Place(), 1+utf8.RuneCountInString(before), text, excerpt(before, after))
	}
	if e.Remedy != "" {
		text += "\n  " + e.Remedy
	}
	return text
}

// excerpt shows a line, cut short if need be, with a caret between its two parts.
func excerpt(before, after string) string {
	const reach = 100 // bytes
	if len(before) > reach {
		before = "…" + before[len(before)-reach:]
	}
	if len(after) > reach {
		after = after[:reach] + "…"
	}
	before, after = printable(before), printable(after)
	return "  " + strings.TrimRight(before+after, " ") + "\n  " + strings.Repeat(" ", uniseg.StringWidth(before)) + "^"
}

func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(s, ""))
}

// Package fault says why a meaning is ill-formed, in terms that all notations share.
package fault

import (
	"errors"
	"fmt"
)

// A Reason is a way for a meaning to be ill-formed. Users see it in the relation ill_formed.
type Reason string

// The reasons. Each notation lists those that apply to it.
const (
	Empty        Reason = "empty"         // it has no tokens
	Syntax       Reason = "syntax"        // the grammar rejects it
	UnknownLabel Reason = "unknown-label" // a separator, role or operator is not the notation's
	Dangling     Reason = "dangling"      // an index names no concept or box
	Cycle        Reason = "cycle"         // the edges, as written, form a directed cycle
	Isolated     Reason = "isolated"      // a node has no path to the first, whatever the direction
)

// An Error says why a meaning is ill-formed.
type Error struct {
	Reason  Reason
	Message string
	// Line is where the fault lies in a meaning of several lines, from 0.
	Line int
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an error with a reason and a formatted message.
func Errorf(reason Reason, format string, args ...any) *Error {
	return &Error{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// OnLine sets the error's line, and returns the error.
func (e *Error) OnLine(line int) *Error {
	e.Line = line
	return e
}

// LineOf returns the line in an error from a parser or a check.
func LineOf(err error) int {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Line
	}
	return 0
}

// ReasonOf returns the reason in an error from a parser or a check, and "" for nil.
func ReasonOf(err error) Reason {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Reason
	}
	return ""
}

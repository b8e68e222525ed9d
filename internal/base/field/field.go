// Package field lets an error name a field of the request that caused it, without
// knowing whether the user gave that as a flag, a keyword argument or a Go option.
package field

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Name is that of a request's field, in lower case with hyphens, such as text-key.
type Name string

// String spells the name as the Go API does.
func (n Name) String() string {
	switch n {
	case "rules":
		return "RuleFile"
	case "output":
		return "Path"
	}
	var spelt string
	for word := range strings.SplitSeq(string(n), "-") {
		spelt += strings.ToUpper(word[:1]) + word[1:]
	}
	return spelt
}

// Flag spells the name as a command line does.
func (n Name) Flag() string {
	if n == "output" {
		return "-o"
	}
	if len(n) == 1 {
		return "-" + string(n)
	}
	return "--" + string(n)
}

// Words spells the name for a text that every front end shows as it is, such as a warning.
func (n Name) Words() string { return "the option " + strconv.Quote(string(n)) }

// A mention is an error that remembers its arguments, so that it can be formatted again.
type mention struct {
	error
	format string
	args   []any
}

func (m *mention) Unwrap() error { return m.error }

// Errorf is [fmt.Errorf], except that [Spell] can respell each argument that is a [Name].
func Errorf(format string, args ...any) error {
	return &mention{fmt.Errorf(format, args...), format, args}
}

// Spell returns an error's message, with each field that it names written by spell.
func Spell(err error, spell func(Name) string) string {
	text := err.Error()
	for _, m := range mentionsIn(err) {
		args := slices.Clone(m.args)
		for i, arg := range args {
			if name, ok := arg.(Name); ok {
				args[i] = spell(name)
			}
		}
		text = strings.Replace(text, m.Error(), fmt.Errorf(m.format, args...).Error(), 1)
	}
	return text
}

// Mentions reports whether an error names a field.
func Mentions(err error, name Name) bool {
	return slices.ContainsFunc(mentionsIn(err), func(m *mention) bool { return slices.Contains(m.args, any(name)) })
}

// mentionsIn searches an error and all that it wraps, outermost first. An
// error whose remedy is not its cause offers that through the method Advice.
func mentionsIn(err error) (found []*mention) {
	if m, ok := err.(*mention); ok { //nolint:errorlint // this is the search itself
		found = append(found, m)
	}
	if advised, ok := err.(interface{ Advice() error }); ok {
		found = append(found, mentionsIn(advised.Advice())...)
	}
	if one, ok := err.(interface{ Unwrap() error }); ok {
		found = append(found, mentionsIn(one.Unwrap())...)
	}
	if many, ok := err.(interface{ Unwrap() []error }); ok {
		for _, wrapped := range many.Unwrap() {
			found = append(found, mentionsIn(wrapped)...)
		}
	}
	return found
}

// Package pattern compiles a package's regular expressions when they are first used.
// Compiling them all at once would add a tenth to the time of a quick query.
package pattern

import (
	"regexp"
	"sync"
)

// Lazy returns a function that gives the compiled expression, which must be valid.
func Lazy(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Matcher returns a function that reports whether the expression matches somewhere in a text.
func Matcher(expression string) func(text string) bool {
	compiled := Lazy(expression)
	return func(text string) bool { return compiled().MatchString(text) }
}

package builtins

import (
	"errors"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

// A spelling is a text of 1 to 64 bytes of ASCII, prepared for comparison with many others.
type spelling struct {
	text string
	// places has a bit for each place at which a character stands.
	places [utf8.RuneSelf]uint64
}

func editDistance(c *engine.Call) error {
	const maxBytes = 10_000 // the time is quadratic, and a call cannot be cancelled
	a, b := textArg(c, 0), textArg(c, 1)
	if max(len(a), len(b)) > maxBytes {
		return errors.New("cannot compare texts of more than 10,000 bytes")
	}
	known, ok := c.Memo.(*spelling)
	if !ok {
		known = new(spelling)
		c.Memo = known
	}
	if known.text == b {
		a, b = b, a
	}
	if !known.prepare(a) {
		return yield(c, value.SmallInt(levenshtein.ComputeDistance(a, b)))
	}
	return yield(c, value.SmallInt(known.distance(b)))
}

// prepare makes s the spelling of text, and reports whether it has one.
func (s *spelling) prepare(text string) bool {
	if text == s.text {
		return text != ""
	}
	for i := range len(s.text) {
		s.places[s.text[i]] = 0
	}
	s.text = ""
	if text == "" || len(text) > 64 || utf8.RuneCountInString(text) < len(text) || !utf8.ValidString(text) {
		return false
	}
	for i := range len(text) {
		s.places[text[i]] |= 1 << i
	}
	s.text = text
	return true
}

// distance is Myers's algorithm (1999). It keeps a column of the usual table as the places
// at which the distance goes up or down, and so computes the next column in a few steps.
func (s *spelling) distance(other string) int {
	up, down := ^uint64(0), uint64(0)
	distance, last := len(s.text), len(s.text)-1
	for _, r := range other {
		equal := down
		if r < utf8.RuneSelf {
			equal |= s.places[r]
		}
		diagonal := (equal&up + up) ^ up | equal
		rises := down | ^(diagonal | up)
		falls := diagonal & up
		distance += int(rises>>last&1) - int(falls>>last&1)
		rises = rises<<1 | 1
		up = falls<<1 | ^(diagonal | rises)
		down = diagonal & rises
	}
	return distance
}

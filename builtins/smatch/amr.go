package smatch

import (
	"slices"
	"strings"
)

// TopLabel is the label and the value of the attribute that marks the root of a graph without boxes.
const TopLabel = "top"

// uninverted lists the roles that end in -of without being the inverse of another.
var uninverted = []string{"consist-of", "prep-on-behalf-of", "prep-out-of"}

// canonicalRole returns the label of a role's triple, and whether the triple runs against the way it is written.
func canonicalRole(role string) (label string, reversed bool) {
	if role == "mod" {
		return "domain", true
	}
	base, inverse := strings.CutSuffix(role, "-of")
	if inverse && !slices.Contains(uninverted, role) {
		return fold(base), true
	}
	return fold(role), false
}

// fold removes what smatch ignores in a label or a value: case, and underscores at the end.
func fold(s string) string { return strings.TrimRight(strings.ToLower(s), "_") }

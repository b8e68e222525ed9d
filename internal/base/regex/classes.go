package regex

import (
	"fmt"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/graft/graft/internal/base/pattern"
)

// These are classes as they are written between brackets. Combining marks belong to words, since many scripts write
// vowels with them, and so do the two joiners, which Persian and Indic scripts put inside words.
const (
	letters = `\pL\pM\p{Nl}`
	digits  = `\p{Nd}`
	words   = letters + digits + `\x{200C}-\x{200D}\p{Pc}`
	spaces  = `\t-\r\x{85}\pZ`
	visible = `\pL\pM\pN\pP\pS\p{Cf}\p{Co}`
)

// isWordRune reports whether r is in the class words.
func isWordRune(r rune) bool {
	return unicode.IsLetter(r) || r == '\u200C' || r == '\u200D' || unicode.In(r, unicode.Nd, unicode.Pc, unicode.M, unicode.Nl)
}

// classes has the meaning of each class by its name: w for \w, and alpha for [:alpha:].
// The classes ascii and xdigit are about ASCII, and stay as they are.
var classes = map[string]string{
	"w": words, "word": words,
	"d": digits, "digit": digits,
	"s": spaces, "space": spaces,
	"alpha": letters,
	"alnum": letters + digits,
	"upper": `\p{Lu}\p{Lt}`,
	"lower": `\p{Ll}`,
	"blank": `\t\p{Zs}`,
	"cntrl": `\p{Cc}`,
	"punct": "\\$\\+<=>\\^`\\|~\\pP", // POSIX counts these symbols as punctuation
	"graph": visible,
	"print": visible + `\p{Zs}`,
}

const namedClass = `\[:\^?[a-z]+:\]`

var (
	// patternPart matches quoted text, an escape or a set in brackets, where a first ] is a member.
	patternPart = pattern.Lazy(`(?s)\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:` + namedClass + `|\\.|[^\]])*\]`)
	// setPart matches a named class or an escape, within brackets.
	setPart = pattern.Lazy(`(?s)` + namedClass + `|\\.`)
)

// widenClasses returns a valid pattern with Unicode's classes in place of ASCII's.
func widenClasses(expression string) string {
	return patternPart().ReplaceAllStringFunc(expression, func(part string) string {
		if inside, isSet := strings.CutPrefix(part, "["); isSet {
			return "[" + setPart().ReplaceAllStringFunc(inside, widenMember)
		}
		members := widenMember(part)
		if members != part {
			return "[" + members + "]"
		}
		return part
	})
}

// widenMember returns what stands between brackets for a part such as \w or [:^alpha:].
func widenMember(part string) string {
	class, negated := classOf(part)
	switch {
	case class == "":
		return part
	case negated:
		return complement(class)
	default:
		return class
	}
}

// classOf returns the class that a part such as \W or [:alpha:] names, or "" if it names none.
func classOf(part string) (class string, negated bool) {
	if letter, isEscape := strings.CutPrefix(part, `\`); isEscape {
		name := strings.ToLower(letter)
		return classes[name], name != letter
	}
	name, negated := strings.CutPrefix(strings.Trim(part, "[:]"), "^")
	return classes[name], negated
}

// complement lists the ranges of all that a class lacks, since brackets cannot negate only some of their members.
func complement(class string) string {
	set, _ := syntax.Parse("[^"+class+"]", syntax.Perl) // the classes are valid
	var ranges []byte
	for bounds := range slices.Chunk(set.Rune, 2) {
		ranges = fmt.Appendf(ranges, `\x{%x}-\x{%x}`, bounds[0], bounds[1])
	}
	return string(ranges)
}

// Package top reads and writes the trees of intents and slots of TOP, TOPv2 and MTOP.
//
// The tree [IN:STOP stop [SL:TIME at 2 ] ] is the term 'IN:STOP'(stop, 'SL:TIME'(at, '2')).
// Every word is a name, even a numeral, so that it equals its token in the utterance.
package top

import (
	"cmp"
	"iter"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/brackets"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

var (
	reader = brackets.NewReader(brackets.Dialect{Open: "[", Close: "]", Atom: func(word string) tree.Term { return tree.Term{Name: word} }})
	usual  = tree.Style{Open: "[", Close: " ]"}
	intent = pattern.Lazy(`^\[\s*(?i:in):`)
)

// Opens reports whether text starts with a bracket and an intent.
func Opens(text string) bool { return strings.HasPrefix(text, "[") && intent().MatchString(text) }

// Parse reads one tree. With an error, it returns the part before the fault, or nil.
func Parse(src string) (*tree.Term, error) {
	rest := syntax.TrimSpace(src)
	if rest != "" && rest[0] != '[' {
		return nil, syntax.ErrorAt(src, len(src)-len(rest), `expected "["`)
	}
	src, labelErr := withoutClosingLabels(src)
	t, err := reader.Parse(src)
	err = cmp.Or(labelErr, err)
	for node := range t.Preorder() {
		if err == nil && node.Kind == tree.Compound && node.Name == "" {
			err = syntax.ErrorAt(src, unlabelled().FindStringIndex(src)[0], "this bracket has no label")
		}
	}
	return t, err
}

// unlabelled matches a bracket with no word between it and the next.
var unlabelled = pattern.Lazy(`\[[\s\v\x{85}\pZ]*[][]`)

// DetectStyle returns the spacing of most of the trees, and the way in which they close their brackets.
func DetectStyle(trees iter.Seq[string]) tree.Style {
	var total, before, after int
	style := reader.DetectStyle(func(yield func(string) bool) {
		for t := range trees {
			total++
			label := closingLabel(t)
			switch {
			case label == "":
			case strings.HasSuffix(t, label):
				after++
			default:
				before++
			}
			if !yield(t) {
				return
			}
		}
	})
	switch {
	case 2*after > total:
		style.Close += labelMark
	case 2*before > total:
		style.Close = " " + labelMark + "]"
	}
	return style
}

// Append appends a tree spaced in a style. The zero style is TOP's: [IN:STOP stop ].
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	if t.Kind != tree.Compound {
		return append(buf, t.Name...)
	}
	if strings.Contains(s.Close, labelMark) {
		own := tree.Style{Open: s.Open, Close: strings.Replace(s.Close, labelMark, t.Name, 1)}
		return brackets.AppendList(buf, &own, &usual, t, func(buf []byte, _ *tree.Style, arg *tree.Term) []byte { return Append(buf, s, arg) })
	}
	return brackets.AppendList(buf, s, &usual, t, Append)
}

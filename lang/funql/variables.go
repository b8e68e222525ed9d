package funql

import (
	"strings"

	"github.com/graft/graft/lang/tree"
)

// IsVariable reports whether a name is spelled as variables usually are: a capital letter
// with any digits, such as A, V0 or _G12, or an underscore with digits, such as _12.
func IsVariable(name string) bool {
	rest := strings.TrimPrefix(name, "_")
	if rest != "" && 'A' <= rest[0] && rest[0] <= 'Z' {
		rest = rest[1:]
	} else if rest == name || rest == "" {
		return false
	}
	return !strings.ContainsFunc(rest, func(r rune) bool { return r < '0' || r > '9' })
}

// isPrologVariable reports whether Prolog would take a name for a variable. The _ is left out, since it has no name to change.
func isPrologVariable(name string) bool {
	return IsVariable(name) || isCapitalized(strings.TrimPrefix(name, "_"))
}

func mayBeVariable(t *tree.Term) bool {
	return t.Kind == tree.Name && !t.Quoted && isPrologVariable(t.Name)
}

func isConnective(t *tree.Term) bool {
	return t.Kind == tree.Compound && (t.Name == conjunction || t.Name == disjunction || t.Name == negation)
}

// markVariables finds the variables of a program.
//
// A capital is not enough, because corpora without variables write constants such as Texas, C
// and DIST_INTOWN without quotes. So a name such as A is a variable if the program has a connective
// or repeats such a name. A longer one must be repeated, and be an argument of a goal or the
// program's result, as in answer(State, state(State)).
func markVariables(root *tree.Term) {
	uses := map[string]int{}
	isProlog := false
	hasWords := false
	for t := range root.Preorder() {
		switch {
		case !mayBeVariable(t):
			isProlog = isProlog || isConnective(t)
		case !IsVariable(t.Name):
			uses[t.Name]++
			hasWords = true
		case !isProlog:
			uses[t.Name]++
			isProlog = uses[t.Name] > 1 || t.Name[0] == '_'
		}
	}
	var linking map[string]bool
	if hasWords {
		linking = linkingNames(root)
	}
	for t := range root.Preorder() {
		isVariable := t.Kind == tree.Name && (isProlog && IsVariable(t.Name) || linking[t.Name] && uses[t.Name] > 1)
		if isVariable && t.Quoted {
			t.Name = `"` + t.Name + `"`
		}
		t.Variable = isVariable && !t.Quoted
	}
}

// linkingNames returns the names that stand where a variable would: as an argument of a goal, or as the program's result.
func linkingNames(root *tree.Term) map[string]bool {
	names := map[string]bool{}
	if len(root.Args) > 1 && root.Args[1].Kind == tree.Compound {
		names[root.Args[0].Name] = true
	}
	for t := range root.Preorder() {
		if !isConnective(t) {
			continue
		}
		for _, goal := range t.Args {
			for _, arg := range goal.Args {
				names[arg.Name] = true
			}
		}
	}
	return names
}

// stringIn undoes the last step of [markVariables]. Rules hold a term as its names alone, so
// the string 'B' among variables has the name "B", with the quotes, which no variable has.
func stringIn(name string) (text string, ok bool) {
	text, opened := strings.CutPrefix(name, `"`)
	text, closed := strings.CutSuffix(text, `"`)
	return text, opened && closed && isPrologVariable(text)
}

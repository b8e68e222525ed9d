package funql

import (
	"strings"

	"github.com/graft/graft/lang/tree"
)

// IsVariable reports whether a name is spelled as variables usually are: a capital letter
// with any digits, such as A, V0 or _G12, or an underscore with digits, such as _12.
func IsVariable(name string) bool {
	letter := strings.TrimRight(name, "0123456789")
	if letter == "_" {
		return name != letter
	}
	letter = strings.TrimPrefix(letter, "_")
	return len(letter) == 1 && isCapitalized(letter)
}

// isPrologVariable reports whether Prolog would take a name for a variable. The _ is left out, since it has no name to change.
func isPrologVariable(name string) bool {
	return isCapitalized(strings.TrimPrefix(name, "_")) || strings.HasPrefix(name, "_") && IsVariable(name)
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
	uses, linking := map[string]int{}, map[string]bool{}
	isProlog := false
	for t := range root.Preorder() {
		if mayBeVariable(t) {
			uses[t.Name]++
			isProlog = isProlog || IsVariable(t.Name) && (uses[t.Name] > 1 || t.Name[0] == '_')
		}
		if !isConnective(t) {
			continue
		}
		isProlog = true
		for _, goal := range t.Args {
			for _, arg := range goal.Args {
				linking[arg.Name] = true
			}
		}
	}
	if len(root.Args) > 1 && root.Args[1].Kind == tree.Compound {
		linking[root.Args[0].Name] = true
	}
	for t := range root.Preorder() {
		isVariable := isProlog && IsVariable(t.Name) || uses[t.Name] > 1 && linking[t.Name]
		t.Variable = isVariable && mayBeVariable(t)
		if isVariable && t.Quoted && t.Kind == tree.Name {
			t.Name = `"` + t.Name + `"`
		}
	}
}

// stringIn undoes the last step of [markVariables]. Rules hold a term as its names alone, so
// the string 'B' among variables has the name "B", with the quotes, which no variable has.
func stringIn(name string) (text string, ok bool) {
	text, opened := strings.CutPrefix(name, `"`)
	text, closed := strings.CutSuffix(text, `"`)
	return text, opened && closed && isPrologVariable(text)
}

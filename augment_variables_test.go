package graft_test

import (
	"maps"
	"regexp"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/sexpr"
	"github.com/graft/graft/lang/tree"
)

var (
	binderName     = regexp.MustCompile(`^_?(lambda|exists|argmax|argmin|count|sum|max|min|the)\b`)
	lambdaVariable = regexp.MustCompile(`^[$]\w+`)
	prologVariable = regexp.MustCompile(`^[A-Z]$`)
)

// isWellScoped reports whether each variable of t is bound once and used. It counts the uses of those bound outside.
func isWellScoped(t *tree.Term, uses map[string]int) bool {
	name := lambdaVariable.FindString(t.Name)
	if name != "" {
		_, bound := uses[name]
		uses[name]++
		return bound
	}
	args := t.Args
	binds := ""
	if len(args) > 1 && binderName.MatchString(t.Name) {
		binds = lambdaVariable.FindString(args[0].Name)
	}
	if binds != "" {
		if _, shadows := uses[binds]; shadows {
			return false
		}
		args = args[1:]
		uses[binds] = 0
		defer delete(uses, binds)
	}
	for _, arg := range args {
		if !isWellScoped(arg, uses) {
			return false
		}
	}
	return binds == "" || uses[binds] > 0
}

func isSoundLambda(meaning string) bool {
	t, err := sexpr.Parse(meaning)
	return err == nil && isWellScoped(t, map[string]int{})
}

// isSoundProlog wants each variable to occur twice, and no goal to relate one to itself.
func isSoundProlog(meaning string) bool {
	t, err := funql.Parse(meaning)
	if err != nil {
		return false
	}
	uses := map[string]int{}
	for node := range t.Preorder() {
		if prologVariable.MatchString(node.Name) {
			uses[node.Name]++
		}
		a := node.Args
		if len(a) == 2 && prologVariable.MatchString(a[0].Name) && a[0].Name == a[1].Name {
			return false
		}
	}
	maps.DeleteFunc(uses, func(_ string, n int) bool { return n > 1 })
	return len(uses) == 0
}

func TestSubsKeepsVariablesSound(t *testing.T) {
	for file, isSound := range map[string]func(string) bool{
		"atis_lambda_train": isSoundLambda, "geo_lambda_calculus_train": isSoundLambda, "geo_prolog_train": isSoundProlog,
	} {
		t.Run(file, func(t *testing.T) {
			var sources strings.Builder
			for _, line := range dataLines(t, "logic/"+file+".tsv") {
				_, meaning, _ := strings.Cut(line, "\t")
				if isSound(meaning) {
					sources.WriteString(line + "\n")
				}
			}
			db := graft.Memory()
			if _, err := db.Load(t.Context(), "train", []graft.Input{{Path: "train.tsv", Reader: strings.NewReader(sources.String())}}, graft.LoadOptions{}); err != nil {
				t.Fatal(err)
			}
			if _, err := db.Induce(t.Context(), "train", graft.InduceOptions{}); err != nil {
				t.Fatal(err)
			}
			lines, summary := augmentedLines(t, db, "subs", graft.AugmentOptions{Sample: 5000})
			if summary.New < 5000 {
				t.Errorf("only %d pairs from %d records", summary.New, summary.Sources)
			}
			for _, line := range lines {
				_, meaning, _ := strings.Cut(line, "\t")
				if !isSound(meaning) {
					t.Fatalf("a variable is free, captured or unused in %s", line)
				}
			}
		})
	}
}

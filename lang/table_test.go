package lang_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"

	"github.com/graft/graft/corpora/samples"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/tree"
)

// Code that names a notation must be revisited for each new one, so it should ask for a shape or a trait.
// Picking a row out of the table by its place counts as naming it.
func TestFewFilesNameANotation(t *testing.T) {
	allowed := map[string]int{
		"builtins":           1, // Terms are turned into text as queries spell them.
		"internal/job/score": 1, // The PMB's scores tell SBN's operators from its roles.
	}
	patterns := []string{`lang\.Notations\[`}
	for _, n := range lang.Notations {
		patterns = append(patterns, `(?i:\blang[./]`+n.Name+`\b)`, `([!=]=|case|Named\() ?"`+n.Name+`"`)
	}
	naming := regexp.MustCompile(strings.Join(patterns, "|"))
	files := map[string][]string{}
	root := os.DirFS("..")
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		// In a linked worktree .git is a file, and SkipDir on a file would skip all the rest.
		if path == "lang" || path == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(root, path)
		if naming.Match(source) {
			folder := filepath.ToSlash(filepath.Dir(path))
			files[folder] = append(files[folder], path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("the walk found no file that names a notation (%v)", err)
	}
	for folder, paths := range files {
		// The files of these folders are the layouts, each of which says what notation it holds.
		hasLayouts := folder == "corpora/format" || folder == "corpora/format/internal/graphbank"
		if !hasLayouts && len(paths) > allowed[folder] {
			t.Errorf("%d files of %s may name a notation, but these do: %v", allowed[folder], folder, paths)
		}
	}
}

// toy writes f(g(a), 'b c') as { f { g a } b~c }.
var toy = &lang.Notation{
	Name: "toy", Title: "Toy", Shape: lang.Tree, Reasons: []fault.Reason{fault.Syntax},
	Opens:       func(text string) bool { return strings.HasPrefix(text, "{ ") },
	CountTokens: lang.AtSpaces.Count,
	ParseTree: func(text string) (*tree.Term, error) {
		open := []*tree.Term{{}}
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, "{ ", "{")) {
			last := open[len(open)-1]
			if word == "}" && len(open) > 1 {
				open = open[:len(open)-1]
				continue
			}
			name, opens := strings.CutPrefix(word, "{")
			t := &tree.Term{Name: strings.ReplaceAll(name, "~", " ")}
			last.Args = append(last.Args, t)
			if opens {
				t.Kind = tree.Compound
				open = append(open, t)
			}
		}
		if len(open) > 1 || len(open[0].Args) != 1 {
			return nil, fault.Errorf(fault.Syntax, "expected one whole term")
		}
		return open[0].Args[0], nil
	},
	AppendTree: appendToy,
}

func appendToy(buf []byte, style *tree.Style, t *tree.Term) []byte {
	if t.Kind != tree.Compound {
		return append(buf, strings.ReplaceAll(t.Name, " ", "~")...)
	}
	buf = append(append(buf, "{ "...), t.Name...)
	for _, arg := range t.Args {
		buf = appendToy(append(buf, ' '), style, arg)
	}
	return append(buf, " }"...)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestARowIsAllThatANotationNeeds(t *testing.T) {
	table := lang.Notations
	lang.Notations = append(slices.Clip(table), toy)
	t.Cleanup(func() { lang.Notations = table })

	var file string
	geo := must(samples.Read("geo"))
	for _, r := range geo.Records {
		file += r.Text + "\t" + toy.Format(must(geo.Notation.Parse(r.Meaning))) + "\n"
	}
	input := func() []graft.Input { return []graft.Input{{Path: "toy.tsv", Reader: strings.NewReader(file)}} }
	ctx := t.Context()
	db := must(graft.Open(filepath.Join(t.TempDir(), "graft.db")))

	c := must(db.Load(ctx, "c", input(), graft.LoadOptions{})).Corpus
	if c.Notation != "toy" || c.Documents != len(geo.Records) || c.IllFormed != 0 {
		t.Errorf("loaded %+v", c)
	}
	rows := must(db.Query(ctx, "meaning(D, answer(_))"))
	if rows.Len() != len(geo.Records) {
		t.Errorf("the query has %d rows", rows.Len())
	}
	rows.Close()
	d := must(db.Documents(ctx, "c", "1"))[0]
	if d.Term.Name != "answer" {
		t.Errorf("the first document is %+v", d)
	}
	parts := must(db.Split(ctx, "c", graft.SplitOptions{By: "template", Test: 0.2}))
	if len(parts) != 2 {
		t.Errorf("split into %+v", parts)
	}
	score := must(db.Score(ctx, graft.Input{Path: "c"}, input(), graft.ScoreOptions{})).Parsers[0].Score
	if score.Low != 1 {
		t.Errorf("against itself it scores %+v", score)
	}
	var out bytes.Buffer
	must(db.Export(ctx, "c", graft.ExportOptions{Writer: &out}))
	if out.String() != file {
		t.Errorf("exported as %.200s", &out)
	}
	must(db.Induce(ctx, "c", graft.InduceOptions{}))
	out.Reset()
	must(db.Augment(ctx, must(graft.Compile(graft.RuleFile("subs"))), graft.AugmentOptions{Writer: &out, Sample: 20}, graft.In("c")))
	file = out.String()
	c = must(db.Load(ctx, "new", input(), graft.LoadOptions{})).Corpus
	if c.Notation != "toy" || c.Documents != 20 || c.IllFormed != 0 {
		t.Errorf("the new pairs load as %+v", c)
	}

	lang.Notations = table
	_, err := db.Query(ctx, "meaning(D, M)")
	if err == nil || !strings.Contains(err.Error(), `its notation is "toy"`) {
		t.Errorf("without the row, a query gives %v", err)
	}
}

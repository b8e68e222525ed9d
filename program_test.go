package graft_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/graft/graft"
)

func TestNoFilesRefusesEveryWayToAFile(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"own.dl": "secret(1).\n", "own.tsv": "what ?\tanswer(all)\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	absolute, err := filepath.Abs("own.dl")
	if err != nil {
		t.Fatal(err)
	}
	sources := map[string]graft.Source{"a rule file": graft.RuleFile("own.dl")}
	for _, text := range []string{`.use "own.dl".`, fmt.Sprintf(".use %q.", absolute), `.input pair/2 "own.tsv".`, `.corpus own "own.tsv".`} {
		sources[text] = graft.RuleText("rules", text)
	}
	for name, source := range sources {
		if _, err := graft.Compile(source); err != nil {
			t.Errorf("%s, with files: %v", name, err)
		}
		_, err := graft.Compile(source, graft.NoFiles())
		if err == nil || !strings.Contains(err.Error(), "may not read files") {
			t.Errorf("%s, without files: got %v", name, err)
		}
	}
	if _, err := graft.Compile(graft.NoFiles(), graft.RuleText("rules", ".use ellipsis. .corpus pmb sample(pmb).")); err != nil {
		t.Errorf("the shipped rules and the samples: %v", err)
	}

	// WordNet is read from where it is installed, whatever a sense's name says and whatever the current folder holds.
	const notice = "  1 WordNet 3.0 \n"
	for folder, word := range map[string]string{".": "secret", "installed": "public"} {
		files := fstest.MapFS{
			"data.noun":  {Data: fmt.Appendf(nil, "%s%08d 03 n 01 %s 0 000 |\n", notice, len(notice), word)},
			"index.noun": {Data: fmt.Appendf(nil, "%s n 1 0 1 0 %08d\n", word, len(notice))},
		}
		if err := os.CopyFS(folder, files); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("WNSEARCHDIR", "installed")
	goal := fmt.Sprintf(`member(_Name, ["public.n.01", "secret.n.01", "../secret.n.01", "../data.noun", "own.dl.n.01", %q]), wordnet_synset(_Name, Synset, _)`, absolute)
	program, err := graft.Compile(graft.NoFiles(), graft.RuleText("rules", ".use wordnet. ?- "+goal+"."))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := graft.Memory().Run(t.Context(), program.Queries()[0])
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	got := slices.Collect(rows.All())
	if len(got) != 1 || got[0][0].String() != "public.n.01" {
		t.Errorf("WordNet, without files: got %v", got)
	}
}

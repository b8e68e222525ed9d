// Package samples has the corpora that are embedded in graft.
package samples

import (
	"bytes"
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
)

//go:embed *.amr *.jsonl *.sbn *.tsv *.txt
var files embed.FS

// Read returns an embedded corpus: the file here whose name starts with name. All are model-written.
func Read(name string) (*corpora.Corpus, error) {
	var names []string
	entries, _ := fs.ReadDir(files, ".")
	for _, entry := range entries {
		stem, _, _ := strings.Cut(entry.Name(), ".")
		if stem != name {
			names = append(names, stem)
			continue
		}
		text, _ := files.ReadFile(entry.Name()) // It is embedded, and has just been listed.
		corpus, _, err := format.Read(context.Background(), []format.Input{{Path: entry.Name(), Reader: bytes.NewReader(text)}}, format.ReadOptions{})
		return corpus, err
	}
	return nil, fmt.Errorf("there is no sample %q; there are %s", name, strings.Join(names, ", "))
}

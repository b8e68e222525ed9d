package corpora

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"strings"
)

//go:embed samples
var samples embed.FS

// Sample returns an embedded corpus: geo, in FunQL, or pmb, in SBN. Both are model-written.
func Sample(name string) (*Corpus, error) {
	entries, _ := fs.ReadDir(samples, "samples")
	for _, entry := range entries {
		if stem, _, _ := strings.Cut(entry.Name(), "."); stem != name {
			continue
		}
		f, err := samples.Open("samples/" + entry.Name())
		if err != nil {
			return nil, err
		}
		defer f.Close()
		corpus, _, err := Read(context.Background(), []Input{{entry.Name(), f}}, ReadOptions{})
		return corpus, err
	}
	return nil, fmt.Errorf("there is no sample %q; there are geo and pmb", name)
}

package corpora

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/internal/textfile"
)

// A source is one file to read.
type source struct {
	Input
	// optional is set for a file found in a folder, which need not be a corpus.
	optional bool
}

// listSources replaces each folder by its files.
func listSources(inputs []Input) (sources []source, err error) {
	for _, input := range inputs {
		if info, err := os.Stat(input.Path); input.Reader != nil || err != nil || !info.IsDir() {
			sources = append(sources, source{Input: input})
			continue
		}
		found, err := listFolder(input.Path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	return sources, nil
}

// listFolder returns the files below a folder in order of name, less hidden
// ones. Of a PMB release, which has a dozen files for each document, it returns the meanings.
func listFolder(folder string) ([]source, error) {
	var files, release []source
	// The separator makes WalkDir enter a folder that is reached by a link.
	root := folder + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != root && (strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "~"))
		switch {
		case hidden && entry.IsDir():
			return filepath.SkipDir
		case err != nil || hidden || entry.IsDir():
		case isReleaseFile(path):
			release = append(release, source{Input: Input{Path: path}})
		case entry.Type().IsRegular() || entry.Type() == fs.ModeSymlink:
			files = append(files, source{Input{Path: path}, true})
		}
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case len(release) > 0:
		return release, nil
	case len(files) == 0:
		return nil, fmt.Errorf("%s: the folder has no files", folder)
	}
	return files, nil
}

const releaseSuffix = ".drs.sbn"

func isReleaseFile(path string) bool { return strings.HasSuffix(path, releaseSuffix) }

// rawTextPath returns the en.raw that lies beside an en.drs.sbn.
func rawTextPath(s source) (string, bool) {
	stem, ok := strings.CutSuffix(s.Path, releaseSuffix)
	if !ok || s.Reader != nil {
		return "", false
	}
	_, err := os.Stat(stem + ".raw")
	return stem + ".raw", !errors.Is(err, fs.ErrNotExist)
}

func hasCorpusExtension(path string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".tsv", ".csv", ".sbn", ".txt", ".corpus", ".src", ".tgt"}, textfile.Extension(path))
}

func isDocumentation(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".rst", ".html"}, textfile.Extension(path))
}

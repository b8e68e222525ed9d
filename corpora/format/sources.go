package format

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
)

// A source is one file to read.
type source struct {
	Input
	// optional is set for a file found in a folder, which need not be a corpus.
	optional bool
	// partition holds the columns that the folders above a Parquet file name.
	partition []corpora.Field
}

// listSources replaces each folder by its files.
func (r *reading) listSources(inputs []Input) (sources []source, err error) {
	for _, input := range inputs {
		info, err := os.Stat(input.Path)
		if input.Reader != nil || err != nil || !info.IsDir() {
			sources = append(sources, source{Input: input})
			continue
		}
		found, err := r.listFolder(input.Path)
		if err != nil {
			return nil, err
		}
		sources = append(sources, found...)
	}
	findPartitions(inputs, sources)
	return sources, nil
}

// listFolder returns the files below a folder in order of name. It passes over hidden
// files and the dozen other layers of each document of a PMB release, with one warning for all.
func (r *reading) listFolder(folder string) ([]source, error) {
	var (
		files    []source
		passed   []string
		releases = map[string]bool{} // the folders of a release's documents
	)
	// The separator makes WalkDir enter a folder that is reached by a link.
	root := folder + string(filepath.Separator)
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
		case strings.HasPrefix(entry.Name(), ".") || strings.HasSuffix(entry.Name(), "~") || entry.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0:
			passed = append(passed, path)
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case isReleaseFile(path):
			files = append(files, source{Input: Input{Path: path}})
			releases[filepath.Dir(path)] = true
		case !entry.IsDir():
			files = append(files, source{Input: Input{Path: path}, optional: true})
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(files, func(s source) bool {
		if !s.optional || !releases[filepath.Dir(s.Path)] || !isLayer(filepath.Base(s.Path)) {
			return false
		}
		if !strings.HasSuffix(s.Path, ".raw") {
			passed = append(passed, s.Path)
		}
		return true
	})
	if len(passed) > 0 {
		r.stream.warn("%s: skipped %d of its entries, such as %s, which are hidden or are other layers of the PMB", folder, len(passed), passed[0])
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s: the folder has no files to read", folder)
	}
	sortByName(files)
	return files, nil
}

var digitRun = pattern.Lazy(`[0-9]+`)

// sortByName orders files folder by folder, and numbers by size, so that part-2 comes before part-10.
func sortByName(files []source) {
	const width = 20 // of the largest counter
	pad := func(digits string) string { return strings.Repeat("0", max(width-len(digits), 0)) + digits }
	keys := make(map[string]string, len(files))
	for _, s := range files {
		// No name has a NUL, so a folder's files come before those of any folder whose name merely starts with its own.
		keys[s.Path] = digitRun().ReplaceAllStringFunc(strings.Join(pathNames(s.Path), "\x00"), pad)
	}
	slices.SortStableFunc(files, func(a, b source) int { return strings.Compare(keys[a.Path], keys[b.Path]) })
}

const releaseSuffix = ".drs.sbn"

// isLayer reports whether a name is that of a file in the folder of a PMB document.
var isLayer = pattern.Matcher(`^[a-z]{2}\.(raw|met|status|(drs|parse|tok)\.[a-z.]+)$`)

// isReleaseFile reports whether a file is, like en.drs.sbn, the meaning of one document of a PMB release.
func isReleaseFile(path string) bool {
	return strings.HasSuffix(path, releaseSuffix) && isLayer(filepath.Base(path))
}

func hasCorpusExtension(path string) bool {
	return layoutByExtension(path) != nil || slices.Contains([]string{".sbn", ".txt", ".corpus"}, textfile.Extension(path))
}

func isDocumentation(path string) bool {
	return slices.Contains([]string{".md", ".markdown", ".rst", ".html"}, textfile.Extension(path))
}

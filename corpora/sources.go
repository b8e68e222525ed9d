package corpora

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// extensionOf returns a path's extension in lower case, looking past .gz.
func extensionOf(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func hasCorpusExtension(path string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".tsv", ".csv", ".sbn", ".txt", ".corpus", ".src", ".tgt"}, extensionOf(path))
}

// pairUp makes each file of utterances the partner of its file of meanings.
// The two are neighbours, in either order, and have equally many lines.
func (r *reading) pairUp(files []*file) ([]*file, error) {
	var paired []*file
	for i := 0; i < len(files); i++ {
		f := files[i]
		if i+1 == len(files) {
			if r.layout == Parallel {
				return nil, fmt.Errorf("%s has no partner: parallel files come in pairs, utterances and then meanings", f.Path)
			}
			return append(paired, f), nil
		}
		texts, meanings := f, files[i+1]
		if r.layout != Parallel && (r.layout != "" || !texts.isPlain() || !meanings.isPlain()) {
			paired = append(paired, f)
			continue
		}
		if texts.hasBareMeanings() && !meanings.hasBareMeanings() {
			texts, meanings = meanings, texts
		}
		nTexts, nMeanings := filledLines(texts.text), filledLines(meanings.text)
		matched := nTexts == nMeanings || max(nTexts, nMeanings) <= min(lineCount(texts.text), lineCount(meanings.text))
		switch parallel := r.layout == Parallel || texts.isProse() && meanings.hasBareMeanings(); {
		case parallel && matched:
			meanings.layout, meanings.partner = Parallel, texts
			paired = append(paired, meanings)
			i++
		case parallel && (r.layout == Parallel || !texts.optional):
			return nil, fmt.Errorf("%s has %d utterances but %s has %d meanings; parallel files match line by line", texts.Path, nTexts, meanings.Path, nMeanings)
		default:
			paired = append(paired, f)
		}
	}
	return paired, nil
}

func lineCount(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// filledLines counts the lines up to the last that is not blank.
func filledLines(text string) int { return lineCount(strings.TrimRight(text, " \t\n")) }

func (f *file) readParallel() error {
	texts, meanings := splitLines(f.partner.text), splitLines(f.text)
	for i := range min(len(texts), len(meanings)) {
		if err := f.add(i+1, Record{Text: texts[i], Meaning: meanings[i]}); err != nil {
			return err
		}
	}
	return nil
}

// splitLines returns the lines of text without their ends.
func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

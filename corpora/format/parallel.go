package format

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
)

// pairUp makes each file of utterances the partner of its file of meanings,
// and returns the files that remain.
func (r *reading) pairUp(files []*file) ([]*file, error) {
	files = r.joinQuestions(files)
	if r.givenLayout != nil && r.givenLayout != Parallel {
		return files, nil
	}
	var texts, meanings []*file
	for _, f := range files {
		switch {
		case isReleaseFile(f.Path):
		case f.hasBareMeanings():
			meanings = append(meanings, f)
		case r.givenLayout == Parallel || f.isProse():
			texts = append(texts, f)
		}
	}
	if r.givenLayout == Parallel && len(texts) != len(meanings) && len(files)%2 == 0 {
		// Their contents do not tell them apart, so their order must.
		texts, meanings = nil, nil
		for two := range slices.Chunk(files, 2) {
			texts = append(texts, two[0])
			meanings = append(meanings, two[1])
		}
	}
	for _, t := range texts {
		i := slices.IndexFunc(meanings, func(m *file) bool { return m.partner == nil && t.isNamedLike(m) })
		if i < 0 {
			// Other files that the user named pair off in order.
			i = slices.IndexFunc(meanings, func(m *file) bool { return m.partner == nil && !m.optional && !t.optional })
		}
		if i < 0 {
			continue
		}
		m := meanings[i]
		if j := slices.IndexFunc(texts, func(other *file) bool {
			return other != t && other.optional && other.isNamedLike(m) && other.linesUpWith(m)
		}); j >= 0 {
			return nil, errPartners(m, t, texts[j])
		}
		if err := pair(t, m); err != nil {
			return nil, err
		}
		files = slices.DeleteFunc(files, func(f *file) bool { return f == t })
	}
	for i, f := range files {
		var err error
		switch {
		case f.partner != nil:
		case slices.Contains(texts, f):
			files[i], err = f.withMeaningsBeside(meanings)
		case slices.Contains(meanings, f):
			f.findTextsBeside()
		}
		if err != nil {
			return nil, err
		}
		if r.givenLayout == Parallel && files[i].partner == nil {
			return nil, fmt.Errorf("%s has no partner: parallel files come in pairs, utterances and then meanings", f.Path)
		}
	}
	return files, nil
}

func errPartners(f, a, b *file) error {
	return fmt.Errorf("%s could go with %s or with %s; name the two files that you mean", f.Path, a.Path, b.Path)
}

// pair makes a file of utterances the partner of one of meanings.
func pair(texts, meanings *file) error {
	if !texts.linesUpWith(meanings) {
		return fmt.Errorf("%s has %d utterances but %s has %d meanings; parallel files match line by line",
			texts.Path, texts.Text.FilledLines, meanings.Path, meanings.Text.FilledLines)
	}
	meanings.layout = Parallel
	meanings.partner = texts
	return nil
}

// withMeaningsBeside returns the file of meanings that lies beside f, with f for its partner, or else f itself.
// It takes none that is being read already.
func (f *file) withMeaningsBeside(taken []*file) (*file, error) {
	found := f.neighbours(func(own, other string) bool { return namesTexts(own) && !namesTexts(other) && !namesPredictions(other) })
	found = slices.DeleteFunc(found, func(m *file) bool {
		return !m.hasBareMeanings() || slices.ContainsFunc(taken, func(other *file) bool { return filepath.Clean(other.Path) == m.Path })
	})
	switch {
	case len(found) == 0:
		return f, nil
	case len(found) > 1:
		return nil, errPartners(f, found[0], found[1])
	}
	return found[0], pair(f, found[0])
}

// findTextsBeside gives a file of meanings the utterances that lie beside it. Meanings are
// a corpus without them too, so the names of both files must say that they belong together.
func (f *file) findTextsBeside() {
	found := f.neighbours(func(own, other string) bool {
		return schema.UsualRole(own) == schema.Meaning && !namesPredictions(own) && namesTexts(other)
	})
	found = slices.DeleteFunc(found, func(t *file) bool { return !t.isProse() })
	if len(found) > 1 {
		f.Warn("%v; it is read without texts", errPartners(f, found[0], found[1]))
	} else if len(found) == 1 {
		if err := pair(found[0], f); err != nil {
			f.Warn("%v, so the meanings are read without texts", err)
		}
	}
}

// neighbours opens the files beside one that the user named, whose names differ
// from its name in just one pair of words that passes a test. It leaves out any that cannot be read.
func (f *file) neighbours(fits func(own, other string) bool) (found []*file) {
	if f.optional || !f.onDisk || f.TextsSuffice {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Dir(f.Path))
	for _, entry := range entries {
		path := filepath.Join(filepath.Dir(f.Path), entry.Name())
		own, other, ok := differingWords(f.Path, path)
		if !ok || !fits(own, other) {
			continue
		}
		info, err := os.Stat(path)
		if err != nil || !info.Mode().IsRegular() {
			continue
		}
		if neighbour, err := f.open(source{Input: Input{Path: path}}); err == nil {
			found = append(found, neighbour)
		}
	}
	return found
}

// isNamedLike reports whether the names of f and of a file of meanings differ in one word only.
func (f *file) isNamedLike(meanings *file) bool {
	_, _, ok := differingWords(f.Path, meanings.Path)
	return ok && !strings.EqualFold(wordsInName(f.Path)[0], "readme")
}

// linesUpWith reports whether two files have as many lines, but for blank ones at the end.
func (f *file) linesUpWith(other *file) bool {
	return max(f.Text.FilledLines, other.Text.FilledLines) <= min(f.Text.Lines, other.Text.Lines)
}

// differingWords returns the words that tell apart two files of one folder, if
// there is only one in each name: en and mr for train.en and train.mr.
func differingWords(path, otherPath string) (word, otherWord string, ok bool) {
	a, b := wordsInName(path), wordsInName(otherPath)
	if filepath.Dir(path) != filepath.Dir(otherPath) || len(a) != len(b) {
		return "", "", false
	}
	differences := 0
	for i := range a {
		if a[i] != b[i] {
			word, otherWord = a[i], b[i]
			differences++
		}
	}
	return word, otherWord, differences == 1
}

func wordsInName(path string) []string {
	return schema.NameParts(strings.TrimSuffix(filepath.Base(path), ".gz"))
}

// namesTexts reports whether a word of a file's name is a usual key for texts, such as src, or the code of a language, such as en.
func namesTexts(word string) bool {
	r := schema.UsualRole(word)
	if r != schema.Field {
		return r == schema.Text
	}
	_, err := language.ParseBase(word)
	return len(word) == 2 && err == nil
}

func namesPredictions(word string) bool { return strings.HasPrefix(schema.PlainKey(word), "pred") }

// lastWord returns the extension of the file's name, without its dot.
func (f *file) lastWord() string { return strings.TrimPrefix(textfile.Extension(f.Path), ".") }

// hasOneColumn reports whether most lines of f are whole cells.
func (f *file) hasOneColumn() bool {
	head := f.Head()
	return f.layout.unmarked && 2*look.Count(head, look.HasTab) < len(head)
}

func (f *file) hasBareMeanings() bool {
	switch {
	case !f.hasOneColumn():
		return false
	case look.NotationOf(f.Head()) != nil, schema.UsualRole(f.lastWord()) == schema.Meaning:
		return true
	}
	return f.AnyMeaning && !f.isProse()
}

// isProse reports whether f is no corpus by itself.
func (f *file) isProse() bool {
	switch {
	case !f.layout.unmarked:
		// One odd utterance can make its file look like any layout.
		return f.lastWord() == "src"
	case f.AnyMeaning:
		// Any line is a meaning then, so only the name can tell.
		isTextKey := func(word string) bool { return schema.UsualRole(word) == schema.Text }
		return f.hasOneColumn() && (namesTexts(f.lastWord()) || slices.ContainsFunc(wordsInName(f.Path), isTextKey))
	}
	head := f.Head()
	return 10*look.Count(head, func(line string) bool { return slices.ContainsFunc(strings.Split(line, "\t"), look.IsMeaning) }) <= len(head)
}

// readLines reads a meaning from each line, and its text from the same line of any partner.
func (f *file) readLines() {
	if hasFences(&f.File) {
		f.readFences()
		return
	}
	var texts *textfile.Cursor
	if f.partner != nil {
		texts = f.partner.Text.Cursor()
	}
	for number, line := range f.Lines {
		record := corpora.Record{Meaning: line}
		if texts != nil {
			if !texts.Fill(1) {
				return
			}
			record.Text = texts.NextLine()
		}
		f.Add(number, record)
	}
}

// opensFence reports whether a line only opens a block of code in Markdown.
var opensFence = pattern.Matcher("^\\s*```[\\w+-]*\\s*$")

// hasFences reports whether a file has each prediction in a block of code. A single block is taken to hold a table.
func hasFences(f *infile.File) bool { return f.Predictions && look.Count(f.Head(), opensFence) > 2 }

// readFences reads a meaning from each block of code, and passes over what lies between them.
func (f *file) readFences() {
	var code strings.Builder
	opened := 0
	for number, line := range f.Lines {
		switch {
		case opened == 0 && opensFence(line):
			opened = number
		case strings.TrimSpace(line) == "```":
			f.Add(opened, corpora.Record{Meaning: code.String()})
			code.Reset()
			opened = 0
		case opened > 0:
			code.WriteString(line + "\n")
			f.Limit(opened, code.Len())
		}
	}
	if opened > 0 {
		f.Add(opened, corpora.Record{Meaning: code.String()})
	}
}

func (encoder) appendText(buf []byte, r *corpora.Record, _ int) ([]byte, error) {
	return append(buf, r.Text...), nil
}

func (encoder) appendMeaning(buf []byte, r *corpora.Record, _ int) ([]byte, error) {
	return append(buf, r.Meaning...), nil
}

// appendTarget appends a record's meaning for a trainer. A model can copy a name from
// the utterance only if it is the same token in the program, without quotes.
func (e encoder) appendTarget(buf []byte, r *corpora.Record, _ int) ([]byte, error) {
	if e.Notation.ForTraining != nil {
		return append(buf, e.Notation.ForTraining(r.Meaning)...), nil
	}
	return append(buf, r.Meaning...), nil
}

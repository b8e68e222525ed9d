package corpora

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/parallel"
	"github.com/graft/graft/internal/textfile"
	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/sbn"
)

// MaxRecord bounds the bytes of one record.
const MaxRecord = 1 << 20

// maxWarnings bounds the warnings of one Read.
const maxWarnings = 20

// An Input is a file or folder. If Reader is set, it is read instead and Path only names it.
type Input struct {
	Path   string
	Reader io.Reader
}

// ReadOptions override what [Read] would recognise.
type ReadOptions struct {
	// As names a [Layout], a [Notation], or one of each with a comma between.
	// With it, a file in which no record parses is accepted.
	As string
	// The keys or columns that hold the parts of a record, in any case.
	// In a table with no header they are column numbers from 1.
	TextKey, MeaningKey, IDKey string
}

// errNoCorpus marks a file that a folder may hold beside its corpus.
var errNoCorpus = errors.New("not a corpus")

// Read reads the inputs as one corpus, in order. Broken meanings are kept:
// [Analyze] finds them. Each warning and error starts with a file's name.
func Read(ctx context.Context, inputs []Input, options ReadOptions) (corpus *Corpus, warnings []string, err error) {
	r := &reading{options: options}
	if r.layout, r.notation, err = parseAs(options.As); err != nil {
		return nil, nil, err
	}
	sources, err := listSources(inputs)
	if err != nil {
		return nil, nil, err
	}
	files, err := r.openAll(ctx, sources)
	if err != nil {
		return nil, nil, err
	}
	if files, err = r.pairUp(files); err != nil {
		return nil, nil, err
	}
	if corpus, err = r.join(ctx, files); err != nil {
		return nil, nil, err
	}
	if len(r.warnings) > maxWarnings {
		r.warnings = append(r.warnings[:maxWarnings], fmt.Sprintf("and %d more warnings", len(r.warnings)-maxWarnings))
	}
	return corpus, r.warnings, nil
}

// A reading is the state of one Read.
type reading struct {
	options  ReadOptions
	layout   Layout   // if given
	notation Notation // if given
	warnings []string
}

func (r *reading) warn(format string, args ...any) {
	r.warnings = append(r.warnings, fmt.Sprintf(format, args...))
}

// A file is one source's text, and then its records.
type file struct {
	*reading
	source
	text   string
	layout Layout
	// partner holds the utterances of a file of bare meanings, or of a PMB release's document.
	partner *file

	keys    Keys
	records []Record
	lines   []int // where each record starts
}

func (r *reading) openAll(ctx context.Context, sources []source) ([]*file, error) {
	files, failures := make([]*file, len(sources)), make([]error, len(sources))
	err := parallel.For(ctx, len(sources), func(i int) error {
		files[i], failures[i] = r.open(sources[i])
		if sources[i].optional && !hasCorpusExtension(sources[i].Path) {
			return nil
		}
		return failures[i]
	})
	for _, failure := range failures {
		if failure != nil {
			r.warn("%v; skipped", failure)
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return f == nil }), err
}

func (r *reading) open(s source) (*file, error) {
	f := &file{reading: r, source: s, layout: r.layout}
	var err error
	if s.Reader != nil {
		f.text, err = textfile.Read(s.Path, s.Reader)
	} else {
		f.text, err = textfile.ReadFile(s.Path)
	}
	if err != nil {
		return nil, err
	}
	if err := f.checkLines(); err != nil {
		return nil, err
	}
	if f.layout == "" {
		f.layout = f.recognise()
	}
	if raw, ok := rawTextPath(s); ok && f.layout == Multiline {
		f.partner = new(file)
		if f.partner.text, err = textfile.ReadFile(raw); err != nil {
			return nil, err
		}
	}
	return f, nil
}

func (f *file) errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", f.Path, line, fmt.Errorf(format, args...))
}

// reserve makes room for about n records, but not for a file of nothing but line ends.
func (f *file) reserve(n int) {
	n = min(n, len(f.text)/32)
	f.records, f.lines = make([]Record, 0, n), make([]int, 0, n)
}

// add tidies a record that starts at the given line, and keeps it.
func (f *file) add(line int, record Record) error {
	if err := f.checkSize(line, len(record.ID)+len(record.Text)+len(record.Meaning)); err != nil {
		return err
	}
	record.ID, record.Text, record.Meaning = strings.TrimSpace(record.ID), strings.TrimSpace(record.Text), oneLine(record.Meaning)
	// JSON's escapes get past textfile.
	if strings.Contains(record.Text, "\x00") || strings.Contains(record.Meaning, "\x00") {
		return f.errorf(line, "the record holds a NUL character")
	}
	if strings.Contains(record.Text, "\r") {
		record.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(record.Text)
	}
	f.records, f.lines = append(f.records, record), append(f.lines, line)
	return nil
}

func (f *file) checkSize(line, size int) error {
	if size > MaxRecord {
		return f.errorf(line, "the record is larger than the limit of %d MiB", MaxRecord>>20)
	}
	return nil
}

// checkLines refuses an overlong line before any work is spent on it. Only in JSON can a line hold several records.
func (f *file) checkLines() error {
	if isJSON(f.text) && (f.layout == "" || f.layout == JSONL) {
		return nil
	}
	for start := 0; len(f.text)-start > MaxRecord; {
		length := strings.LastIndexByte(f.text[start:start+MaxRecord+1], '\n') + 1
		if length == 0 {
			return f.checkSize(textfile.LineAt(f.text, start), MaxRecord+1)
		}
		start += length
	}
	return nil
}

// oneLine trims a meaning and turns its tabs and line breaks into spaces. A
// no-break space may be part of a name, unless a web page has put one for every space.
func oneLine(meaning string) string {
	if meaning = strings.TrimSpace(meaning); !strings.Contains(meaning, " ") {
		meaning = strings.ReplaceAll(meaning, "\u00a0", " ")
	}
	for _, space := range []string{"\t", "\n", "\r"} {
		meaning = strings.ReplaceAll(meaning, space, " ")
	}
	return meaning
}

// read fills in the file's records and returns their notation, which is
// unknown if no record parses.
func (f *file) read(ctx context.Context) (Notation, error) {
	if f.options.As == "" && strings.TrimLeft(f.text, blanks) == "" {
		f.text = "" // rather than a record for each line
	}
	if err := f.readLayout(ctx); err != nil {
		return "", err
	}
	notation := notationOf(f.records)
	switch {
	case f.notation != "":
		notation = f.notation
	case notation != "" && f.optional && f.isStray():
		return "", fmt.Errorf("%s: %w: most of its lines are no meanings", f.Path, errNoCorpus)
	case notation != "":
	case f.options.As == "" && len(f.records) == 0:
		return "", fmt.Errorf("%s: %w: it has no records", f.Path, errNoCorpus)
	case f.options.As == "":
		return "", fmt.Errorf("%s: %w: no record parses as FunQL or SBN%s (--as FORMAT takes it anyway)", f.Path, errNoCorpus, f.firstFault())
	case f.layout == Blocks || f.layout == Multiline:
		notation = SBN
	}
	if f.keys.ID == "" && slices.ContainsFunc(f.records, func(r Record) bool { return r.ID != "" }) {
		f.keys.ID = "id"
	}
	if notation != SBN {
		repairSpans(f.records, func(record int, err error) {
			f.warn("%v; the record is kept without its spans", f.errorf(f.lines[record], "%w", err))
		})
	}
	return notation, nil
}

// firstFault says what is wrong with the first record that starts as a meaning does, if one does.
func (f *file) firstFault() string {
	i := slices.IndexFunc(f.records, func(r Record) bool { return resemblesMeaning(r.Meaning) })
	if i < 0 {
		return ""
	}
	_, err := funql.Parse(f.records[i].Meaning)
	if resemblesSBN(f.records[i].Meaning) {
		_, err = sbn.Parse(f.records[i].Meaning)
	}
	return fmt.Sprintf("; in the meaning on line %d, %v", f.lines[i], err)
}

// isStray reports whether f is a script or a note, in which a line such as print(x) happens to parse.
func (f *file) isStray() bool {
	sample := f.records[:min(len(f.records), sampleSize)]
	return (!hasCorpusExtension(f.Path) || extensionOf(f.Path) == ".txt") &&
		2*count(sample, func(r Record) bool { return parses(r.Meaning) }) <= len(sample)
}

// join reads the files into one corpus.
func (r *reading) join(ctx context.Context, files []*file) (*Corpus, error) {
	c := new(Corpus)
	var (
		first   *file // of known notation
		kept    int
		refusal = errors.New("there is no file to read")
	)
	for _, f := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		notation, err := f.read(ctx)
		switch {
		case errors.Is(err, errNoCorpus) && f.optional:
			r.warn("%v; skipped", err)
			refusal = err
			continue
		case err != nil:
			return nil, err
		case notation == "":
		case first == nil:
			first, c.Notation = f, notation
		case notation != c.Notation:
			return nil, fmt.Errorf("%s is %s but %s is %s; a corpus has one notation", first.Path, c.Notation, f.Path, notation)
		}
		if c.Keys == (Keys{}) {
			c.Keys = f.keys
		}
		if c.Records == nil {
			c.Records = f.records
		} else {
			c.Records = append(c.Records, f.records...)
		}
		kept++
	}
	if kept == 0 {
		return nil, refusal
	}
	c.finish()
	return c, nil
}

// finish numbers the records that have no id, and notes the corpus's spelling.
func (c *Corpus) finish() {
	for i := range c.Records {
		if c.Records[i].ID == "" {
			c.Records[i].ID = strconv.Itoa(i + 1)
		}
	}
	if c.Notation == SBN {
		return
	}
	c.Notation = FunQL
	c.Style = funql.DetectStyle(func(yield func(string) bool) {
		for _, r := range c.Records {
			if !yield(r.Meaning) {
				return
			}
		}
	})
}

package format

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/graphbank"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/outfile"
	"github.com/graft/graft/internal/base/separated"
)

// An Output is where and how records are written.
type Output struct {
	Layout *Layout
	// Path names the file, which appears whole or not at all. Parallel files are
	// PATH.src and PATH.tgt. With no Path, records go to Writer.
	Path   string
	Writer io.Writer
	// Protected lists the files that must not be overwritten: the store and the inputs.
	Protected []string
	// Commit, if set, is called when the files at Path are complete. They are put in place only if it succeeds.
	Commit func() error
}

// Paths returns the files that [Write] makes.
func (o Output) Paths() (paths []string) {
	switch {
	case o.Path == "":
		return nil
	case o.Layout.parts == nil:
		return []string{o.Path}
	}
	stem := strings.TrimSuffix(o.Path, ".gz")
	zip := o.Path[len(stem):]
	if slices.Contains(o.Layout.parts, filepath.Ext(stem)) {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	for _, part := range o.Layout.parts {
		paths = append(paths, stem+part+zip)
	}
	return paths
}

// Check returns any error that [Write] would give before its first record.
func (o Output) Check() error {
	if o.Layout.parts != nil && (o.Path == "" || outfile.IsStream(o.Path)) {
		return field.Errorf("%s files cannot go to standard output; %s NAME writes NAME%s",
			o.Layout, field.Name("output"), strings.Join(o.Layout.parts, " and NAME"))
	}
	if o.Layout.magic != "" && strings.HasSuffix(strings.ToLower(o.Path), ".gz") {
		return fmt.Errorf("%s: a %s file is compressed already, and no reader expects it in gzip; leave out .gz", o.Path, o.Layout)
	}
	for _, path := range o.Paths() {
		if err := outfile.Check(path, o.Protected); err != nil {
			return err
		}
	}
	return nil
}

// Write writes records so that [Read] gives back the same texts and meanings,
// and where the layout has room, the same ids, spans and fields. In parallel files,
// FunQL loses the quotes that it can do without. Write stops at the first error
// that records yields. A record may be reused once it is yielded.
func Write(out Output, spelling corpora.Spelling, records iter.Seq2[*corpora.Record, error]) error {
	if err := out.Check(); err != nil {
		return err
	}
	only := out.Layout.only
	if only != nil && only != spelling.Notation {
		return fmt.Errorf("the %s layout is for %s; choose tsv, jsonl, csv or parallel", out.Layout, only.Title)
	}
	e := encoder{spelling, out.Layout}
	e.Keys = orDefaults(e.Keys)
	return out.put(func(files []io.Writer) error { return out.Layout.write(e, files, records) })
}

// WriteSource writes the bytes of a source as they are.
func WriteSource(out Output, source *corpora.Source) error {
	return out.put(func(files []io.Writer) error {
		_, err := io.Copy(files[0], source.Reader())
		return err
	})
}

func (o Output) put(write func(files []io.Writer) error) error {
	if o.Path != "" {
		return outfile.WriteAll(o.Paths(), o.Protected, write, o.Commit)
	}
	buffer := bufio.NewWriterSize(o.Writer, 64<<10)
	if err := write([]io.Writer{buffer}); err != nil {
		return err
	}
	return buffer.Flush()
}

// orDefaults returns keys for the text and the meaning that differ from each other and from the id's.
func orDefaults(k corpora.Keys) corpora.Keys {
	k.Text, k.Meaning = cmp.Or(k.Text, "text"), cmp.Or(k.Meaning, "meaning")
	if k.Text == k.Meaning || k.ID == k.Text || k.ID == k.Meaning {
		return corpora.Keys{ID: "id", Text: "text", Meaning: "meaning"}
	}
	return k
}

// An encoder spells the records of one corpus in one layout.
type encoder struct {
	corpora.Spelling
	layout *Layout
}

// A writer writes all the records of a corpus to the files of a layout, of which most have one.
type writer func(e encoder, files []io.Writer, records iter.Seq2[*corpora.Record, error]) error

// An appender appends a record, which is numbered from 1, without its last line break.
type appender func(e encoder, buf []byte, r *corpora.Record, number int) ([]byte, error)

// bySpelling is [byRecord] for an appender that needs to know only the corpus's spelling.
func bySpelling(add func(corpora.Spelling, []byte, *corpora.Record, int) ([]byte, error)) writer {
	return byRecord(func(e encoder, buf []byte, r *corpora.Record, number int) ([]byte, error) {
		return add(e.Spelling, buf, r, number)
	})
}

func writeTreebank(e encoder, files []io.Writer, records iter.Seq2[*corpora.Record, error]) error {
	add := graphbank.TreebankAppender(e.Spelling)
	return byRecord(func(_ encoder, buf []byte, r *corpora.Record, number int) ([]byte, error) {
		return add(buf, r, number), nil
	})(e, files, records)
}

// byRecord returns the writer of a layout whose records follow one another. It takes an appender for each file.
func byRecord(appenders ...appender) writer {
	return func(e encoder, files []io.Writer, records iter.Seq2[*corpora.Record, error]) error {
		var buf []byte
		number := 0
		for r, err := range records {
			if err != nil {
				return err
			}
			number++
			if !e.layout.keepsLineBreaks && strings.Contains(r.Text, "\n") {
				return e.errLineBreak(number)
			}
			if !e.layout.keepsFields && strings.Contains(r.Meaning, "\n") {
				return fmt.Errorf("the meaning of record %d has several lines, which the %s layout cannot hold; choose jsonl or csv", number, e.layout)
			}
			for i, appendRecord := range appenders {
				buf, err = appendRecord(e, buf[:0], r, number)
				if err != nil {
					return err
				}
				buf = append(buf, '\n')
				if _, err := files[i].Write(buf); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// byTable returns the writer of a layout that needs all its columns before the first row. See tabulate.
func byTable(write func(w io.Writer, header []string, rows [][]string) error) writer {
	return func(e encoder, files []io.Writer, records iter.Seq2[*corpora.Record, error]) error {
		header, rows, err := e.tabulate(records)
		if err != nil {
			return err
		}
		return write(files[0], header, rows)
	}
}

func (e encoder) errLineBreak(number int) error {
	return fmt.Errorf("the text of record %d has a line break that the %s layout cannot hold; choose jsonl or csv", number, e.layout)
}

// appendTSV never quotes, since trainers read these rows by splitting them at the tab.
func (encoder) appendTSV(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	if strings.Contains(r.Text, "\t") || strings.Contains(r.Meaning, "\t") {
		return nil, fmt.Errorf("record %d has a tab that the tsv layout cannot hold; choose jsonl or csv", number)
	}
	return append(append(append(buf, r.Text...), '\t'), r.Meaning...), nil
}

// tabulate gives a column to every key of the records' JSON. Each cell is JSON, or empty
// if the record lacks the key. The rows are all held, since the header must name every column.
func (e encoder) tabulate(records iter.Seq2[*corpora.Record, error]) (header []string, rows [][]string, err error) {
	header = slices.DeleteFunc([]string{e.Keys.ID, e.Keys.Text, e.Keys.Meaning}, func(key string) bool { return key == "" })
	var buf []byte
	for r, err := range records {
		if err != nil {
			return nil, nil, err
		}
		cells := make([]string, len(header))
		buf = e.appendObject(buf[:0], r, false)
		gjson.ParseBytes(buf).ForEach(func(key, value gjson.Result) bool {
			i := slices.Index(header, key.Str)
			if i < 0 {
				i = len(header)
				header = append(header, key.Str)
				cells = append(cells, "")
			}
			cells[i] = value.Raw
			return true
		})
		rows = append(rows, cells)
	}
	for i, cells := range rows {
		rows[i] = append(cells, make([]string, len(header)-len(cells))...)
	}
	return header, rows, nil
}

// writeCSV writes a table whose cells are JSON, or empty. A string loses its JSON quotes.
func writeCSV(w io.Writer, header []string, rows [][]string) error {
	buf := separated.CSV.AppendRow(nil, header...)
	for _, cells := range rows {
		if _, err := w.Write(buf); err != nil {
			return err
		}
		for i, cell := range cells {
			value := gjson.Parse(cell)
			if value.Type == gjson.String {
				cells[i] = value.Str
			}
		}
		buf = separated.CSV.AppendRow(buf[:0], cells...)
	}
	_, err := w.Write(buf)
	return err
}

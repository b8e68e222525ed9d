package format

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/outfile"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/lang"
)

// An Output is where and how records are written.
type Output struct {
	Layout Layout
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
func (o Output) Paths() []string {
	switch {
	case o.Path == "":
		return nil
	case o.Layout != Parallel:
		return []string{o.Path}
	}
	stem := strings.TrimSuffix(o.Path, ".gz")
	zip := o.Path[len(stem):]
	stem = strings.TrimSuffix(strings.TrimSuffix(stem, ".src"), ".tgt")
	return []string{stem + ".src" + zip, stem + ".tgt" + zip}
}

// Check returns any error that [Write] would give before its first record.
func (o Output) Check() error {
	if o.Layout == Parallel && (o.Path == "" || outfile.IsStream(o.Path)) {
		return field.Errorf("parallel files cannot go to standard output; %s NAME writes NAME.src and NAME.tgt", field.Name("output"))
	}
	if o.Layout == Parquet && strings.HasSuffix(strings.ToLower(o.Path), ".gz") {
		return fmt.Errorf("%s: a Parquet file is compressed already, and no reader expects it in gzip; leave out .gz", o.Path)
	}
	for _, path := range o.Paths() {
		if err := outfile.Check(path, o.Protected); err != nil {
			return err
		}
	}
	return nil
}

// KeepsSpans reports whether the layout has room for span trees and fields.
func (l Layout) KeepsSpans() bool { return l == JSONL || l == CSV || l == Parquet }

// Write writes records so that [Read] gives back the same texts and meanings,
// and where the layout has room, the same ids, spans and fields. In parallel files,
// FunQL loses the quotes that it can do without. Write stops at the first error
// that records yields. A record may be reused once it is yielded.
func Write(out Output, spelling corpora.Spelling, records iter.Seq2[*corpora.Record, error]) error {
	if err := out.Check(); err != nil {
		return err
	}
	if only := out.Layout.Notation(); only != nil && only != spelling.Notation {
		return fmt.Errorf("the %s layout is for %s; choose tsv, jsonl, csv or parallel", out.Layout, only.Title)
	}
	write := func(files []io.Writer) error {
		e := encoder{spelling}
		e.Keys = orDefaults(e.Keys)
		if out.Layout != CSV && out.Layout != Parquet {
			return e.writeLines(files, out.Layout, records)
		}
		header, rows, err := e.tabulate(records)
		if err != nil {
			return err
		} else if out.Layout == Parquet {
			return writeParquet(files[0], header, rows)
		}
		return writeCSV(files[0], header, rows)
	}
	if out.Path != "" {
		return outfile.WriteAll(out.Paths(), out.Protected, write, out.Commit)
	}
	buffer := bufio.NewWriterSize(out.Writer, 64<<10)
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

type encoder struct{ corpora.Spelling }

func (e encoder) writeLines(files []io.Writer, layout Layout, records iter.Seq2[*corpora.Record, error]) error {
	var (
		buf    []byte
		number int
	)
	for r, err := range records {
		if err != nil {
			return err
		}
		number++
		buf = buf[:0]
		switch layout {
		case JSONL:
			buf = e.appendObject(buf, r)
		case Lines:
			buf = append(buf, r.Meaning...)
		case SCAN:
			buf, err = appendSCAN(buf, r, number)
		case Blocks:
			buf, err = appendBlock(buf, r, number)
		case Penman:
			buf, err = e.appendEntry(buf, r, number)
		case Parallel:
			if strings.Contains(r.Text, "\n") {
				return errLineBreak(number, layout)
			}
			buf = append(append(buf, r.Text...), '\n')
			_, err = files[0].Write(buf)
			buf = append(buf[:0], e.target(r)...)
		default:
			buf, err = appendTSV(buf, r, number)
		}
		if err != nil {
			return err
		}
		buf = append(buf, '\n')
		if _, err := files[len(files)-1].Write(buf); err != nil {
			return err
		}
	}
	return nil
}

// target returns a record's meaning for a trainer. A model can copy a name from
// the utterance only if it is the same token in the program, without quotes.
func (e encoder) target(r *corpora.Record) string {
	if e.Notation.ForTraining != nil {
		return e.Notation.ForTraining(r.Meaning)
	}
	return r.Meaning
}

func errLineBreak(number int, layout Layout) error {
	return fmt.Errorf("the text of record %d has a line break that the %s layout cannot hold; choose jsonl or csv", number, layout)
}

func appendBlock(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	if _, more, broken := strings.Cut(r.Text, "\n"); broken {
		if r.Meaning == "" || slices.ContainsFunc(strings.Split(more, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" || resemblesSBN(line) }) {
			return nil, errLineBreak(number, Blocks)
		}
	}
	id := r.ID
	if !isOtherID(id) {
		id = strconv.Itoa(number)
	}
	for _, line := range [...]string{id, r.Text, r.Meaning} {
		buf = append(append(buf, line...), '\n')
	}
	return buf, nil
}

// appendTSV never quotes, since trainers read these rows by splitting them at the tab.
func appendTSV(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	if strings.Contains(r.Text, "\n") {
		return nil, errLineBreak(number, TSV)
	}
	if strings.Contains(r.Text, "\t") || strings.Contains(r.Meaning, "\t") {
		return nil, fmt.Errorf("record %d has a tab that the tsv layout cannot hold; choose jsonl or csv", number)
	}
	return append(append(append(buf, r.Text...), '\t'), r.Meaning...), nil
}

func (e encoder) spansKey(r *corpora.Record) string {
	switch {
	case e.Notation.Shape == lang.Graph:
		return alignmentKey
	case r.Induced:
		return inducedKey
	}
	return goldKey
}

// appendObject spaces its JSON as the released files do.
func (e encoder) appendObject(buf []byte, r *corpora.Record) []byte {
	separator := "{"
	key := func(name string) []byte {
		buf = append(jsontext.AppendQuote(append(buf, separator...), name), ": "...)
		separator = ", "
		return buf
	}
	switch {
	case e.Keys.ID == "" || r.ID == "":
	case e.Keys.IntegerIDs && isInteger(r.ID):
		buf = append(key(e.Keys.ID), r.ID...)
	default:
		buf = jsontext.AppendQuote(key(e.Keys.ID), r.ID)
	}
	buf = jsontext.AppendQuote(key(e.Keys.Text), r.Text)
	buf = jsontext.AppendQuote(key(e.Keys.Meaning), r.Meaning)
	for _, field := range e.distinct(r.Fields) {
		buf = append(key(field.Key), field.JSON...)
	}
	// Load finds a graph's words anew, so only those that a file gave are written.
	if len(r.Spans) > 0 && (!r.Induced || e.Notation.Shape == lang.Tree) {
		buf = appendSpans(key(e.spansKey(r)), r.Spans)
	}
	if r.Confidence > 0 {
		buf = strconv.AppendFloat(key(confidenceKey), r.Confidence, 'g', -1, 64)
	}
	return append(buf, '}')
}

var isInteger = pattern.Matcher(`^(0|-?[1-9]\d*)$`)

// distinct returns a record's fields under keys that differ from each other and from those of its parts.
// The values of a repeated key become a list, and a key such as the text's gets an underscore after it.
func (e encoder) distinct(fields []corpora.Field) []corpora.Field {
	var keys []string
	values := make(map[string][]string, len(fields))
	for _, field := range fields {
		if values[field.Key] == nil {
			keys = append(keys, field.Key)
		}
		values[field.Key] = append(values[field.Key], field.JSON)
	}
	distinct := make([]corpora.Field, len(keys))
	for i, key := range keys {
		field := corpora.Field{Key: key, JSON: values[key][0]}
		if len(values[key]) > 1 || slices.Contains(e.Repeated, key) {
			field.JSON = "[" + strings.Join(values[key], ", ") + "]"
		}
		for e.isTaken(field.Key) || field.Key != key && values[field.Key] != nil {
			field.Key += "_"
		}
		distinct[i] = field
	}
	return distinct
}

// isTaken reports whether a field's key is that of a record's own part.
func (e encoder) isTaken(key string) bool {
	return key == e.Keys.Text || key == e.Keys.Meaning || key != "" && key == e.Keys.ID
}

func appendSpans(buf []byte, spans []corpora.Span) []byte {
	separator := `[{"span": [`
	for _, span := range spans {
		buf = strconv.AppendInt(append(buf, separator...), int64(span.From), 10)
		buf = strconv.AppendInt(append(buf, ", "...), int64(span.To), 10)
		buf = jsontext.AppendQuote(append(buf, `], "type": `...), span.Type)
		separator = `}, {"span": [`
	}
	return append(buf, "}]"...)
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
		buf = e.appendObject(buf[:0], r)
		gjson.ParseBytes(buf).ForEach(func(key, value gjson.Result) bool {
			i := slices.Index(header, key.Str)
			if i < 0 {
				i, header, cells = len(header), append(header, key.Str), append(cells, "")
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

func writeCSV(w io.Writer, header []string, rows [][]string) error {
	buf := separated.CSV.AppendRow(nil, header...)
	for _, cells := range rows {
		if _, err := w.Write(buf); err != nil {
			return err
		}
		for i, cell := range cells {
			if value := gjson.Parse(cell); value.Type == gjson.String {
				cells[i] = value.Str
			}
		}
		buf = separated.CSV.AppendRow(buf[:0], cells...)
	}
	_, err := w.Write(buf)
	return err
}

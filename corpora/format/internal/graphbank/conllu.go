package graphbank

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/conllu"
)

const (
	// treebankKey is the name under which other layouts hold a sentence's rows.
	treebankKey = "conllu"
	// remarkKey is the field of each comment that is not "key = value".
	remarkKey = "#"
	// bareValue is that of "# newdoc" and "# newpar". An empty one would be lost in a table.
	bareValue = "true"
	// formsKey is the key of the texts of a treebank that has none, so that its forms must spell them.
	formsKey = "forms"
)

var (
	isTreebankRow  = pattern.Matcher(`^\d+([-.]\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}$`)
	hasTextComment = pattern.Matcher(`(?m)^# *text *=`)
	// opensUnit reports whether a comment's key starts a document or a paragraph.
	opensUnit = pattern.Matcher(`^new(doc|par)( id)?$`)
)

// IsTreebank recognises CoNLL-U by its extension or its first rows.
func IsTreebank(f *infile.File, head []string) bool {
	rows := slices.DeleteFunc(slices.Clone(head), func(line string) bool { return line[0] == '#' })
	return textfile.Extension(f.Path) == ".conllu" || look.Most(rows, isTreebankRow) && lang.CoNLLU.Opens(rows[0])
}

// A sentence is the comments and rows of a record, while they are read.
type sentence struct {
	comments metadata
	rows     []byte
	// These are the lines of the first comment or row, and of the first row.
	line, rowsLine int
}

// ReadTreebank adds the sentences. Comments that a blank line sets apart, such
// as a licence, belong to the next sentence unless they name one of their own.
func ReadTreebank(f *infile.File) {
	textKey := formsKey
	if f.Text.Has(hasTextComment) {
		textKey = "text"
	}
	f.Keys = corpora.Keys{ID: cmp.Or(f.IDKey, idKey), Text: cmp.Or(f.TextKey, textKey), Meaning: treebankKey}
	for _, key := range []string{f.IDKey, f.TextKey} {
		if key != "" && !f.Text.Has(pattern.Matcher(`(?im)^# *`+regexp.QuoteMeta(key)+` *=`)) {
			f.Fail(1, "no comment of the file has the key %q", key)
		}
	}
	var s sentence
	for number, line := range f.Lines {
		if strings.TrimSpace(line) == "" {
			addSentence(f, &s)
			continue
		}
		s.line = cmp.Or(s.line, number)
		switch {
		case len(s.rows) > 0:
			s.rows = append(append(s.rows, '\n'), line...)
			f.Limit(s.line, len(s.rows))
		case line[0] == '#':
			s.comments = append(s.comments, cutComment(f, number, line))
		default:
			s.rows = append(s.rows, line...)
			s.rowsLine = number
		}
	}
	addSentence(f, &s)
}

// addSentence adds s and empties it, unless it has neither rows nor an id nor a text.
func addSentence(f *infile.File, s *sentence) {
	r := corpora.Record{ID: s.comments.take(cmp.Or(f.IDKey, "sent_id")), Meaning: string(s.rows), MeaningLine: s.rowsLine}
	r.Text = s.comments.take(f.Keys.Text)
	if r.ID == "" && r.Text == "" && r.Meaning == "" {
		return
	}
	r.Fields = s.comments.appendFields(nil)
	f.AddInText(s.line, r, s.comments.opensDocument())
	*s = sentence{comments: s.comments[:0], rows: s.rows[:0]}
}

// LiftComments moves the comments out of a sentence that came in a cell. A sentence with no text gets the one that its forms spell.
func LiftComments(f *infile.File, line int, r *corpora.Record) {
	var comments metadata
	r.Meaning = textfile.WithLF(r.Meaning)
	for strings.HasPrefix(r.Meaning, "#") {
		comment, rest, _ := strings.Cut(r.Meaning, "\n")
		comments = append(comments, cutComment(f, line, comment))
		r.Meaning = rest
	}
	r.ID = cmp.Or(r.ID, comments.take("sent_id"))
	r.Text = cmp.Or(r.Text, comments.take("text"))
	r.Fields = comments.appendFields(slices.Clip(r.Fields))
	if r.Text == "" {
		g, _ := lang.CoNLLU.ParseGraph(r.Meaning) // Any fault is reported when the record is analysed.
		r.Text = corpora.TextOf(g)
	}
}

func cutComment(f *infile.File, number int, line string) metadatum {
	line = strings.TrimSpace(line[1:])
	key, value, ok := strings.Cut(line, "=")
	key, value = strings.TrimSpace(key), strings.TrimSpace(value)
	switch {
	case key == "global.columns" && !slices.Equal(strings.Fields(value), conllu.Columns[:]):
		f.Fail(number, "this is CoNLL-U Plus, with columns of its own; graft reads only the usual ten")
	case !ok && opensUnit(key):
		return metadatum{key, bareValue}
	case !ok, key == "":
		return metadatum{remarkKey, line}
	}
	return metadatum{key, value}
}

func (m metadata) opensDocument() bool { return m.index("newdoc") >= 0 || m.index("newdoc id") >= 0 }

// TreebankAppender returns a function that appends each sentence of one file in turn. It opens a new document
// wherever a sentence does not follow the one before it, so that none seems to follow another because a file ended or a filter left a gap.
func TreebankAppender(spelling corpora.Spelling) func(buf []byte, r *corpora.Record, number int) []byte {
	before := 0
	return func(buf []byte, r *corpora.Record, number int) []byte {
		comments := commentsOf(spelling, r)
		if number > 1 && before+r.Serial > 0 && !r.Follows(before) && !comments.opensDocument() {
			buf = append(buf, "# newdoc\n"...)
		}
		before = r.Serial
		for _, comment := range comments {
			buf = appendComment(buf, comment)
		}
		if r.Meaning == "" {
			return buf
		}
		return append(append(buf, r.Meaning...), '\n')
	}
}

// commentsOf puts a record's id and text after the comments that are about more than one sentence.
func commentsOf(spelling corpora.Spelling, r *corpora.Record) (comments metadata) {
	at := 0
	for _, field := range r.Fields {
		var value string
		if field.JSON == "null" || json.Unmarshal([]byte(field.JSON), &value) != nil || strings.ContainsAny(value, "\r\n") {
			value = look.OneLine(field.JSON)
		}
		comments = append(comments, metadatum{look.OneLine(field.Key), value})
		if opensUnit(field.Key) || strings.HasPrefix(field.Key, "global.") {
			at = len(comments)
		}
	}
	// The usual key is taken if an option chose another comment for that part.
	keyFor := func(usual, chosen string) string {
		if comments.index(usual) >= 0 {
			return chosen
		}
		return usual
	}
	if spelling.Keys.Text != formsKey && r.Text != "" {
		comments = slices.Insert(comments, at, metadatum{keyFor("text", spelling.Keys.Text), r.Text})
	}
	if spelling.Keys.ID != "" && r.ID != "" {
		comments = slices.Insert(comments, at, metadatum{keyFor("sent_id", spelling.Keys.ID), look.OneLine(r.ID)})
	}
	return comments
}

func appendComment(buf []byte, comment metadatum) []byte {
	line := comment.key + " = " + comment.value
	switch {
	case comment.key == remarkKey:
		line = comment.value
	case comment.value == bareValue && opensUnit(comment.key):
		line = comment.key
	}
	return append(append(buf, strings.TrimSpace("# "+line)...), '\n')
}

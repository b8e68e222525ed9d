package splice

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textdiff"
)

// A Syntax says how a layout sets its values apart. The zero Syntax has neither quotes nor comments.
type Syntax struct {
	cells    cells
	quotings []quoting
	code     func(line string) string
}

type cells uint8

const (
	inJSON cells = iota + 1
	inCSV
	inTSV
)

// The syntaxes that have quotes.
var (
	JSON = Syntax{cells: inJSON, quotings: []quoting{jsonQuoting}}
	CSV  = Syntax{cells: inCSV, quotings: []quoting{cellQuoting('"'), cellQuoting('\\')}}
	TSV  = Syntax{cells: inTSV, quotings: CSV.quotings}
)

// Commented returns a syntax with comments. The function returns a line without its comment.
func Commented(code func(line string) string) Syntax { return Syntax{code: code} }

// A part is a record's text or its meaning, or else the key of a field after a dot.
type part string

const textPart, meaningPart part = "text", "meaning"

// A quoting is a way to write a string between double quotes.
type quoting struct {
	// escape is the byte before a quote that does not end the string.
	escape         byte
	quote, unquote func(string) string
}

var jsonQuoting = quoting{
	escape:  '\\',
	quote:   func(s string) string { return string(jsontext.AppendQuote(nil, s)) },
	unquote: func(s string) string { return gjson.Parse(s).Str },
}

// cellQuoting returns that of CSV, or with a backslash that of R.
func cellQuoting(escape byte) quoting {
	escaped := string(escape) + `"`
	return quoting{
		escape:  escape,
		quote:   func(s string) string { return `"` + strings.ReplaceAll(s, `"`, escaped) + `"` },
		unquote: func(s string) string { return strings.ReplaceAll(s[1:len(s)-1], escaped, `"`) },
	}
}

// next returns the place of the first string from an offset on.
func (q *quoting) next(text string, from int) (_ place, found bool) {
	start := from + strings.IndexByte(text[from:], '"')
	for i := start + 1; start >= from && i < len(text); i++ {
		if text[i] == q.escape && i+1 < len(text) && (q.escape != '"' || text[i+1] == '"') {
			i++
		} else if text[i] == '"' {
			return place{start, i + 1, q}, true
		}
	}
	return place{}, false
}

// A value is a part of one record. One that is raw is JSON as it was written.
type value struct {
	key, text string
	raw       bool
}

// A place is where a value stands. Its quoting is nil if it has no quotes.
type place struct {
	start, end int
	*quoting
}

func fieldIndex(r *corpora.Record, p part) int {
	return slices.IndexFunc(r.Fields, func(f corpora.Field) bool { return p[0] == '.' && f.Key == string(p[1:]) })
}

func (s *splicer) valueOf(r *corpora.Record, p part) value {
	i := fieldIndex(r, p)
	switch {
	case p == textPart:
		return value{key: s.Keys.Text, text: r.Text}
	case p == meaningPart:
		return value{key: s.Keys.Meaning, text: r.Meaning}
	case i < 0:
		return value{}
	case s.cells == inJSON:
		return value{key: r.Fields[i].Key, text: r.Fields[i].JSON, raw: true}
	}
	return value{key: r.Fields[i].Key, text: r.Fields[i].Text()}
}

// changedParts lists the parts that get another value in some record of a region.
func (s *splicer) changedParts(records []corpora.Record, first int) (changed []part) {
	for i := range records {
		r, wanted := &records[i], s.wanted[first+i]
		if wanted == nil {
			continue
		}
		parts := []part{meaningPart, textPart}
		for _, f := range wanted.Fields {
			if !slices.Contains(r.Fields, f) {
				parts = append(parts, part("."+f.Key))
			}
		}
		for _, f := range r.Fields {
			if (s.cells == inCSV || s.cells == inTSV) && !slices.Contains(wanted.Fields, f) {
				parts = append(parts, part("."+f.Key)) // A table's cell is emptied, if its field is removed.
			}
		}
		for _, p := range parts {
			if s.valueOf(wanted, p) != s.valueOf(r, p) && !slices.Contains(changed, p) {
				changed = append(changed, p)
			}
		}
	}
	return changed
}

// replaceValues changes one part of a region's records, wherever it is found, both in their text and in the records.
func (s *splicer) replaceValues(text string, records []corpora.Record, first int, p part) string {
	var out strings.Builder
	copied, from := 0, 0
	hasKeys := s.cells == inJSON
	for i := range records {
		r, wanted := &records[i], s.wanted[first+i]
		old := s.valueOf(r, p)
		changed := s.valueOf(cmp.Or(wanted, r), p)
		// A field may be PENMAN's metadata, inside the string of the meaning.
		if len(records) == 1 && old.raw && changed.raw && old.text[0] == '"' && strings.Contains(text, "::"+old.key+" ") {
			old.text, changed.text = strings.Trim(old.text, `"`), strings.Trim(changed.text, `"`)
		}
		if hasKeys && old.text != "" {
			key := jsonQuoting.quote(old.key)
			at := strings.Index(text[from:], key+":")
			hasKeys = at >= 0
			if hasKeys {
				from += at + len(key)
			}
		}
		at, found := s.find(text, from, old)
		for n := s.skips[first+i]; found && n > 0; n-- {
			at, found = s.find(text, at.end, old)
		}
		if !found && old.text != "" {
			break // or each later record might search to the end
		}
		from = max(from, at.end)
		if !found || old == changed {
			continue
		}
		out.WriteString(text[copied:at.start])
		out.WriteString(s.respell(text[at.start:at.end], at.quoting, old, changed))
		copied = at.end
		copyPart(r, wanted, p)
	}
	return out.String() + text[copied:]
}

func copyPart(to, from *corpora.Record, p part) {
	switch {
	case p == textPart:
		to.Text = from.Text
	case p == meaningPart:
		to.Meaning = from.Meaning
	case fieldIndex(from, p) < 0:
		to.Fields = slices.Delete(slices.Clone(to.Fields), fieldIndex(to, p), fieldIndex(to, p)+1)
	default:
		to.Fields = slices.Clone(to.Fields)
		to.Fields[fieldIndex(to, p)] = from.Fields[fieldIndex(from, p)]
	}
}

// find returns the first place of a value from an offset on: a string that holds it, or its own characters at the end of a cell or line.
func (s *splicer) find(text string, from int, v value) (first place, found bool) {
	if v.text == "" {
		return first, false
	}
	for i := 0; i < len(s.quotings) && !v.raw && !found; i++ {
		q := &s.quotings[i]
		first, found = q.next(text, from)
		for found && !s.holds(q.unquote(text[first.start:first.end]), v.text) {
			first, found = q.next(text, first.end)
		}
	}
	if s.cells == inJSON && !v.raw {
		return first, found
	}
	for {
		at := strings.Index(text[from:], v.text)
		if at < 0 || found && from+at >= first.start {
			return first, found
		}
		start, end := from+at, from+at+len(v.text)
		opens := start == 0 || strings.IndexByte(" \t\r\n,;|:[", text[start-1]) >= 0
		rest := strings.TrimLeft(text[end:], " ")
		closes := rest == "" || strings.IndexByte("\t\r\n,;|:]}\\", rest[0]) >= 0 || strings.HasPrefix(rest, "OUT:")
		if opens && closes {
			return place{start: start, end: end}, true
		}
		from = start + 1
	}
}

// holds reports whether a reader would make a value of a cell.
func (s *splicer) holds(cell, value string) bool {
	if cell == value || len(cell) < len(value) {
		return cell == value
	}
	return s.Tidy(norm.NFC.String(strings.ReplaceAll(cell, "\r\n", "\n"))) == s.Tidy(value)
}

// respell returns a cell with a new value. What the cell has besides, such as line breaks and needless escapes, stays.
func (s *splicer) respell(cell string, q *quoting, old, changed value) string {
	if q != nil {
		before := q.unquote(cell)
		return textdiff.Merge(cell, q.quote(before), q.quote(textdiff.Merge(before, old.text, changed.text, nil)), nil)
	}
	escape := func(text string) string { return string(separated.CSV.Escape([]byte(text), 0)) }
	// A cell that needed quotes but had none shows that its file does without them.
	if s.cells == inCSV && escape(old.text) == old.text {
		return escape(changed.text)
	}
	return changed.text
}

package format

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/table"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/sbn"
)

func resemblesSBN(text string) bool { return sbn.Opens(text) }

// A gloss is a line's comment: the words that express it, and where they stand in the text.
type gloss struct {
	words      string
	start, end int // in characters; both 0 if the comment does not say
	concept    int // the line's first, or -1
}

// parseGloss reads a comment such as "will be [5-12]".
func parseGloss(comment string) (g gloss, placed bool) {
	g.words = strings.TrimSpace(comment)
	open := strings.LastIndexByte(g.words, '[')
	if open >= 0 && strings.HasSuffix(g.words, "]") {
		from, to, _ := strings.Cut(g.words[open+1:len(g.words)-1], "-")
		placed = look.IsDigits(from) && look.IsDigits(to)
		if placed {
			g.start, _ = strconv.Atoi(from)
			g.end, _ = strconv.Atoi(to)
			g.words = g.words[:open]
		}
	}
	// A tilde joins the words of one token, as in so~that.
	g.words = strings.Join(strings.Fields(strings.ReplaceAll(g.words, "~", " ")), " ")
	return g, placed
}

func isMultilineFile(f *infile.File, head []string) bool {
	if isReleaseFile(f.Path) {
		return true
	}
	hasMarks := len(head) > 0 && strings.HasPrefix(head[0], "%%%") || slices.ContainsFunc(head, hasAlignment) || hasConceptOnEachLine(head)
	return hasMarks && !table.Opens(f, head)
}

func hasAlignment(line string) bool {
	code, comment, _ := sbn.CutComment(line)
	_, placed := parseGloss(comment)
	return placed && resemblesSBN(code) && !strings.Contains(strings.TrimSpace(code), "\t")
}

// hasConceptOnEachLine recognises the layout without its header and character spans:
// no line has two concepts, and several point to a concept that they lack.
func hasConceptOnEachLine(lines []string) bool {
	dangling := 0
	for _, line := range lines {
		code, _, _ := sbn.CutComment(line)
		m, err := lang.SBN.ParseChecked(code)
		if !resemblesSBN(code) || len(m.Graph.Concepts) > 1 {
			return false
		} else if fault.ReasonOf(err) == fault.Dangling {
			dangling++
		}
	}
	return dangling > 1
}

// A passage is a document of the multi-line layout, while its lines are read.
type passage struct {
	line     int // its first, or 0 if it has none yet
	id       string
	words    []string // of its meaning
	concepts int
	glosses  []gloss
	size     int
}

func (f *file) readMultiline() {
	var p passage
	text, hasText := f.rawText()
	finish := func() {
		if len(p.words) > 0 || p.id != "" {
			f.Add(p.line, p.record(text, hasText))
		}
		p = passage{words: p.words[:0], glosses: p.glosses[:0]}
	}
	single := isReleaseFile(f.Path) || hasText
	for number, line := range f.Lines {
		line = strings.TrimSpace(line)
		// Documents joined by cat have no blank line between them.
		isHeading := strings.HasPrefix(line, "%%% This output")
		if isHeading && (len(p.words) > 0 || p.id != "") || line == "" && !single && len(p.words) > 0 {
			finish()
		}
		if line == "" {
			continue
		}
		if p.line == 0 {
			p.line = number
		}
		p.size += len(line)
		f.Limit(p.line, p.size)
		p.addLine(line)
	}
	if single && f.given+len(f.records) == 0 {
		p.id = cmp.Or(idInPath(f.Path), p.id)
	}
	finish()
}

func (p *passage) addLine(line string) {
	if strings.HasPrefix(line, "%%%") {
		if p.id == "" {
			p.id = idIn(line)
		}
		return
	}
	code, comment, _ := sbn.CutComment(line)
	g, _ := parseGloss(comment)
	g.concept = -1
	for word := range strings.FieldsSeq(code) {
		p.words = append(p.words, word)
		if sbn.IsConcept(word) {
			if g.concept < 0 {
				g.concept = p.concepts
			}
			p.concepts++
		}
	}
	if g.words != "" {
		p.glosses = append(p.glosses, g)
	}
}

var idAmongPaths = pattern.Lazy(`(?:^|[/ ])(p\d+)[/ ]+(d\d+)(?:[/ ]|$)`)

// idIn returns the first id, such as p20/d3193, among the paths in s.
func idIn(s string) string {
	found := idAmongPaths().FindStringSubmatch(s)
	if found != nil {
		return found[1] + "/" + found[2]
	}
	return ""
}

func idInPath(path string) string {
	path, _ = filepath.Abs(path)
	folder := filepath.Dir(path)
	return idIn(filepath.Base(filepath.Dir(folder)) + "/" + filepath.Base(folder))
}

// rawText returns the text of the en.raw that lies beside an en.drs.sbn, if there is one.
func (f *file) rawText() (text string, found bool) {
	stem, ok := strings.CutSuffix(f.Path, releaseSuffix)
	if !ok || !f.onDisk {
		return "", false
	}
	text, err := textfile.ReadFile(stem + ".raw")
	if !errors.Is(err, fs.ErrNotExist) {
		f.Err = err
	}
	return strings.TrimSpace(text), err == nil
}

// record makes a record with the given text, or else with the one that the comments spell out.
func (p *passage) record(text string, hasText bool) corpora.Record {
	record := corpora.Record{ID: p.id, Text: text, Meaning: strings.Join(p.words, " ")}
	// Comments with no place stay behind the line before.
	for i := 1; i < len(p.glosses); i++ {
		if p.glosses[i].end == 0 {
			p.glosses[i].start = p.glosses[i-1].start
		}
	}
	slices.SortStableFunc(p.glosses, func(a, b gloss) int { return a.start - b.start })
	if !hasText {
		record.Text = joinGlosses(p.glosses)
	}
	if len(record.Text) <= infile.MaxRecord {
		record.Spans = locateGlosses(record.Text, p.glosses)
	}
	return record
}

// repeats reports whether g gives the same words as the gloss before it.
func (g gloss) repeats(before gloss) bool {
	return g.end > 0 && g.start == before.start && g.end == before.end
}

// joinGlosses rebuilds a text from its glosses, which are in order.
func joinGlosses(glosses []gloss) string {
	var (
		text   strings.Builder
		before gloss
	)
	for _, g := range glosses {
		if g.repeats(before) {
			continue
		}
		if text.Len() > 0 && (g.end == 0 || g.start != before.end) {
			text.WriteByte(' ')
		}
		text.WriteString(g.words)
		before = g
	}
	return text.String()
}

// locateGlosses returns each glossed concept's tokens. It searches for the words,
// since the comments' offsets count the text before it was trimmed and normalised.
func locateGlosses(text string, glosses []gloss) (spans []corpora.Span) {
	var (
		tokens                = lang.SBN.Tokenizer.Split(text)
		position, first, last int // in code points
		before                gloss
	)
	tokenAt := func(position int) int {
		i, _ := slices.BinarySearchFunc(tokens, position, func(t lang.Token, position int) int { return t.End - 1 - position })
		return i
	}
	for _, g := range glosses {
		if !g.repeats(before) {
			first = -1
			for word := range strings.FieldsSeq(g.words) {
				skipped, rest, found := strings.Cut(text, word)
				if !found {
					return spans
				}
				position += utf8.RuneCountInString(skipped)
				if first < 0 {
					first = position
				}
				position += utf8.RuneCountInString(word)
				text = rest
				last = position - 1
			}
		}
		before = g
		if g.concept >= 0 {
			spans = append(spans, corpora.Span{From: tokenAt(first), To: tokenAt(last), Type: strconv.Itoa(g.concept)})
		}
	}
	return spans
}

func multilineCode(line string) string {
	if strings.HasPrefix(strings.TrimSpace(line), "%%%") {
		return ""
	}
	code, _, _ := sbn.CutComment(line)
	return code
}

// appendClauses appends a meaning with a line for each concept and separator.
func (encoder) appendClauses(buf []byte, r *corpora.Record, _ int) ([]byte, error) {
	for word := range strings.FieldsSeq(r.Meaning) {
		space := " "
		if sbn.IsConcept(word) || sbn.IsSeparator(word) {
			space = "\n"
		}
		buf = append(buf, space+word...)
	}
	return buf, nil
}

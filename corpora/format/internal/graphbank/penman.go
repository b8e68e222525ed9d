// Package graphbank has the layouts in which each graph comes under comments that say what it is: PENMAN, UMR and CoNLL-U.
package graphbank

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/jsonrecord"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/table"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang"
)

// graphKey is the name under which other layouts hold the graphs of a PENMAN file.
const graphKey = "amr"

// IsPenman recognises graphs that have comments, take several lines or are set
// apart by blank lines. A file with just a graph on each line is left to the layout Lines.
func IsPenman(f *infile.File, head []string) bool {
	isComment := func(line string) bool { return line[0] == '#' }
	switch {
	case isComment(head[0]) && slices.ContainsFunc(head, isMetadata):
		return true
	case slices.ContainsFunc(head, opensQuotedGraph):
		return false
	case jsonrecord.Opens(f.Text.Head()), table.IsHeader(head[0]) && !isComment(head[0]), !slices.ContainsFunc(head, lang.Penman.Opens):
		return false
	case isComment(head[0]) && !strings.Contains(head[0], "\t"), slices.ContainsFunc(head, isMetadata):
		return true
	}
	var graphs, adjacent, continued int
	afterText, afterRole := false, false
	for _, line := range f.Lines {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case continuesGraph(line), afterRole && strings.Count(line, ")") > strings.Count(line, "("):
			continued++
		case strings.Contains(line, "\t"):
			return false
		case afterText:
			adjacent++
		default:
			graphs++
		}
		afterText = line != ""
		afterRole = endsInRole(line)
	}
	return 20*continued > adjacent || graphs > 1 && adjacent == 0
}

// opensQuotedGraph reports whether a line is a table's row in which a quoted cell starts with a graph or its metadata.
var opensQuotedGraph = pattern.Matcher(`^([^#(:].*[,;|\t])?"(# ?::|\( ?[^\s()/"]+ / )`)

// continuesGraph reports whether a trimmed line starts with something that only the middle of a graph can have.
func continuesGraph(line string) bool { return line[0] == ':' || line[0] == ')' || line[0] == '/' }

// endsInRole reports whether a trimmed line stops where the value of a role is due.
func endsInRole(line string) bool {
	last := line[strings.LastIndexAny(line, " \t")+1:]
	return strings.HasPrefix(last, ":") && !strings.Contains(last, `"`)
}

// An entry is a graph with its metadata, while its lines are read.
type entry struct {
	line int // its first, or 0 if it has none yet
	metadata
	graph  []byte
	indent int  // of the graph's first line
	spread bool // the graph has several lines
	// doubts has the lines that look like the start of a graph, but follow a role that lacks its value.
	doubts []doubt
}

// A doubt is a line that may go on with a graph or start the next, as "(b / boy)" may after
// "(w / want :ARG0". It has the line's number, and its offset in the entry's graph.
type doubt struct{ line, offset int }

// ReadPenman finds where a graph ends from the look of the lines, and never by
// counting brackets, so that a broken graph cannot take in the next.
func ReadPenman(f *infile.File) {
	f.Err = checkMetadataKeys(f)
	var (
		e          entry
		afterBlank bool
		afterRole  bool
		cutComment = lang.Penman.CutComment
	)
	f.Keys = corpora.Keys{Text: cmp.Or(f.TextKey, utteranceKey(f)), Meaning: graphKey, ID: f.IDKey}
	for number, raw := range f.Lines {
		line := strings.TrimSpace(raw)
		if strings.Contains(line, "\u00a0") {
			line = look.OneLine(line) // a web page may have put one for every space
		}
		metadata := isMetadata(line)
		if line == "" || line[0] == '#' && !metadata {
			afterBlank = afterBlank || line == ""
			continue
		}
		indent := len(raw) - len(strings.TrimLeftFunc(strings.TrimLeft(raw, " "), unicode.IsSpace))
		ends := metadata && e.endsAtMetadata(line, afterBlank) || !metadata && e.endsAt(line, indent, afterBlank)
		if ends && afterRole && !metadata && !afterBlank && len(e.graph)+len(line) < infile.MaxRecord {
			e.doubts = append(e.doubts, doubt{number, len(e.graph)})
		} else if ends {
			addEntry(f, &e)
		}
		e.line = cmp.Or(e.line, number)
		afterBlank = false
		if metadata {
			e.addLine(line)
			continue
		}
		line = cutComment(line)
		afterRole = endsInRole(line)
		if len(e.graph) == 0 {
			e.indent = indent
		} else {
			e.graph = append(e.graph, ' ')
			e.spread = e.spread || !ends
		}
		e.graph = append(e.graph, line...)
		f.Limit(e.line, len(e.graph))
	}
	addEntry(f, &e)
}

// addEntry adds the record of an entry, and empties it. Its doubtful lines belong to its graph if that makes
// the graph whole. Otherwise each is a record, as when a parser's output was cut short after a role.
func addEntry(f *infile.File, e *entry) {
	if len(e.graph) == 0 && !e.isNamed() {
		*e = entry{}
		return
	}
	meaning := string(e.graph)
	if len(e.doubts) > 0 && look.IsMeaning(meaning) {
		e.doubts = nil
	}
	record := e.record(f.Options, f.Keys.Text)
	start := doubt{line: e.line}
	for _, end := range append(e.doubts, doubt{offset: len(meaning)}) {
		record.Meaning = meaning[start.offset:end.offset]
		f.Add(start.line, record)
		record = corpora.Record{}
		start = end
	}
	*e = entry{graph: e.graph[:0], metadata: e.metadata[:0]}
}

var (
	hasSentence      = pattern.Matcher(`::snt[\s\pZ]`)
	hasTokens        = pattern.Matcher(`::tok[\s\pZ]`)
	hasAlignmentMark = pattern.Matcher(`~([a-z]\.?)?[0-9]|::(alignments|node)[\s\pZ]`)
)

// utteranceKey returns the key that gives the file's texts. The tokens do so if alignments count them, or if there are no sentences.
func utteranceKey(f *infile.File) string {
	if f.Text.Has(hasTokens) && (f.Text.Has(hasAlignmentMark) || !f.Text.Has(hasSentence)) {
		return tokensKey
	}
	return sentenceKey
}

// checkMetadataKeys refuses an option that names a key which the file lacks.
func checkMetadataKeys(f *infile.File) error {
	if f.MeaningKey != "" && !strings.EqualFold(f.MeaningKey, graphKey) {
		return fmt.Errorf("%s: its meanings are the graphs under the metadata, so they have no key %q", f.Path, f.MeaningKey)
	}
	if f.TextKey == "" && f.IDKey == "" {
		return nil
	}
	keys := map[string]bool{}
	for _, line := range f.Text.All() {
		line = strings.TrimSpace(line)
		if isMetadata(line) {
			var m metadata
			m.addLine(line)
			for _, pair := range m {
				keys[strings.ToLower(pair.key)] = true
			}
		}
	}
	for _, key := range []string{f.TextKey, f.IDKey} {
		if key != "" && !keys[strings.ToLower(key)] {
			known := slices.Sorted(maps.Keys(keys))
			return fmt.Errorf("%s: its metadata has no key %q; it has %s", f.Path, key, cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	return nil
}

// isNamed reports whether the entry has an id or an utterance. Other metadata with no graph is a file's heading.
func (e *entry) isNamed() bool {
	return slices.ContainsFunc(e.metadata, func(p metadatum) bool { return p.key == idKey && p.value != "" || isUtteranceKey(p.key) })
}

// endsAtMetadata reports whether a line of metadata starts the next entry. An entry
// that has no graph ends where its id or sentence is repeated, or at a blank line unless it has an id and the next line has none.
func (e *entry) endsAtMetadata(line string, afterBlank bool) bool {
	key, _, _ := cutMetadata(line)
	return len(e.graph) > 0 || (key == idKey || key == sentenceKey) && e.index(key) >= 0 ||
		afterBlank && (e.index(idKey) < 0 || strings.Contains(line, "::id"))
}

// endsAt reports whether a line that is no comment looks like the start of the next entry.
func (e *entry) endsAt(line string, indent int, afterBlank bool) bool {
	switch {
	case len(e.graph) == 0, continuesGraph(line):
		return false
	case afterBlank:
		return true
	case e.spread, e.isNamed():
		return line[0] == '(' && indent <= e.indent
	}
	// The file may have a graph, or a parser's attempt at one, on each line.
	return indent <= e.indent || line[0] == '(' && e.graph[len(e.graph)-1] == ')'
}

// AppendPenman appends a record's metadata, a key to a line, and then its graph.
func AppendPenman(spelling corpora.Spelling, buf []byte, r *corpora.Record, number int) ([]byte, error) {
	_, _, rest := cutMetadata("::snt " + r.Text)
	if rest != "" {
		return nil, fmt.Errorf("record %d has :: before a word of its text, which the penman layout would read as a key; jsonl can hold it", number)
	}
	add := func(key, value string) {
		buf = append(buf, "# ::"+strings.Join(strings.Fields(key), "_")...)
		switch {
		case strings.Contains(value, "\t"): // JAMR's readers split the whole line at tabs.
			buf = append(buf, "\t"+value...)
		case value != "":
			buf = append(buf, " "+value...)
		}
		buf = append(buf, '\n')
	}
	// A meaning that is no graph needs a line of metadata to set it apart.
	if spelling.Keys.ID != "" && r.ID != "" || r.Text == "" && !spelling.Notation.Opens(r.Meaning) {
		add("id", cmp.Or(look.OneLine(r.ID), strconv.Itoa(number)))
	}
	has := func(key string) bool {
		return slices.ContainsFunc(r.Fields, func(f corpora.Field) bool { return f.Key == key })
	}
	textKey := sentenceKey
	key := spelling.Keys.Text
	switch {
	case !has(key) && (isUtteranceKey(key) || key != "" && has(sentenceKey) && spelling.Keys.Meaning == graphKey):
		textKey = key
	case has(sentenceKey):
		textKey = tokensKey
	}
	if r.Text != "" {
		add(textKey, r.Text)
	}
	for _, field := range r.Fields {
		// Other layouts hold JAMR's lines for nodes and edges as one list of each.
		var lines []string
		if (field.Key == "node" || field.Key == "edge") && json.Unmarshal([]byte(field.JSON), &lines) == nil {
			for _, line := range lines {
				add(field.Key, strings.NewReplacer("\n", " ", "\r", " ").Replace(line))
			}
			continue
		}
		var value string
		if field.JSON == "null" || json.Unmarshal([]byte(field.JSON), &value) != nil || strings.ContainsAny(value, "\r\n") || nextKey(" "+value) >= 0 {
			value = strings.ReplaceAll(look.OneLine(field.JSON), " ::", ` \u003a:`)
		}
		if field.Key == "id" || field.Key == textKey {
			field.Key += "_" // or it would be read back as the record's own
		}
		add(field.Key, value)
	}
	return append(spelling.Notation.AppendIndented(buf, r.Meaning), '\n'), nil
}

// The keys of metadata that hold a graph's id and its utterance: as it was written, and split into the tokens that alignments count.
const idKey, sentenceKey, tokensKey = "id", "snt", corpora.TokensKey

// isUtteranceKey reports whether a key is one of the usual two, or is like snt-pt.
func isUtteranceKey(key string) bool {
	stem, _, _ := strings.Cut(key, "-")
	return stem == sentenceKey || stem == tokensKey
}

// metadata is what the comments above a graph say, in order. A key may be repeated.
type metadata []metadatum

type metadatum struct{ key, value string }

func isMetadata(line string) bool {
	return strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "# \t\u00a0"), "::")
}

// PenmanCode cuts the comment from a line, unless it is metadata.
func PenmanCode(line string) string {
	if isMetadata(strings.TrimSpace(line)) {
		return line
	}
	return lang.Penman.CutComment(line)
}

// cutMetadata returns the first key and value of a line such as "# ::id a.1 ::preferred", and the rest.
// Only a key with a value ends an utterance, whose last word may well look like ::this.
func cutMetadata(line string) (key, value, rest string) {
	_, key, _ = strings.Cut(line, "::")
	if i := strings.IndexAny(key, " \t"); i >= 0 {
		key, value = key[:i], key[i:]
	}
	i := nextKey(value)
	if i >= 0 && (!isUtteranceKey(key) || strings.ContainsAny(value[i:], " \t")) {
		value, rest = value[:i], value[i:]
	}
	return key, strings.TrimSpace(value), rest
}

// nextKey returns the offset of the first :: that starts a word, or -1. So std::map and "a :: b" hold no key.
func nextKey(text string) int {
	for i := 1; i+2 < len(text); i++ {
		if text[i] == ':' && text[i+1] == ':' && strings.ContainsAny(text[i-1:i], " \t\n") && text[i+2] != ' ' {
			return i
		}
	}
	return -1
}

func (m *metadata) addLine(line string) {
	for line != "" {
		var pair metadatum
		pair.key, pair.value, line = cutMetadata(line)
		*m = append(*m, pair)
	}
}

// index returns the place of the first value of a key, in any case, or -1.
func (m metadata) index(key string) int {
	return slices.IndexFunc(m, func(p metadatum) bool { return strings.EqualFold(p.key, key) })
}

// take removes and returns the value of the first of the keys that m has.
func (m *metadata) take(keys ...string) string {
	for _, key := range keys {
		if i := m.index(key); i >= 0 {
			value := (*m)[i].value
			*m = slices.Delete(*m, i, i+1)
			return value
		}
	}
	return ""
}

func (m metadata) appendFields(fields []corpora.Field) []corpora.Field {
	fields = slices.Grow(fields, len(m))
	buf := make([]byte, 0, 256)
	for _, pair := range m {
		buf = jsontext.AppendQuote(buf[:0], pair.value)
		fields = append(fields, corpora.Field{Key: pair.key, JSON: string(buf)})
	}
	return fields
}

// record uses m up to make a record with no meaning. Unless the options name the
// key of the text, a graph that lacks the file's usual one may have the other.
func (m metadata) record(options *infile.Options, textKey string) corpora.Record {
	r := corpora.Record{ID: m.take(cmp.Or(options.IDKey, idKey))}
	if options.TextKey != "" {
		r.Text = m.take(textKey)
	} else {
		r.Text = m.take(textKey, sentenceKey, tokensKey)
	}
	r.Fields = m.appendFields(nil)
	return r
}

// LiftMetadata moves the comments out of a PENMAN graph that came in a cell, as penman.encode writes it.
// They give the record its id and text if it has none. All that the record does not already say becomes fields.
func LiftMetadata(r *corpora.Record) {
	if !strings.Contains(r.Meaning, "#") {
		return
	}
	notation := lang.Penman
	cell := strings.TrimSpace(r.Meaning)
	if !isMetadata(cell) && !notation.Opens(cell) {
		return
	}
	var (
		m     metadata
		graph []string
	)
	for line := range strings.Lines(cell) {
		line = strings.TrimSpace(line)
		if isMetadata(line) {
			m.addLine(line)
		} else {
			graph = append(graph, notation.CutComment(line))
		}
	}
	r.Meaning = strings.Join(graph, " ")
	if r.ID == "" {
		r.ID = m.take(idKey)
	}
	if r.Text == "" {
		r.Text = m.take(sentenceKey, tokensKey)
	}
	m = slices.DeleteFunc(m, func(p metadatum) bool {
		return p == metadatum{idKey, r.ID} || p == metadatum{sentenceKey, strings.TrimSpace(r.Text)}
	})
	r.Fields = m.appendFields(slices.Clip(r.Fields))
}

package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/lang"
)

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

// cutMetadata returns the first key and value of a line such as "# ::id a.1 ::preferred", and the rest.
// Only a key with a value ends an utterance, whose last word may well look like ::this.
func cutMetadata(line string) (key, value, rest string) {
	_, key, _ = strings.Cut(line, "::")
	if i := strings.IndexAny(key, " \t"); i >= 0 {
		key, value = key[:i], key[i:]
	}
	if i := nextKey(value); i >= 0 && (!isUtteranceKey(key) || strings.ContainsAny(value[i:], " \t")) {
		value, rest = value[:i], value[i:]
	}
	return key, strings.TrimSpace(value), rest
}

// nextKey returns the offset of the first :: that starts a word, or -1. So std::map and "a :: b" hold no key.
func nextKey(text string) int {
	for i := 1; i+2 < len(text); i++ {
		if text[i] == ':' && text[i+1] == ':' && strings.Contains(blanks, text[i-1:i]) && text[i+2] != ' ' {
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

// liftMetadata moves the comments out of a PENMAN graph that came in a cell, as penman.encode writes it.
// They give the record its id and text if it has none. All that the record does not already say becomes fields.
func liftMetadata(r *corpora.Record) {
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

package graphbank

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang"
)

// A UMR file has one text. Each of its sentences is written like this:
//
//	################################################################################
//	# meta-info :: sent_id = a-1
//	# :: snt1
//	Index: 1    2
//	Words: Dogs bark
//
//	# sentence level graph:
//	# alignment:
//	# document level annotation:
//
// The words are the record's text. The meta-info, the tiers and the last two blocks become fields.
const (
	UMRKey  = "umr" // under which other layouts hold the graphs
	fileKey = "file"
)

// The parts of a sentence, in order.
const (
	tiersPart = iota
	graphPart
	alignmentPart
	relationsPart
)

var (
	// Group n of partHeading matches the heading of part n.
	partHeading     = pattern.Lazy(`(?i)^#+\s*(?:(sentence[ -]level graph)|(alignments?)|(document[ -]level (?:annotation|graph)))\s*:?$`)
	sentenceHeading = pattern.Lazy(`^#\s*::\s*snt(\d{1,9})\b\s*(.*)`)
	isMetaInfo      = pattern.Matcher(`^#\s*(meta-info|sent_id\s*=)`)
	// The name of a tier ends in a colon. In the first release it may end only in a wide space.
	tierEnd = pattern.Lazy(`\s*:\s*|\s{2,}|\t`)
)

// IsUMR recognises the headings of a sentence and of its parts.
func IsUMR(_ *infile.File, head []string) bool {
	return slices.ContainsFunc(head, sentenceHeading().MatchString) && slices.ContainsFunc(head, partHeading().MatchString)
}

// A umrSentence is one of a UMR file's, while its lines are read.
type umrSentence struct {
	line, number int
	metadata
	part   int // the one that is being read
	blocks [relationsPart + 1][]string
	size   int
}

// ReadUMR adds the sentences of a text.
func ReadUMR(f *infile.File) {
	f.Keys = corpora.Keys{ID: idKey, Text: "text", Meaning: UMRKey}
	var s umrSentence
	previous := 0 // the number of the sentence before
	finish := func() {
		if s.number > 0 || s.part > tiersPart {
			s.number = cmp.Or(s.number, previous+1)
			addUMR(f, &s, s.number != previous+1)
			previous = s.number
			s = umrSentence{}
		}
	}
	for number, line := range f.Lines {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
			continue
		case line[0] == '#':
			if s.endsAt(line) {
				finish()
			}
			s.addComment(line)
		case s.part == tiersPart:
			s.addTier(line)
		default:
			s.blocks[s.part] = append(s.blocks[s.part], lang.Penman.CutComment(line))
		}
		s.line = cmp.Or(s.line, number)
		s.size += len(line)
		f.Limit(s.line, s.size)
	}
	finish()
}

// endsAt reports whether a comment starts the next sentence.
func (s *umrSentence) endsAt(comment string) bool {
	return strings.HasPrefix(comment, "##########") || sentenceHeading().MatchString(comment) ||
		s.part > tiersPart && (isMetaInfo(comment) || partOf(comment) == graphPart)
}

// partOf returns the part of which a comment is the heading, or tiersPart if it is no heading.
func partOf(comment string) int {
	groups := partHeading().FindStringSubmatch(comment)
	for part := graphPart; part < len(groups); part++ {
		if groups[part] != "" {
			return part
		}
	}
	return tiersPart
}

func (s *umrSentence) addComment(line string) {
	s.part = cmp.Or(partOf(line), s.part)
	if heading := sentenceHeading().FindStringSubmatch(line); heading != nil {
		s.number, _ = strconv.Atoi(heading[1]) // The pattern has only a few digits.
		if heading[2] != "" {
			s.metadata = append(s.metadata, metadatum{"Sentence", heading[2]})
		}
	} else if isMetaInfo(line) {
		for pair := range strings.SplitSeq(strings.TrimPrefix(strings.TrimLeft(line, "# \t"), "meta-info"), "::") {
			key, value, _ := strings.Cut(pair, "=")
			s.add(key, value)
		}
	}
}

func (s *umrSentence) addTier(line string) {
	parts := append(tierEnd().Split(line, 2), "")
	s.add(parts[0], parts[1])
}

func (s *umrSentence) add(key, value string) {
	key = strings.TrimSpace(key)
	if key != "" {
		s.metadata = append(s.metadata, metadatum{key, strings.TrimSpace(value)})
	}
}

// addUMR adds a record, and warns of what is amiss in its alignment and relations. Their text is kept whole.
func addUMR(f *infile.File, s *umrSentence, opens bool) {
	r := corpora.Record{ID: "snt" + strconv.Itoa(s.number), Meaning: strings.Join(s.blocks[graphPart], " ")}
	for _, tier := range []string{corpora.WordsKey, "tx", "Sentence"} {
		if i := s.index(tier); i >= 0 {
			r.Text = cmp.Or(r.Text, withSingleSpaces(s.metadata[i].value))
		}
	}
	s.add(corpora.AlignmentKey, withSingleSpaces(s.blocks[alignmentPart]...))
	s.add(corpora.RelationsKey, withSingleSpaces(s.blocks[relationsPart]...))
	s.add(fileKey, filepath.Base(f.Path))
	r.Fields = append(s.appendFields(nil), corpora.Field{Key: corpora.SentenceNumberKey, JSON: strconv.Itoa(s.number)})
	for _, fault := range r.UMRFaults() {
		f.Warn("%s:%d: %s: %v", f.Path, s.line, r.ID, fault)
	}
	f.AddInText(s.line, r, opens)
}

func withSingleSpaces(lines ...string) string {
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

var (
	nextEntry = pattern.Lazy(` ([^\s:]+ ?:)`)
	nextGroup = pattern.Lazy(` (:\S+ \()`)
)

// AppendUMR writes the fields whose keys have a capital as tiers, and the rest as meta-info.
func AppendUMR(spelling corpora.Spelling, buf []byte, r *corpora.Record, number int) ([]byte, error) {
	var fields, info, tiers metadata
	for _, field := range r.Fields {
		fields = append(fields, metadatum{field.Key, look.OneLine(gjson.Parse(field.JSON).String())})
	}
	name := "snt" + cmp.Or(fields.take(corpora.SentenceNumberKey), strconv.Itoa(number))
	alignment := nextEntry().ReplaceAllString(fields.take(corpora.AlignmentKey), "\n$1")
	relations := nextGroup().ReplaceAllString(fields.take(corpora.RelationsKey), "\n    $1")
	fields.take(fileKey)
	if spelling.Keys.ID != "" && r.ID != name && fields.index("sent_id") < 0 {
		info = metadata{{"sent_id", look.OneLine(r.ID)}}
	}
	if i := fields.index(corpora.WordsKey); i < 0 || withSingleSpaces(fields[i].value) != r.Text {
		fields.take(corpora.IndexKey)
		fields.take(corpora.WordsKey)
		tiers = numberedWords(r.Text)
	}
	width := len(corpora.WordsKey)
	for _, pair := range fields {
		if strings.ContainsFunc(pair.key, unicode.IsUpper) {
			tiers = append(tiers, pair)
			width = max(width, utf8.RuneCountInString(pair.key))
		} else {
			info = append(info, pair)
		}
	}
	buf = append(buf, strings.Repeat("#", 80)+"\n# meta-info"...)
	for _, pair := range info {
		if strings.Contains(pair.value, "::") {
			return nil, fmt.Errorf("the field %s of record %d has ::, which the umr layout would read as a key; jsonl can hold it", pair.key, number)
		}
		buf = fmt.Appendf(buf, " :: %s = %s", pair.key, pair.value)
	}
	buf = fmt.Appendf(buf, "\n# :: %s\n", name)
	for _, tier := range tiers {
		buf = fmt.Appendf(buf, "%-*s %s\n", width+1, tier.key+":", tier.value)
	}
	buf = spelling.Notation.AppendIndented(append(buf, "\n# sentence level graph:\n"...), r.Meaning)
	relations = strings.ReplaceAll(relations, ") (", ")\n        (")
	return fmt.Appendf(buf, "\n\n# alignment:\n%s\n\n# document level annotation:\n%s\n\n", alignment, relations), nil
}

// numberedWords returns the first two tiers of a text, with each number over its word.
func numberedWords(text string) metadata {
	var numbers, words []byte
	for i, word := range strings.Fields(text) {
		width := max(utf8.RuneCountInString(word), len(strconv.Itoa(i+1)))
		numbers = fmt.Appendf(numbers, "%-*d ", width, i+1)
		words = fmt.Appendf(words, "%-*s ", width, word)
	}
	return metadata{{corpora.IndexKey, strings.TrimSpace(string(numbers))}, {corpora.WordsKey, strings.TrimSpace(string(words))}}
}

package format

import (
	"fmt"
	"strings"

	"github.com/graft/graft/corpora"
)

// cutSCAN divides a line such as "IN: jump twice OUT: I_JUMP I_JUMP".
func cutSCAN(line string) (text, meaning string, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), "IN:")
	end := strings.Index(strings.ReplaceAll(rest, "\t", " "), " OUT:")
	if !ok || end < 0 {
		return "", "", false
	}
	return rest[:end], rest[end+len(" OUT:"):], true
}

func isSCAN(line string) bool {
	_, _, ok := cutSCAN(line)
	return ok
}

func (f *file) readSCAN() {
	for number, line := range f.Lines {
		if strings.TrimSpace(line) == "" {
			continue
		}
		text, meaning, ok := cutSCAN(line)
		if !ok {
			f.Fail(number, "the line is not like IN: jump twice OUT: I_JUMP I_JUMP")
		}
		f.Add(number, corpora.Record{Text: text, Meaning: meaning})
	}
}

func (encoder) appendSCAN(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	if isSCAN("IN: " + r.Text) {
		return nil, fmt.Errorf("the text of record %d has OUT: in it, which the scan layout cannot hold; choose tsv or jsonl", number)
	}
	return fmt.Appendf(buf, "IN: %s OUT: %s", r.Text, r.Meaning), nil
}

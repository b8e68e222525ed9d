package format

import (
	"strings"

	"github.com/graft/graft/corpora"
)

// readGeoQuery reads the raw corpus, in which a record is the lines id:, nl:
// and mrl:, and then productions, which the program makes redundant. A text or a program may go on in the next lines.
func (f *file) readGeoQuery() error {
	const maxLines = 100 // of a record, without its productions
	var (
		record corpora.Record
		start  int     // the record's first line, or 0 between records
		open   *string // the value that the next line may go on with
		seen   = map[string]bool{}
	)
	finish := func() (err error) {
		if start > 0 {
			err = f.add(start, record)
		}
		record, start = corpora.Record{}, 0
		clear(seen)
		return err
	}
	for number, line := range f.text.All() {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		if key != "id" && key != "nl" && key != "mrl" {
			switch {
			case key == "", key == "productions", strings.HasPrefix(key, "*"):
				open = nil
			case open != nil && !isMeaning(*open) && number-start < maxLines:
				*open = strings.TrimSpace(*open) + " " + strings.TrimSpace(line)
			default:
				f.warn("%s:%d: skipped, as it starts with none of id:, nl: and mrl:", f.Path, number)
			}
			continue
		}
		if seen[key] || key == "id" {
			if err := finish(); err != nil {
				return err
			}
		}
		if seen[key] = true; start == 0 {
			start = number
		}
		switch key {
		case "id":
			record.ID, open = value, nil
		case "nl":
			record.Text, open = value, &record.Text
		case "mrl":
			record.Meaning, open = value, &record.Meaning
		}
	}
	return finish()
}

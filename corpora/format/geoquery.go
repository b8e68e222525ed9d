package format

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/table"
)

// readGeoQuery reads the raw corpus, in which a record is the lines id:, nl:
// and mrl:, and then productions, which the program makes redundant. A text or a program may go on in the next lines.
func (f *file) readGeoQuery() {
	const maxLines = 100 // of a record, without its productions
	var (
		record corpora.Record
		start  int     // the record's first line, or 0 between records
		open   *string // the value that the next line may go on with
		seen   = map[string]bool{}
		parts  = map[string]*string{"id": &record.ID, "nl": &record.Text, "mrl": &record.Meaning}
	)
	finish := func() {
		if start > 0 {
			f.Add(start, record)
		}
		record = corpora.Record{}
		start = 0
		clear(seen)
	}
	for number, line := range f.Lines {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ":")
		if parts[key] == nil {
			switch {
			case key == "", key == "productions", strings.HasPrefix(key, "*"):
				open = nil
			case open != nil && open != &record.ID && !look.IsMeaning(*open) && number-start < maxLines:
				*open = strings.TrimSpace(*open) + " " + strings.TrimSpace(line)
			default:
				f.Warn("%s:%d: skipped, as it starts with none of id:, nl: and mrl:", f.Path, number)
			}
			continue
		}
		if seen[key] || key == "id" {
			finish()
		}
		seen[key] = true
		start = cmp.Or(start, number)
		open = parts[key]
		*open = value
	}
	finish()
}

func isGeoQueryFile(f *infile.File, head []string) bool {
	isProgram := func(line string) bool { return strings.HasPrefix(line, "mrl:") }
	return slices.ContainsFunc(head, isProgram) && !table.Opens(f, head)
}

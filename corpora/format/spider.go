package format

import (
	"encoding/json"
	"io"
	"iter"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang"
)

// databaseKey is the field for the name of a query's database, as in Spider's JSON.
const databaseKey = "db_id"

var isDatabaseName = pattern.Matcher(`^[\w-]+$`)

// cutDatabase parts a line at its last tab, if a database's name follows that.
func cutDatabase(line string) (query, database string) {
	line = strings.TrimRight(line, blanks)
	tab := strings.LastIndexByte(line, '\t')
	if tab < 0 || !isDatabaseName(line[tab+1:]) || strings.HasSuffix(strings.ToLower(line[:tab]), " from") {
		return line, ""
	}
	return line[:tab], line[tab+1:]
}

// isSpiderFile accepts queries that name their databases. It also accepts bare
// queries if blank lines are too many to be missing meanings, and so must end dialogues.
func isSpiderFile(f *infile.File, head []string) bool {
	isQuery := func(line string) bool { return lang.Recognize(line) == lang.SQL }
	if f.AnyMeaning || f.MeaningKey+f.TextKey+f.IDKey != "" || !isQuery(head[0]) || !look.Most(head, isQuery) {
		return false
	}
	if look.Most(head, look.HasTab) {
		return look.Most(head, func(line string) bool {
			query, database := cutDatabase(line)
			return database != "" && !look.HasTab(query)
		})
	}
	const longestUsualDialogue = 8
	ends, queries := countDialogues(f)
	return !f.Predictions && ends > 1 && queries <= ends*longestUsualDialogue && look.Most(head, look.IsMeaning)
}

// countDialogues counts the lines that are not blank, and those of them that come just after a blank one.
func countDialogues(f *infile.File) (ends, queries int) {
	afterBlank := false
	for _, line := range f.Text.All() {
		isBlank := strings.TrimSpace(line) == ""
		if !isBlank {
			queries++
			if afterBlank {
				ends++
			}
		}
		afterBlank = isBlank
	}
	return ends, queries
}

// readSpider keeps the blank lines of predictions, since only the gold can tell a missing query from the end of a dialogue.
func (f *file) readSpider() {
	ends, _ := countDialogues(&f.File)
	opens := true
	for number, line := range f.Lines {
		query, database := cutDatabase(line)
		record := corpora.Record{Meaning: query}
		if database != "" {
			record.Fields = []corpora.Field{{Key: databaseKey, JSON: strconv.Quote(database)}}
		}
		isBlank := query == "" && database == ""
		if f.Predictions || ends == 0 && !isBlank {
			f.Add(number, record)
		} else if !isBlank {
			f.AddInText(number, record, opens)
		}
		opens = isBlank
	}
}

// writeSpider parts dialogues by blank lines. A dialogue of one turn looks like
// any other record, so the lines are held back until it is known whether there are dialogues.
func writeSpider(_ encoder, files []io.Writer, records iter.Seq2[*corpora.Record, error]) error {
	var lines []string
	before, hasDialogues := 0, false
	for r, err := range records {
		if err != nil {
			return err
		}
		if r.Follows(before) {
			hasDialogues = true
		} else if len(lines) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, r.Meaning+databaseOf(r)+"\n")
		before = r.Serial
	}
	for i, line := range lines {
		if line == "" && hasDialogues {
			lines[i] = "\n"
		}
	}
	_, err := io.WriteString(files[0], strings.Join(lines, ""))
	return err
}

// databaseOf returns a tab and the name of a record's database, or "".
func databaseOf(r *corpora.Record) string {
	for _, field := range r.Fields {
		var database string
		if field.Key == databaseKey && json.Unmarshal([]byte(field.JSON), &database) == nil && isDatabaseName(database) {
			return "\t" + database
		}
	}
	return ""
}

package format

import (
	"encoding/json"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textfile"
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

// spiderDialect returns the dialect of a file that a spreadsheet has saved again, as CSV with no header. It reports
// false for any other file. A query has commas of its own, so every row must be a query and a name, and the names must not be ids.
func spiderDialect(f *infile.File) (separated.Dialect, bool) {
	if textfile.Extension(f.Path) != ".csv" {
		return separated.Dialect{}, false
	}
	for _, separator := range []byte{',', ';'} {
		dialect := separated.Dialect{Separator: separator, Quote: `""`, BareQuotes: true}
		names := databasesIn(f, dialect)
		repeats := len(slices.Compact(slices.Clone(names))) < len(names)
		if len(names) > 0 && (repeats || !look.Most(names, look.IsID)) {
			return dialect, true
		}
	}
	return separated.Dialect{}, false
}

// databasesIn returns the names in a file's first rows, or nil unless each of them is a query and a name.
func databasesIn(f *infile.File, dialect separated.Dialect) (names []string) {
	for row, err := range dialect.Rows(f.Text) {
		switch {
		case err == nil && strings.Join(row.Cells, "") == "":
		case err != nil || len(row.Cells) != 2 || !isQuery(row.Cells[0]) || !isDatabaseName(row.Cells[1]):
			return nil
		case len(names) == infile.SampleSize:
			return names
		default:
			names = append(names, row.Cells[1])
		}
	}
	return names
}

// A spiderRow is a line of the file. Both parts are empty in one that ends a dialogue.
type spiderRow struct {
	line            int
	query, database string
}

func spiderRows(f *infile.File) iter.Seq[spiderRow] {
	return func(yield func(spiderRow) bool) {
		dialect, isCSV := spiderDialect(f)
		if !isCSV {
			dialect = separated.Dialect{Separator: '\t'}
		}
		for row, err := range dialect.Rows(f.Text) {
			if err != nil {
				f.Fail(row.Line, "broken CSV: %w", err)
			}
			query, database := cutDatabase(strings.Join(row.Cells, "\t"))
			if f.Err != nil || !yield(spiderRow{row.Line, strings.TrimSpace(query), database}) {
				return
			}
		}
	}
}

func (r spiderRow) isBlank() bool { return r.query == "" && r.database == "" }

func isQuery(line string) bool { return lang.Recognize(line) == lang.SQL }

// mayBeSpider reports whether the options leave room for a layout that has SQL and no keys.
func mayBeSpider(f *infile.File) bool { return !f.AnyMeaning && f.MeaningKey+f.TextKey+f.IDKey == "" }

func isSpiderCSV(f *infile.File, _ []string) bool {
	_, ok := spiderDialect(f)
	return ok && mayBeSpider(f)
}

// isSpiderFile accepts queries that name their databases. It also accepts bare
// queries if blank lines are too many to be missing meanings, and so must end dialogues.
func isSpiderFile(f *infile.File, head []string) bool {
	if !mayBeSpider(f) || !isQuery(head[0]) || !look.Most(head, isQuery) {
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
	for row := range spiderRows(f) {
		if !row.isBlank() {
			queries++
			if afterBlank {
				ends++
			}
		}
		afterBlank = row.isBlank()
	}
	return ends, queries
}

// readSpider keeps the blank lines of predictions, since only the gold can tell a missing query from the end of a dialogue.
func (f *file) readSpider() {
	ends, _ := countDialogues(&f.File)
	opens := true
	for row := range spiderRows(&f.File) {
		record := corpora.Record{Meaning: row.query}
		if row.database != "" {
			record.Fields = []corpora.Field{{Key: databaseKey, JSON: strconv.Quote(row.database)}}
		}
		if f.Predictions || ends == 0 && !row.isBlank() {
			f.Add(row.line, record)
		} else if !row.isBlank() {
			f.AddInText(row.line, record, opens)
		}
		opens = row.isBlank()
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

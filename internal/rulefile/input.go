package rulefile

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/textfile"
)

// ReadTable returns the rows of a CSV file, if its name says that it is one,
// and otherwise of a TSV file. It skips empty rows. With header set it also
// skips the first row that has all the columns, and any title above that.
func ReadTable(path string, arity int, header bool) (engine.Supply, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t := table{path: path, arity: arity, header: header, fields: make([]string, 0, arity*(1+strings.Count(text, "\n")))}
	if textfile.Extension(path) == ".csv" {
		err = t.readCSV(text)
	} else {
		err = t.readTSV(text)
	}
	if err == nil && t.header && t.misfit != nil {
		err = t.misfit
	}
	for column := 0; column < arity && err == nil; column++ {
		err = t.settleNumbers(column)
	}
	return func(pool *value.Pool) ([]value.Value, error) {
		values := make([]value.Value, len(t.fields))
		for i, field := range t.fields {
			if i >= arity && field == t.fields[i-arity] {
				values[i] = values[i-arity]
			} else {
				values[i] = valueOf(pool, field)
			}
		}
		return values, nil
	}, err
}

type table struct {
	path   string
	arity  int
	header bool  // is still to come
	misfit error // why the first row was not the header
	fields []string
	lines  []int // of the rows
	// decimalComma is set in a file with semicolons, which spreadsheets write where a half is 0,5.
	decimalComma bool
}

func (t *table) readTSV(text string) error {
	unescape := strings.NewReplacer(`\t`, "\t", `\n`, "\n", `\r`, "\r", `\\`, `\`)
	var fields []string
	number := 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		fields = fields[:0]
		for field := range strings.SplitSeq(line, "\t") {
			if strings.Contains(field, `\`) {
				field = unescape.Replace(field)
			}
			fields = append(fields, field)
		}
		if err := t.add(number, fields); err != nil {
			return err
		}
	}
	return nil
}

// readCSV takes semicolons for separators if commas do not give the columns.
func (t *table) readCSV(text string) error {
	withCommas := *t
	err := withCommas.readSeparated(text, ',')
	if err == nil && !withCommas.header {
		*t = withCommas
		return nil
	}
	if t.decimalComma = true; t.readSeparated(text, ';') == nil && !t.header {
		return nil
	}
	*t = withCommas
	return err
}

func (t *table) readSeparated(text string, separator rune) error {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, true
	for {
		fields, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.path, err)
		}
		line, _ := r.FieldPos(0)
		if err := t.add(line, fields); err != nil {
			return err
		}
	}
}

func (t *table) add(line int, fields []string) error {
	filled := len(fields)
	for filled > 0 && strings.TrimSpace(fields[filled-1]) == "" {
		filled--
	}
	if filled == 0 {
		return nil
	}
	if len(fields) < t.arity || filled > t.arity || t.header && filled == 1 && t.arity > 1 {
		err := fmt.Errorf("%s:%d: this row has %d fields, not %d", t.path, line, max(filled, min(len(fields), t.arity-1)), t.arity)
		if !t.header || filled > 1 {
			return err
		}
		if t.misfit == nil {
			t.misfit = err
		}
		return nil
	}
	if t.header {
		t.header = false
		return nil
	}
	fields[t.arity-1] = strings.TrimRight(fields[t.arity-1], " ") // spaces at the end of a line cannot be seen
	t.fields, t.lines = append(t.fields, fields[:t.arity]...), append(t.lines, line)
	return nil
}

// settleNumbers looks at a column in which every field seems to be a number. It
// respells those whose value is plain, and refuses those that would be silently read as text.
func (t *table) settleNumbers(column int) error {
	var odd []int
	for i := column; i < len(t.fields); i += t.arity {
		if field := strings.Trim(t.fields[i], " "); strings.Trim(field, "0123456789-.") != "" {
			if !looksNumeric().MatchString(field) {
				return nil
			}
			odd = append(odd, i)
		}
	}
	for _, i := range odd {
		field := strings.Replace(strings.Trim(t.fields[i], " "), "−", "-", 1)
		if t.decimalComma && strings.Count(field, ",") == 1 && !strings.Contains(field, ".") {
			field = strings.Replace(field, ",", ".", 1)
		}
		if strings.ContainsAny(field, ", \u00a0\u202f") {
			return fmt.Errorf("%s:%d: %q is in a column of numbers; write it as 1200 or 0.5, with no comma or space", t.path, t.lines[i/t.arity], t.fields[i])
		}
		t.fields[i] = field
	}
	return nil
}

var looksNumeric = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-−]?\d+([., \x{a0}\x{202f}]\d{3})*([.,]\d+)?([eE][-+]?\d+)?$`)
})

// valueOf returns a number for a plain numeral. One with a leading zero, such as 007, is a name.
func valueOf(pool *value.Pool, field string) value.Value {
	numeral := strings.Trim(field, " ")
	digits := strings.TrimPrefix(numeral, "-")
	if digits == "" || digits[0] < '0' || digits[0] > '9' || digits[0] == '0' && len(digits) > 1 && digits[1] != '.' {
		return pool.Symbol(field)
	}
	if n, err := strconv.ParseInt(numeral, 10, 64); err == nil {
		return pool.Int(n)
	}
	if last := digits[len(digits)-1]; strings.ContainsAny(digits, ".eE") && last != '.' && !strings.Contains(digits, "_") {
		if f, err := strconv.ParseFloat(numeral, 64); err == nil {
			return pool.Float(f)
		}
	}
	return pool.Symbol(field)
}

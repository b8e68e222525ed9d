package render

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/graft/graft/internal/base/field"
)

// The limits of spreadsheet programs.
const (
	sheetRows       = 1 << 20
	sheetNameLength = 31
	cellLength      = 1<<15 - 1
	exactDigits     = 15
)

const (
	spreadsheetSchema   = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	relationshipsSchema = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
	packageSchema       = "http://schemas.openxmlformats.org/package/2006"
	spreadsheetType     = "application/vnd.openxmlformats-officedocument.spreadsheetml"
)

// A workbook is the least that ECMA-376 asks of a spreadsheet: a zip file with
// a part for each sheet and four parts that list them. It is written here
// because excelize would add 2 ms to the start of every command.
type workbook struct {
	archive *zip.Writer
	sheets  []string
}

// writeSheet adds a sheet. Text is written as inline strings, which are never formulas.
func (w *Writer) writeSheet(heading string, t Table) error {
	if err := checkSheet(t); err != nil {
		return err
	}
	if w.workbook == nil {
		w.workbook = &workbook{archive: zip.NewWriter(w.out)}
	}
	book := w.workbook
	book.sheets = append(book.sheets, sheetName(len(book.sheets)+1, heading))
	part, err := book.archive.Create(fmt.Sprintf("xl/worksheets/sheet%d.xml", len(book.sheets)))
	if err != nil {
		return err
	}
	opening := fmt.Appendf(nil, `%s<worksheet xmlns=%q><sheetData>`, xml.Header, spreadsheetSchema)
	if _, err := part.Write(sheetRowsOf(headerOf(t), 1)(opening, 0, new(lane))); err != nil {
		return err
	}
	if err := stream(part, t.Len(), sheetRowsOf(t, 2)); err != nil {
		return err
	}
	_, err = io.WriteString(part, "</sheetData></worksheet>")
	return err
}

// checkSheet refuses a table that a spreadsheet program would cut short.
func checkSheet(t Table) error {
	if t.Len() >= sheetRows {
		return field.Errorf("a spreadsheet holds %d rows, not %d: use limit, or %s tsv", sheetRows-1, t.Len(), field.Name("format"))
	}
	var text []byte
	for column, name := range t.Columns() {
		for row := range t.Len() {
			text, _ = t.AppendCell(text[:0], row, column)
			if len(text) > cellLength && len(utf16.Encode(bytes.Runes(text))) > cellLength {
				return field.Errorf("%s in row %d is longer than the %d characters of a spreadsheet's cell: use %s tsv", name, row+1, cellLength, field.Name("format"))
			}
		}
	}
	return nil
}

func sheetRowsOf(t Table, firstNumber int) rowFormat {
	letters := make([]string, len(t.Columns()))
	for i := range letters {
		for n := i + 1; n > 0; n = (n - 1) / 26 {
			letters[i] = string(rune('A'+(n-1)%26)) + letters[i]
		}
	}
	return func(buf []byte, row int, l *lane) []byte {
		number := strconv.Itoa(firstNumber + row)
		buf = append(buf, `<row r="`+number+`">`...)
		for column, letter := range letters {
			text, kind := t.AppendCell(l.scratch[:0], row, column)
			l.scratch = text
			buf = append(buf, `<c r="`+letter+number...)
			// An integer that a float would round, such as a hash, is kept as text.
			if kind == Number && (len(text) <= exactDigits || bytes.ContainsAny(text, ".e")) {
				buf = append(append(append(buf, `"><v>`...), text...), "</v></c>"...)
			} else {
				buf = append(buf, `" t="inlineStr"><is><t xml:space="preserve">`...)
				buf = append(appendSheetText(buf, text), "</t></is></c>"...)
			}
		}
		return append(buf, "</row>"...)
	}
}

// appendSheetText escapes text as XML, with _xHHHH_ for what XML cannot hold.
func appendSheetText(buf, text []byte) []byte {
	for i, r := range string(text) {
		looksEscaped := r == '_' && i+6 < len(text) && text[i+1] == 'x' && text[i+6] == '_'
		switch {
		case r == '&' || r == '<' || r == '>' || r == '"' || r == '\t' || r == '\n' || r == '\r':
			buf = fmt.Appendf(buf, "&#%d;", r)
		case r < ' ' || r == 0xfffe || r == 0xffff || looksEscaped:
			buf = fmt.Appendf(buf, "_x%04X_", r)
		default:
			buf = append(buf, string(r)...)
		}
	}
	return buf
}

// sheetName returns a name that is legal and, by its number, unique.
func sheetName(number int, heading string) string {
	words := strings.FieldsFunc(firstLine(heading), func(r rune) bool {
		return r <= ' ' || r > 0xfffd || strings.ContainsRune(`\/?*[]:'`, r)
	})
	if len(words) == 0 {
		return fmt.Sprint("Sheet", number)
	}
	return strings.TrimSpace(fmt.Sprintf("%.*s", sheetNameLength, fmt.Sprintf("%d %s", number, strings.Join(words, " "))))
}

func (b *workbook) close() error {
	var types, sheets, links strings.Builder
	for i, name := range b.sheets {
		n := i + 1
		fmt.Fprintf(&types, `<Override PartName="/xl/worksheets/sheet%d.xml" ContentType="%s.worksheet+xml"/>`, n, spreadsheetType)
		fmt.Fprintf(&sheets, `<sheet name="%s" sheetId="%d" r:id="rId%[2]d"/>`, appendSheetText(nil, []byte(name)), n)
		fmt.Fprintf(&links, `<Relationship Id="rId%d" Type="%s/worksheet" Target="worksheets/sheet%[1]d.xml"/>`, n, relationshipsSchema)
	}
	const relationships = `<Relationships xmlns="` + packageSchema + `/relationships">`
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + packageSchema + `/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/xl/workbook.xml" ContentType="` + spreadsheetType + `.sheet.main+xml"/>` + types.String() + `</Types>`},
		{"_rels/.rels", relationships +
			`<Relationship Id="rId1" Type="` + relationshipsSchema + `/officeDocument" Target="xl/workbook.xml"/></Relationships>`},
		{"xl/workbook.xml", `<workbook xmlns="` + spreadsheetSchema + `" xmlns:r="` + relationshipsSchema + `"><sheets>` + sheets.String() + `</sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", relationships + links.String() + `</Relationships>`},
	} {
		file, err := b.archive.Create(part[0])
		if err != nil {
			return err
		}
		if _, err := io.WriteString(file, xml.Header+part[1]); err != nil {
			return err
		}
	}
	return b.archive.Close()
}

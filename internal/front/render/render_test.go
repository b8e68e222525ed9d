package render

import (
	"archive/zip"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/graft/graft/internal/base/separated"
	"github.com/graft/graft/internal/base/textfile"
)

func written(t testing.TB, format Format, screen Screen, heading string, table Table) string {
	t.Helper()
	var out strings.Builder
	w := NewWriter(&out, format, screen)
	if err := errors.Join(w.Write(heading, table), w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	want = strings.TrimPrefix(want, "\n")
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// awkward returns a table of random text made of what formats treat specially, and its cells.
func awkward(columns, rows int) (*Plain, [][]string) {
	pieces := []string{
		"\t", "\n", "\r", `\`, `\t`, `"`, "'", ",", "%", " ", "=1+1", "<script>", "&amp;", "|", "_x0041_",
		"\x1b[2J", "\x00", "\u009b", "\u202e", "é", "e\u0301", "日本語", "👩‍👩‍👧", "שלום", "word", "12",
	}
	random := rand.New(rand.NewPCG(1, 2))
	table := NewPlain([]string{"A", "B", "C", "D", "E", "F"}[:columns]...)
	var texts [][]string
	for range rows {
		row, cells := make([]string, columns), make([]Cell, columns)
		for i := range row {
			for range random.IntN(12) {
				row[i] += pieces[random.IntN(len(pieces))]
			}
			// encoding/csv, which judges the CSV, reads a quoted CRLF as LF.
			row[i] = strings.ReplaceAll(row[i], "\r\n", "\r \n")
			cells[i] = Text(row[i])
		}
		table.Add(cells...)
		texts = append(texts, row)
	}
	return table, texts
}

func TestTextReadsBack(t *testing.T) {
	readers := map[Format]func(*testing.T, string) [][]string{TSV: readTSV, CSV: readCSV, JSONLines: readJSONLines, XLSX: readSheet}
	for format, read := range readers {
		for _, columns := range []int{1, 3} {
			table, want := awkward(columns, blockRows+7)
			if got := read(t, written(t, format, Screen{}, "", table)); !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("%s in %d columns reads back differently", format, columns)
			}
		}
	}
}

func readTSV(t *testing.T, text string) [][]string { return readSeparated(t, text, '\t') }

// readCSV checks with encoding/csv that no cell is a formula, and returns the cells as graft reads them, without their guards.
func readCSV(t *testing.T, text string) (rows [][]string) {
	for _, cell := range slices.Concat(readSeparated(t, text, ',')...) {
		if strings.HasPrefix(cell, "=") {
			t.Fatalf("%q would run as a formula", cell)
		}
	}
	file := textfile.NewText("table.csv", nil)
	if err := file.Add(text); err != nil {
		t.Fatal(err)
	}
	for row, err := range (separated.Dialect{Separator: ',', Quote: `""`}).Rows(file) {
		if err != nil {
			t.Fatal(err)
		}
		rows = append(rows, slices.Clone(row.Cells))
	}
	return rows[1:]
}

func readSeparated(t *testing.T, text string, separator rune) [][]string {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = separator
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows[1:]
}

func readJSONLines(t *testing.T, text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		var object map[string]string
		if err := json.Unmarshal([]byte(line), &object); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, []string{object["A"], object["B"], object["C"]}[:len(object)])
	}
	return rows
}

func sheetPart(t *testing.T, workbook, name string) []byte {
	archive, err := zip.NewReader(strings.NewReader(workbook), int64(len(workbook)))
	if err != nil {
		t.Fatal(err)
	}
	part, err := fs.ReadFile(archive, name)
	if err != nil {
		t.Fatal(err)
	}
	return part
}

func readSheet(t *testing.T, workbook string) (rows [][]string) {
	var sheet struct {
		Rows []struct {
			Texts []string `xml:"c>is>t"`
		} `xml:"sheetData>row"`
	}
	if err := xml.Unmarshal(sheetPart(t, workbook, "xl/worksheets/sheet1.xml"), &sheet); err != nil {
		t.Fatal(err)
	}
	escape := regexp.MustCompile(`_x[0-9A-F]{4}_`)
	for _, row := range sheet.Rows[1:] {
		for i, text := range row.Texts {
			row.Texts[i] = escape.ReplaceAllStringFunc(text, func(s string) string {
				r, _ := strconv.ParseInt(s[2:6], 16, 32)
				return string(rune(r))
			})
		}
		rows = append(rows, row.Texts)
	}
	return rows
}

func TestSheetKeepsNumbersAndLongIntegers(t *testing.T) {
	table := NewPlain("N", "Hash")
	table.Add(Int(12), Int(int64(1234567890123456789)))
	workbook := written(t, XLSX, Screen{}, "Who's first? [a/b] and a great deal more besides", table)
	for part, want := range map[string]string{
		"xl/worksheets/sheet1.xml": `<c r="A2"><v>12</v></c><c r="B2" t="inlineStr"><is><t xml:space="preserve">1234567890123456789<`,
		"xl/workbook.xml":          `name="1 Who s first a b and a great d"`,
	} {
		if got := sheetPart(t, workbook, part); !bytes.Contains(got, []byte(want)) {
			t.Errorf("%s lacks %s:\n%s", part, want, got)
		}
	}
}

func TestSheetRefusesWhatWouldBeCut(t *testing.T) {
	long := NewPlain("Text")
	long.Add(Text(strings.Repeat("x", cellLength+1)))
	for _, table := range []Table{long, counting(sheetRows)} {
		if err := NewWriter(io.Discard, XLSX, Screen{}).Write("", table); err == nil {
			t.Errorf("a table of %d rows was accepted", table.Len())
		}
	}
}

func TestTablesFitAndStayHarmless(t *testing.T) {
	obeyed := regexp.MustCompile("[\x00-\x09\x0b-\x1f\u009b\u202e]")
	for _, columns := range []int{1, 3, 6} {
		table, _ := awkward(columns, 30)
		for screenWidth := 26; screenWidth < 130; screenWidth += 7 {
			for line := range strings.Lines(written(t, Aligned, Screen{Width: screenWidth, Rows: 20}, "", table)) {
				if Width(strings.TrimSuffix(line, "\n")) > screenWidth || obeyed.MatchString(line) {
					t.Fatalf("on a screen %d wide: %q", screenWidth, line)
				}
			}
		}
	}
}

func frequencies() *Plain {
	table := NewPlain("Word", "N", "Example")
	table.Add(Text("café"), Int(120), Text("50% of_it & <b>{more}</b> | $x$"))
	table.Add(Text("日本語"), Int(33), Text("[sic] a\\b"))
	table.Add(Text("x"), Cell{}, Text("two\nlines"))
	return table
}

func TestScreenWrapsAndCuts(t *testing.T) {
	expect(t, written(t, Aligned, Screen{Width: 32, Rows: 2}, "Words", frequencies()), `
Words
Word      N  Example
──────  ───  ───────────────────
café    120  50% of_it &
             <b>{more}</b> | $x$
日本語   33  [sic] a\b
… the first 2 of 3 rows
`)
}

func TestBars(t *testing.T) {
	table := NewPlain("Word", "N")
	table.Add(Text("be"), Int(100))
	table.Add(Text("go"), Int(25))
	table.Add(Text("do"), Int(0))
	expect(t, written(t, Bars, Screen{Width: 25}, "", table), `
Word    N
────  ───  ──────────────
be    100  ██████████████
go     25  ███▌
do      0
`)
}

func TestMarkupKeepsTextAsText(t *testing.T) {
	expect(t, written(t, Markdown, Screen{}, "Words *\nand\nmore", frequencies()), `
### Words \*

and more

| Word | N | Example |
|---|--:|---|
| café | 120 | 50% of\_it &amp; &lt;b&gt;{more}&lt;/b&gt; \| \$x\$ |
| 日本語 | 33 | \[sic\] a\\b |
| x |  | two<br>lines |
`)
	expect(t, written(t, LaTeX, Screen{}, "Words", frequencies()), `
% Words
`+characterMacro+`
\begin{tabular}{lrl}
\hline
Word & N & Example \\
\hline
café & 120 & 50\% of\_it \& \textless{}b\textgreater{}\{more\}\textless{}/b\textgreater{} \textbar{} \$x\$ \\
\graftchar{日}{65E5}\graftchar{本}{672C}\graftchar{語}{8A9E} & 33 & {[}sic{]} a\textbackslash{}b \\
x &  & two lines \\
\hline
\end{tabular}
`)
}

type locatedTable struct {
	*Plain
	places [][]Location
}

func (t locatedTable) Locate(row, column int) (Location, bool) {
	if column >= len(t.places[row]) {
		return Location{}, false
	}
	return t.places[row][column], true
}

func TestConcordance(t *testing.T) {
	const first = "Zoë really likes the old café on the corner of our street."
	const second = "Tom liked it."
	table := locatedTable{NewPlain("V", "X", "Sense"), [][]Location{
		{{"d1", first, 11, 16}, {"d1", first, 0, 3}},
		{{"d2", second, 4, 9}, {"d2", second, 0, 0}},
	}}
	table.Add(Text("n1"), Text("n2"), Int(2))
	table.Add(Text("n3"), Text("n4"), Int(3))
	expect(t, written(t, Concordance, Screen{Width: 60}, "", table), `
document                match                          Sense
────────  ────────────  ─────  ──────────────────────  ─────
d1        [Zoë] really  likes  the old café on the c…      2
d2                 Tom  liked  it.                         3
`)
	if got := written(t, Concordance, Screen{}, "", frequencies()); !strings.Contains(got, "café") || !strings.Contains(got, "no concordance") {
		t.Errorf("a table without nodes gave:\n%s", got)
	}
}

// counting is a table of that many rows which takes no memory.
type counting int

func (counting) Columns() []string { return []string{"N", "Text"} }
func (c counting) Len() int        { return int(c) }
func (counting) AppendCell(buf []byte, row, column int) ([]byte, Kind) {
	if column == 0 {
		return strconv.AppendInt(buf, int64(row), 10), Number
	}
	return append(buf, "a sentence, of \"some\" length"...), Words
}

func TestOversizedPageIsRefusedWhole(t *testing.T) {
	bulky, cell := NewPlain("Text"), Text(strings.Repeat("x", 1_000_000))
	for range pageMegabytes + 1 {
		bulky.Add(cell)
	}
	for want, table := range map[string]Table{"holds 100,000 rows": counting(pageRows + 1), "holds 50 MB": bulky} {
		var out strings.Builder
		err := NewWriter(&out, HTML, Screen{}).Write("", table)
		if err == nil || !strings.Contains(err.Error(), want) || out.Len() > 0 {
			t.Errorf("wrote %d bytes and gave %v, want %s", out.Len(), err, want)
		}
	}
}

func TestMissingNumberIsNull(t *testing.T) {
	if got := written(t, JSONLines, Screen{}, "", frequencies()); !strings.Contains(got, `"N":33,`) || !strings.Contains(got, `"N":null,`) {
		t.Errorf("got %s", got)
	}
}

func TestCellsAreNotAllocated(t *testing.T) {
	const rows = 100_000
	for _, format := range []Format{TSV, CSV, JSONLines} {
		allocations := testing.AllocsPerRun(1, func() {
			if err := NewWriter(io.Discard, format, Screen{}).Write("", counting(rows)); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > rows/100 {
			t.Errorf("%s made %v allocations for %d rows", format, allocations, rows)
		}
	}
}

func TestBlocksKeepTheirOrder(t *testing.T) {
	rows := (2*runtime.GOMAXPROCS(0)+3)*blockRows + 1
	lines := strings.Split(written(t, TSV, Screen{}, "", counting(rows)), "\n")[1:]
	for row := range rows {
		if !strings.HasPrefix(lines[row], strconv.Itoa(row)+"\t") {
			t.Fatalf("row %d is %q", row, lines[row])
		}
	}
}

func TestWriteErrorIsReported(t *testing.T) {
	reader, writer := io.Pipe()
	reader.Close()
	if err := NewWriter(writer, TSV, Screen{}).Write("", counting(100*blockRows)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// keyedTable gives equal cells of a table one key.
type keyedTable struct {
	*Plain
	keys map[Cell]uint32
}

func (t keyedTable) Key(row, column int) uint32 { return t.keys[t.rows[row][column]] }

func TestMemoChangesNothing(t *testing.T) {
	plain, _ := awkward(3, 2*blockRows)
	plain.rows[blockRows/2][1] = Text(strings.Repeat("long,", memoBytes/4))
	keyed := keyedTable{plain, map[Cell]uint32{}}
	for _, cell := range slices.Concat(plain.rows...) {
		if keyed.keys[cell] == 0 {
			keyed.keys[cell] = uint32(len(keyed.keys) + 1)
		}
	}
	for _, format := range []Format{CSV, JSONLines} {
		if written(t, format, Screen{}, "", keyed) != written(t, format, Screen{}, "", plain) {
			t.Errorf("%s differs", format)
		}
	}
}

// failing is a table that fails as soon as a cell is read.
type failing struct {
	counting
	read atomic.Bool
}

func (t *failing) AppendCell(buf []byte, _, _ int) ([]byte, Kind) {
	t.read.Store(true)
	return buf, Words
}

func (t *failing) Err() error {
	if t.read.Load() {
		return io.ErrUnexpectedEOF
	}
	return nil
}

func TestUnreadableRowsAreNotWritten(t *testing.T) {
	for _, format := range Formats() {
		var out strings.Builder
		err := NewWriter(&out, Format(format), Screen{}).Write("", &failing{counting: 2 * blockRows})
		if out.Len() > 0 || !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Errorf("%s wrote %d bytes, and gave %v", format, out.Len(), err)
		}
	}
}

func BenchmarkMillionRowsOfTSV(b *testing.B) {
	for b.Loop() {
		if err := NewWriter(io.Discard, TSV, Screen{}).Write("", counting(1_000_000)); err != nil {
			b.Fatal(err)
		}
	}
}

// A picture's heading is made harmless before it is marked up.
func TestSignsStaySigns(t *testing.T) {
	expect(t, HarmlessLines(Harmless("a\nb\tc")+"\n\t\x1b"), "a␊b␉c\n\t␛")
}

package format

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/jsonrecord"
	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/lang"
)

// A readCase is a part of a file in testdata/read. It opens with a line
//
//	== TITLE: INPUT... [as=X] [text=X] [meaning=X] [id=X]
//
// and is a txtar archive of the inputs and of "want", in which → stands for a tab.
type readCase struct {
	title   string
	paths   []string
	options ReadOptions
	files   []txtar.File
	want    string
}

func readCases(t testing.TB) (cases []readCase) {
	for _, page := range testenv.Glob(t, "testdata/read/*.txt") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for _, part := range strings.Split("\n"+strings.ReplaceAll(string(text), "→", "\t"), "\n== ")[1:] {
			archive := txtar.Parse([]byte(part))
			title, command, _ := strings.Cut(string(archive.Comment), ": ")
			last := len(archive.Files) - 1
			c := readCase{title: title, files: archive.Files[:last], want: strings.TrimSpace(string(archive.Files[last].Data))}
			options := map[string]*string{"as": &c.options.As, "text": &c.options.TextKey, "meaning": &c.options.MeaningKey, "id": &c.options.IDKey}
			for word := range strings.FieldsSeq(command) {
				if key, value, ok := strings.Cut(word, "="); ok {
					*options[key] = value
				} else {
					c.paths = append(c.paths, word)
				}
			}
			cases = append(cases, c)
		}
	}
	if len(cases) == 0 {
		t.Fatal("no cases")
	}
	return cases
}

// savings are ways to save a file that must not change what is read.
var savings = map[string]func([]byte) []byte{
	"as it is":   func(b []byte) []byte { return b },
	"CRLF":       func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r\n")) },
	"CR":         func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("\n"), []byte("\r")) },
	"BOM":        func(b []byte) []byte { return append([]byte("\ufeff"), b...) },
	"decomposed": norm.NFD.Bytes,
	"UTF-16LE":   inUTF16(unicode.LittleEndian),
	"UTF-16BE":   inUTF16(unicode.BigEndian),
	"trailing spaces": func(b []byte) []byte {
		if bytes.Contains(b, []byte("two\nlines")) {
			return b // the spaces would be part of the text
		}
		return bytes.ReplaceAll(b, []byte("\n"), []byte("  \n"))
	},
	"no final newline": func(b []byte) []byte {
		if bytes.HasSuffix(b, []byte("\n\n")) {
			return b // the last line may be a blank prediction
		}
		return bytes.TrimSuffix(b, []byte("\n"))
	},
	"gzip": func(b []byte) []byte {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write(b)
		w.Close()
		return zipped.Bytes()
	},
}

func inUTF16(order unicode.Endianness) func([]byte) []byte {
	return func(b []byte) []byte {
		b, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes(b)
		return b
	}
}

func TestRead(t *testing.T) {
	for _, c := range readCases(t) {
		t.Run(c.title, func(t *testing.T) {
			dir := t.TempDir()
			t.Chdir(dir)
			var inputs []Input
			for _, path := range c.paths {
				inputs = append(inputs, Input{Path: path})
			}
			for name, save := range savings {
				for _, f := range c.files {
					if err := os.MkdirAll(filepath.Dir(f.Name), 0o755); err != nil {
						t.Fatal(err)
					}
					if err := os.WriteFile(f.Name, save(f.Data), 0o644); err != nil {
						t.Fatal(err)
					}
				}
				got := describeRead(Read(t.Context(), inputs, c.options))
				// A decoder's own words depend on where the input stops.
				prefix, open := strings.CutSuffix(c.want, "...")
				if got != c.want && (!open || !strings.HasPrefix(got, prefix)) {
					t.Fatalf("saved %s, got\n%s\nwant\n%s", name, got, c.want)
				}
			}
		})
	}
}

func describeRead(c *corpora.Corpus, warnings []string, err error) string {
	if err != nil {
		return "error: " + filepath.ToSlash(err.Error())
	}
	lines := []string{c.Notation.Name}
	for _, r := range c.Records {
		r.Fields = slices.DeleteFunc(r.Fields, jsonrecord.IsFrame) // What is written shows it better.
		d := corpora.Analyze(c.Notation, r)
		line := fmt.Sprintf("%s | %s | %s", r.ID, strings.ReplaceAll(r.Text, "\n", "↵"), r.Meaning)
		for _, field := range r.Fields {
			line += fmt.Sprintf(" | %s=%s", field.Key, field.JSON)
		}
		for _, span := range r.Spans {
			if span.Type != corpora.Inner {
				line += fmt.Sprintf(" | %s:%s", span.Type, wordsOf(&d, corpora.Extent{From: span.From, To: span.To}))
			}
		}
		if r.Induced {
			line += " | induced"
		}
		if d.IllFormed != "" {
			line += " | " + d.IllFormed
		}
		lines = append(lines, strings.Join(strings.FieldsFunc(line, func(r rune) bool { return r == ' ' }), " "))
	}
	for _, warning := range warnings {
		lines = append(lines, "warning: "+filepath.ToSlash(warning))
	}
	return strings.Join(lines, "\n")
}

func wordsOf(d *corpora.Document, e corpora.Extent) string {
	if e == corpora.Unaligned {
		return "-"
	}
	return string([]rune(d.Text)[d.Tokens[e.From].Start:d.Tokens[e.To].End])
}

func readText(t testing.TB, text string, options ReadOptions) (*corpora.Corpus, []string, error) {
	return Read(t.Context(), []Input{{"in", strings.NewReader(text)}}, options)
}

func TestRecordLimit(t *testing.T) {
	long := strings.Repeat("x ", infile.MaxRecord/2)
	for text, line := range map[string]int{
		"a\tf(a)\n" + long + "\tf(b)\n":                                                      2,
		"text,meaning\na,f(a)\n" + long + ",f(b)\n":                                          3,
		`{"text": "a", "meaning": "f(a)"}` + "\n" + `{"note": "` + long + `"}`:               2,
		"p00/d0001\n" + long + "\na.n.01\n":                                                  1,
		"%%% header\na.n.01\n\n" + strings.Repeat("a.n.01 % a [0-1]\n", infile.MaxRecord/10): 4,
		"id:1\nmrl:f(a)\nnl:" + long:                                                         3,
	} {
		want := fmt.Sprintf("in:%d: the record is larger than the limit of 1 MiB", line)
		_, _, err := readText(t, text, ReadOptions{})
		if err == nil || err.Error() != want {
			t.Errorf("%.30q: got %.200v, want %s", text, err, want)
		}
	}
}

func TestNoBreakSpaces(t *testing.T) {
	c, _, err := readText(t, "a.n.01 Value 5\u00a0000\na.n.01\u00a0Value\u00a05\n", ReadOptions{})
	if err != nil || c.Records[0].Meaning != "a.n.01 Value 5\u00a0000" || c.Records[1].Meaning != "a.n.01 Value 5" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestDeepJSONIsRefused(t *testing.T) {
	_, _, err := readText(t, `{"a": `+strings.Repeat("[", 1_000_000), ReadOptions{})
	if err == nil || !strings.Contains(err.Error(), "max depth") {
		t.Errorf("got %.200v", err)
	}
}

func TestTokenize(t *testing.T) {
	for text, want := range map[string]string{
		"Tom didn't, did he?":          "Tom didn't , did he ?",
		`"Ça coûte $3.50 à 14:30."`:    `" Ça coûte $ 3.50 à 14:30 . "`,
		"the boys' well-known 'l’eau'": "the boys ' well - known ' l’eau '",
		"1, 2... ❤️!":                  "1 , 2 . . . ❤️ !",
	} {
		var words []string
		for _, token := range lang.SBN.Tokenizer.Split(text) {
			words = append(words, token.Word)
			if string([]rune(text)[token.Start:token.End]) != token.Word {
				t.Errorf("%q is not at %d-%d of %q", token.Word, token.Start, token.End, text)
			}
		}
		got := strings.Join(words, " ")
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	got, want := lang.FunQL.Tokenizer.Split("où  st. louis?"), []lang.Token{{Word: "où", End: 2}, {Word: "st.", Start: 4, End: 7}, {Word: "louis?", Start: 8, End: 14}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// fuzzLayout checks that whatever is read can be analysed, and survives JSON Lines.
func fuzzLayout(f *testing.F, as *Layout) {
	for _, c := range readCases(f) {
		seed := c.files[0].Data
		first, err := (&reading{stream: new(Stream)}).open(source{Input: Input{"in", bytes.NewReader(seed)}})
		if err == nil && (as.Name == "" || as == Parallel || first.layout == as) {
			f.Add(string(seed))
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		inputs := []Input{{"in", strings.NewReader(text)}}
		if as == Parallel {
			inputs = append(inputs, Input{"out", strings.NewReader(text)})
		}
		c, _, err := Read(t.Context(), inputs, ReadOptions{As: as.Name})
		if err != nil {
			return
		}
		for _, r := range c.Records {
			d := corpora.Analyze(c.Notation, r)
			for _, e := range slices.Concat(d.Extents, d.Leaves) {
				wordsOf(&d, e) // panics unless it lies in the text
			}
		}
		checkRoundTrip(t, c, JSONL, ReadOptions{As: "jsonl," + c.Notation.Name, TextKey: orDefaults(c.Keys).Text, MeaningKey: orDefaults(c.Keys).Meaning})
	})
}

func FuzzRecognised(f *testing.F) { fuzzLayout(f, new(Layout)) }
func FuzzJSONL(f *testing.F)      { fuzzLayout(f, JSONL) }
func FuzzTSV(f *testing.F)        { fuzzLayout(f, TSV) }
func FuzzCSV(f *testing.F)        { fuzzLayout(f, CSV) }
func FuzzParallel(f *testing.F)   { fuzzLayout(f, Parallel) }
func FuzzBlocks(f *testing.F)     { fuzzLayout(f, Blocks) }
func FuzzMultiline(f *testing.F)  { fuzzLayout(f, Multiline) }
func FuzzGeoQuery(f *testing.F)   { fuzzLayout(f, GeoQuery) }

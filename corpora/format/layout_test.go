package format

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
)

// arrow is a toy layout, with text => meaning on each line.
var arrow = &Layout{
	Name: "arrow", extensions: []string{".arrow"},
	recognise: isArrowFile, read: (*file).readArrow, write: byRecord(encoder.appendArrow),
}

func isArrowFile(_ *infile.File, head []string) bool { return strings.Contains(head[0], " => ") }

func (f *file) readArrow() {
	for number, line := range f.Lines {
		text, meaning, ok := strings.Cut(line, " => ")
		if ok {
			f.Add(number, corpora.Record{Text: text, Meaning: meaning})
		} else if strings.TrimSpace(line) != "" {
			f.Fail(number, "the line has no =>")
		}
	}
}

func (encoder) appendArrow(buf []byte, r *corpora.Record, number int) ([]byte, error) {
	if strings.Contains(r.Text+" ", " => ") {
		return nil, fmt.Errorf("the text of record %d has =>, which the arrow layout cannot hold", number)
	}
	return fmt.Appendf(buf, "%s => %s", r.Text, r.Meaning), nil
}

func TestARowIsAllThatALayoutNeeds(t *testing.T) {
	shipped := Layouts
	t.Cleanup(func() { Layouts = shipped })
	Layouts = slices.Insert(slices.Clone(shipped), slices.Index(shipped, Lines)+1, arrow)

	const text = "the lakes => lake(all)\nthe seas => sea(all)\n"
	for _, as := range []string{"", "arrow", "arrow,funql"} {
		got := describeRead(readText(t, text, ReadOptions{As: as}))
		want := "funql\n1 | the lakes | lake(all)\n2 | the seas | sea(all)"
		if got != want {
			t.Errorf("as %q: got\n%s", as, got)
		}
	}
	for want, got := range map[string]string{
		"in:3: the line has no =>":   describeRead(readText(t, text+"the end\nthe very end\n", ReadOptions{})),
		"the layouts are arrow,":     describeRead(readText(t, text, ReadOptions{As: "xml"})),
		"the file's layout is arrow": describeRead(readText(t, text, ReadOptions{TextKey: "nl"})),
	} {
		if !strings.Contains(got, want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	corpus, _, err := readText(t, text, ReadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, asked := range [][2]string{{"arrow", ""}, {"", "out.arrow"}} {
		layout, err := OutputLayout(asked[0], asked[1])
		if err != nil {
			t.Fatal(err)
		}
		var written strings.Builder
		err = Write(Output{Layout: layout, Writer: &written}, corpus.Spelling, corpus.All(t.Context()))
		if err != nil || written.String() != text {
			t.Errorf("%q: got %v and\n%s", asked, err, &written)
		}
	}
}

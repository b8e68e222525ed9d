package graft_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/testenv"
)

// splitByTemplate loads a corpus as c, splits it, and returns the number of its templates.
func splitByTemplate(t *testing.T, db *graft.DB, inputs ...graft.Input) (templates int) {
	t.Helper()
	if _, err := db.Load(t.Context(), "c", inputs, graft.LoadOptions{}); err != nil {
		t.Fatal(err)
	}
	parts, err := db.Split(t.Context(), "c", graft.SplitOptions{By: "template"})
	if err != nil {
		t.Fatal(err)
	}
	for _, part := range parts {
		templates += part.Templates
	}
	return templates
}

func templatesIn(t *testing.T, name, content string) int {
	t.Helper()
	return splitByTemplate(t, graft.Memory(), graft.Input{Path: name, Reader: strings.NewReader(content)})
}

func TestNamesAreLearned(t *testing.T) {
	const (
		cities    = "oslo lund riga"
		manyCodes = "qa qb qc qd qe qf qg qh qi qj qk ql"
	)
	for _, c := range []struct {
		about, meaning, symbols, words string
		areNames                       bool
	}{
		{"spelled", "city_name(%s)", cities, cities, true},
		{"inflected", "city_name(%s)", cities, "Oslosta Lundista Rigaan", true},
		{"inflected, in Cyrillic", "город('%s')", "Москва Тверь Самара", "Москве Твери Самаре", true},
		{"with no spaces", "city('%s')", "北京 上海 成都", "我去北京吧 我去上海吧 我去成都吧", true},
		{"of several words", "city(%s)", "st_louis new_york san_jose", "St.-Louis New-York San-Jose", true},
		{"after a key", "keyval(name, '%s')", "Oslo Lund Riga", "Oslossa Lundissa Rigassa", true},
		{"after a key that looks typed", "pair(keyval('addr:city', '%s'), keyval(a, b), keyval(c, d))", "Oslo Lund Riga", cities, true},
		{"after a variable", "to(A, %s)", cities, cities, true},
		{"with a qualifier", "city(%[1]s, in_%[1]s)", cities, cities, true},
		{"as calls", "next(%s())", "monday friday sunday", "Monday Friday Sunday", true},
		{"codes", "airline(%s)", manyCodes, "a b c d e f g h i j k l", true},
		{"in another script", "city(%s, _)", manyCodes, "а б в г д е ж з и к л м", true},
		{"tags", "keyval(shop, %s)", "bakery florist butcher", "bakeries florists butchers", false},
		{"keys", "keyval(%s, yes)", manyCodes, "a b c d e f g h i j k l", false},
		{"keys that are asked for", "pair(find(%s), keyval(%[1]s, yes), keyval(a, b))", "phone email stars", "phone email stars", false},
		{"variables", "f('?%s')", manyCodes, manyCodes, false},
		{"not spelled", "qtype(%s)", "count latlong exists", "many where any", false},
		{"too few", "turn(%s)", "left right", "left right", false},
	} {
		t.Run(c.about, func(t *testing.T) {
			const frames = 9
			var corpus strings.Builder
			symbols, words := strings.Fields(c.symbols), strings.Fields(c.words)
			for frame := range frames {
				for i, symbol := range symbols {
					fmt.Fprintf(&corpus, "%d %s\tf%d(g%d(%s))\n", frame, words[i], frame/3, frame%3, fmt.Sprintf(c.meaning, symbol))
				}
			}
			want := frames
			if !c.areNames {
				want *= len(symbols)
			}
			got := templatesIn(t, "c.tsv", corpus.String())
			if got != want {
				t.Errorf("%d templates, want %d", got, want)
			}
		})
	}
}

// The place is used three times, and no batch of records has all three.
func TestNamesAreLearnedFromTheWholeCorpus(t *testing.T) {
	var corpus strings.Builder
	for _, city := range []string{"oslo", "lund", "riga"} {
		fmt.Fprintf(&corpus, "to %s\tf(city(%[1]s))\n", city)
		for i := range 9000 {
			fmt.Fprintf(&corpus, "\t%s\n", []string{"f(g(a))", "g(f(a))", "g(g(a))"}[i%3])
		}
	}
	got := templatesIn(t, "c.tsv", "text\tmeaning\n"+corpus.String())
	if got != 4 {
		t.Errorf("%d templates, want 4", got)
	}
}

// writtenMeanings returns the meanings of a corpus as its file had them.
func writtenMeanings(t *testing.T, db *graft.DB, name string) []string {
	t.Helper()
	var lines strings.Builder
	if _, err := db.Export(t.Context(), name, graft.ExportOptions{Format: "lines", Writer: &lines}); err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(lines.String()), "\n")
}

// Each corpus is read again here, by a pattern for its names that knows nothing of graft's rules.
func TestRealTemplatesAreInOnePart(t *testing.T) {
	data := testenv.Data(t)
	const (
		lispress = `"(\\.|[^"\\])*"|\b[0-9][0-9.]*L?\b`
		nlmaps   = `keyval\('name',.*?'\)|\b[0-9]+\b`
	)
	for _, c := range [][2]string{
		{"nlmaps", nlmaps},
		{"nlmaps/train.mrl", nlmaps},
		{"nlmaps/test.mrl", nlmaps},
		{"lispress/smcalflow-cs-valid.tgt", lispress},
		{"lispress/smcalflow-cs-test.tgt", lispress},
		{"lispress/smcalflow-dialogues.jsonl.gz", lispress},
		{"cogs/recogs-dev.tsv", `\w+ \( [0-9]+ \) ;|[0-9]+`},
		{"logic/overnight_calendar_test.tsv", `en\.\w+\.\w+|-?\b[0-9]+\b`},
	} {
		t.Run(c[0], func(t *testing.T) {
			db := graft.Memory()
			names := regexp.MustCompile(c[1])
			found := splitByTemplate(t, db, graft.Input{Path: filepath.Join(data, c[0])})
			read := map[string]string{}
			for _, part := range []string{"c_train", "c_test"} {
				for _, meaning := range writtenMeanings(t, db, part) {
					template := names.ReplaceAllString(meaning, "_")
					other, ok := read[template]
					if ok && other != part {
						t.Errorf("%s is in both parts", template)
					}
					read[template] = part
				}
			}
			t.Logf("graft finds %d templates, and the pattern %d", found, len(read))
			if 10*found < 8*len(read) {
				t.Error("graft takes too much for names")
			}
		})
	}
}

func TestColumnsAmongTokensAreNoNames(t *testing.T) {
	var corpus strings.Builder
	for i := range 24 {
		fmt.Fprintf(&corpus, "columns %[1]d of city%[2]d\tSELECT COLUMN_%[1]d WHERE NAME = city%[2]d\n", i, i%3)
		fmt.Fprintf(&corpus, "columns %[1]d of town%[2]d\tSELECT COLUMN_%[1]d WHERE NAME = town%[2]d\n", i, i%3)
	}
	db := graft.Memory()
	input := graft.Input{Path: "c.tsv", Reader: strings.NewReader(corpus.String())}
	if _, err := db.Load(t.Context(), "c", []graft.Input{input}, graft.LoadOptions{ReadOptions: graft.ReadOptions{As: "tokens"}}); err != nil {
		t.Fatal(err)
	}
	// Each template has a column of its own, which training would lose. The refusal counts them.
	_, err := db.Split(t.Context(), "c", graft.SplitOptions{By: "template"})
	if err == nil || !strings.Contains(err.Error(), "none of the 24 templates") {
		t.Errorf("got %v", err)
	}
}

func TestRealNamesNeedNoTelltaleSpelling(t *testing.T) {
	data := testenv.Data(t)
	for _, c := range []struct{ about, path, pattern, with string }{
		{"German, with other functors", "geoquery/DE.csv", `id\(`, "_name("},
		{"ATIS, with functors for types", "logic/atis_lambda_train.tsv", `(\S+):_(\w+)`, "( ${2}_value $1 )"},
		{"ATIS, with no types", "logic/atis_lambda_train.tsv", `:_\w+`, ""},
	} {
		original, err := os.ReadFile(filepath.Join(data, c.path))
		if err != nil {
			t.Fatal(err)
		}
		want := templatesIn(t, c.path, string(original))
		got := templatesIn(t, c.path, regexp.MustCompile(c.pattern).ReplaceAllString(string(original), c.with))
		if 100*got < 97*want || 100*got > 103*want {
			t.Errorf("%s: %d templates, and %d as it is published", c.about, got, want)
		}
	}
}

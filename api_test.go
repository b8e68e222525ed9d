package graft_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/graft/graft"
)

// TestAnotherModuleEmbedsGraft builds the program in docs/embedding.md, and expects the output shown there.
func TestAnotherModuleEmbedsGraft(t *testing.T) {
	read := func(path string) string {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	block := func(language string) string {
		_, rest, _ := strings.Cut(read("docs/embedding.md"), "```"+language+"\n")
		text, _, _ := strings.Cut(rest, "```")
		return text
	}
	root, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, text := range map[string]string{"go.mod": "module embedder\n\ngo 1.26\n", "main.go": block("go")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	goTool := func(args ...string) string {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("go %v: %v\n%s", args, err, output)
		}
		return string(output)
	}
	goTool("work", "init", ".", root)
	got, want := goTool("run", "."), block("text")
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func mustPrepare(t *testing.T, program *graft.Program, goal string) *graft.Query {
	t.Helper()
	q, err := program.Prepare(goal)
	if err != nil {
		t.Fatal(err)
	}
	return q
}

func samples(t *testing.T) *graft.DB {
	t.Helper()
	db, err := graft.Samples()
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// TestConcurrentQueries shares everything that may be shared. It is most telling under -race.
func TestConcurrentQueries(t *testing.T) {
	db := samples(t)
	program := mustCompile(t,
		graft.Facts("wanted", 1, []graft.Value{graft.Symbol("v")}, []graft.Value{graft.Symbol("n")}),
		graft.Func("tagged", "+-", func(in []graft.Value, yield func(...graft.Value) bool) error {
			yield(graft.Term("tag", in[0]))
			return nil
		}),
		graft.RuleText("rules", ".use ellipsis. .param pos v. below(A, B) :- role(A, _, B) ; below(A, C), role(C, _, B)."))
	goals := []string{
		"vpe(S, A)",
		"concept(A, _, _, $pos, _), wanted($pos), below(A, _B), tagged(_B, T)",
		`meaning(_D, M), text(_D, _T), re_match("did|river", _T)`,
	}
	shared, err := db.Session(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	defer shared.Close()

	var group sync.WaitGroup
	for _, goal := range goals {
		q := mustPrepare(t, program, goal)
		first, err := db.Run(t.Context(), q)
		if err != nil || first.Len() < 2 {
			t.Fatalf("%s: want several rows; error: %v", goal, err)
		}
		defer first.Close()
		for range 3 {
			for _, run := range []func() (*graft.Rows, error){
				func() (*graft.Rows, error) { return db.Run(t.Context(), q, graft.Set("pos", graft.Symbol("v"))) },
				func() (*graft.Rows, error) { return shared.Run(t.Context(), q) },
				func() (*graft.Rows, error) {
					own, err := program.Prepare(goal)
					if err != nil {
						return nil, err
					}
					return db.Run(t.Context(), own)
				},
			} {
				group.Go(func() {
					rows, err := run()
					if err != nil {
						t.Errorf("%s: %v", goal, err)
						return
					}
					defer rows.Close()
					got, want := fmt.Sprint(solutions(rows)), fmt.Sprint(solutions(first))
					if got != want {
						t.Errorf("%s: got %s, want %s", goal, got, want)
					}
				})
			}
		}
	}
	group.Wait()
}

func TestValuesComeBackAsTheyWereSet(t *testing.T) {
	q := mustPrepare(t, mustCompile(t, graft.RuleText("rules", ".param x 0.")), "X = $x")
	for _, v := range []graft.Value{
		graft.Int(math.MinInt64), graft.Float(0.1), graft.Symbol(""), graft.Symbol(`a"), p(X`), graft.Symbol("1"),
		graft.Term("f"), graft.List(), graft.Term("f", graft.List(graft.Int(1), graft.Symbol("New York"))),
	} {
		rows, err := graft.Memory().Run(t.Context(), q, graft.Set("x", v))
		if err != nil {
			t.Fatal(err)
		}
		got := rows.At(0, 0)
		if !got.Equal(v) || got.Equal(graft.Term("f", v)) || got.Kind() != v.Kind() || got.String() != v.String() || len(got.Items()) != len(v.Items()) {
			t.Errorf("got the %v %v, want the %v %v", got.Kind(), got, v.Kind(), v)
		}
		rows.Close()
	}
}

func TestMisuseIsAnError(t *testing.T) {
	db := samples(t)
	open, err := db.Query(t.Context(), "text(D, T)")
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	yielding := func(outputs ...graft.Value) graft.Source {
		return graft.Func("p", "-", func(_ []graft.Value, yield func(...graft.Value) bool) error {
			yield(outputs...)
			return nil
		})
	}
	for want, source := range map[string]graft.Source{
		"has 0 values":              graft.Facts("p", 1, nil),
		"is unset":                  graft.Facts("p", 1, []graft.Value{{}}),
		"outside its own session":   graft.Facts("p", 1, []graft.Value{open.At(0, 0)}),
		"text/2 is already defined": graft.Facts("text", 2),
		"more than + and -":         graft.Func("p", "?", nil),
		"a Source is unset":         {},
		"must be finite":            yielding(graft.Float(math.NaN())),
		"yielded 2 values":          yielding(graft.Int(1), graft.Int(2)),
	} {
		got, err := answer(t.Context(), db, "p(X)", []graft.Source{source})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q, %v; want an error with %q", got, err, want)
		}
	}
}

func TestErrorOfFuncEndsTheQuery(t *testing.T) {
	failure := errors.New("no dictionary")
	broken := graft.Func("p", "+", func([]graft.Value, func(...graft.Value) bool) error { return failure })
	_, err := answer(t.Context(), graft.Memory(), "p(1)", []graft.Source{broken})
	if !errors.Is(err, failure) {
		t.Errorf("got %v, want %v", err, failure)
	}
}

func TestCellsOfClosedRowsReportAnError(t *testing.T) {
	rows, err := samples(t).Query(t.Context(), "text(_, T)")
	if err != nil {
		t.Fatal(err)
	}
	if err := rows.Close(); err != nil {
		t.Fatal(err)
	}
	text := rows.At(0, 0).String()
	if text != "" || rows.Err() == nil {
		t.Errorf("got %q, %v; want no text and an error", text, rows.Err())
	}
}

// A relation that was cut short must not be taken for complete by the next query.
func TestSessionOutlivesCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	program := mustCompile(t, withTick("n(0). n(X + 1) :- n(X), X < 50000, tick(X).", cancel)...)
	session, err := graft.Memory().Session(t.Context(), program)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	q := mustPrepare(t, program, "n(X)")
	_, err = session.Run(ctx, q)
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want cancellation", err)
	}
	rows, err := session.Run(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	if rows.Len() != 50001 {
		t.Errorf("got %d rows, want 50001", rows.Len())
	}
}

func TestRecordsNeedSomewhereToGo(t *testing.T) {
	db := samples(t)
	_, exportErr := db.Export(t.Context(), "geo", graft.ExportOptions{})
	_, augmentErr := db.Augment(t.Context(), mustCompile(t, graft.RuleFile("subs")), graft.AugmentOptions{}, graft.In("geo"))
	for _, err := range []error{exportErr, augmentErr} {
		if err == nil || !strings.Contains(err.Error(), "a Path or a Writer") {
			t.Errorf("got %v", err)
		}
	}
}

func TestNoLimitOnCoresIsAll(t *testing.T) {
	db := samples(t)
	subs := mustCompile(t, graft.RuleFile("subs"))
	summary, err := db.Augment(t.Context(), subs, graft.AugmentOptions{Writer: io.Discard, Sample: 3}, graft.In("geo"), graft.Cores(-1))
	if err != nil || summary.New != 3 {
		t.Errorf("got %+v, %v", summary, err)
	}
}

func TestColumnsAreTheCallers(t *testing.T) {
	q := mustPrepare(t, mustCompile(t), "X = 1")
	rows, err := graft.Memory().Run(t.Context(), q)
	if err != nil {
		t.Fatal(err)
	}
	defer rows.Close()
	rows.Columns()[0] = "renamed"
	got := q.Columns()[0]
	if got != "X" {
		t.Errorf("the query's column is now %s", got)
	}
}

func TestAugmentPassesOnWarningsOfItsOwnCorpora(t *testing.T) {
	path := filepath.Join(t.TempDir(), "geo.jsonl")
	const record = `{"question": "all states", "program": "state(all)", "gold_spans": [{"span": [1, 0], "type": "state"}]}`
	if err := os.WriteFile(path, []byte(record), 0o666); err != nil {
		t.Fatal(err)
	}
	program := mustCompile(t, graft.RuleText("rules", fmt.Sprintf(`.corpus geo %q. augmented("every state", M) :- meaning(_, M).`, path)))
	summary, err := graft.Memory().Augment(t.Context(), program, graft.AugmentOptions{Writer: io.Discard})
	if err != nil || len(summary.Warnings) != 1 || !strings.Contains(summary.Warnings[0], "unusable_spans") {
		t.Errorf("got %+v, %v", summary, err)
	}
}

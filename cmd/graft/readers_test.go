package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/internal/base/testenv"
)

// These tests give graft's output to the programs that it is meant for.

// A workspace is a folder with a store, in which programs are run.
type workspace struct {
	*testing.T
	dir string
}

// need skips the test unless this command succeeds.
func (w workspace) need(what string, command ...string) {
	w.Helper()
	if err := exec.CommandContext(w.Context(), command[0], command[1:]...).Run(); err != nil {
		w.Skipf("install %s to run this test, as .ci/install does: %v", what, err)
	}
}

func (w workspace) run(command ...string) string {
	w.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(w.Context(), command[0], command[1:]...)
	cmd.Dir = w.dir
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "GRAFT_DB=graft.db", "LC_ALL=C.UTF-8")
	out, err := cmd.Output()
	if err != nil {
		w.Fatalf("%.200s: %v\n%s\n%s", strings.Join(command, " "), err, out[max(len(out)-1000, 0):], &stderr)
	}
	return string(out)
}

func (w workspace) write(name, text string) {
	w.Helper()
	if err := os.WriteFile(filepath.Join(w.dir, name), []byte(text), 0o600); err != nil {
		w.Fatal(err)
	}
}

// rows returns the answer to a query whose columns are text.
func (w workspace) rows(query string) (rows []map[string]string) {
	w.Helper()
	for line := range strings.Lines(w.run("graft", "query", query, "-f", "jsonl")) {
		var row map[string]string
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			w.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestOtherProgramsReadAwkwardText(t *testing.T) {
	w := workspace{t, t.TempDir()}
	texts := []string{
		`"Unclosed, he said`, `say "no" twice ""`, `back\slash\n \" \`, "tab\there", "two\nlines", "# no comment", "it's", "'=1", "=1+1",
		`$x_1^2$ & {50%} ~ [a] *b* <c> | --- ,,d''`, "„Grüße“ «ę» ‟₂ зло 日本語 😀 \x1b", strings.Repeat("very long ", 1000) + "text",
	}
	var latin strings.Builder
	for r := '¡'; r < 0x250; r++ {
		fmt.Fprintf(&latin, "%c ", r)
	}
	var corpus strings.Builder
	for _, text := range append(texts, latin.String()+"–—‘’‚“”„‹›…€") {
		_ = json.NewEncoder(&corpus).Encode(map[string]string{"text": text, "meaning": `male.n.02 Name "Tom" Quantity 2 Quantity +`})
	}
	w.write("awkward.jsonl", corpus.String())
	w.run("graft", "load", "all", "awkward.jsonl")
	checkReaders(w, "doc(D, _, _)")
}

func TestOtherProgramsReadThePMB(t *testing.T) {
	w := workspace{t, t.TempDir()}
	pmb := filepath.Join(testenv.Data(t), "pmb")
	var files []string
	for _, pattern := range []string{"5.1.0/??/*.sbn", "automatic/en.sbn"} {
		files = append(files, testenv.Glob(t, filepath.Join(pmb, pattern))...)
	}
	w.run(append([]string{"graft", "load", "all"}, files...)...)
	checkReaders(w, "token(D, 40, _)")
}

// checkReaders tries each program on the corpus "all", and Graphviz on the documents D of a query.
func checkReaders(w workspace, drawn string) {
	const texts = "text(_, Text)"
	const pairs = "text(_D, Text), meaning(_D, Meaning)"
	subtest := func(name string, check func(workspace)) {
		w.Run(name, func(t *testing.T) { check(workspace{t, w.dir}) })
	}
	subtest("pandas and pyarrow", func(w workspace) {
		w.need("pandas and pyarrow", "python3", "-c", "import pandas, pyarrow")
		compare := filepath.Join(repository(w.T), "cmd/graft/testdata/readers/compare.py")
		for _, query := range []string{texts, pairs, "constant(_, Role, Value)"} {
			w.run("graft", "query", query, "-o", "table.jsonl")
			w.run("graft", "query", query, "-o", "table.tsv")
			w.run("python3", compare, "table.jsonl", "table.tsv")
		}
	})
	subtest("R", func(w workspace) {
		w.need("R", "Rscript", "--version")
		for _, query := range []string{texts, pairs} {
			w.run("graft", "query", query, "-o", "table.tsv")
			w.write("cells.R", `cat(t(read.delim("table.tsv")), sep = "\x1f")`)
			var want []string
			for _, row := range w.rows(query) {
				want = append(want, row["Text"])
				if query == pairs {
					want = append(want, row["Meaning"])
				}
			}
			if got := strings.Split(w.run("Rscript", "cells.R"), "\x1f"); !slices.Equal(got, want) {
				w.Errorf("%s: R read %d cells that differ from the %d written", query, len(got), len(want))
			}
		}
	})
	subtest("graft", func(w workspace) {
		want := w.run("graft", "query", pairs, "--in", "all")
		for _, path := range []string{"table.tsv", "table.csv"} {
			w.run("graft", "query", pairs, "-o", path)
			w.run("graft", "load", "back", path, "--db", "back.db", "--replace")
			if w.run("graft", "query", pairs, "--db", "back.db") != want {
				w.Errorf("load reads %s back differently", path)
			}
			w.write("back.dl", fmt.Sprintf(".input pair/2 %q header.\n?- pair(Text, Meaning).", path))
			if !slices.Equal(sortedLines(w.run("graft", "run", "back.dl")), sortedLines(want)) {
				w.Errorf(".input reads %s back differently", path)
			}
		}
	})
	subtest("pdflatex", func(w workspace) {
		w.need("pdflatex", "pdflatex", "--version")
		w.run("graft", "query", texts, "-o", "long.tex")
		w.run("graft", "query", pairs+" limit 3", "-o", "short.tex")
		w.write("paper.tex", documentedPreamble(w.T)+`\begin{document}\input{short}\par\input{long}\end{document}`)
		w.run("pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-draftmode", "paper.tex")
	})
	subtest("Graphviz", func(w workspace) {
		w.need("Graphviz", "dot", "-V")
		show := []string{"graft", "show", "-o", "all.dot", "all"}
		documents := w.rows(drawn)
		for _, row := range documents {
			show = append(show, row["D"])
		}
		w.run(show...)
		if images := strings.Count(w.run("dot", "-Tsvg", "all.dot"), "</svg>"); images == 0 || images < len(documents) {
			w.Errorf("%d images of %d documents", images, len(documents))
		}
	})
}

func sortedLines(text string) []string { return slices.Sorted(strings.Lines(text)) }

func documentedPreamble(t *testing.T) string {
	page, err := os.ReadFile(filepath.Join(repository(t), "docs/commands.md"))
	block := regexp.MustCompile("(?s)```latex\n(.*?)```").FindSubmatch(page)
	if block == nil {
		t.Fatalf("docs/commands.md gives no preamble: %v", err)
	}
	return string(block[1])
}

func TestSQLGlotReadsPrintedQueriesAsTheirSources(t *testing.T) {
	data := testenv.Data(t)
	compare := filepath.Join(repository(t), "cmd/graft/testdata/readers/same_sql.py")
	for path, key := range map[string]string{
		"sql/spider-dev.jsonl": "query", "sql/sparc-gold.txt": "meaning", "sql/sparc-predicted.txt": "meaning",
		"logic/geo_sql_question_based_train.tsv": "meaning",
	} {
		w := workspace{t, t.TempDir()}
		w.need("sqlglot", "python3", "-c", "import sqlglot")
		if summary := w.run("graft", "load", "all", filepath.Join(data, path)); !strings.Contains(summary, "(sql), 0 ill-formed") {
			t.Errorf("%s: %s", path, summary)
		}
		w.run("graft", "export", "all", "-o", "sources.jsonl")
		w.run("graft", "query", "meaning(Doc, Printed)", "-o", "printed.jsonl")
		if changed := w.run("python3", compare, "sources.jsonl", key, "printed.jsonl"); changed != "" {
			t.Errorf("%s:\n%s", path, changed)
		}
	}
}

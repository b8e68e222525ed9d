//go:build unix

// Command bench times graft against DuckDB, and checks that they give the same rows. Run it in the
// repository's root. See docs/measurements.md.
//
//	go run ./bench -data DIR [-repeat N] [-processes] [FOLDER | NAME.dl]...
//
// A question is a pair of files, NAME.dl and NAME.sql, by default in bench/workloads. It runs on the PMB, unless its
// name starts with funql_, cogs_ or amr_. Each run asks it once, in a Python session that bench/warmup has warmed.
package main

import (
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

var (
	data      = flag.String("data", os.Getenv("GRAFT_DATA"), "the `folder` that holds pmb/5.1.0, geoquery, cogs and amr")
	work      = flag.String("work", "bench/work", "the `folder` for the stores, which are kept for the next run")
	repeat    = flag.Int("repeat", 10, "how many `copies` of the PMB the corpus has")
	runs      = flag.Int("runs", 3, "the `number` of runs, of which each question's fastest counts")
	processes = flag.Bool("processes", false, "time whole processes, in place of a session")
	prepare   = flag.Bool("prepare", false, "only write the data files")
)

// binary is where the Python package looks for graft.
const binary = "python/src/graft/bin/graft"

func main() {
	log.SetFlags(0)
	flag.Parse()
	dir := absolute(filepath.Join(*work, fmt.Sprint(*repeat)))
	if *prepare {
		writeData(dir)
		return
	}
	questions := readQuestions("bench/workloads")
	if flag.NArg() > 0 {
		questions = readQuestions(flag.Args()...)
	}
	measure := inSessions
	if *processes {
		measure = inProcesses
	}
	setUp(dir)
	for range *runs {
		measure(dir, questions)
	}
	tabulate(questions)
	wrong := slices.DeleteFunc(questions, (*question).agrees)
	for _, q := range wrong {
		log.Printf("%s: graft gives %d rows, such as %s; DuckDB gives %d, such as %s", q.name, q.graft.Rows, q.graft.First, q.duckdb.Rows, q.duckdb.First)
	}
	if len(wrong) > 0 {
		os.Exit(1)
	}
}

// check ends the program at an error, since a benchmark cannot go on after one.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func absolute(path string) string {
	path, err := filepath.Abs(path)
	check(err)
	return path
}

// A question is one workload in both languages, with each engine's best measurement.
type question struct {
	Rules, SQL, Store string

	name          string
	graft, duckdb measurement
}

func (q *question) agrees() bool {
	return q.graft.Rows == q.duckdb.Rows && q.graft.Hash == q.duckdb.Hash
}

// readQuestions reads the given rule files, and those of the given folders.
func readQuestions(paths ...string) (questions []*question) {
	for _, path := range paths {
		files, _ := filepath.Glob(filepath.Join(path, "*.dl"))
		if files == nil {
			files = []string{path}
		}
		for _, file := range files {
			questions = append(questions, readQuestion(strings.TrimSuffix(file, ".dl")))
		}
	}
	return questions
}

func readQuestion(stem string) *question {
	rules, err := os.ReadFile(stem + ".dl")
	check(err)
	sql, err := os.ReadFile(stem + ".sql")
	check(err)
	q := &question{Rules: string(rules), SQL: strings.TrimRight(string(sql), ";\n"), Store: "pmb.db", name: filepath.Base(stem)}
	notation, _, _ := strings.Cut(q.name, "_")
	if slices.Contains([]string{"funql", "cogs", "amr"}, notation) {
		q.Store = notation + ".db"
	}
	return q
}

// tabulate prints a row for each question, and then the summary.
func tabulate(questions []*question) {
	fmt.Printf("%-24s %9s %9s %9s %9s %9s %9s\n", "question", "rows", "graft ms", "DuckDB ms", "ratio", "graft MB", "DuckDB MB")
	sumOfLogs, least := 0.0, math.Inf(1)
	for _, q := range questions {
		graft, duckdb := q.graft.Time.Seconds()*1000, q.duckdb.Time.Seconds()*1000
		sumOfLogs += math.Log(duckdb / graft)
		least = min(least, duckdb/graft)
		fmt.Printf("%-24s %9d %9.2f %9.2f %9.1f %9d %9d\n", q.name, q.graft.Rows, graft, duckdb, duckdb/graft, q.graft.Memory>>20, q.duckdb.Memory>>20)
	}
	fmt.Printf("%-54s %9.1f\n", "geometric mean", math.Exp(sumOfLogs/float64(len(questions))))
	fmt.Printf("%-54s %9.1f\n", "least", least)
}

// setUp builds graft. On the first run it also writes the data, and loads it into both engines.
func setUp(dir string) {
	graft := absolute(binary)
	build := exec.Command("go", "build", "-o", graft, "./cmd/graft")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // or package net links the C library, which slows every start
	run(build)
	if _, err := os.Stat(filepath.Join(dir, "bench.duckdb")); err == nil {
		return
	}
	if _, err := exec.LookPath("duckdb"); err != nil {
		log.Fatalf("%v; pip has it as duckdb-cli", err)
	}
	// The data is written by another process, because a child's peak memory starts at its parent's.
	run(exec.Command(os.Args[0], "-prepare", "-data", *data, "-work", *work, "-repeat", fmt.Sprint(*repeat)))
	run(command(dir, graft, "load", "--db", "pmb.db", "--replace", "first", "first.sbn"))
	run(command(dir, graft, "load", "--db", "pmb.db", "--replace", "second", "second.sbn"))
	run(command(dir, graft, "load", "--db", "funql.db", "--replace", "geo", "funql.tsv"))
	run(command(dir, graft, "load", "--db", "cogs.db", "--replace", "cogs", "cogs.tsv"))
	run(command(dir, graft, "load", "--db", "amr.db", "--replace", "amr", "amr.amr"))
	run(command(dir, "duckdb", "-bail", "bench.duckdb", "-f", "load.sql"))
}

//go:build unix

// Command bench times graft against DuckDB, as whole processes and in turn,
// and checks that they give the same rows. See docs/measurements.md.
//
//	go run ./bench -data DIR [-repeat N] [WORKLOAD...]
//
// A workload is a pair of files, workloads/NAME.dl and NAME.sql. It runs on the PMB,
// unless its name starts with funql_, cogs_ or amr_. Those in workloads/unseen were written
// after the engine was last tuned, and have a mean of their own. Move one out before tuning on it.
package main

import (
	"embed"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

//go:embed workloads
var embedded embed.FS

var (
	data    = flag.String("data", os.Getenv("GRAFT_DATA"), "the `folder` that holds pmb/5.1.0, geoquery, cogs and amr")
	work    = flag.String("work", "bench/work", "the `folder` for the stores, which are kept for the next run")
	repeat  = flag.Int("repeat", 10, "how many `copies` of the PMB the corpus has")
	runs    = flag.Int("runs", 7, "the `number` of runs, of which the fastest counts")
	prepare = flag.Bool("prepare", false, "only write the data files")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	dir, err := filepath.Abs(filepath.Join(*work, fmt.Sprint(*repeat)))
	check(err)
	if *prepare {
		writeData(dir)
		return
	}
	if _, err := exec.LookPath("duckdb"); err != nil {
		log.Fatalf("%v; conda-forge has it as duckdb-cli", err)
	}
	setUp(dir)
	groups := [][]string{flag.Args()}
	if flag.NArg() == 0 {
		groups = [][]string{workloads("*.dl"), workloads("unseen/*.dl")}
	}
	for _, group := range groups {
		tabulate(dir, group)
	}
}

// check ends the program at an error, since a benchmark cannot go on after one.
func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// workloads returns the names of those whose rules match a pattern.
func workloads(pattern string) (names []string) {
	paths, _ := fs.Glob(embedded, "workloads/"+pattern) // the pattern is valid
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(path, "workloads/"), ".dl"))
	}
	return names
}

// tabulate prints a row for each of some workloads, and one for their mean.
func tabulate(dir string, names []string) {
	fmt.Printf("%-32s %9s %9s %9s %9s %9s %9s\n", "workload", "rows", "graft ms", "DuckDB ms", "ratio", "graft MB", "DuckDB MB")
	sumOfLogs := 0.0
	for _, name := range names {
		fmt.Printf("%-32s ", name) // The name comes first, so that it stands before any error.
		graft, duckdb := compare(dir, name)
		ratio := duckdb.time.Seconds() / graft.time.Seconds()
		sumOfLogs += math.Log(ratio)
		fmt.Printf("%9d %9.1f %9.1f %9.1f %9d %9d\n", graft.rows,
			graft.time.Seconds()*1000, duckdb.time.Seconds()*1000, ratio, graft.memory>>20, duckdb.memory>>20)
	}
	fmt.Printf("%-62s %9.1f\n", "geometric mean", math.Exp(sumOfLogs/float64(len(names))))
}

// setUp builds graft. On the first run it also writes the data, and loads it into both engines.
func setUp(dir string) {
	graft := filepath.Join(dir, "graft")
	build := exec.Command("go", "build", "-o", graft, "github.com/graft/graft/cmd/graft")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // or package net links the C library, which slows every start
	steps := []*exec.Cmd{build}
	if _, err := os.Stat(filepath.Join(dir, "bench.duckdb")); err != nil {
		// The data is written by another process, because a child's peak memory starts at its parent's.
		steps = append(steps,
			exec.Command(os.Args[0], "-prepare", "-data", *data, "-work", *work, "-repeat", fmt.Sprint(*repeat)),
			command(dir, graft, "load", "--db", "pmb.db", "--replace", "first", "first.sbn"),
			command(dir, graft, "load", "--db", "pmb.db", "--replace", "second", "second.sbn"),
			command(dir, graft, "load", "--db", "funql.db", "--replace", "geo", "funql.tsv"),
			command(dir, graft, "load", "--db", "cogs.db", "--replace", "cogs", "cogs.tsv"),
			command(dir, graft, "load", "--db", "amr.db", "--replace", "amr", "amr.amr"),
			command(dir, "duckdb", "-bail", "bench.duckdb", "-f", "load.sql"))
	}
	for _, step := range steps {
		if output, err := step.CombinedOutput(); err != nil {
			log.Fatalf("%s: %v\n%s", step, err, output)
		}
	}
}

func command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	return cmd
}

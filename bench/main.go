//go:build unix

// Command bench times graft against DuckDB, as whole processes and in turn,
// and checks that they give the same rows. See docs/measurements.md.
//
//	go run ./bench -data DIR [-repeat N] [-variants N] [WORKLOAD...]
//
// A workload is a pair of files, workloads/NAME.dl and NAME.sql. It runs on the PMB,
// unless its name starts with funql_, cogs_ or amr_. Those in workloads/unseen were written
// after the engine was last tuned, and have a mean of their own. Move one out before tuning on it.
package main

import (
	"embed"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"
)

//go:embed workloads
var embedded embed.FS

var (
	data     = flag.String("data", os.Getenv("GRAFT_DATA"), "the `folder` that holds pmb/5.1.0, geoquery, cogs and amr")
	work     = flag.String("work", "bench/work", "the `folder` for the stores, which are kept for the next run")
	repeat   = flag.Int("repeat", 10, "how many `copies` of the PMB the corpus has")
	runs     = flag.Int("runs", 7, "the `number` of runs, of which the fastest counts")
	variants = flag.Int("variants", 0, "also time this `number` of rewritings of each workload's rules, and report the slowest")
	prepare  = flag.Bool("prepare", false, "only write the data files")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if err := bench(flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func bench(names []string) error {
	dir, err := filepath.Abs(filepath.Join(*work, fmt.Sprint(*repeat)))
	if err != nil {
		return err
	}
	if *prepare {
		return writeData(dir)
	}
	if _, err := exec.LookPath("duckdb"); err != nil {
		return fmt.Errorf("%w; conda-forge has it as duckdb-cli", err)
	}
	if err := setUp(dir); err != nil {
		return err
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(out, "workload\trows\tgraft ms\tDuckDB ms\tratio\tgraft MB\tDuckDB MB\tslowest variant\t")
	groups := [][]string{names}
	if len(names) == 0 {
		groups = [][]string{workloads("*.dl"), workloads("unseen/*.dl")}
	}
	for _, group := range groups {
		err = tabulate(out, dir, group)
		if err != nil {
			break
		}
	}
	return errors.Join(err, out.Flush())
}

// workloads returns the names of those whose rules match a pattern.
func workloads(pattern string) (names []string) {
	paths, _ := fs.Glob(embedded, "workloads/"+pattern) // the pattern is valid
	for _, path := range paths {
		names = append(names, strings.TrimSuffix(strings.TrimPrefix(path, "workloads/"), ".dl"))
	}
	return names
}

// tabulate writes a row for each of some workloads, and one for their mean.
func tabulate(out io.Writer, dir string, names []string) error {
	sumOfLogs := 0.0
	for _, name := range names {
		c, err := compare(dir, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		ratio := c.duckdb.time.Seconds() / c.graft.time.Seconds()
		sumOfLogs += math.Log(ratio)
		fmt.Fprintf(out, "%s\t%d\t%.1f\t%.1f\t%.1f\t%d\t%d\t%s\t\n", name, c.graft.rows,
			c.graft.time.Seconds()*1000, c.duckdb.time.Seconds()*1000, ratio, c.graft.memory>>20, c.duckdb.memory>>20, c.slowest)
	}
	_, err := fmt.Fprintf(out, "geometric mean\t\t\t\t%.1f\t\t\t\t\n", math.Exp(sumOfLogs/float64(len(names))))
	return err
}

// setUp builds graft. On the first run it also writes the data, and loads it into both engines.
func setUp(dir string) error {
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
			return fmt.Errorf("%s: %w\n%s", step, err, output)
		}
	}
	return nil
}

func command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	return cmd
}

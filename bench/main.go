//go:build unix

// Command bench times graft against DuckDB, as whole processes and in turn,
// and checks that they give the same rows. See docs/performance.md.
//
//	go run ./bench -data DIR [-repeat N] [-variants N] [WORKLOAD...]
//
// A workload is a pair of files, workloads/NAME.dl and NAME.sql.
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
	"slices"
	"strings"
	"text/tabwriter"
)

//go:embed workloads
var embedded embed.FS

// standard lists the workloads that the engine was tuned on. The others were written afterwards.
var standard = []string{"point", "frames", "scope", "reach", "vpe", "sharedframe", "tc", "sg"}

var (
	data     = flag.String("data", os.Getenv("GRAFT_DATA"), "the `folder` that holds pmb/5.1.0 and geoquery")
	work     = flag.String("work", "bench/work", "the `folder` for the stores, which are kept for the next run")
	repeat   = flag.Int("repeat", 10, "how many `copies` of the PMB the corpus has")
	runs     = flag.Int("runs", 7, "the best of so `many` runs counts")
	variants = flag.Int("variants", 0, "also time so `many` rewritings of each workload's rules, and report the slowest")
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
	if len(names) == 0 {
		names = allWorkloads()
	}
	out := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(out, "workload\trows\tgraft ms\tDuckDB ms\tratio\tgraft MB\tDuckDB MB\tslowest variant\t")
	logs := map[bool][]float64{}
	for _, name := range names {
		c, err := compare(dir, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		ratio := c.duckdb.time.Seconds() / c.graft.time.Seconds()
		tuned := slices.Contains(standard, name)
		logs[tuned] = append(logs[tuned], math.Log(ratio))
		fmt.Fprintf(out, "%s\t%d\t%.1f\t%.1f\t%.1f\t%d\t%d\t%s\t\n", name, c.graft.rows,
			c.graft.time.Seconds()*1000, c.duckdb.time.Seconds()*1000, ratio, c.graft.memory>>20, c.duckdb.memory>>20, c.slowest)
	}
	for _, tuned := range []bool{true, false} {
		sum := 0.0
		for _, l := range logs[tuned] {
			sum += l
		}
		if n := len(logs[tuned]); n > 0 {
			fmt.Fprintf(out, "mean of %d %s\t\t\t\t%.1f\t\t\t\t\n", n, map[bool]string{true: "standard", false: "others"}[tuned], math.Exp(sum/float64(n)))
		}
	}
	return out.Flush()
}

func allWorkloads() []string {
	names := slices.Clone(standard)
	paths, _ := fs.Glob(embedded, "workloads/*.dl") // the pattern is valid
	for _, path := range paths {
		if name := strings.TrimSuffix(filepath.Base(path), ".dl"); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// setUp builds graft, and the two engines' stores unless they are there.
func setUp(dir string) error {
	graft := filepath.Join(dir, "graft")
	steps := []*exec.Cmd{exec.Command("go", "build", "-o", graft, "github.com/graft/graft/cmd/graft")}
	if _, err := os.Stat(filepath.Join(dir, "bench.duckdb")); err != nil {
		// The data is written by another process, because a child's peak memory starts at its parent's.
		steps = append(steps,
			exec.Command(os.Args[0], "-prepare", "-data", *data, "-work", *work, "-repeat", fmt.Sprint(*repeat)),
			command(dir, graft, "load", "--db", "pmb.db", "--replace", "pmb", "pmb.sbn"),
			command(dir, graft, "load", "--db", "geo.db", "--replace", "geo", "geo.tsv"),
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

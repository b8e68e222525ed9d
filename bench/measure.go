//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A measurement has the time, the peak memory in bytes and the answer of a command's fastest run.
type measurement struct {
	time   time.Duration
	memory int64
	// The rest summarizes the output. The hash does not depend on the order of the rows.
	rows  int
	hash  uint64
	first string
}

// compare times a workload in both engines, and ends the program if they give different rows.
func compare(dir, name string) (graft, duckdb measurement) {
	rules, err := embedded.ReadFile("workloads/" + name + ".dl")
	check(err)
	sql, err := embedded.ReadFile("workloads/" + name + ".sql")
	check(err)
	check(os.WriteFile(filepath.Join(dir, "workload.dl"), rules, 0o666))
	store := "pmb.db"
	if notation, _, _ := strings.Cut(path.Base(name), "_"); slices.Contains([]string{"funql", "cogs", "amr"}, notation) {
		store = notation + ".db"
	}
	for range *runs {
		graft.improve(dir, 1, "./graft", "run", "--db", store, "workload.dl")
		for _, threads := range []int{1, runtime.NumCPU()} {
			duckdb.improve(dir, 0, "duckdb", "-bail", "-readonly", "-noheader", "-list", "-separator", "\t",
				"bench.duckdb", "-c", fmt.Sprintf("SET threads = %d; %s", threads, sql))
		}
	}
	if graft.rows != duckdb.rows || graft.hash != duckdb.hash {
		log.Fatalf("graft gives %d rows, such as %q; DuckDB gives %d, such as %q", graft.rows, graft.first, duckdb.rows, duckdb.first)
	}
	return graft, duckdb
}

// improve runs a command once, and records the run in m if it is the fastest so far. The first header lines of the
// output are not part of the answer.
func (m *measurement) improve(dir string, header int, name string, args ...string) {
	out, err := os.Create(filepath.Join(dir, "output.tsv"))
	check(err)
	defer out.Close()
	var stderr bytes.Buffer
	cmd := command(dir, name, args...)
	cmd.Stdout, cmd.Stderr = out, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", name, err, &stderr)
	}
	elapsed := time.Since(start)
	if m.time != 0 && elapsed > m.time {
		return
	}
	*m = measurement{time: elapsed, memory: int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)} //nolint:unconvert // its type varies
	if runtime.GOOS != "darwin" {
		m.memory <<= 10
	}
	_, err = out.Seek(0, 0)
	check(err)
	lines := bufio.NewScanner(out)
	for n := 0; lines.Scan(); n++ {
		if n >= header {
			// Only graft quotes a cell that has a quotation mark, so those marks are left out of the comparison.
			m.rows++
			m.hash += xxhash.Sum64String(strings.ReplaceAll(lines.Text(), `"`, ""))
			m.first = cmp.Or(m.first, lines.Text())
		}
	}
	check(lines.Err())
}

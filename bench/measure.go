//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"fmt"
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
	answer
}

// An answer summarizes the rows of an output. Its hash does not depend on their order.
type answer struct {
	rows  int
	hash  uint64
	first string
}

type comparison struct {
	graft, duckdb measurement
	slowest       string
}

// compare times a workload in both engines, and fails if they give different rows. It then times the variants.
func compare(dir, name string) (c comparison, err error) {
	rules, err := embedded.ReadFile("workloads/" + name + ".dl")
	if err != nil {
		return c, err
	}
	sql, err := embedded.ReadFile("workloads/" + name + ".sql")
	if err != nil {
		return c, err
	}
	store := "pmb.db"
	if notation, _, _ := strings.Cut(path.Base(name), "_"); slices.Contains([]string{"funql", "cogs", "amr"}, notation) {
		store = notation + ".db"
	}
	graft := func(m *measurement, rules string) error {
		if err := os.WriteFile(filepath.Join(dir, "workload.dl"), []byte(rules), 0o666); err != nil {
			return err
		}
		return m.improve(dir, 1, "./graft", "run", "--db", store, "workload.dl")
	}
	for range *runs {
		if err := graft(&c.graft, string(rules)); err != nil {
			return c, err
		}
		for _, threads := range []int{1, runtime.NumCPU()} {
			if err := c.duckdb.improve(dir, 0, "duckdb", "-bail", "-readonly", "-noheader", "-list", "-separator", "\t",
				"bench.duckdb", "-c", fmt.Sprintf("SET threads = %d; %s", threads, sql)); err != nil {
				return c, err
			}
		}
	}
	if c.graft.rows != c.duckdb.rows || c.graft.hash != c.duckdb.hash {
		return c, fmt.Errorf("graft gives %d rows, such as %q; DuckDB gives %d, such as %q", c.graft.rows, c.graft.first, c.duckdb.rows, c.duckdb.first)
	}
	slowest := 0.0
	for seed := range *variants {
		variant, err := rewrite(string(rules), uint64(seed))
		var m measurement
		for i := 0; i < *runs && err == nil; i++ {
			err = graft(&m, variant)
		}
		if err == nil && m.hash != c.graft.hash {
			err = fmt.Errorf("it gives %q, not %q", m.first, c.graft.first)
		}
		if err != nil {
			return c, fmt.Errorf("%w, as rewritten:\n%s", err, variant)
		}
		if ratio := m.time.Seconds() / c.graft.time.Seconds(); ratio > slowest {
			slowest = ratio
			c.slowest = fmt.Sprintf("%.2f", ratio)
			if err := os.WriteFile(filepath.Join(dir, path.Base(name)+"-slowest.dl"), []byte(variant), 0o666); err != nil {
				return c, err
			}
		}
	}
	return c, nil
}

// improve runs a command once, and records the run in m if it is the fastest so far. The first header lines of the
// output are not part of the answer.
func (m *measurement) improve(dir string, header int, name string, args ...string) error {
	out, err := os.Create(filepath.Join(dir, "output.tsv"))
	if err != nil {
		return err
	}
	defer out.Close()
	var stderr bytes.Buffer
	cmd := command(dir, name, args...)
	cmd.Stdout, cmd.Stderr = out, &stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s: %w\n%s", name, err, &stderr)
	}
	elapsed := time.Since(start)
	if m.time != 0 && elapsed > m.time {
		return nil
	}
	*m = measurement{time: elapsed, memory: int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)} //nolint:unconvert // its type varies
	if runtime.GOOS != "darwin" {
		m.memory <<= 10
	}
	if _, err := out.Seek(0, 0); err != nil {
		return err
	}
	lines := bufio.NewScanner(out)
	for n := 0; lines.Scan(); n++ {
		if n >= header {
			// Only graft quotes a cell that has a quotation mark, so those marks are left out of the comparison.
			m.rows++
			m.hash += xxhash.Sum64String(strings.ReplaceAll(lines.Text(), `"`, ""))
			m.first = cmp.Or(m.first, lines.Text())
		}
	}
	return lines.Err()
}

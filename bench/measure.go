//go:build unix

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A measurement has the time and the answer of one asking, and the peak memory so far, in bytes.
type measurement struct {
	Time   time.Duration
	Memory int64
	// The rest summarizes the answer. The hash does not depend on the order of the rows.
	Rows  int
	Hash  uint64
	First string
}

// improve keeps the faster of two measurements.
func (m *measurement) improve(other measurement) {
	if m.Time == 0 || other.Time < m.Time {
		*m = other
	}
}

// inSessions asks all the questions in a new Python session of each engine, after those that warm it.
func inSessions(dir string, questions []*question) {
	warmUp := readQuestions("bench/warmup")
	graft := session(dir, "graft", slices.Concat(warmUp, questions))[len(warmUp):]
	duckdb := session(dir, "duckdb", slices.Concat(warmUp, questions))[len(warmUp):]
	for i, q := range questions {
		q.graft.improve(graft[i])
		q.duckdb.improve(duckdb[i])
	}
}

func session(dir, engine string, questions []*question) (measurements []measurement) {
	input, err := json.Marshal(questions)
	check(err)
	var output bytes.Buffer
	cmd := command(dir, "python3", absolute("bench/session.py"), engine)
	cmd.Env = append(cmd.Environ(), "PYTHONPATH="+absolute("python/src"))
	cmd.Stdin, cmd.Stdout = bytes.NewReader(input), &output
	run(cmd)
	check(json.Unmarshal(output.Bytes(), &measurements))
	return measurements
}

// inProcesses asks each question in a process of its own. DuckDB tries it on one thread, and on all.
func inProcesses(dir string, questions []*question) {
	for _, q := range questions {
		rules, err := os.CreateTemp(dir, "*.dl") // beside the tables that it may read
		check(err)
		_, err = rules.WriteString(q.Rules)
		check(cmp.Or(err, rules.Close()))
		q.graft.improve(process(command(dir, absolute(binary), "run", "--db", q.Store, rules.Name()), 1))
		check(os.Remove(rules.Name()))
		for _, threads := range []int{1, runtime.NumCPU()} {
			sql := fmt.Sprintf("SET threads = %d; COPY (%s\n) TO '/dev/stdout' (%s, USE_TMP_FILE false)", threads, q.SQL, plainTSV)
			q.duckdb.improve(process(command(dir, "duckdb", "-bail", "-readonly", "bench.duckdb", "-c", sql), 0))
		}
	}
}

// process runs a command once. The first header lines of its output are not part of the answer.
func process(cmd *exec.Cmd, header int) measurement {
	out, err := os.CreateTemp("", "*.tsv")
	check(err)
	defer os.Remove(out.Name())
	defer out.Close()
	cmd.Stdout = out
	start := time.Now()
	run(cmd)
	m := measurement{Time: time.Since(start), Memory: int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)} //nolint:unconvert // its type varies
	if runtime.GOOS != "darwin" {
		m.Memory <<= 10
	}
	_, err = out.Seek(0, 0)
	check(err)
	lines := bufio.NewScanner(out)
	for n := 0; lines.Scan(); n++ {
		if n >= header {
			// Only graft quotes a cell that has a quotation mark, so those marks are left out of the comparison.
			m.Rows++
			m.Hash += xxhash.Sum64String(strings.ReplaceAll(lines.Text(), `"`, ""))
			m.First = cmp.Or(m.First, lines.Text())
		}
	}
	check(lines.Err())
	return m
}

func command(dir, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	return cmd
}

// run runs a command, and ends the program with the command's messages if it fails.
func run(cmd *exec.Cmd) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	if err := cmd.Run(); err != nil {
		log.Fatalf("%s: %v\n%s", cmd, err, &stderr)
	}
}

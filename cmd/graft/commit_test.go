//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// folderWithCorpus returns a folder with a store that has the corpus big, its file, and rules that change each of its records.
func folderWithCorpus(t *testing.T, records int) string {
	var corpus strings.Builder
	for i := range records {
		fmt.Fprintf(&corpus, "rivers in s%d\tanswer(river(loc_2(stateid(s%[1]d))))\n", i)
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "big.tsv"), corpus.String())
	writeFile(t, filepath.Join(dir, "count.dl"), "rewritten(D, answer(count(X))) :- meaning(D, answer(X)).\n"+
		"augmented(Longer, M) :- text(D, Text), string_concat(\"the \", Text, Longer), meaning(D, M).\n")
	graftIn(t, dir, "load", "big", "big.tsv")
	return dir
}

func commandIn(t *testing.T, dir, line string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "graft", append(strings.Fields(line), "--db", "graft.db")...)
	cmd.Dir = dir
	return cmd
}

// stateIn describes the corpora and the files of a folder.
func stateIn(t *testing.T, dir string) string {
	corpora, err := commandIn(t, dir, "list").Output()
	if err != nil {
		t.Fatal(err)
	}
	files, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(string(corpora), files)
}

func TestACommandChangesSomethingJustIfItSucceeds(t *testing.T) {
	for _, line := range []string{
		"load more big.tsv",
		"drop big",
		"split big",
		"induce big",
		"export big -o new.tsv",
		"augment count.dl --in big -o new.tsv",
		"rewrite count.dl --in big -o new.tsv --into more",
	} {
		t.Run(line, func(t *testing.T) {
			dir := folderWithCorpus(t, 200)
			before := stateIn(t, dir)
			for timeout := 200 * time.Microsecond; ; timeout += timeout / 2 {
				output, err := commandIn(t, dir, fmt.Sprint(line, " --timeout ", timeout)).CombinedOutput()
				if changed := stateIn(t, dir) != before; changed != (err == nil) || err != nil && !strings.Contains(string(output), "timed out") {
					t.Fatalf("within %v: changed is %v, with %v: %s", timeout, changed, err, output)
				}
				if err == nil {
					break
				}
			}
		})
	}
}

func TestAStoredRewriteSurvivesAnInterruptedReport(t *testing.T) {
	dir := folderWithCorpus(t, 4000) // whose list of changes fills a pipe
	cmd := commandIn(t, dir, "rewrite count.dl --in big --into more")
	changes, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := changes.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	time.Sleep(3 * time.Second) // longer than an interrupted command is given to stop
	if _, err := io.Copy(io.Discard, changes); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err != nil || !strings.Contains(stateIn(t, dir), "more") {
		t.Errorf("got %v, and the state %s", err, stateIn(t, dir))
	}
}

func TestOutputThatNobodyReads(t *testing.T) {
	for line, succeeds := range map[string]bool{
		"rewrite count.dl --in big --into more":        true,
		"rewrite count.dl --in big --into more -f tsv": false,
	} {
		dir := folderWithCorpus(t, 10)
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		reader.Close()
		cmd := commandIn(t, dir, line)
		cmd.Stdout = writer
		err = cmd.Run()
		writer.Close()
		if stored := strings.Contains(stateIn(t, dir), "more"); stored != succeeds || (err == nil) != succeeds {
			t.Errorf("%s: got %v, and stored is %v", line, err, stored)
		}
	}
}

// The rules are cheap, so only the corpus in memory can pass the limit.
func TestRewriteObeysTheLimitOnMemory(t *testing.T) {
	dir := folderWithCorpus(t, 100_000)
	writeFile(t, filepath.Join(dir, "one.dl"), "rewritten(D, answer(all)) :- token(D, _, s7).\n")
	before := stateIn(t, dir)
	output, err := commandIn(t, dir, "rewrite one.dl --in big -o new.tsv --into more --max-memory 4MB").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "memory limit") || stateIn(t, dir) != before {
		t.Errorf("got %v: %s", err, output)
	}
}

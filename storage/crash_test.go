//go:build linux || darwin

package storage

import (
	"bufio"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"
)

var kills = flag.Int("kills", 30, "how many writers to kill")

// The test binary is also the other process, when the environment gives it a role.
func TestMain(m *testing.M) {
	role := os.Getenv("GRAFT_TEST_ROLE")
	if role == "" {
		os.Exit(m.Run())
	}
	s := File(os.Args[1]).(*file)
	s.transactionSize = 16 << 10
	n, _ := strconv.Atoi(os.Args[2])
	var err error
	switch role {
	case "writer":
		for ; err == nil; n++ {
			step := stepOf(n)
			fmt.Println(n)
			err = step(s)
		}
	case "cramped":
		err = errors.Join(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(n), Max: uint64(n)}), stepOf(1)(s))
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

func play(t *testing.T, role, path string, n int) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), os.Args[0], path, strconv.Itoa(n))
	cmd.Env = append(os.Environ(), "GRAFT_TEST_ROLE="+role)
	return cmd
}

// corporaAfter returns the state after step n of a history that loads, replaces two at once, and drops.
func corporaAfter(n int) []*Corpus {
	seed := uint64(n - n%3/2)
	return []*Corpus{randomCorpus("a", seed, 4), randomCorpus("b", seed, 6)}[:1+n%3%2]
}

func stepOf(n int) func(Store) error {
	if n%3 == 2 {
		return func(s Store) error { return s.Drop(context.Background(), "b") }
	}
	corpora := corporaAfter(n)
	return func(s Store) error { return s.Put(context.Background(), true, corpora...) }
}

func TestKillLeavesOldOrNew(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 7))
	var path string
	next, undone := 0, 0
	for kill := range *kills {
		delay := time.Duration(r.IntN(20_000)) * time.Microsecond
		if kill%5 == 0 {
			path = tempPath(t)
			next = 0
			delay /= 10
		}
		writer := play(t, "writer", path, next)
		out, err := writer.StdoutPipe()
		succeed(t, err)
		succeed(t, writer.Start())
		begun := -1
		for lines := bufio.NewScanner(out); lines.Scan(); {
			if begun < 0 {
				time.AfterFunc(delay, func() { _ = writer.Process.Kill() })
			}
			begun, err = strconv.Atoi(lines.Text())
			if err != nil {
				t.Fatalf("the writer says: %s", lines.Text())
			}
		}
		_ = writer.Wait() // it was killed

		got, err := stateOf(File(path))
		if begun == 0 && errors.Is(err, ErrNoStore) {
			undone++
			continue
		}
		succeed(t, err)
		next = begun + 1
		if done, _ := digest(corporaAfter(begun)...); got != done {
			next = begun
			undone++
		}
		holds(t, File(path), corporaAfter(next-1)...)
		if names := filesBeside(t, path); next > 1 && len(names) > 1 {
			t.Fatalf("drafts remain: %v", names)
		}
	}
	t.Logf("%d of %d kills left the old state, and the rest the new", undone, *kills)
}

func TestFullDiskLeavesOldOrNew(t *testing.T) {
	for _, first := range []bool{true, false} {
		refusals := 0
		for limit := 0; ; limit += 24 << 10 {
			path := tempPath(t)
			if !first {
				succeed(t, stepOf(0)(File(path)))
			}
			out, err := play(t, "cramped", path, limit).Output()
			if err == nil {
				holds(t, File(path), corporaAfter(1)...)
				break
			}
			refusals++
			fail(t, errors.New(string(out)), nil, "cannot write the store "+path)
			if !first {
				holds(t, File(path), corporaAfter(0)...)
			} else if names := filesBeside(t, path); names != nil {
				t.Fatalf("a failed first load left %v", names)
			}
		}
		if refusals < 3 {
			t.Errorf("only %d limits were too low", refusals)
		}
	}
}

func TestReadersDuringAnotherProcess(t *testing.T) {
	path := tempPath(t)
	succeed(t, stepOf(0)(File(path)))
	writer := play(t, "writer", path, 1)
	succeed(t, writer.Start())
	defer func() { _, _ = writer.Process.Kill(), writer.Wait() }()
	for step, seen := 0, 0; seen < 5; time.Sleep(time.Millisecond) {
		got, err := stateOf(File(path))
		succeed(t, err)
		for from := step; ; step++ {
			if want, _ := digest(corporaAfter(step)...); got == want {
				seen += min(1, step-from)
				break
			} else if step > from+3000 {
				t.Fatalf("the writer never made the state %s", got)
			}
		}
	}
}

func TestFileCutShortWhileOpen(t *testing.T) {
	path := tempPath(t)
	succeed(t, stepOf(1)(File(path)))
	v, err := File(path).View(t.Context())
	succeed(t, err)
	defer v.Close()
	_, err = digest(v.Corpora[0])
	succeed(t, err)
	succeed(t, os.Truncate(path, 0))
	for _, c := range v.Corpora {
		fail(t, c.Guard(func() error { _, err := digest(c); return err }), ErrDamaged, path)
	}
}

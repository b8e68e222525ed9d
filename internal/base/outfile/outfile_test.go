package outfile

import (
	"errors"
	"io"
	"os"
	"strings"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/graft/graft/internal/base/textfile"
)

func writing(text string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, want string) {
	t.Helper()
	got, err := textfile.ReadFile(path)
	if got != want || err != nil {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestFailureLeavesTheOldFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("a", nil, writing("old")))
	failure := errors.New("stop")
	err := WriteAll([]string{"a", "b"}, nil, func(w []io.Writer) error {
		must(t, writing(strings.Repeat("new", 1<<20))(w[0]))
		expect(t, "a", "old")
		return failure
	}, nil)
	left, _ := os.ReadDir(".")
	if !errors.Is(err, failure) || len(left) != 1 {
		t.Errorf("got %v, and the files %v", err, left)
	}
	expect(t, "a", "old")
}

func TestAFailedCommitLeavesTheOldFile(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("a", nil, writing("old")))
	failure := errors.New("stop")
	err := WriteAll([]string{"a"}, nil, func(w []io.Writer) error { return writing("new")(w[0]) }, func() error { return failure })
	left, _ := os.ReadDir(".")
	if !errors.Is(err, failure) || len(left) != 1 {
		t.Errorf("got %v, and the files %v", err, left)
	}
	expect(t, "a", "old")
}

func TestRefusals(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("input", nil, writing("data")))
	must(t, os.Link("input", "hard"))
	must(t, os.Symlink("input", "soft"))
	store, err := bbolt.Open("other.db", 0o600, nil)
	must(t, err)
	must(t, store.Close())
	for path, want := range map[string]string{
		"./input":    "will not overwrite input",
		"hard":       "will not overwrite input",
		"soft":       "will not overwrite input",
		"future.db":  "will not overwrite future.db",
		"other.db":   "which is a store",
		".":          "it is a folder",
		"none/a.tsv": "cannot write none/a.tsv",
	} {
		err := Write(path, []string{"", "input", "future.db"}, writing("lost"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", path, err, want)
		}
	}
	expect(t, "input", "data")
}

func TestLinkAndModeSurvive(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("private", nil, 0o600))
	must(t, os.Symlink("private", "link"))
	must(t, Write("link", nil, writing("new")))
	expect(t, "private", "new")
	info, err := os.Stat("private")
	if err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestGzip(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, Write("a.gz", nil, writing("text")))
	expect(t, "a.gz", "text")
	raw, _ := os.ReadFile("a.gz")
	if !strings.HasPrefix(string(raw), "\x1f\x8b") {
		t.Errorf("%q is not gzip", raw)
	}
}

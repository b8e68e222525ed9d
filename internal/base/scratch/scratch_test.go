package scratch

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestPiecesComeBackAndLeaveNoFile(t *testing.T) {
	folder := t.TempDir()
	s := New(folder, 1<<30, 10)
	texts, pieces := []string{"kept", "", "too long to keep", "later"}, []Piece(nil)
	for _, text := range texts {
		pieces = append(pieces, s.Put([]byte(text)))
	}
	for i, p := range pieces {
		got := string(s.Get(p))
		if got != texts[i] || p.Len() != int64(len(got)) {
			t.Errorf("piece %d is %q", i, got)
		}
	}
	if s.size == 0 || s.Err() != nil {
		t.Errorf("the file has %d bytes, %v", s.size, s.Err())
	}
	s.Close()
	entries, _ := os.ReadDir(folder)
	if len(entries) > 0 {
		t.Errorf("%v is left", entries)
	}
}

func TestFailureIsRemembered(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "absent")
	s := New(folder, 1<<30, 0)
	got := s.Get(s.Put([]byte("data")))
	if string(got) != "data" {
		t.Errorf("the piece is %q", got)
	}
	err := s.Check(0)
	if err == nil || !strings.HasPrefix(err.Error(), "cannot use a temporary file in "+folder) {
		t.Errorf("the error is %v", err)
	}
}

func TestOnlyLiveMemoryCounts(t *testing.T) {
	s := New("", 8<<20, 0)
	live := make([]byte, 16<<20)
	err := s.Check(0)
	if !errors.Is(err, ErrNoMemory) {
		t.Errorf("past the limit: %v", err)
	}
	runtime.KeepAlive(live)
	within, past := s.Check(1<<20), s.Check(16<<20)
	if within != nil || past == nil {
		t.Errorf("asking for a little gives %v, and for too much %v", within, past)
	}
}

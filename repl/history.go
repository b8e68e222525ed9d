package repl

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const historyLength = 1000

// A history is the latest entries, each on one line, and the file that keeps them.
// Several shells may share the file.
type history struct {
	path    string
	entries []string
}

// historyPath returns GRAFT_HISTORY or ~/.graft_history.
func historyPath() string {
	if path := os.Getenv("GRAFT_HISTORY"); path != "" {
		return path
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return os.DevNull
	}
	return filepath.Join(home, ".graft_history")
}

// load reads the file, and shortens it once it has grown to twice what is recalled.
func (h *history) load() error {
	text, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	all := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	h.entries = all[max(0, len(all)-historyLength):]
	if len(all) > 2*historyLength {
		return os.WriteFile(h.path, []byte(strings.Join(h.entries, "\n")+"\n"), 0o600)
	}
	return err
}

// add records an entry. After one failure to write the file, it stops trying.
func (h *history) add(entry string) error {
	entry = withSigns(strings.TrimSpace(entry))
	if entry == "" || len(h.entries) > 0 && h.entries[len(h.entries)-1] == entry {
		return nil
	}
	h.entries = append(h.entries[max(0, len(h.entries)+1-historyLength):], entry)
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		h.path = os.DevNull
		return err
	}
	_, err = file.WriteString(entry + "\n")
	return errors.Join(err, file.Close())
}

// Package rulefile finds the files that a program names: rule files, shipped
// or the user's, and the tables of .input.
package rulefile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/graft/graft/builtins"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/lang/datalog"
)

// Shipped returns the names of the shipped rule files.
func Shipped() []string {
	names, _ := fs.Glob(builtins.Rules(), "*.dl") // the pattern is valid
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".dl")
	}
	return names
}

// opened has the shipped files that are in use, by name, so that each is parsed once.
var opened sync.Map

// Open returns the shipped rule file with that name, or else the file at that
// path. From is the file that names it, or nil.
func Open(from *engine.File, name string) (*engine.File, error) {
	if f, ok := opened.Load(name); ok {
		return f.(*engine.File), nil
	}
	if text, err := fs.ReadFile(builtins.Rules(), name+".dl"); err == nil {
		source := datalog.Source{Name: name + ".dl", Text: textfile.WithLF(string(text))}
		f, _ := opened.LoadOrStore(name, &engine.File{Source: source, Key: name, Library: true})
		return f.(*engine.File), nil
	}
	path := Path(from, name)
	text, err := textfile.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		if near, ok := engine.Nearest(strings.TrimSuffix(name, ".dl"), Shipped()); ok {
			return nil, fmt.Errorf("there is no rule file %s; did you mean the shipped one, %s?", name, near)
		}
		return nil, fmt.Errorf("there is no rule file %s; \"graft rules\" lists the shipped ones", name)
	}
	if err != nil {
		return nil, err
	}
	key, err := filepath.Abs(path)
	if resolved, failure := filepath.EvalSymlinks(key); failure == nil {
		key = resolved
	}
	return &engine.File{Source: datalog.Source{Name: path, Text: text}, Key: key}, err
}

// Path resolves a path that a rule file names: against that file's folder if
// it is there, and otherwise against the current one.
func Path(from *engine.File, name string) string {
	if from == nil || filepath.IsAbs(name) {
		return name
	}
	beside := filepath.Join(filepath.Dir(from.Name), name)
	if _, err := os.Stat(beside); err == nil {
		return beside
	}
	return name
}

package graft

import (
	_ "embed"
	"os"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/internal/rulefile"
	"github.com/graft/graft/lang/datalog"
)

//go:embed examples.dl
var examples string

// openRules is [rulefile.Open], but an installed binary finds the tour in any folder.
func openRules(from *engine.File, name string) (*engine.File, error) {
	_, err := os.Stat(name)
	if err != nil && from == nil && name == "examples.dl" {
		return &engine.File{Source: datalog.Source{Name: name, Text: textfile.WithLF(examples)}, Key: name}, nil
	}
	return rulefile.Open(from, name)
}

package pipe

import (
	"cmp"
	"strings"

	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/console"
)

// An entry describes a command, so that the client needs no list of its own.
type entry struct {
	Usage string `json:"usage"`
	Help  string `json:"help"`
	// Options has the fields by their keywords.
	Options map[string]option `json:"options"`
}

type option struct {
	Field field.Name `json:"field"`
	Help  string     `json:"help"`
}

func manual() map[string]entry {
	entries := map[string]entry{}
	timeout := command.FieldsOf(new(console.Settings)).Lookup("timeout")
	for _, c := range command.All() {
		e := entry{Usage: c.Usage, Help: cmp.Or(c.Help, c.Summary), Options: map[string]option{}}
		for _, f := range append(c.New().Fields, timeout) {
			e.Options[keyword(f.Name)] = option{f.Name, f.Help}
		}
		entries[c.Name()] = e
	}
	return entries
}

// keyword spells a field's name as a keyword argument, which cannot be one of Python's own words.
func keyword(name field.Name) string {
	switch name {
	case "in":
		return "corpora"
	case "set":
		return "params"
	case "samples":
		return "graft.samples()"
	case "as", "for", "from", "with":
		return string(name) + "_"
	}
	return strings.ReplaceAll(string(name), "-", "_")
}

package graft

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/lang/datalog"
)

// A Source is a part of a program: see [RuleFile], [RuleText], [Facts], [Func] and [NoFiles].
type Source struct {
	add          func(*compilation) error
	forbidsFiles bool
}

type compilation struct {
	engine.Config
	files        []*engine.File
	paths        []string
	forbidsFiles bool
	// compiled is its result, and isKept is set if a later compilation of the same texts may share that.
	compiled *engine.Program
	isKept   bool
}

// RuleFile is the shipped rule file with that name, or else the file at that path.
func RuleFile(nameOrPath string) Source {
	return Source{add: func(c *compilation) error {
		f, err := c.Use(nil, nameOrPath)
		c.files = append(c.files, f)
		return err
	}}
}

// RuleText is a rule file given as text. Errors cite it by name.
func RuleText(name, text string) Source {
	return Source{add: func(c *compilation) error {
		c.files = append(c.files, &engine.File{Source: datalog.Source{Name: name, Text: text}, Key: fmt.Sprint("text ", len(c.files))})
		return nil
	}}
}

// NoFiles makes a program that cannot read a file or tell whether one exists, wherever it stands among the
// sources. It is for rules that someone else wrote. They may still use the shipped rule files, the samples
// and the installed WordNet, whose place no rule can choose.
func NoFiles() Source {
	return Source{add: func(*compilation) error { return nil }, forbidsFiles: true}
}

// Facts is a relation with the given rows, which every file of the program sees.
func Facts(name string, arity int, rows ...[]Value) Source {
	return Source{add: func(c *compilation) error {
		for _, row := range rows {
			if len(row) != arity {
				return fmt.Errorf("a row of %s/%d has %d values", name, arity, len(row))
			}
		}
		c.Tables = append(c.Tables, engine.Table{Name: name, Arity: arity, Rows: func(pool *value.Pool) ([]value.Value, error) {
			return appendWords(nil, pool, slices.Concat(rows...))
		}})
		return nil
	}}
}

// Func is a predicate written in Go, which every file of the program sees.
//
// The pattern has a + for each argument that must be bound, and a - for each
// that solve computes. Solve gets the former, and calls yield with the latter
// for each solution, until yield returns false. It runs on several goroutines,
// in no set order and perhaps on inputs that other goals go on to reject, so it
// must be a pure function. Its inputs are valid only until it returns.
func Func(name, pattern string, solve func(inputs []Value, yield func(outputs ...Value) bool) error) Source {
	mode := engine.Mode{Pattern: pattern, Rows: 1.5, Cost: 300, Solve: func(c *engine.Call) error {
		from := &space{pool: c.Pool}
		from.bank, _ = c.Database().(*bank.Bank)
		var inputs []Value
		for i, a := range c.Args {
			if pattern[i] == '+' {
				inputs = append(inputs, Value{word: a, space: from})
			}
		}
		var failure error
		tested := false
		err := solve(inputs, func(outputs ...Value) bool {
			if failure == nil {
				c.Values, failure = appendWords(c.Values[:0], c.Pool, outputs)
			}
			if failure != nil || tested {
				return false
			}
			tested = len(outputs) == 0 // a test holds once
			return c.Yield(c.Values...) && !tested
		})
		if err != nil {
			return err
		}
		return failure
	}}
	if !strings.Contains(pattern, "-") {
		mode.Rows = 0
	}
	return Source{add: func(c *compilation) error {
		if strings.Trim(pattern, "+-") != "" {
			return fmt.Errorf("the pattern of %s, %q, has more than + and - in it", name, pattern)
		}
		c.Builtins = append(c.Builtins, engine.Builtin{Name: name, Params: strings.Split(pattern, ""), Modes: []engine.Mode{mode}})
		return nil
	}}
}

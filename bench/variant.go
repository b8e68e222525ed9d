//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/graft/graft/lang/datalog"
)

// rewrite returns rules that mean the same: every body is shuffled and, for an
// odd seed, the first few goals of each move into a helper rule.
func rewrite(rules string, seed uint64) (string, error) {
	file, err := datalog.Parse(&datalog.Source{Text: rules})
	if err != nil {
		return "", err
	}
	random := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i, s := range file.Statements {
		if c, ok := s.(*datalog.Clause); ok {
			random.Shuffle(len(c.Body), func(i, j int) { c.Body[i], c.Body[j] = c.Body[j], c.Body[i] })
			if seed%2 == 1 && len(c.Body) > 1 {
				fmt.Fprintln(&text, extract(c, 1+random.IntN(len(c.Body)-1), fmt.Sprint("helper", i)))
			}
		}
		fmt.Fprintln(&text, s)
	}
	return text.String(), nil
}

// extract replaces the first n goals of c by a call of the rule that it returns.
func extract(c *datalog.Clause, n int, name string) *datalog.Clause {
	head := &datalog.Atom{Name: name}
	rest := slices.Concat(datalog.Body{c.Head}, c.Body[n:])
	for _, v := range variables(c.Body[:n], true) {
		if slices.Contains(variables(rest, true), v) && slices.Contains(variables(slices.Concat(rest, c.Body), false), v) {
			head.Args = append(head.Args, &datalog.Variable{Name: v})
		}
	}
	helper := &datalog.Clause{Head: head, Body: c.Body[:n]}
	c.Body = slices.Concat(datalog.Body{head}, c.Body[n:])
	return helper
}

// variables returns the names of the variables in body. It looks inside negations and aggregates only if inner is
// set.
func variables(body datalog.Body, inner bool) (names []string) {
	for _, g := range body {
		datalog.Walk(g, func(n datalog.Node) bool {
			switch n := n.(type) {
			case *datalog.Variable:
				if n.Name != "_" && !slices.Contains(names, n.Name) {
					names = append(names, n.Name)
				}
			case *datalog.Not, *datalog.Aggregate:
				return inner
			}
			return true
		})
	}
	return names
}

package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
)

func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err) // there is no such flag
	}
}

// A choice is a flag whose value is one of some words.
type choice struct {
	chosen *string
	words  []string
}

// choiceFlag gives a command such a flag. Its usage has %s where the words go.
func choiceFlag(cmd *cobra.Command, chosen *string, name, shorthand, usage string, words ...string) {
	cmd.Flags().VarP(choice{chosen, words}, name, shorthand, fmt.Sprintf(usage, strings.Join(words, ", ")))
	completeFlag(cmd, name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp))
}

func (c choice) Type() string   { return "string" }
func (c choice) String() string { return *c.chosen }

func (c choice) Set(word string) error {
	if word != "" && !slices.Contains(c.words, word) {
		return fmt.Errorf("choose from %s", strings.Join(c.words, ", "))
	}
	*c.chosen = word
	return nil
}

// parameters is the flag --set.
type parameters []string

func (p *parameters) Type() string   { return "NAME=VALUE" }
func (p *parameters) String() string { return strings.Join(*p, " ") }

func (p *parameters) Set(text string) error {
	if !strings.Contains(text, "=") {
		return errors.New("write NAME=VALUE")
	}
	*p = append(*p, text)
	return nil
}

// A byteSize is a flag such as 2GB.
type byteSize int64

func (s *byteSize) Type() string   { return "SIZE" }
func (s *byteSize) String() string { return strconv.FormatInt(int64(*s), 10) }

func (s *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n < humanize.MByte || n > math.MaxInt64 {
		return errors.New("write a size of at least 1MB, such as 500MB or 2GB")
	}
	*s = byteSize(n)
	return nil
}

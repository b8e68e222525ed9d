package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/graft/graft"
)

// store returns the store that --db names, which need not exist.
func (a *app) store() (*graft.DB, error) { return graft.Open(a.storePath) }

// db returns what a command should work on: the store, or the samples if
// they were asked for or the REPL has no store.
func (a *app) db() (*graft.DB, error) {
	store, err := a.store()
	if err == nil && (a.useSamples || a.shell != nil && !store.Exists()) {
		return a.samples()
	}
	return store, err
}

// corpusNames completes an argument or flag with the names of corpora.
func (a *app) corpusNames(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var names []string
	if db, err := a.db(); err == nil {
		stored, _ := db.Corpora(cmd.Context()) // with no store there is nothing to offer
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, c := range stored {
			names = append(names, earlier+c.Name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

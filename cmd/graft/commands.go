package main

import "github.com/spf13/cobra"

// commands defines the subcommands, for the command line and the REPL alike,
// in the order in which help lists them.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.loadCommand(),
		a.listCommand(),
		a.dropCommand(),
		a.checkCommand(),
		a.queryCommand(),
		a.runCommand(),
		a.whyCommand(),
		a.whyNotCommand(),
		a.rulesCommand(),
		a.augmentCommand(),
		a.scoreCommand(),
		a.splitCommand(),
		a.exportCommand(),
		a.induceCommand(),
		a.showCommand(),
	}
}

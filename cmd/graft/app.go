package main

import (
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/console"
	"github.com/graft/graft/internal/front/pipe"
	"github.com/graft/graft/repl"
)

// An app is the command line: a cobra command for each of graft's, and the REPL when none is named.
type app struct {
	console.Console
	// started is set once the command line has been read, and a command has begun.
	started bool
	// tuneHeap returns once the heap is tuned. Only the first call does the work.
	tuneHeap func()
}

// execute runs one command line, and returns the command that it named.
// Whatever fails before that command starts is wrong usage.
func (a *app) execute(ctx context.Context, args []string) (*cobra.Command, error) {
	a.tuneHeap = sync.OnceFunc(memlimit.TuneHeap)
	if len(args) > 0 && (args[0] == "query" || args[0] == "run") {
		go a.tuneHeap() // A small query takes only milliseconds, so tuning overlaps with building the commands.
	}
	root := a.root()
	root.SetArgs(append([]string{}, args...)) // nil would stand for the process's own
	cmd, err := root.ExecuteContextC(ctx)
	if err == nil && !a.started {
		err = strayWord(cmd)
	}
	if err != nil && !a.started {
		err = &command.UsageError{Err: err}
	}
	return cmd, err
}

func (a *app) root() *cobra.Command {
	a.Store = cmp.Or(os.Getenv("GRAFT_DB"), "graft.db")
	var scope command.Scope
	common, own := command.FieldsOf(&a.Settings), command.FieldsOf(&scope)
	root := &cobra.Command{
		Use:   "graft",
		Short: "Query, augment and score corpora of meaning representations, in Datalog",
		Long: `Query, augment and score corpora of meaning representations, in Datalog.

With no command, graft is an interactive shell, or runs piped input as a script.
If there is no store, the shell opens the embedded samples.`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
		PreRunE:       func(*cobra.Command, []string) error { return own.Check() },
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			a.tuneHeap()
			shell := repl.Shell{Console: a.Console, Uses: scope.RuleFiles}
			shell.Inherit(slices.Concat(common, own))
			return shell.Run(cmd.Context())
		},
	}
	root.SetIn(a.Stdin)
	root.SetOut(a.Stdout)
	root.SetErr(a.Stderr)
	a.addFlags(root, root.PersistentFlags(), common)
	a.addFlags(root, root.Flags(), own)
	cobra.EnableCommandSorting = false
	for _, c := range command.All() {
		root.AddCommand(a.subcommand(c.New()))
	}
	root.AddCommand(a.serveCommand())
	root.AddCommand(&cobra.Command{
		Use: "pipe", Short: "Answer the Python package's requests on standard input", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			a.tuneHeap()
			return pipe.Serve(cmd.Context(), a.Stdin, a.Stdout)
		},
	})
	return root
}

func (a *app) subcommand(form *command.Form) *cobra.Command {
	cmd := &cobra.Command{
		Use: form.Usage, Short: form.Summary, Long: form.Help, Example: form.Example,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
			return a.completer(form.Argument(len(args)))(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			a.started = true
			if err := form.SetArguments(args...); err != nil {
				return err
			}
			if !form.Quick {
				a.tuneHeap()
			}
			return a.Run(cmd.Context(), form)
		},
	}
	a.addFlags(cmd, cmd.Flags(), form.Fields)
	return cmd
}

func (a *app) addFlags(cmd *cobra.Command, flags *pflag.FlagSet, fields command.Fields) {
	console.AddFlags(flags, fields)
	for _, f := range fields {
		if !f.IsArgument() {
			_ = cmd.RegisterFlagCompletionFunc(string(f.Name), a.completer(f)) // it fails only for an unknown flag, or a second time
		}
	}
}

// completer returns the function that completes a field, which is nil after the last argument.
func (a *app) completer(f *command.Field) cobra.CompletionFunc {
	if f == nil {
		return cobra.NoFileCompletions
	}
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		words := f.Complete(cmd.Context(), a.Env(), typed)
		if !f.NamesFile() {
			return words, cobra.ShellCompDirectiveNoFileComp
		}
		return words, cobra.ShellCompDirectiveDefault
	}
}

// strayWord reports an unknown word after help or completion, which cobra answers with help and no error.
func strayWord(cmd *cobra.Command) error {
	words := cmd.Flags().Args()
	if cmd.Name() == "help" {
		_, _, err := cmd.Root().Find(words)
		return err
	}
	if cmd.Name() == "completion" {
		return cobra.NoArgs(cmd, words)
	}
	return nil
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/graft/graft/internal/base/memlimit"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/server"
)

const (
	defaultPort    = 4723
	defaultTimeout = 30 * time.Second
)

// serveOptions are the flags of graft serve.
type serveOptions struct {
	Port      int          `name:"port" value:"N" min:"0" help:"listen on port N, or any free one for 0 (default: 4723 if it is free)"`
	MaxMemory command.Size `name:"max-memory" value:"SIZE" help:"stop a query that needs more than this (default: an eighth of the machine's, at most 1GiB)"`
	TrustHost []string     `name:"trust-host" value:"HOST" help:"also answer through a proxy of this name, such as JupyterHub's; may be repeated"`
	Prefix    string       `name:"prefix" value:"PATH" help:"serve the page under this PATH, for a proxy that passes its own path on"`
}

// serveCommand returns graft serve, which is a front end to the commands, as the REPL is.
func (a *app) serveCommand() *cobra.Command {
	options := serveOptions{Port: defaultPort}
	fields := command.FieldsOf(&options)
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Search the corpora in a browser",
		Long: `Serve a page for searching the corpora, on 127.0.0.1, and print its address.
The address has a secret token, without which the server answers no query.

It only reads. If there is no store, it opens the embedded samples.
--timeout limits each query, and is 30s by default. Ctrl-C ends the server.`,
		Args:    cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error { return fields.Check() },
		RunE: func(cmd *cobra.Command, _ []string) error {
			a.started = true
			return a.serve(cmd.Context(), options, fields.Lookup("port").Given != nil)
		},
	}
	a.addFlags(cmd, cmd.Flags(), fields)
	cmd.AddCommand(&cobra.Command{Use: "worker", Hidden: true, RunE: func(cmd *cobra.Command, _ []string) error {
		a.started = true
		memlimit.TuneHeap()
		return server.Work(cmd.Context(), a.Stdin, a.Stdout)
	}})
	return cmd
}

func (a *app) serve(ctx context.Context, options serveOptions, portIsChosen bool) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	prefix, err := server.CleanPrefix(options.Prefix)
	if err != nil {
		return &command.UsageError{Err: err}
	}
	trusted := make([]string, len(options.TrustHost))
	for i, address := range options.TrustHost {
		trusted[i], err = server.CleanHost(address)
		if err != nil {
			return &command.UsageError{Err: err}
		}
	}
	listener, err := server.Listen(ctx, options.Port)
	if err != nil && !portIsChosen {
		listener, err = server.Listen(ctx, 0)
	}
	if err != nil {
		return err
	}
	// No flag sets the secret, since every user of a machine can see its command lines.
	secret := rand.Text()
	fmt.Fprintln(a.Stdout, server.Address(listener, prefix, secret))
	return server.Serve(ctx, listener, secret, server.Config{
		Store: a.Store, UseSamples: a.UseSamples, Worker: []string{self, "serve", "worker"},
		TrustedHosts: trusted, Prefix: prefix,
		Timeout: cmp.Or(max(a.Timeout, 0), defaultTimeout),
		// Several queries may run at once, so each gets a part of what a lone one would.
		MaxMemory: cmp.Or(int64(options.MaxMemory), memlimit.Default()/4),
	})
}

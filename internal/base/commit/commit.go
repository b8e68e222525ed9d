// Package commit settles the race between a command's change and its interruption.
//
// A command that fails must have changed nothing, and one that has changed something must not be reported
// as interrupted. So the code that makes a change visible first calls [Begin], and a front end
// that is about to give up on a command first asks [Gate.Passed].
package commit

import (
	"context"
	"sync"
)

// A Gate records whether a command has begun to commit.
type Gate struct {
	mu     sync.Mutex
	passed bool
}

type gateKey struct{}

// WithGate returns a context in which [Begin] passes the returned gate.
func WithGate(ctx context.Context) (context.Context, *Gate) {
	g := new(Gate)
	return context.WithValue(ctx, gateKey{}, g), g
}

// Begin returns the context's error if it is done. Otherwise the caller must finish its change, whatever becomes of the context.
func Begin(ctx context.Context) error {
	g, ok := ctx.Value(gateKey{}).(*Gate)
	if !ok {
		return ctx.Err()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	g.passed = true
	return nil
}

// Passed reports whether [Begin] has succeeded. Once the context is done, the answer no longer changes.
func (g *Gate) Passed() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.passed
}

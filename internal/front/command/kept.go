package command

import (
	"context"
	"fmt"

	"github.com/graft/graft"
)

// Kept is what a shell keeps from one query to the next, so that the same rules are not compiled and planned again.
// It holds nothing that depends on a file. The zero value is ready to use.
type Kept struct {
	rules   string // all that the program was compiled from
	program *graft.Program
	// session is one of that program on the samples. A session on a store's file would keep writers out.
	scope   string
	session *graft.Session
}

// kept returns what the call's shell keeps, or something to throw away if there is no shell.
func (c *call) kept() *Kept {
	if c.Shell == nil || c.Shell.Kept == nil || c.Sources != nil || c.Texts != nil {
		return new(Kept)
	}
	return c.Shell.Kept
}

// compile returns the program of some sources, which rules identifies.
func (k *Kept) compile(rules string, sources []graft.Source) (*graft.Program, error) {
	if k.program != nil && k.rules == rules {
		return k.program, nil
	}
	*k = Kept{}
	program, err := graft.Compile(sources...)
	if err == nil && len(program.Files()) == 0 && !program.HasCorpora() {
		k.rules, k.program = rules, program
	}
	return program, err
}

// borrow returns a session of program that the caller must not close, or nil if none can be kept.
func (s Scope) borrow(ctx context.Context, c *call, program *graft.Program) (*graft.Session, error) {
	k := c.kept()
	db, err := c.DB()
	if err != nil || k.program != program || db.Path() != "" {
		return nil, err
	}
	parameters := map[string]string{}
	for name, value := range s.Parameters {
		parameters[name] = value.Kind().String() + " " + value.String()
	}
	if scope := fmt.Sprintf("%q %q %d %d", s.In, parameters, s.MaxMemory, s.Cores); k.session == nil || k.scope != scope {
		k.scope = scope
		k.session, err = db.Session(ctx, program, s.options()...)
	}
	return k.session, err
}

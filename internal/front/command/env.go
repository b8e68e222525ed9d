package command

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"sync"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/front/render"
)

// An Env is what a front end provides to a command.
type Env struct {
	// Store is the path of the store, and UseSamples puts the embedded samples in its place.
	Store      string
	UseSamples bool
	// Shell is set if an interactive shell runs the command.
	Shell *Shell
	// Sources are part of every program that a command compiles.
	Sources []graft.Source
	// Stdin is the file that a request calls "-". Stdout takes the records of
	// export and augment if the request names no file, and is shown on Screen.
	Stdin  io.Reader
	Stdout io.Writer
	Screen render.Screen
	// Texts are files that the front end holds in memory. Their names stand for them wherever a corpus or rules are read.
	Texts map[string][]byte
	// Spell writes the name of a field in a warning, as the front end's user would.
	Spell func(field.Name) string
	// Warn, if set, is told of each warning as it arises.
	Warn func(string)
	// Progress, if set, is where to show how far long work has got.
	Progress io.Writer
}

// A Shell is what commands inherit from an interactive shell.
type Shell struct {
	// Rules is the text of a rule file, which goes by the name [Session].
	Rules string
	// Format is that of tables which go to no file, unless the request chooses one.
	Format render.Format
}

// Session is the name of a shell's own rules, wherever a rule file is named.
const Session = "session"

// samples are built when they are first needed. They are part of the binary, so an error would be a bug in graft.
var samples = sync.OnceValue(func() *graft.DB {
	db, err := graft.Samples()
	if err != nil {
		panic(err)
	}
	return db
})

// inPlaceOf returns what a command works on: the store, or the samples if they were asked for or a shell has no store.
func (e Env) inPlaceOf(store *graft.DB) *graft.DB {
	if e.UseSamples || e.Shell != nil && !store.Exists() {
		return samples()
	}
	return store
}

// DB returns what a command would work on now.
func (e Env) DB() (*graft.DB, error) {
	store, err := graft.Open(e.Store)
	if err != nil {
		return nil, err
	}
	return e.inPlaceOf(store), nil
}

// Corpora returns [Env.DB] with the corpora that it has.
func (e Env) Corpora(ctx context.Context) (*graft.DB, []graft.Corpus, error) {
	db, err := e.DB()
	if err != nil {
		return nil, nil, err
	}
	stored, err := db.Corpora(ctx)
	return db, stored, err
}

// inputs returns the files at paths, where - is standard input.
func (e Env) inputs(paths ...string) []graft.Input {
	inputs := make([]graft.Input, len(paths))
	for i, path := range paths {
		inputs[i].Path = path
		if path == "-" {
			inputs[i] = graft.Input{Path: "stdin", Reader: e.Stdin}
		} else if text, ok := e.Texts[path]; ok {
			inputs[i].Reader = bytes.NewReader(text)
		}
	}
	return inputs
}

func (e Env) progress(label string) *render.Progress {
	return render.StartProgress(cmp.Or(e.Progress, io.Discard), label)
}

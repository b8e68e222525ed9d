package graft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"syscall"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/job/ask"
	"github.com/graft/graft/internal/job/edit"
)

// RewriteOptions say where [DB.Rewrite] puts its records. With none set, it only reports the changes.
type RewriteOptions struct {
	// Format, Path and Writer are as in [ExportOptions].
	Format, Path string
	Writer       io.Writer
	// Into, if set, is a name to store the records under. Replace allows overwriting a corpus of that name.
	Into    string
	Replace bool
}

// A RewriteSummary tells what was changed and written.
type RewriteSummary struct {
	Records int
	Changes []Change
	Paths   []string
	// Warnings tell of likely slips in the rules, as [Rows.Hints] does, and of what the file has no room for.
	Warnings []string
}

// A Change has the id of a record, and its meaning before and after.
type Change struct{ ID, Before, After string }

// Rewrite writes every record of a corpus, changed as the program says. The program
// derives removed(Fact) and added(Fact), whose facts are terms such as role(V, "Agent", X),
// or rewritten(Doc, Meaning). If an edit conflicts with another or breaks a meaning,
// the error names the document. After any error, no file is written and no corpus stored.
// [MaxMemory] limits the whole rewrite, which holds the corpus in memory.
func (db *DB) Rewrite(ctx context.Context, p *Program, name string, options RewriteOptions, session ...Option) (*RewriteSummary, error) {
	settings := settingsOf(session)
	ctx, stop := engine.WithMemoryLimit(ctx, settings.memoryLimit)
	defer stop()
	summary, err := db.rewrite(ctx, p, name, options, settings)
	return summary, ask.ExplainLimit(ctx, err)
}

func (db *DB) rewrite(ctx context.Context, p *Program, name string, options RewriteOptions, settings settings) (_ *RewriteSummary, err error) {
	var out format.Output
	writes := options.Path != "" || options.Writer != nil
	if writes {
		out, err = db.output(ctx, options.Format, options.Path, options.Writer, p.Files())
		if err != nil {
			return nil, err
		}
	}
	if options.Into != "" {
		if err := db.admit(ctx, options.Replace, options.Into); err != nil {
			return nil, err
		}
	}
	s, err := db.scope(ctx, p, []string{name})
	if err != nil {
		return nil, err
	}
	summary := new(RewriteSummary)
	rules := p.rules(settings)
	rules.Hint = (*ask.Warnings)(&summary.Warnings).Add
	corpus, err := edit.Rewrite(ctx, rules, s.corpora[0], func(id, before, after string) {
		summary.Changes = append(summary.Changes, Change{id, before, after})
	})
	err = cmp.Or(err, s.close()) // now, since the store cannot be written while it is read
	if err != nil {
		return nil, err
	}
	summary.Records = len(corpus.Records)
	summary.Paths = out.Paths()
	if options.Format == "" {
		out.Layout = format.DefaultLayout(out.Path, corpus.Spelling)
	}
	if err := db.deliver(ctx, corpus, out, options); err != nil {
		return nil, err
	}
	if writes && slices.ContainsFunc(corpus.Records, out.Layout.Drops) {
		summary.Warnings = append(summary.Warnings, fmt.Sprintf("the %s layout has no room for the fields or spans of %s; jsonl and csv keep them", out.Layout, name))
	}
	return summary, nil
}

// deliver writes and stores a rewritten corpus, as far as the options ask. A file is put
// in place only once the corpus is stored, so that a failure of either step leaves neither.
func (db *DB) deliver(ctx context.Context, corpus *corpora.Corpus, out format.Output, options RewriteOptions) error {
	store := func() error { return db.put(ctx, options.Replace, ask.Named{Name: options.Into, Corpus: corpus}) }
	switch {
	case options.Path == "" && options.Writer == nil && options.Into == "":
		return nil
	case options.Path == "" && options.Writer == nil:
		return store()
	case options.Into == "":
		return format.Write(out, corpus.Spelling, corpus.All(ctx))
	}
	out.Commit = store
	err := format.Write(out, corpus.Spelling, corpus.All(ctx))
	// A broken pipe usually counts as success, as with head. Here it has kept the corpus from being stored.
	if errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("the output was closed before its end, so %s was not stored", options.Into)
	}
	if err == nil && options.Path == "" {
		return store()
	}
	return err
}

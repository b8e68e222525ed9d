package graft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/internal/base/textdiff"
	"github.com/graft/graft/internal/base/textfile"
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
	// Brief leaves Before and After out of each [Change], which together may be twice the size of the corpus.
	Brief bool
}

// A RewriteSummary tells what was changed and written.
type RewriteSummary struct {
	Records int
	Changes []Change
	Paths   []string
	// Warnings tell of likely slips in the rules, as [Rows.Hints] does, and of what the file has no room for.
	Warnings []string
}

// A Change tells of one record that is changed.
type Change struct {
	// ID and Text are the record's, and Before and After are its whole meaning.
	ID, Text, Before, After string
	// Differences has just what differs in its meaning, its text and its fields.
	Differences []Difference
}

// A Difference is a short passage, before and after. One side is empty if a field or a line is added or removed.
type Difference struct{ Before, After string }

// Rewrite writes every record of a corpus, changed as the program says. The program
// derives removed(Fact) and added(Fact), whose facts are terms such as role(V, "Agent", X),
// or rewritten(Doc, Meaning). If an edit conflicts with another or breaks a meaning,
// the error names the document. After any error, no file is written and no corpus stored.
// If Path has the extension of the one text file that the corpus came from, and no Format is given,
// the new file differs from that one only in what the program has changed.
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
	const little = 8 << 20 // since the records are in memory too
	space := db.scratch(little)
	defer space.Close()
	var (
		source *corpora.Source
		corpus *corpora.Revision
	)
	if options.Path != "" || options.Into != "" {
		source, err = facts.RestoreSource(s.corpora[0], space) // first, while there is memory to spare
	}
	if err == nil {
		corpus, err = edit.Rewrite(ctx, rules, s.corpora[0])
	}
	err = cmp.Or(err, s.close()) // now, since the store cannot be written while it is read
	if err != nil {
		return nil, err
	}
	corpus.Source = source
	summary.Records = len(corpus.Records)
	if options.Format == "" {
		out.Layout = format.DefaultLayout(out.Path, corpus.Spelling)
	}
	inPlace := corpus.Source != nil && options.Format == "" && options.Path != "" &&
		textfile.Extension(options.Path) == textfile.Extension(corpus.Source.Name)
	// A stored result gets a source too if it can, so that it may be rewritten in turn.
	if corpus.Source != nil && (inPlace || options.Into != "") {
		corpus.Source, err = format.Splice(ctx, corpus, space)
		if err != nil && (inPlace || !errors.Is(err, format.ErrCannotSplice)) {
			return nil, err
		} else if err != nil {
			summary.Warnings = append(summary.Warnings, fmt.Sprintf("%s no longer fits the layout of its file, so it will be written afresh", options.Into))
		}
	}
	write := func(out format.Output) error { return format.Write(out, corpus.Spelling, corpus.All(ctx)) }
	if inPlace {
		out.Layout = format.Lines // which is one file, whatever its extension
		write = func(out format.Output) error { return format.WriteSource(out, corpus.Source) }
	} else if writes {
		summary.Warnings = append(summary.Warnings, losses(out, name, corpus.Corpus)...)
	}
	summary.Paths = out.Paths()
	summary.Changes, err = changes(ctx, corpus, options.Brief)
	if err == nil {
		err = db.deliver(ctx, corpus.Corpus, out, write, options)
	}
	if err != nil {
		return nil, err
	}
	return summary, nil
}

func changes(ctx context.Context, corpus *corpora.Revision, brief bool) ([]Change, error) {
	var numbers []int
	for i := range corpus.Records {
		if corpus.IsChanged(i) {
			numbers = append(numbers, i)
		}
	}
	all := make([]Change, len(numbers))
	return all, parallel.For(ctx, len(all), func(i int) error {
		all[i] = changeOf(corpus.Original(numbers[i]), &corpus.Records[numbers[i]])
		if brief {
			all[i].Before, all[i].After = "", ""
		}
		return nil
	})
}

func changeOf(before, after *corpora.Record) Change {
	c := Change{ID: before.ID, Text: before.Text, Before: before.Meaning, After: after.Meaning}
	// An excerpt is copied, or it would keep the whole meaning in memory.
	add := func(label, before, after string) {
		for _, excerpt := range textdiff.Excerpts(before, after) {
			c.Differences = append(c.Differences, Difference{strings.Clone(label + excerpt[0]), strings.Clone(label + excerpt[1])})
		}
	}
	add("", before.Meaning, after.Meaning)
	add("text: ", before.Text, after.Text)
	added := slices.DeleteFunc(slices.Clone(after.Fields), func(f corpora.Field) bool { return slices.Contains(before.Fields, f) })
	for _, f := range before.Fields {
		i := slices.IndexFunc(added, func(other corpora.Field) bool { return other.Key == f.Key })
		switch {
		case slices.Contains(after.Fields, f):
		case i < 0:
			c.Differences = append(c.Differences, Difference{Before: f.Key + ": " + f.Text()})
		default:
			add(f.Key+": ", f.Text(), added[i].Text())
			added = slices.Delete(added, i, i+1)
		}
	}
	for _, f := range added {
		c.Differences = append(c.Differences, Difference{After: f.Key + ": " + f.Text()})
	}
	return c
}

// deliver writes and stores a rewritten corpus, as far as the options ask. A file is put
// in place only once the corpus is stored, so that a failure of either step leaves neither.
func (db *DB) deliver(ctx context.Context, corpus *corpora.Corpus, out format.Output, write func(format.Output) error, options RewriteOptions) error {
	store := func() error { return db.put(ctx, options.Replace, ask.Named{Name: options.Into, Corpus: corpus}) }
	switch {
	case options.Path == "" && options.Writer == nil && options.Into == "":
		return nil
	case options.Path == "" && options.Writer == nil:
		return store()
	case options.Into == "":
		return write(out)
	}
	out.Commit = store
	err := write(out)
	// A broken pipe usually counts as success, as with head. Here it has kept the corpus from being stored.
	if errors.Is(err, syscall.EPIPE) {
		return fmt.Errorf("the output was closed before its end, so %s was not stored", options.Into)
	}
	if err == nil && options.Path == "" {
		return store()
	}
	return err
}

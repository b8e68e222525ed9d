package graft

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"syscall"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/corpora/format"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/bank"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/job/edit"
	"github.com/graft/graft/lang/tree"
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
	if cause := context.Cause(ctx); errors.Is(err, context.Canceled) && errors.Is(cause, ErrMemoryLimit) {
		return nil, field.Errorf("rewriting %s: %w; raise it with %s", name, cause, field.Name("max-memory"))
	}
	return summary, err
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
	summary := new(RewriteSummary)
	corpus, edits, err := db.edits(ctx, p, name, settings, summary)
	if err != nil {
		return nil, err
	}
	summary.Records = len(corpus.Records)
	summary.Changes, err = applyEdits(ctx, corpus, edits)
	if err != nil {
		return nil, err
	}
	if err := db.deliver(ctx, corpus, out, options); err != nil {
		return nil, err
	}
	summary.Paths = out.Paths()
	if options.Format == "" {
		out.Layout = format.DefaultLayout(out.Path, corpus.Spelling)
	}
	if writes && slices.ContainsFunc(corpus.Records, out.Layout.Drops) {
		summary.Warnings = append(summary.Warnings, fmt.Sprintf("the %s layout has no room for the fields or spans of %s; jsonl and csv keep them", out.Layout, name))
	}
	return summary, nil
}

// applyEdits changes the records of a corpus. It empties edits as it goes, to free their memory.
func applyEdits(ctx context.Context, corpus *corpora.Corpus, edits map[int][]edit.Edit) (changes []Change, err error) {
	for _, i := range slices.Sorted(maps.Keys(edits)) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		before := corpus.Records[i]
		after, err := edit.Apply(corpus.Spelling, before, edits[i])
		if err != nil {
			return nil, fmt.Errorf("document %s: %w", before.ID, err)
		}
		delete(edits, i)
		corpus.Records[i] = after
		if after.Meaning != before.Meaning {
			changes = append(changes, Change{before.ID, before.Meaning, after.Meaning})
		}
	}
	return changes, nil
}

// deliver writes and stores a rewritten corpus, as far as the options ask. A file is put
// in place only once the corpus is stored, so that a failure of either step leaves neither.
func (db *DB) deliver(ctx context.Context, corpus *corpora.Corpus, out format.Output, options RewriteOptions) error {
	store := func() error { return db.put(ctx, options.Replace, named{options.Into, corpus}) }
	switch {
	case options.Path == "" && options.Writer == nil && options.Into == "":
		return nil
	case options.Path == "" && options.Writer == nil:
		return store()
	case options.Into == "":
		return writeCorpus(ctx, out, options.Format, corpus)
	}
	out.Commit = store
	err := writeCorpus(ctx, out, options.Format, corpus)
	if errors.Is(err, syscall.EPIPE) { // which would pass for a reader that has had enough, and so for success
		return fmt.Errorf("the output was closed before its end, so %s was not stored", options.Into)
	}
	if err == nil && options.Path == "" {
		return store()
	}
	return err
}

var editGoals = []struct {
	action edit.Action
	arity  int
	goal   string
}{
	{edit.Removed, 1, "removed(Fact)"},
	{edit.Added, 1, "added(Fact)"},
	{edit.Rewritten, 2, "rewritten(Doc, Meaning)"},
}

// edits returns a corpus, and the edits that p derives for it, by the index of their record. It adds its hints to the summary.
func (db *DB) edits(ctx context.Context, p *Program, name string, settings settings, summary *RewriteSummary) (*corpora.Corpus, map[int][]edit.Edit, error) {
	s, err := db.scope(ctx, p, []string{name})
	if err != nil {
		return nil, nil, err
	}
	defer s.close()
	session, err := p.sessionOn(s.corpora, settings)
	if err != nil {
		return nil, nil, err
	}
	edits, defined := map[int][]edit.Edit{}, false
	for _, g := range editGoals {
		if !slices.ContainsFunc(p.Predicates(), func(d Predicate) bool { return d.Name == string(g.action) && len(d.Params) == g.arity }) {
			continue
		}
		defined = true
		query, err := p.Prepare(g.goal)
		if err != nil {
			return nil, nil, err
		}
		rows, err := session.Run(ctx, query)
		if err != nil {
			return nil, nil, err
		}
		for _, hint := range rows.Hints() {
			if !slices.Contains(summary.Warnings, hint) {
				summary.Warnings = append(summary.Warnings, hint)
			}
		}
		if err := bank.Guard(func() error { return collectEdits(ctx, edits, g.action, rows) }); err != nil {
			return nil, nil, err
		}
	}
	if !defined {
		return nil, nil, errors.New("the rules must define removed(Fact), added(Fact) or rewritten(Doc, Meaning)")
	}
	corpus, err := facts.Restore(ctx, s.corpora[0])
	return corpus, edits, err
}

func collectEdits(ctx context.Context, edits map[int][]edit.Edit, action edit.Action, rows *Rows) error {
	for row := range rows.All() {
		if err := ctx.Err(); err != nil {
			return err
		}
		change, args := edit.Edit{Action: action, Relation: row[0].Functor()}, row[0].Items()
		change.Text = fmt.Sprintf("%s(%s)", action, row[0])
		if action == edit.Rewritten {
			change.Text, args = fmt.Sprintf("%s(%s, %s)", action, row[0], row[1]), row[1:]
		}
		records := map[int]bool{}
		budget := tree.MaxNodes
		markRecords(row[0], records, &budget)
		if len(records) != 1 {
			return fmt.Errorf("%s: an edit must name one document, by itself or by its nodes or boxes, and this names %d", change.Text, len(records))
		}
		for _, v := range args {
			budget := tree.MaxNodes
			arg := edit.Argument{Kind: v.Kind(), Text: v.String(), Term: treeOf(v, &budget)}
			if arg.Kind == NodeKind || arg.Kind == BoxKind {
				arg.Number = v.space.bank.Locate(v.word).Number
			}
			change.Args = append(change.Args, arg)
		}
		for record := range records {
			edits[record] = append(edits[record], change)
		}
	}
	return rows.Err()
}

// markRecords adds the record of each document, node and box within v. The budget
// counts the parts to visit, because a term that shares its parts can be vast.
func markRecords(v Value, records map[int]bool, budget *int) {
	if kind := v.Kind(); kind == DocKind || kind == NodeKind || kind == BoxKind {
		records[v.space.bank.Locate(v.word).Record] = true
	}
	for _, item := range v.Items() {
		*budget--
		if *budget >= 0 {
			markRecords(item, records, budget)
		}
	}
}

// treeOf returns v as a tree, or nil if it has more nodes than the budget or a part that no tree can hold.
func treeOf(v Value, budget *int) *tree.Term {
	*budget--
	switch {
	case *budget < 0:
		return nil
	case v.Kind() == SymbolKind:
		return &tree.Term{Kind: tree.Name, Name: v.String()}
	case v.Kind() == IntKind || v.Kind() == FloatKind:
		return &tree.Term{Kind: tree.Number, Name: v.String()}
	case v.Kind() != TermKind:
		return nil
	}
	t := &tree.Term{Kind: tree.Compound, Name: v.Functor()}
	for _, item := range v.Items() {
		arg := treeOf(item, budget)
		if arg == nil {
			return nil
		}
		t.Args = append(t.Args, arg)
	}
	return t
}

package edit

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/parallel"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
	"github.com/graft/graft/lang/umr"
)

// nameVariables names each new concept of a sentence of UMR, as in s3p2. It takes no
// name that the sentence had, since other sentences may mean the old concept by it.
func nameVariables(r *corpora.Record, old, edited *graph.Graph) {
	sentence := r.SentenceNumber()
	if sentence == 0 {
		return
	}
	taken := corpora.Variables(old)
	for n := range edited.Concepts {
		c := &edited.Concepts[n]
		initial := "x"
		if c.Lemma != "" && 'a' <= c.Lemma[0] && c.Lemma[0] <= 'z' {
			initial = c.Lemma[:1]
		}
		stem := "s" + strconv.Itoa(sentence) + initial
		for name, i := stem, 2; c.Variable == ""; name, i = stem+strconv.Itoa(i), i+1 {
			if _, ok := taken[name]; !ok {
				c.Variable = name
				taken[name] = n
			}
		}
	}
}

// mendUMR keeps the alignments and document-level annotations of a corpus true of its changed records.
// That may change further records.
func mendUMR(ctx context.Context, c *corpora.Revision) error {
	lost := make([][]string, len(c.Records))
	err := parallel.For(ctx, len(c.Records), func(i int) (err error) {
		mended := c.Records[i]
		if !c.IsChanged(i) || mended.SentenceNumber() == 0 {
			return nil
		}
		lost[i], err = realign(c.Notation, c.Original(i), &mended)
		if err != nil {
			return fmt.Errorf("document %s: its alignment cannot be kept true: %w", mended.ID, err)
		}
		c.Replace(i, mended)
		return nil
	})
	if err != nil {
		return err
	}
	for start, end := 0, 0; start < len(c.Records); start = end {
		end++
		for end < len(c.Records) && c.Records[end].SentenceNumber() > c.Records[end-1].SentenceNumber() {
			end++
		}
		gone := map[string]bool{}
		for _, variable := range slices.Concat(lost[start:end]...) {
			gone[variable] = true
		}
		for i := start; i < end && len(gone) > 0; i++ {
			mended := c.Records[i]
			setField(&mended, corpora.RelationsKey, umr.Without(mended.Field(corpora.RelationsKey), gone))
			c.Replace(i, mended)
		}
	}
	return nil
}

// realign brings a changed sentence's words and alignment up to date, and returns the variables that it has lost.
func realign(notation *lang.Notation, before, after *corpora.Record) (lost []string, err error) {
	old, edited := variablesOf(notation, before), variablesOf(notation, after)
	lost = slices.DeleteFunc(slices.Clone(old), func(v string) bool { return slices.Contains(edited, v) })
	added := slices.DeleteFunc(edited, func(v string) bool { return slices.Contains(old, v) })
	words := strings.Fields(after.Text)
	shift := corpora.ShiftOf(strings.Fields(before.Text), words)
	if shift != nil {
		var numbers []string
		for i := range words {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
		setField(after, corpora.IndexKey, strings.Join(numbers, " "))
		setField(after, corpora.WordsKey, after.Text)
	}
	// An alignment that the rules have set is taken at their word.
	written := before.Field(corpora.AlignmentKey)
	if written == "" || written != after.Field(corpora.AlignmentKey) || shift == nil && len(lost)+len(added) == 0 {
		return lost, nil
	}
	alignment, err := umr.Realign(written, added, lost, func(first, last int) (int, int) {
		moved, _ := shift.Move(first, last)
		return moved.From, moved.To
	})
	setField(after, corpora.AlignmentKey, alignment)
	return lost, err
}

func variablesOf(notation *lang.Notation, r *corpora.Record) (variables []string) {
	g, _ := notation.ParseGraph(r.Meaning) // An edit changes only the part that parses.
	for _, c := range g.Concepts {
		variables = append(variables, c.Variable)
	}
	return variables
}

// setField gives a field, if the record has it, a new text.
func setField(r *corpora.Record, key, text string) {
	i := slices.IndexFunc(r.Fields, func(f corpora.Field) bool { return f.Key == key && f.Text() != text })
	if i >= 0 {
		r.Fields = slices.Clone(r.Fields)
		r.Fields[i].JSON = string(jsontext.AppendQuote(nil, text))
	}
}

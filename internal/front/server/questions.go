package server

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/docs"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/datalog"
)

// A question is a query under a plain title.
type question struct {
	Title string `json:"title"`
	// The goal is Parts, joined by Word as a constant. There is one part if the question has no blank.
	Parts []string `json:"parts"`
	Word  string   `json:"word"`
	Rules string   `json:"rules"`
	// In names the corpora to ask, or is empty for all.
	In []string `json:"in"`
}

func (q question) goal() string { return strings.Join(q.Parts, datalog.Quote(q.Word)) }

// questions returns those of the cookbook's questions that the store can answer, under the request's topic or title.
// A question is put to the request's corpus if it has just one, and that will do.
func (j job) questions(ctx context.Context) (found []question, err error) {
	_, stored, err := j.env().Corpora(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range recipesIn(docs.Cookbook) {
		if j.Request.Text != r.topic && j.Request.Text != r.Title {
			continue
		}
		for _, scopes := range r.scopes(stored, j.Request.In) {
			if q, ok := j.fit(ctx, r.question, scopes); ok {
				found = append(found, q)
				break
			}
		}
	}
	return found, ctx.Err()
}

// aboutMeanings matches a goal whose sense depends on the notation, as one about words alone does not.
var aboutMeanings = pattern.Lazy(`concept|role|node|subterm|meaning`)

// A scope is a choice of corpora. It is empty for all.
type scope = []string

// suited lists the corpora that suit a recipe, the most like the cookbook's first.
func (r recipe) suited(stored []graft.Corpus) []graft.Corpus {
	suited := slices.DeleteFunc(slices.Clone(stored), func(c graft.Corpus) bool { return r.likeness(c) == 0 })
	slices.SortStableFunc(suited, func(a, b graft.Corpus) int { return cmp.Or(r.likeness(b)-r.likeness(a), b.Documents-a.Documents) })
	return suited
}

// likeness ranks a corpus by how like it is to the one in the cookbook. It is 0 for one that will not do.
func (r recipe) likeness(c graft.Corpus) int {
	switch {
	case c.Notation == r.notation && slices.Contains(r.In, c.Name):
		return 3
	case c.Notation == r.notation:
		return 2
	case isTree(c.Notation) && isTree(r.notation), !aboutMeanings().MatchString(r.goal() + r.Rules):
		return 1
	}
	return 0
}

func isTree(notation string) bool {
	n := lang.Named(notation)
	return n != nil && n.Shape == lang.Tree
}

// scopes returns the scopes to try for a recipe, in rounds: the user's own corpus if that suits, and then any.
// A recipe that compares corpora gets all of one notation at once.
func (r recipe) scopes(stored []graft.Corpus, chosen scope) [][]scope {
	if r.In == nil {
		return [][]scope{{nil}}
	}
	var own, each []scope
	var alike scope
	suited := r.suited(stored)
	hasTexts := slices.ContainsFunc(suited, func(c graft.Corpus) bool { return c.Tokens > 0 })
	for _, c := range suited {
		if slices.Equal(chosen, scope{c.Name}) {
			own = append(own, chosen)
		}
		// A corpus without texts is likely to be a parser's output.
		if c.Tokens > 0 || !hasTexts {
			each = append(each, scope{c.Name})
		}
		if c.Notation == suited[0].Notation {
			alike = append(alike, c.Name)
		}
	}
	if len(r.In) > 1 && alike != nil {
		return [][]scope{{alike}}
	}
	return [][]scope{own, each}
}

// fit returns the question on the first scope that answers it. If none does, it looks for another word for the blank.
func (j job) fit(ctx context.Context, q question, scopes []scope) (question, bool) {
	for _, q.In = range scopes {
		if j.firstRow(ctx, q, q.goal()) != nil {
			return q, true
		}
	}
	query, err := datalog.ParseQuery(&datalog.Source{Text: strings.Join(q.Parts, "_Blank")})
	if err != nil || q.Word == "" {
		return q, false
	}
	commonest := query.Body.String() + `, re_match("^\pL", _Blank) select _Blank, count(*) as N order by N desc limit 1`
	for _, q.In = range scopes {
		row := j.firstRow(ctx, q, commonest)
		if row != nil {
			q.Word = row[0]
			return q, j.firstRow(ctx, q, q.goal()) != nil
		}
	}
	return q, false
}

// firstRow answers a goal with a question's rules and corpora. It returns nil if the answer would tell a user nothing:
// an error, a hint that the goal is amiss, no row, or a lone row that has counted nothing. One that takes a fifth of
// the request's time counts as an error, so that it does not cost the user the other questions.
func (j job) firstRow(ctx context.Context, q question, goal string) (cells []string) {
	ctx, cancel := context.WithTimeout(ctx, j.Timeout/5)
	defer cancel()
	s, err := j.open(ctx, q.Rules, q.In)
	if err != nil {
		return nil
	}
	defer s.Close()
	rows, err := s.ask(ctx, goal)
	if err != nil || rows.Len() == 0 || len(rows.Hints()) > 0 {
		return nil
	}
	for _, cell := range rows.Row(0) {
		cells = append(cells, cell.String())
	}
	if rows.Len() == 1 && !slices.ContainsFunc(cells, func(cell string) bool { return cell != "0" }) {
		return nil
	}
	return cells
}

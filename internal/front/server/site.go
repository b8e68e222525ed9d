package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/lang/datalog"
)

//go:embed sites.dl
var siteRules string

// A site is an ellipsis with its candidate antecedents. sites.dl describes the parts.
type site struct {
	// Figures has the trigger's document first. Candidates may lie in others.
	Figures    []figure    `json:"figures"`
	Reason     string      `json:"reason"`
	Candidates []candidate `json:"candidates"`
}

type candidate struct {
	// Reference has the candidate's node, and its first word if it has one.
	Reference reference   `json:"reference"`
	Words     string      `json:"words"`
	Verdict   string      `json:"verdict"`
	Features  [][3]string `json:"features"`
}

// triggerGoal returns a goal that makes _SiteDoc and _SiteI the trigger of the ellipsis that a query is about, or "".
// The shipped rules name an ellipsis in their first arguments, as Site or as Doc and I.
func triggerGoal(program *graft.Program, query *datalog.Query) string {
	for _, goal := range query.Body {
		atom, ok := goal.(*datalog.Atom)
		if !ok || len(atom.Args) < 2 || atom.Args[0].String() == "_" {
			continue
		}
		p := predicateOf(program, atom)
		switch {
		case !strings.HasPrefix(p.Origin, "ellipsis"):
		case p.Params[0] == "Site":
			return fmt.Sprintf("page_trigger(%s, _SiteDoc, _SiteI)", atom.Args[0])
		case isAboutWord(p) && atom.Args[1].String() != "_" && !strings.HasPrefix(p.Name, "near_"):
			return fmt.Sprintf("_SiteDoc = %s, _SiteI = %s", atom.Args[0], atom.Args[1])
		}
	}
	return ""
}

// site returns the ellipsis behind a row, whose Matches is the request's goal.
func (j job) site(ctx context.Context) (s site, err error) {
	program, err := j.program()
	if err != nil {
		return s, err
	}
	query, err := datalog.ParseQuery(&datalog.Source{Text: j.Request.Goal})
	if err != nil {
		return s, err
	}
	j.extra = []graft.Source{graft.RuleText("sites", siteRules)}
	j.Request.Goal = fmt.Sprintf("%s, %s, page_site(_SiteDoc, _SiteI, _Reason, _Rivals) select _SiteDoc, _SiteI, _Rivals, _Reason limit 1",
		query.Body, triggerGoal(program, query))
	err = j.eachTable(ctx, func(t command.Table) error {
		if t.Rows.Len() == 0 {
			return errors.New("this row is about no ellipsis")
		}
		row := t.Rows.Row(0)
		s.Reason = joined(row[3])
		s.Figures = figuresIn(row[:3], []tokenGoal{{doc: 0, index: 1}})
		for _, item := range row[2].Items() {
			s.Candidates = append(s.Candidates, candidateOf(item.Items()))
		}
		return t.Rows.Err()
	})
	return s, err
}

func candidateOf(parts []graft.Value) candidate {
	c := candidate{Reference: referenceTo(parts[0]), Words: parts[1].String(), Verdict: parts[2].String()}
	place, _ := parts[0].Place()
	c.Reference.Nodes, c.Reference.Words = []int{place.Number}, []int{place.Words.From}
	for _, feature := range parts[3].Items() {
		cells := feature.Items()
		c.Features = append(c.Features, [3]string{cells[0].String(), cells[1].String(), cells[2].String()})
	}
	return c
}

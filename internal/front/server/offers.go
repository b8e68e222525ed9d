package server

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/datalog"
)

//go:embed offers.dl
var offerRules string

// An offer is a query that has been found to give rows.
type offer struct {
	Title string `json:"title"`
	Goal  string `json:"goal"`
	Rows  int    `json:"rows"`
	rank  int64
}

// offers returns what can be asked about the request's text, or else about its node.
func (j job) offers(ctx context.Context) ([]offer, error) {
	if j.Request.Text == "" {
		return j.findOffers(ctx, "node_offer")
	}
	return j.findOffers(ctx, "text_offer")
}

// findOffers returns the offers of a predicate by rank, and within a rank those with the most rows first.
// Of readings only the best is wanted, so it stops at the first rank that has any, and counts rows only to break a tie.
func (j job) findOffers(ctx context.Context, predicate string) (offers []offer, err error) {
	bestOnly := predicate == "reading"
	r := j.Request
	s, err := j.open(ctx, offerRules, r.In,
		graft.Set("text", graft.Symbol(r.Text)), graft.Set("position", graft.Int(int64(r.Position))), graft.Set("node", graft.Int(int64(r.Node))))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	candidates, err := s.ask(ctx, predicate+"(Rank, Title, Goal)")
	if err != nil {
		return nil, err
	}
	ofRank := map[string]int{}
	for candidate := range candidates.All() {
		ofRank[candidate[0].String()]++
	}
	for candidate := range candidates.All() {
		rank, _ := candidate[0].Int()
		if bestOnly && len(offers) > 0 && rank > offers[0].rank {
			break
		}
		goal, limit := joined(candidate[2]), ""
		if bestOnly && ofRank[candidate[0].String()] == 1 {
			limit = " limit 1"
		}
		rows, err := s.ask(ctx, goal+limit)
		if err != nil {
			return nil, err
		}
		if rows.Len() > 0 {
			offers = append(offers, offer{joined(candidate[1]), goal, rows.Len(), rank})
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Or(cmp.Compare(a.rank, b.rank), b.Rows-a.Rows) })
	return offers, candidates.Err()
}

// joined returns the text of the pieces of a title or goal, which offers.dl describes.
func joined(piece graft.Value) (text string) {
	switch piece.Kind() {
	case graft.ListKind:
		for _, item := range piece.Items() {
			text += joined(item)
		}
		return text
	case graft.TermKind:
		constant := piece.Items()[0]
		if constant.Kind() == graft.SymbolKind {
			return datalog.Quote(constant.String())
		}
		return constant.String()
	}
	return piece.String()
}

// copular matches a phrase such as "Tom is tall", which is also a goal of arithmetic.
var copular = pattern.Lazy(`^[\pL\d]+ is [\pL\d]+\.?$`)

// plainText returns the words in the box, unless it holds a query or an attempt at one.
// Words that look like a query, such as "(laughs)", can be put in double quotes.
func plainText(program *graft.Program, typed string) (text string, ok bool) {
	text = strings.TrimSpace(typed)
	_, err := program.Prepare(text)
	if text == "" || err == nil && !copular().MatchString(text) {
		return "", false
	}
	if len(text) > 2 && text[0] == '"' && text[len(text)-1] == '"' {
		return text[1 : len(text)-1], true
	}
	return text, !strings.ContainsAny(text, "(){}=<>") && !strings.HasPrefix(text, "?-")
}

// search returns the first query that finds a text.
func (j job) search(ctx context.Context, text string) (offer, error) {
	j.Request.Text = text
	offers, err := j.findOffers(ctx, "reading")
	if err != nil {
		return offer{}, err
	}
	if len(offers) == 0 {
		return offer{}, fmt.Errorf("the chosen corpora have no word, phrase, lemma or concept “%s”", text)
	}
	return offers[0], nil
}

package graft

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
)

// Documents returns the documents of a corpus that have an id, analysed. There
// is at least one. As in a query's results, ID~2 names just the second with that id.
func (db *DB) Documents(ctx context.Context, corpus, id string) ([]*corpora.Document, error) {
	found, err := db.documentsWithID(ctx, corpus, id)
	if err != nil || len(found) > 0 {
		return found, err
	}
	tilde := strings.LastIndexByte(id, '~')
	if tilde >= 0 {
		found, err = db.documentsWithID(ctx, corpus, id[:tilde])
		n, _ := strconv.Atoi(id[tilde+1:])
		if 1 <= n && n <= len(found) {
			return found[n-1 : n], err
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("%s has no document %q; the query doc(_, _, Id) lists the ids", corpus, id))
}

func (db *DB) documentsWithID(ctx context.Context, corpus, id string) (found []*corpora.Document, err error) {
	// Symbol would normalize the id, which must match as it is stored.
	exact := Value{constant: func(p *value.Pool) (value.Value, error) { return p.Symbol(id), nil }}
	rows, err := db.Query(ctx, "doc(Doc, _, $id)", In(corpus), Set("id", exact))
	if err != nil {
		return nil, err
	}
	for row := range rows.All() {
		place, _ := row[0].Place() // Close reports any failure.
		found = append(found, place.Document)
	}
	return found, rows.Close()
}

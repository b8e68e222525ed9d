package pick

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/job/ask"
)

// An index has the features that the rules give to the candidates and the targets. Both kinds of thing
// are known by their numbers: a feature by its place in features, and a candidate by its place in records.
type index struct {
	kinds    []string
	features []feature
	// records has each candidate's number in the pool.
	records []int
	// has lists the features of each candidate, and wants those of each target.
	has, wants [][]int32
	// costs has the number by which the worth of each candidate is divided.
	costs []float64
}

type feature struct {
	kind int
	// holders lists the candidates that have the feature, in order.
	holders []int32
	worth   worth
	fading  float64
}

// A worth is the rules' number in millionths. Sums of integers do not depend on the order of their terms.
type worth int64

const (
	unit     = 1e6
	maxWorth = 1e6
)

// index asks the rules for the features of every kind that is worth something, and for their worth.
func (job Job) index(ctx context.Context, s sessions, candidates []int) (*index, error) {
	session := s.pool
	x := &index{records: candidates, has: make([][]int32, len(candidates))}
	purpose := "subset"
	if job.Targets != nil {
		purpose = "demonstration"
		x.wants = make([][]int32, len(job.Targets.Records))
	}
	var kinds []value.Value
	err := session.Each(ctx, fmt.Sprintf("pick_worth(%s, Kind, 1, 1, _, _)", purpose), func(row []value.Value) error {
		kinds = append(kinds, row[0])
		x.kinds = append(x.kinds, session.Text(row[0]))
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(kinds) == 0 {
		return nil, fmt.Errorf("no feature is worth anything: the rules have no pick_worth for a %s", purpose)
	}
	places := job.places(candidates)
	for kind, name := range kinds {
		literal := string(session.Bank.Pool().AppendLiteral(nil, name, nil))
		first := len(x.features)
		if err := x.addFeatures(ctx, s, places, kind, literal); err != nil {
			return nil, err
		}
		x.addHolders(first)
		if err := x.weigh(ctx, session, purpose+", "+literal, x.features[first:]); err != nil {
			return nil, err
		}
	}
	return x, x.addCosts(ctx, session, places, purpose)
}

// addCosts asks what each candidate costs. Where the rules do not say, that is 1.
func (x *index) addCosts(ctx context.Context, session *ask.Session, places []int, purpose string) error {
	x.costs = slices.Repeat([]float64{1}, len(x.records))
	return session.Each(ctx, fmt.Sprintf("pick_cost(%s, Doc, Cost)", purpose), func(row []value.Value) error {
		cost := number(session.Bank.Pool(), row[1])
		if row[0].AnchorKind() != value.Doc || !(cost >= 1) {
			return fmt.Errorf("pick_cost gives %s the cost %s, but it must give a document a number of at least 1", session.Text(row[0]), session.Text(row[1]))
		}
		place := places[row[0].Ordinal()]
		if place >= 0 {
			x.costs[place] = cost
		}
		return nil
	})
}

// places returns the place of each of the pool's records among the candidates, or -1 if it is to have no
// features. That is so for one that repeats an earlier candidate, which is therefore taken last.
func (job Job) places(candidates []int) []int {
	places := slices.Repeat([]int{-1}, len(job.Pool.Records))
	seen := make(map[[2]string]bool, len(candidates))
	for place, record := range candidates {
		r := &job.Pool.Records[record]
		pair := [2]string{textKey(r.Text), r.Meaning}
		if !seen[pair] {
			places[record] = place
		}
		seen[pair] = true
	}
	return places
}

// addFeatures adds the features of one kind. If there are targets, it adds only theirs.
func (x *index) addFeatures(ctx context.Context, s sessions, places []int, kind int, literal string) error {
	numbers := map[value.Value]int32{}
	numberOf := func(v value.Value) int32 {
		number, ok := numbers[v]
		if !ok {
			number = int32(len(x.features))
			numbers[v] = number
			x.features = append(x.features, feature{kind: kind})
		}
		return number
	}
	if s.targets != nil {
		err := eachFeature(ctx, s.targets, literal, func(target int, v value.Value) {
			x.wants[target] = append(x.wants[target], numberOf(s.pool.Bank.Pool().Import(s.targets.Bank.Pool(), v)))
		})
		if err != nil || len(numbers) == 0 {
			return err
		}
	}
	return eachFeature(ctx, s.pool, literal, func(record int, v value.Value) {
		number, isWanted := numbers[v]
		place := places[record]
		switch {
		case place < 0:
		case isWanted:
			x.has[place] = append(x.has[place], number)
		case s.targets == nil:
			x.has[place] = append(x.has[place], numberOf(v))
		}
	})
}

// eachFeature visits the features of one kind, each with the number of its record.
func eachFeature(ctx context.Context, session *ask.Session, kind string, visit func(record int, feature value.Value)) error {
	var stray error
	err := session.Stream(ctx, fmt.Sprintf("pick_feature(Doc, %s, Feature)", kind), func(row []value.Value) {
		if row[0].AnchorKind() == value.Doc {
			visit(row[0].Ordinal(), row[1])
		} else {
			stray = errNoDocument
		}
	})
	return cmp.Or(err, stray)
}

var errNoDocument = errors.New("the first argument of pick_feature must be a document")

// addHolders drops the features that the rules gave a record twice, and lists the holders of those from first on.
func (x *index) addHolders(first int) {
	for _, lists := range [][][]int32{x.has, x.wants} {
		for i := range lists {
			slices.Sort(lists[i])
			lists[i] = slices.Compact(lists[i])
		}
	}
	for candidate, features := range x.has {
		for _, f := range features {
			if int(f) >= first {
				x.features[f].holders = append(x.features[f].holders, int32(candidate))
			}
		}
	}
}

// weigh asks what some features are worth. They are of one kind, which the subject names after the purpose.
func (x *index) weigh(ctx context.Context, session *ask.Session, subject string, features []feature) error {
	byHolders := map[int][]*feature{}
	for i := range features {
		holders := len(features[i].holders)
		byHolders[holders] = append(byHolders[holders], &features[i])
	}
	var counts []byte
	for holders := range byHolders {
		counts = fmt.Appendf(counts, "%d, ", max(holders, 1))
	}
	goal := fmt.Sprintf("member(Holders, [%s1]), pick_worth(%s, Holders, %d, Worth, Fading)", counts, subject, len(x.records))
	pool := session.Bank.Pool()
	return session.Each(ctx, goal, func(row []value.Value) error {
		holders, _ := pool.AsInt(row[0])
		first, fading := number(pool, row[1]), number(pool, row[2])
		if !(0 <= first && first <= maxWorth && 0 <= fading && fading <= 1) {
			return fmt.Errorf("pick_worth(%s, ...) gives the worth %s and the fading %s, but a worth is from 0 to %.0f, and a fading from 0 to 1",
				subject, session.Text(row[1]), session.Text(row[2]), maxWorth)
		}
		for _, f := range byHolders[int(holders)] {
			f.worth, f.fading = worth(first*unit), fading
		}
		return nil
	})
}

// number returns v as a float, which is NaN if v is no number.
func number(pool *value.Pool, v value.Value) float64 {
	if n, ok := pool.AsInt(v); ok {
		return float64(n)
	}
	if f, ok := pool.AsFloat(v); ok {
		return f
	}
	return math.NaN()
}

// coverage adds to each kind's entry the wanted features, and those of them that some candidates have.
func (x *index) coverage(entries []Coverage, wanted, taken []int32) {
	var covered []int32
	for _, candidate := range taken {
		covered = append(covered, x.has[candidate]...)
	}
	slices.Sort(covered)
	for _, f := range wanted {
		entry := &entries[x.features[f].kind]
		entry.Wanted++
		if _, ok := slices.BinarySearch(covered, f); ok {
			entry.Covered++
		}
	}
}

// result reports the candidates that were taken for each list of wanted features.
func (x *index) result(wanted, taken [][]int32) *Result {
	r := &Result{Picks: make([][]int, len(taken))}
	for _, kind := range x.kinds {
		r.Coverage = append(r.Coverage, Coverage{Kind: kind})
	}
	for i := range taken {
		x.coverage(r.Coverage, wanted[i], taken[i])
		for _, candidate := range taken[i] {
			r.Picks[i] = append(r.Picks[i], x.records[candidate])
		}
	}
	r.Coverage = slices.DeleteFunc(r.Coverage, func(c Coverage) bool { return c.Wanted == 0 })
	return r
}

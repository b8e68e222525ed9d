package pick

import (
	"cmp"
	"container/heap"
	"context"
	"iter"
	"runtime"
	"slices"
	"sort"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/internal/base/parallel"
)

// An offer is a candidate with an upper bound on its gain, which is the worth of its features divided by its cost.
type offer struct {
	candidate int32
	gain      worth
}

func (a offer) beats(b offer) bool {
	return a.gain > b.gain || a.gain == b.gain && a.candidate < b.candidate
}

// offers is a heap with the best on top.
type offers []offer

func (h offers) Len() int           { return len(h) }
func (h offers) Less(i, j int) bool { return h[i].beats(h[j]) }
func (h offers) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *offers) Push(any)          { panic("pick: offers are only taken") }
func (h *offers) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// cover takes up to n of the offers, and lets the worths of their features fade.
//
// A gain can only fall, so an old one is an upper bound. The offer on top is
// therefore the best if its gain still holds, and the others need no new sum.
func (x *index) cover(ctx context.Context, h offers, worths []worth, n int) (taken []int32) {
	heap.Init(&h)
	for len(taken) < n && len(h) > 0 && ctx.Err() == nil {
		top := &h[0]
		gain := x.gain(top.candidate, worths)
		if gain < top.gain {
			top.gain = gain
			heap.Fix(&h, 0)
			continue
		}
		taken = append(taken, top.candidate)
		for _, f := range x.has[top.candidate] {
			worths[f] = worth(float64(worths[f]) * x.features[f].fading)
		}
		heap.Pop(&h)
	}
	return taken
}

func (x *index) gain(candidate int32, worths []worth) worth {
	var sum worth
	for _, f := range x.has[candidate] {
		sum += worths[f]
	}
	// However far its features have faded, a candidate that has some comes before a repeat, which has none.
	least := worth(min(len(x.has[candidate]), 1))
	return max(worth(float64(sum)/x.costs[candidate]), least)
}

// subset covers all the features with N candidates.
func (x *index) subset(ctx context.Context, job Job) (*Result, error) {
	all := make([]int32, len(x.features))
	worths := make([]worth, len(x.features))
	for f := range x.features {
		all[f] = int32(f)
		worths[f] = x.features[f].worth
	}
	h := make(offers, len(x.records))
	for i := range h {
		h[i] = offer{int32(i), x.gain(int32(i), worths)}
	}
	taken := x.cover(ctx, h, worths, job.N)
	return x.result([][]int32{all}, [][]int32{taken}), ctx.Err()
}

// demonstrations covers the features of each target with N candidates that do not have its text.
func (x *index) demonstrations(ctx context.Context, job Job) (*Result, error) {
	twins := map[string][]int32{}
	for _, target := range job.Targets.Records {
		twins[textKey(target.Text)] = nil
	}
	for candidate, record := range x.records {
		key := textKey(job.Pool.Records[record].Text)
		if _, ok := twins[key]; ok && key != "" {
			twins[key] = append(twins[key], int32(candidate))
		}
	}
	x.sortWants()
	taken := make([][]int32, len(x.wants))
	err := parallel.Share(ctx, runtime.GOMAXPROCS(0), len(x.wants), func(ctx context.Context, targets iter.Seq[int]) error {
		worths := make([]worth, len(x.features))
		gains := make([]worth, len(x.records))
		for target := range targets {
			for _, f := range x.wants[target] {
				worths[f] = x.features[f].worth
			}
			barred := twins[textKey(job.Targets.Records[target].Text)]
			taken[target] = x.cover(ctx, x.shortlist(x.wants[target], barred, gains, job.N), worths, job.N)
			for _, f := range x.wants[target] {
				worths[f] = 0
			}
		}
		return nil
	})
	return x.result(x.wants, taken), err
}

// unavailable is the gain of a candidate that may not be offered.
const unavailable = -1

// shortlist returns the offers among which to choose n demonstrations. For each wanted feature, they are its holders
// that are most like the target. If those are too few, any others make up the number. Gains is scratch space.
func (x *index) shortlist(wanted, barred []int32, gains []worth, n int) (list offers) {
	wanted, common := x.withoutCommon(wanted)
	for candidate := range gains {
		gains[candidate] = common
	}
	for _, f := range wanted {
		w := x.features[f].worth
		for _, candidate := range x.features[f].holders {
			gains[candidate] += w
		}
	}
	for _, candidate := range barred {
		gains[candidate] = unavailable
	}
	for _, f := range wanted {
		best := bestOf(x.features[f].holders, gains, n)
		// The next feature looks past these, so that the common ones do not all offer the same records.
		for _, o := range best {
			gains[o.candidate] = unavailable
		}
		list = append(list, best...)
	}
	for candidate := 0; len(list) < n && candidate < len(gains); candidate++ {
		if gains[candidate] != unavailable {
			list = append(list, offer{int32(candidate), gains[candidate]})
		}
	}
	return list
}

// withoutCommon drops the features that much of a large pool has, as SQL has SELECT. Their holders would take most of the time to
// list, and the holders of rarer features have them too. It also returns their worth, the most that they can add to any gain.
func (x *index) withoutCommon(wanted []int32) (rare []int32, common worth) {
	const many = 10_000
	for _, f := range wanted {
		if len(x.features[f].holders) > max(len(x.records)/4, many) {
			common += x.features[f].worth
		} else {
			rare = append(rare, f)
		}
	}
	return rare, common
}

// sortWants puts the rarest features of each target first. It goes by their holders alone, since their numbers depend on the timing of the query.
func (x *index) sortWants() {
	hashes := make([]uint64, len(x.features))
	for f := range x.features {
		for _, holder := range x.features[f].holders {
			hashes[f] = value.Mix(hashes[f], value.SmallInt(int(holder)))
		}
	}
	for _, wanted := range x.wants {
		slices.SortFunc(wanted, func(f, g int32) int {
			return cmp.Or(len(x.features[f].holders)-len(x.features[g].holders), cmp.Compare(hashes[f], hashes[g]))
		})
	}
}

// bestOf returns the n best offers of some candidates, in order.
func bestOf(candidates []int32, gains []worth, n int) (best offers) {
	floor := worth(unavailable)
	for _, candidate := range candidates {
		if gains[candidate] <= floor {
			continue
		}
		o := offer{candidate, gains[candidate]}
		place := sort.Search(len(best), func(i int) bool { return o.beats(best[i]) })
		best = slices.Insert(best, place, o)
		if len(best) >= n {
			best = best[:n]
			floor = best[n-1].gain
		}
	}
	return best
}

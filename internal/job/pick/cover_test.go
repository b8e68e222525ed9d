package pick

import (
	"slices"
	"testing"
)

// A common feature offers no holders of its own, but it still decides among those of a rare one.
func TestCommonFeatureStillCounts(t *testing.T) {
	const records, common, rare = 30_000, 0, 1
	x := &index{
		features: []feature{common: {worth: 1}, rare: {worth: 100}},
		records:  make([]int, records),
		has:      make([][]int32, records),
		costs:    slices.Repeat([]float64{1}, records),
	}
	for candidate := records / 2; candidate < records; candidate++ {
		x.has[candidate] = []int32{common}
	}
	x.has[0] = []int32{rare}
	x.has[records-1] = []int32{common, rare}
	x.addHolders(0)

	list := x.shortlist([]int32{rare, common}, nil, make([]worth, records), 2)
	taken := x.cover(t.Context(), list, []worth{common: 1, rare: 100}, 1)
	if !slices.Equal(taken, []int32{records - 1}) {
		t.Errorf("took %v, and not the record that has both features", taken)
	}
}

func TestTextKey(t *testing.T) {
	for _, twins := range [][2]string{{"Which  Rivers ?", "which rivers"}, {"ΠΟΙΟΣ", "ποιος"}, {"哪条河？", "哪条河?"}} {
		if textKey(twins[0]) != textKey(twins[1]) {
			t.Errorf("%q are taken for two texts", twins)
		}
	}
	if textKey("is it 1.5") == textKey("is it 15") {
		t.Error("a mark inside a text is ignored")
	}
}

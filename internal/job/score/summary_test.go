package score

import (
	"math"
	"slices"
	"testing"
)

func outcomes(right, wrong int) []ratio {
	return append(slices.Repeat([]ratio{{Bounds{Low: 1, High: 1}, 1}}, right), slices.Repeat([]ratio{{weight: 1}}, wrong)...)
}

func TestBootstrapIsNearTheNormalInterval(t *testing.T) {
	values := outcomes(700, 300)
	statistics := Statistics{Resamples: 2000}
	got := statistics.bootstrap(values)
	margin := 1.96 * math.Sqrt(0.7*0.3/1000)
	if math.Abs(got.Low-(0.7-margin)) > 0.003 || math.Abs(got.High-(0.7+margin)) > 0.003 {
		t.Errorf("got %v, want 0.7 ± %.4f", got, margin)
	}
	again := statistics.bootstrap(values)
	if again != got {
		t.Errorf("one seed gave %v and %v", got, again)
	}
}

// With scores of 0 or 1 the test estimates the sign test, whose p is known.
func TestPairedTestIsNearTheSignTest(t *testing.T) {
	for _, c := range []struct {
		wins, losses int
		p            float64
	}{{0, 0, 1}, {5, 5, 1}, {5, 0, 0.0625}, {2, 8, 0.1094}, {60, 40, 0.0569}} {
		values := append(outcomes(c.wins, c.losses), outcomes(30, 30)...)
		baseline := slices.Concat(outcomes(0, c.wins), outcomes(c.losses, 0), outcomes(30, 30))
		e := Statistics{Resamples: 2000}.estimate(values, baseline)
		gain := float64(c.wins-c.losses) / float64(len(values))
		if math.Abs(e.P-c.p) > 0.008 || math.Abs(e.Gain-gain) > 1e-12 {
			t.Errorf("%d wins and %d losses: gain %v, p %v; want %v, %v", c.wins, c.losses, e.Gain, e.P, gain, c.p)
		}
	}
}

func TestPairedTestOfMicroAveragesIsNearTheExactTest(t *testing.T) {
	var values, baseline []ratio
	for _, c := range [][4]float64{{30, 40, 20, 35}, {2, 3, 3, 3}, {9, 12, 0, 6}, {5, 9, 6, 8}, {11, 12, 8, 15}, {1, 4, 2, 5}} {
		values = append(values, ratio{Bounds{Low: c[0], High: c[0]}, c[1]})
		baseline = append(baseline, ratio{Bounds{Low: c[2], High: c[2]}, c[3]})
	}
	gain := mean(values).Low - mean(baseline).Low
	extreme := 0.0
	for exchanged := range 1 << len(values) {
		a, b := slices.Clone(values), slices.Clone(baseline)
		for i := range a {
			if exchanged>>i&1 == 1 {
				a[i], b[i] = b[i], a[i]
			}
		}
		if math.Abs(mean(a).Low-mean(b).Low) >= gain {
			extreme++
		}
	}
	e := Statistics{Resamples: 2000}.estimate(values, baseline)
	p := extreme / float64(int(1)<<len(values))
	if e.Low != 58.0/80 || math.Abs(e.P-p) > 0.01 {
		t.Errorf("got %+v, want a mean of 58/80 and p %v", e, p)
	}
}

func TestUnprovedScoresAreNotTested(t *testing.T) {
	e := Statistics{Resamples: 100}.estimate(slices.Repeat([]ratio{{Bounds{Low: 0.25, High: 0.75}, 1}}, 2), outcomes(1, 1))
	want := (Bounds{Low: 0.25, High: 0.75})
	if e.Bounds != want || e.Interval != want || !math.IsNaN(e.P) {
		t.Errorf("got %+v", e)
	}
}

package render

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressInALog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		p := StartProgress(&log, "augmenting")
		time.Sleep(15 * time.Second)
		p.Set(1, 4)
		time.Sleep(10 * time.Second)
		p.Stop()
		if want := "augmenting… 10.0 s\naugmenting   25% 20.0 s\n"; log.String() != want {
			t.Errorf("got %q, want %q", log.String(), want)
		}
	})
}

package server

import (
	"testing"
	"testing/synctest"
	"time"
)

// These tests run on synctest's clock, so they do not depend on the machine's speed.

func TestOverlappingQueriesLeaveAGap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var door turnstile
		gaps := 0
		for range 30 {
			leave := door.enter()
			if len(door.starts) == 1 {
				gaps++
			}
			time.AfterFunc(500*time.Millisecond, leave)
			time.Sleep(101 * time.Millisecond)
		}
		if gaps != 2 {
			t.Errorf("%d queries began alone, want the first and one more", gaps)
		}
	})
}

func TestARunawayHoldsNoQueryBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var door turnstile
		defer door.enter()()
		for range 100 {
			before := time.Now()
			door.enter()()
			if !time.Now().Equal(before) {
				t.Fatal("a query was held back")
			}
			time.Sleep(100 * time.Millisecond)
		}
	})
}

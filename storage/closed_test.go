package storage

import (
	"context"
	"errors"
	"io/fs"
	"strconv"
	"testing"

	"github.com/graft/graft/internal/base/commit"
)

func TestNothingPointsIntoAClosedView(t *testing.T) {
	const symbols = (keptChunks + 2) * namesPerChunk
	b := NewBuilder(nil)
	for id := range symbols {
		b.Symbols.Intern(strconv.Itoa(id))
	}
	b.SetRows("table", 0, 1, []uint32{1, 2, 3})
	b.SetBlob(0, nil)
	built, err := b.Finish("c", nil)
	succeed(t, err)
	s := File(tempPath(t))
	succeed(t, s.Put(t.Context(), false, built))

	v, err := s.View(t.Context())
	succeed(t, err)
	c := v.Corpora[0]
	names := make([]string, symbols)
	for id := range names {
		names[id], err = c.Symbol(id)
		succeed(t, err)
	}
	_, err = digest(c)
	succeed(t, err)
	succeed(t, v.Close())

	for id, name := range names {
		if name != strconv.Itoa(id) {
			t.Fatalf("symbol %d is now %q", id, name)
		}
	}
	_, err = c.Symbol(symbols - 1)
	fail(t, err, fs.ErrClosed, "")
	_, err = c.Find("7")
	fail(t, err, fs.ErrClosed, "")
	_, err = Column[uint32](c.Table("table"), 0, 0)
	fail(t, err, fs.ErrClosed, "")
}

// A fuse is a context that is cancelled once it has been asked so many times.
type fuse struct {
	context.Context
	left *int
}

func (f fuse) Err() error {
	*f.left--
	if *f.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestAChangeIsMadeJustIfItPassesTheGate(t *testing.T) {
	old, replacement := randomCorpus("c", 1, 2), randomCorpus("c", 2, 2)
	for _, s := range []Store{Memory(), File(tempPath(t))} {
		succeed(t, s.Put(t.Context(), false, old))
		for length := 0; ; length++ {
			ctx, gate := commit.WithGate(fuse{t.Context(), new(length)})
			err := s.Put(ctx, true, replacement)
			if gate.Passed() {
				succeed(t, err)
				holds(t, s, replacement)
				break
			}
			fail(t, err, context.Canceled, "")
			holds(t, s, old)
		}
	}
}

func TestARevisitedViewKeepsWhatItHasRoomFor(t *testing.T) {
	s, stored := File(tempPath(t)), randomCorpus("c", 1, 70)
	succeed(t, s.Put(t.Context(), false, stored))
	want, _ := digest(stored)
	v, err := s.View(t.Context())
	succeed(t, err)
	succeed(t, v.Close())
	for _, room := range []int64{0, 5000, 1 << 30, 0} {
		again, err := s.Revisit(t.Context(), v, room)
		succeed(t, err)
		got, err := digest(again.Corpora...)
		succeed(t, errors.Join(err, again.Close()))
		if again != v || got != want {
			t.Fatalf("with room for %d bytes, the same view is %v and the same contents %v", room, again == v, got == want)
		}
		_, err = v.Corpora[0].Blob(69)
		if (err == nil) != (v.Copied() > stored.Bytes/2) {
			t.Errorf("with %d of %d bytes copied, reading the closed view gives %v", v.Copied(), stored.Bytes, err)
		}
	}

	replacement := randomCorpus("c", 2, 2)
	succeed(t, s.Put(t.Context(), true, replacement))
	changed, err := s.Revisit(t.Context(), v, 1<<30)
	succeed(t, err)
	defer changed.Close()
	if changed.Corpora[0].ID != replacement.ID {
		t.Error("the view does not show the change")
	}
}

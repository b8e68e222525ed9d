package render

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// patience is how long work goes on before its progress is worth showing.
	patience      = 400 * time.Millisecond
	redrawEvery   = 100 * time.Millisecond
	progressWidth = 24
)

// A Progress shows how far some long work has got, on a line of a terminal
// that it clears afterwards. Anywhere else, and for quick work, it is silent.
type Progress struct {
	done, total atomic.Int64
	stop        func()
}

// StartProgress shows a label and the time taken until Stop is called.
func StartProgress(w io.Writer, label string) *Progress {
	p := &Progress{stop: func() {}}
	screen := ScreenOf(w)
	if !screen.IsTerminal() {
		return p
	}
	start, stopping := time.Now(), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := patience; ; wait = redrawEvery {
			select {
			case <-time.After(wait):
				fmt.Fprintf(w, "\r%s\x1b[K", clipEnd(p.line(label, time.Since(start)), screen.Width-1))
			case <-stopping:
				if wait != patience {
					fmt.Fprint(w, "\r\x1b[K")
				}
				return
			}
		}
	})
	p.stop = sync.OnceFunc(func() {
		close(stopping)
		drawing.Wait()
	})
	return p
}

// Set adds a bar, which is done parts in total full. Any goroutine may call it, as often as it likes.
func (p *Progress) Set(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

// Stop clears the line. Call it before writing anything else; further calls do nothing.
func (p *Progress) Stop() { p.stop() }

func (p *Progress) line(label string, elapsed time.Duration) string {
	bar := "…"
	if total := p.total.Load(); total > 0 {
		done := min(p.done.Load(), total)
		full := int(done * progressWidth / total)
		bar = fmt.Sprintf(" %s%s %3d%%", strings.Repeat("█", full), strings.Repeat("░", progressWidth-full), done*100/total)
	}
	return fmt.Sprintf("%s%s %.1f s", Harmless(label), bar, elapsed.Seconds())
}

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

// A log gets a line after logEvery, and then at intervals that grow with the time taken.
const (
	logEvery   = 10 * time.Second
	logDivisor = 5
)

// A Progress shows how far some long work has got: on a line of a terminal that it
// clears afterwards, or anywhere else on a new line now and then. For quick work it is silent.
type Progress struct {
	done, total atomic.Int64
	stop        func()
}

// StartProgress shows a label and the time taken until Stop is called.
func StartProgress(w io.Writer, label string) *Progress {
	p := &Progress{}
	stopping := make(chan struct{})
	var showing sync.WaitGroup
	showing.Go(func() { p.show(w, label, stopping) })
	p.stop = sync.OnceFunc(func() {
		close(stopping)
		showing.Wait()
	})
	return p
}

func (p *Progress) show(w io.Writer, label string, stopping <-chan struct{}) {
	screen := ScreenOf(w)
	start := time.Now()
	if !screen.IsTerminal() {
		for pause(max(logEvery, time.Since(start)/logDivisor), stopping) {
			fmt.Fprintln(w, p.line(label, time.Since(start), 0))
		}
	} else if pause(patience, stopping) {
		for going := true; going; going = pause(redrawEvery, stopping) {
			fmt.Fprintf(w, "\r%s\x1b[K", clipEnd(p.line(label, time.Since(start), progressWidth), screen.Width-1))
		}
		fmt.Fprint(w, "\r\x1b[K")
	}
}

// pause waits for a time, and reports false if stopping is closed first.
func pause(wait time.Duration, stopping <-chan struct{}) bool {
	select {
	case <-time.After(wait):
		return true
	case <-stopping:
		return false
	}
}

// Set adds a bar, which is done parts in total full. Any goroutine may call it, as often as it likes.
func (p *Progress) Set(done, total int) {
	p.done.Store(int64(done))
	p.total.Store(int64(total))
}

// Stop clears the line. Call it before writing anything else; further calls do nothing.
func (p *Progress) Stop() { p.stop() }

func (p *Progress) line(label string, elapsed time.Duration, width int) string {
	bar := "…"
	if total := p.total.Load(); total > 0 {
		done := min(p.done.Load(), total)
		full := int(done * int64(width) / total)
		bar = fmt.Sprintf(" %s%s %3d%%", strings.Repeat("█", full), strings.Repeat("░", width-full), done*100/total)
	}
	return fmt.Sprintf("%s%s %.1f s", Harmless(label), bar, elapsed.Seconds())
}

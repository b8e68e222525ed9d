package english

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
)

//go:embed closed.txt
var closedText string

// ClosedClass yields the features and words of each line of closed.txt that starts with the given class and features.
// For example, ClosedClass("auxiliary", "have") yields [have present] with [have has], and [have past] with [had].
func ClosedClass(start ...string) iter.Seq2[[]string, []string] {
	return func(yield func(features, words []string) bool) {
		for line := range strings.Lines(closedText) {
			if line[0] == '#' || !strings.HasPrefix(line, start[0]) {
				continue
			}
			heading, words, _ := strings.Cut(line, ":")
			key := strings.Fields(heading)
			if len(key) >= len(start) && slices.Equal(key[:len(start)], start) && !yield(key[1:], strings.Fields(words)) {
				return
			}
		}
	}
}

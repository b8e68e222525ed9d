package format

import (
	"regexp"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
)

// lookalike says what a file that is no corpus seems to be instead, and what to do about it, or returns "".
func (f *file) lookalike() string {
	const convert = "; convert it to JSON Lines or TSV"
	head := f.head()
	mostly := func(pattern string) bool { return 2*count(head, regexp.MustCompile(pattern).MatchString) > len(head) }
	switch {
	case len(head) == 0:
	case strings.HasPrefix(head[0], "version https://git-lfs"):
		return "a Git LFS pointer; fetch the file itself with git lfs pull"
	case strings.HasPrefix(head[0], "#!"):
		return "a script"
	case mostly(`^(# \w+ = |\d+([-.]\d+)?(\t[^\t]+){9}$)`):
		return "CoNLL-U" + convert
	case f.layout != JSONL && len(head) > 1 && mostly(`^(---$|(- )?[\w-]+:( |$))`):
		return "YAML" + convert
	case f.layout != JSONL && len(head) > 1 && mostly(`^\pL[\pL\pN ,.'’?!-]* [\pL\pN.'’?!-]+$`) && mostly(`\p{Ll}`):
		return "utterances alone; name the file of their meanings after it"
	}
	return ""
}

// hasSpreadMeanings reports whether most of the first lines of a file that would be read as bare meanings are
// parts of longer ones. Such a meaning leaves a bracket open, and goes on in indented lines until all are closed.
// A broken prediction is not mistaken for one, since the next line neither is indented nor closes its brackets.
func (f *file) hasSpreadMeanings() bool {
	if f.layout != TSV && f.layout != CSV {
		return false
	}
	var (
		lines, spread int
		length, depth int // of the meaning that is open
	)
	for _, line := range f.text.All() {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if depth <= 0 || !strings.ContainsAny(line[:1], " \t)]") {
			if lines >= sampleSize {
				break
			}
			length, depth = 0, 0
		}
		lines++
		if length == 0 && !startsBracketed(line) {
			continue
		}
		length++
		depth += strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") - strings.Count(line, "]")
		if depth == 0 && length > 1 {
			spread += length
		}
	}
	return 2*spread > lines
}

// startsBracketed reports whether a line starts with a bracket, or with a functor and its bracket.
var startsBracketed = pattern.Matcher(`^([^\s,;|"]+ ?)?[(\[]`)

package format

import (
	"regexp"
	"strings"

	"github.com/graft/graft/internal/pattern"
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
	var lines, spread, open, depth int
	for _, line := range f.text.All() {
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			continue
		}
		continues := strings.ContainsAny(line[:1], " \t)]")
		if !continues || depth <= 0 {
			if lines >= sampleSize {
				break
			}
			open, depth = 0, 0
		}
		if open == 0 && !continues && !startsBracketed(trimmed) {
			lines++
			continue
		}
		lines, open = lines+1, open+1
		depth += strings.Count(line, "(") + strings.Count(line, "[") - strings.Count(line, ")") - strings.Count(line, "]")
		if depth == 0 && open > 1 {
			spread += open
		}
	}
	return 2*spread > lines
}

// startsBracketed reports whether a line starts with a bracket, or with a functor and its bracket.
var startsBracketed = pattern.Matcher(`^[^\s,;|"]* ?[(\[]`)

package format

import (
	"regexp"
	"strings"

	"github.com/graft/graft/corpora/format/internal/look"
)

const utterancesAlone = "utterances alone; name the file of their meanings after it"

// lookalike says what a file that is no corpus seems to be instead, and what to do about it, or returns "".
func (f *file) lookalike() string {
	const convert = "; convert it to JSON Lines or TSV"
	head := f.Head()
	mostly := func(pattern string) bool { return look.Most(head, regexp.MustCompile(pattern).MatchString) }
	switch {
	case len(head) == 0:
	case strings.HasPrefix(head[0], "version https://git-lfs"):
		return "a Git LFS pointer; fetch the file itself with git lfs pull"
	case strings.Contains(f.Text.Head(), `"tops"`) && strings.Contains(f.Text.Head(), `"nodes"`) && f.layout != MRP:
		return "MRP; write it with one graph on each line"
	case strings.HasPrefix(head[0], "#!"):
		return "a script"
	case len(head) > 1 && mostly(`^(---$|(- )?[\w-]+:( |$))`):
		return "YAML" + convert
	case len(head) > 1 && mostly(`^\pL[\pL\pN ,.'’?!-]* [\pL\pN.'’?!-]+$`) && mostly(`\p{Ll}`):
		return utterancesAlone
	}
	return ""
}

const blanks = " \t\n"

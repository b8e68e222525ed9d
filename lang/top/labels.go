package top

import (
	"fmt"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
)

// Trees for sequence models often repeat a bracket's label where it closes, as ]SL:TIME or as SL:TIME].

// labelMark stands for the label in a style's closing mark.
const labelMark = "LABEL"

const label = `(?i:in|sl):[^\s\pZ\[\]]+`

var (
	// mark matches an opening bracket and its label, or a closing one with any label that touches it.
	mark     = pattern.Lazy(`\[[\s\pZ]*([^\s\pZ\[\]]*)|[\s\pZ](` + label + `)\]|\](` + label + `)?`)
	lastMark = pattern.Lazy(`^(?:\](` + label + `)|(` + label + `)\])$`)
)

// closingLabel returns the label with which a tree ends, or "".
func closingLabel(src string) string {
	last := src[strings.LastIndexByte(src, ' ')+1:]
	if !strings.Contains(last, ":") {
		return ""
	}
	match := lastMark().FindStringSubmatch(last)
	if match != nil {
		return match[1] + match[2]
	}
	return ""
}

// withoutClosingLabels puts spaces for the labels of closing brackets, so that an error keeps its
// column. A label that is not its bracket's own is an error. The last bracket tells whether a tree has such labels.
func withoutClosingLabels(src string) (string, error) {
	if closingLabel(strings.TrimSpace(src)) == "" {
		return src, nil
	}
	var (
		plain = []byte(src)
		open  []string
		err   error
	)
	for _, match := range mark().FindAllStringSubmatchIndex(src, -1) {
		if match[2] >= 0 {
			open = append(open, src[match[2]:match[3]])
			continue
		}
		own := ""
		last := len(open) - 1
		if last >= 0 {
			own = open[last]
			open = open[:last]
		}
		from, to := max(match[4], match[6]), max(match[5], match[7])
		if from < 0 {
			continue
		}
		given := src[from:to]
		if given != own && own != "" && err == nil {
			err = syntax.ErrorAt(src, from, fmt.Sprintf("%s closes the bracket of %s", given, own))
		}
		copy(plain[from:to], strings.Repeat(" ", to-from))
	}
	return string(plain), err
}

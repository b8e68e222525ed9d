package render

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Width returns the number of terminal columns that harmless text takes.
func Width(text string) int {
	for i := range len(text) {
		if text[i] >= 0x80 {
			return uniseg.StringWidth(text)
		}
	}
	return len(text)
}

// head splits text after as many whole characters as fit in so many columns.
func head(text string, columns int) (fits, rest string) {
	rest, state := text, -1
	for rest != "" {
		_, after, taken, next := uniseg.FirstGraphemeClusterInString(rest, state)
		columns -= taken
		if columns < 0 {
			break
		}
		rest, state = after, next
	}
	return text[:len(text)-len(rest)], rest
}

// clipEnd shortens text to so many columns, ending it with an ellipsis.
func clipEnd(text string, columns int) string {
	if Width(text) <= columns {
		return text
	}
	fits, _ := head(text, columns-1)
	return fits + "…"
}

// clipStart shortens text to so many columns, starting it with an ellipsis.
func clipStart(text string, columns int) string {
	if Width(text) <= columns {
		return text
	}
	fits, _ := head(uniseg.ReverseString(text), columns-1)
	return "…" + text[len(text)-len(fits):]
}

// wrap breaks text into at most so many lines, at spaces and after brackets where it can.
// A line must have room for the widest character, which takes four columns.
func wrap(text string, columns, most int) []string {
	var lines []string
	for {
		line, rest := head(text, columns)
		if rest == "" {
			return append(lines, line)
		}
		if len(lines) == most-1 {
			return append(lines, clipEnd(text, columns))
		}
		if last := strings.LastIndexAny(line, " ("); last > 0 && rest[0] != ' ' {
			line = strings.TrimSuffix(line[:last+1], " ")
		}
		lines = append(lines, line)
		text = strings.TrimPrefix(text[len(line):], " ")
	}
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

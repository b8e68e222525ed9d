// Package jsontext quotes strings for JSON. Unlike encoding/json, it allocates nothing.
package jsontext

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// AppendQuote appends text as a JSON string. It escapes the characters that JSON requires it to. It also escapes a
// combining accent that comes first or follows an escape, since a reader that normalizes the file to NFC would
// join the accent to the escape's last letter.
func AppendQuote[T string | []byte](buf []byte, text T) []byte {
	buf = append(buf, '"')
	start := 0
	for i := 0; i < len(text); i++ {
		r, size := rune(text[i]), 1
		if i == start && r >= utf8.RuneSelf {
			r, size = utf8.DecodeRuneInString(string(text[i:min(i+2, len(text))]))
			if r < 0x300 || r >= 0x370 {
				continue
			}
		} else if r >= ' ' && r != '"' && r != '\\' {
			continue
		}
		buf = append(buf, text[start:i]...)
		start = i + size
		short := strings.IndexRune("\"\\\n\r\t", r)
		if short >= 0 {
			buf = append(buf, '\\', `"\nrt`[short])
		} else {
			buf = fmt.Appendf(buf, `\u%04x`, r)
		}
	}
	return append(append(buf, text[start:]...), '"')
}

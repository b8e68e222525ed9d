package textfile

import "strings"

// WithLF returns text with each line ended by \n alone. An embedded file needs this as much as
// a user's does, since Git may have changed its line ends when it checked the file out.
func WithLF(text string) string {
	if !strings.Contains(text, "\r") {
		return text
	}
	return strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
}

package textdiff

import (
	"slices"
	"strings"
)

// Merge makes in written the change that turns before into after. Written is another spelling of before: it may have other
// spacing, comments, quotes or further parts, and all that the change does not touch stays. So if
// "(a / ant)" becomes "(a / bee)", then "( a/ ant ) # sic" becomes "( a/ bee ) # sic".
//
// If code is not nil, it returns a line without its comment. No comment is ever lost.
// Merge knows no grammar, so its caller must read the result back.
func Merge(written, before, after string, code func(line string) string) string {
	switch {
	case before == after:
		return written
	case written == before && code == nil:
		return after
	}
	m := merger{written: split(written, code), before: split(before, code), after: split(after, code)}
	m.out.Grow(len(written) + len(after)/8)
	hunks := Diff(m.before.tokens, m.after.tokens)
	m.align(hunks)
	i, j := 0, 0
	for _, h := range hunks {
		for ; i < h.Start; i, j = i+1, j+1 {
			m.keep(i, j, m.pieces[i].token)
		}
		m.change(h)
		i, j = h.End, h.ReplEnd
	}
	for ; i < len(m.pieces); i, j = i+1, j+1 {
		m.keep(i, j, m.pieces[i].token)
	}
	return m.out.String()
}

// Relabel is a quick [Merge] for a change that replaces words one for one, and moves no bracket.
// It reports false for any other change, and unless written has all of before with only other spaces.
func Relabel(written, before, after string) (_ string, ok bool) {
	first, _, _ := strings.Cut(before, " ")
	start := lastLineOf(written, first)
	out := append(make([]byte, 0, len(written)+len(after)/8), written[:start]...)
	rest := written[start:]
	for before != "" || after != "" {
		var old, word string
		old, before, _ = strings.Cut(strings.TrimLeft(before, " "), " ")
		word, after, _ = strings.Cut(strings.TrimLeft(after, " "), " ")
		space := len(rest) - len(strings.TrimLeft(rest, spaces))
		if !strings.HasPrefix(rest[space:], old) || old != word && !standsFor(old, word) {
			return "", false
		}
		out = append(append(out, rest[:space]...), word...)
		rest = rest[space+len(old):]
	}
	return string(append(out, rest...)), true
}

// lastLineOf returns the offset of the last line that starts with a whole word, or else 0.
func lastLineOf(text, word string) int {
	for end := len(text); ; {
		end = strings.LastIndex(text[:end], "\n"+word)
		if end < 0 {
			return 0
		}
		rest := text[end+1+len(word):]
		if rest == "" || strings.ContainsAny(rest[:1], spaces) {
			return end + 1
		}
	}
}

// standsFor reports whether a word has the brackets of another, and is a role if that is.
func standsFor(a, b string) bool {
	return a != "" && b != "" && (a[0] == ':') == (b[0] == ':') &&
		strings.Count(a, "(") == strings.Count(b, "(") && strings.Count(a, ")") == strings.Count(b, ")")
}

// A piece is what the written text has for one token of the text before the change.
type piece struct {
	// extra holds the tokens before it that only the written text has.
	extra, comments, space, token string
}

type merger struct {
	written, before, after text
	pieces                 []piece
	out                    strings.Builder
	comments               string // those that wait for the end of the line
}

// align finds the pieces. Where the two spellings do not pair off, the written one stays whole unless a change falls inside it.
func (m *merger) align(changes []Hunk) {
	m.pieces = make([]piece, len(m.before.tokens))
	i, k := 0, 0
	pairUpTo := func(end int) {
		for ; i < end; i, k = i+1, k+1 {
			p := &m.pieces[i]
			p.comments, p.space = m.written.gap(k)
			p.token = m.written.tokens[k]
		}
	}
	for _, d := range Diff(m.before.tokens, m.written.tokens) {
		if d.End-d.Start == d.ReplEnd-d.ReplStart {
			continue
		}
		pairUpTo(d.Start)
		isChanged := d.Start < d.End && slices.ContainsFunc(changes, func(h Hunk) bool { return h.Start < d.End && d.Start < h.End })
		if !isChanged {
			m.pieces[i].extra += m.written.source[m.written.after(k):m.written.after(d.ReplEnd)]
			i, k = d.End, d.ReplEnd
			continue
		}
		for ; i < d.End; i++ {
			m.pieces[i].space = m.before.space(i)
			m.pieces[i].token = m.before.tokens[i]
		}
		for ; k < d.ReplEnd; k++ {
			comments, _ := m.written.gap(k)
			m.pieces[d.Start].comments = joinComments(m.pieces[d.Start].comments, comments)
		}
	}
	pairUpTo(len(m.pieces))
}

// change makes one change. A token that replaces another has its place, and so its
// spacing and the comment on its line. So they pair off only if both start a line or neither does.
func (m *merger) change(h Hunk) {
	for i, j := h.Start, h.ReplStart; i < h.End || j < h.ReplEnd; {
		opensLine := i < h.End && strings.Contains(m.before.space(i), "\n")
		switch {
		case i < h.End && j < h.ReplEnd && opensLine == strings.Contains(m.after.space(j), "\n"):
			m.keep(i, j, m.after.tokens[j])
			i, j = i+1, j+1
		case j == h.ReplEnd, i < h.End && !opensLine:
			if i > h.Start {
				m.pieces[i].extra = ""
			}
			m.pass(i)
			i++
		default:
			// What is added follows the token before it, if there is one, and a new line follows that token's comment.
			if i == 0 || m.pieces[i].extra == "" {
				m.pass(i)
			}
			m.write(m.spaceFor(i, j), m.after.tokens[j])
			j++
		}
	}
}

// keep writes a token in the place of piece i, as token j of the new text. The text starts and ends as it was written.
func (m *merger) keep(i, j int, token string) {
	m.pass(i)
	space := m.pieces[i].space
	isEnd := i == len(m.pieces)-1
	if !isEnd && token != "" && (m.before.space(i) != m.after.space(j) || (i == 0) != (j == 0)) {
		space = m.spaceFor(i, j)
	}
	if isEnd {
		m.out.WriteString(m.comments)
		m.comments = ""
	}
	m.write(space, token)
}

// pass takes what comes before the token of piece i, once.
func (m *merger) pass(i int) {
	p := &m.pieces[i]
	m.out.WriteString(p.extra)
	m.comments = joinComments(m.comments, p.comments)
	p.extra, p.comments = "", ""
}

func (m *merger) write(space, token string) {
	if strings.Contains(space, "\n") {
		m.out.WriteString(m.comments)
		m.comments = ""
	}
	m.out.WriteString(space)
	m.out.WriteString(token)
}

// spaceFor returns the space before token j of the new text. A line break is indented as the written text has the like near piece i.
func (m *merger) spaceFor(i, j int) string {
	space := m.after.space(j)
	if j == 0 {
		return m.pieces[0].space
	}
	if !strings.Contains(space, "\n") {
		return space
	}
	for distance := range len(m.pieces) {
		for _, n := range [...]int{i - distance, i + distance} {
			if 0 < n && n < len(m.pieces)-1 && m.before.space(n) == space && strings.Contains(m.pieces[n].space, "\n") {
				return m.pieces[n].space
			}
		}
	}
	if strings.Contains(m.written.source, "\r\n") {
		return strings.ReplaceAll(space, "\n", "\r\n")
	}
	return space
}

// joinComments keeps two comments on lines of their own.
func joinComments(first, second string) string {
	if first != "" && second != "" && second[0] != '\n' && second[0] != '\r' {
		return first + "\n" + second
	}
	return first + second
}

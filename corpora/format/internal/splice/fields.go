package splice

import (
	"strings"

	"github.com/graft/graft/corpora"
)

// dropFields takes each field that wanted lacks out of a record's text, and out of the record.
// A merge would miss it, unless the file has its keys in the order and on the lines in which the layout writes them.
func (s *splicer) dropFields(text string, r, wanted *corpora.Record) string {
	for _, f := range r.Fields {
		p := part("." + f.Key)
		if fieldIndex(wanted, p) >= 0 {
			continue
		}
		before, after, found := cutPair(text, s.valueOf(r, p))
		switch {
		case !found:
			continue
		case s.cells == inJSON:
			text = withoutMember(before, after)
		default:
			text = withoutComment(before, after)
		}
		copyPart(r, wanted, p)
	}
	return text
}

// cutPair returns the text around a key and its value, which may be written "key": value, ::key value or # key = value.
func cutPair(text string, v value) (before, after string, found bool) {
	key, openers := v.key, "#:"
	if v.raw {
		key, openers = jsonQuoting.quote(key), "{,"
	}
	for from := 0; key != ""; from = len(before) + len(key) {
		at := strings.Index(text[from:], key)
		if at < 0 {
			break
		}
		before = text[:from+at]
		head := strings.TrimRight(before, spaces)
		opens := head == "" || strings.ContainsAny(head[len(head)-1:], openers)
		after, found = strings.CutPrefix(strings.TrimLeft(text[from+at+len(key):], " \t:="), v.text)
		if v.text == "" {
			after = text[from+at+len(key):]
		}
		if found && opens && (after == "" || strings.ContainsAny(after[:1], spaces+",}")) {
			return before, after, true
		}
	}
	return "", "", false
}

const spaces = " \t\r\n"

// withoutMember joins the JSON around a member, less one comma.
func withoutMember(before, after string) string {
	rest, hasNext := strings.CutPrefix(strings.TrimLeft(after, spaces), ",")
	if hasNext {
		return before + strings.TrimLeft(rest, spaces)
	}
	return strings.TrimSuffix(strings.TrimRight(before, spaces), ",") + after
}

// withoutComment joins the text around a pair in a comment. If the line has no other, it goes too.
func withoutComment(before, after string) string {
	before = strings.TrimRight(before, " \t:")
	rest, next, _ := strings.Cut(after, "\n")
	if strings.HasSuffix(before, "#") && strings.TrimSpace(rest) == "" {
		return strings.TrimRight(before, "#") + next
	}
	return before + after
}

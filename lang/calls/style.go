package calls

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// surveyed is the number of meanings by which a corpus's style is judged.
const surveyed = 1000

// DetectStyle returns the style in which most of the first meanings are spelled.
func DetectStyle(meanings iter.Seq[string]) tree.Style {
	var styles []tree.Style
	for meaning := range meanings {
		if style, ok := styleOf(meaning); ok {
			styles = append(styles, style)
		}
		if len(styles) == surveyed {
			break
		}
	}
	// Only the meanings with the commonest tag and frame have a vote on the marks.
	frames := syntax.Poll{}
	for _, s := range styles {
		frames[s.Open+s.Call]++
	}
	frame := frames.Winner()
	styles = slices.DeleteFunc(styles, func(s tree.Style) bool { return s.Open+s.Call != frame })
	if len(styles) == 0 {
		return tree.Style{}
	}
	style := styles[0]
	style.Quote = commonest(styles, func(s tree.Style) string { return s.Quote })
	style.Comma = commonest(styles, func(s tree.Style) string { return s.Comma })
	style.Equals = commonest(styles, func(s tree.Style) string { return s.Equals })
	style.NameComma = commonest(styles, func(s tree.Style) string { return s.NameComma })
	style.Listed = !slices.ContainsFunc(styles, func(s tree.Style) bool { return !s.Listed })
	return style
}

// commonest returns the commonest spelling of something, among the styles that have it.
func commonest(styles []tree.Style, spelling func(tree.Style) string) string {
	votes := syntax.Poll{}
	for _, s := range styles {
		votes[spelling(s)]++
	}
	delete(votes, "")
	return votes.Winner()
}

// styleOf returns the style of one meaning, which leaves out any mark that the meaning lacks.
func styleOf(meaning string) (s tree.Style, ok bool) {
	var f finder
	if f.read(meaning) != nil || f.calls == nil {
		return s, false
	}
	src, tag := untagged(meaning)
	s.Listed = strings.HasPrefix(syntax.TrimSpace(src), "[")
	if f.frame != nil && f.frame.Quoted {
		s.Call = pythonHole
		src = f.frame.Name
	}
	noteMarks(&s, src)
	if f.frame != nil && !f.frame.Quoted {
		s.Capitals = s.Quote == "'"
		s.Call = string(appendFrame(nil, &s, f.frame))
	}
	s.Open = tag
	name := strings.TrimSpace(tag)
	switch {
	case strings.HasPrefix(tag, "`"):
		s.Close = " ```"
	case strings.HasPrefix(tag, "<") && strings.Contains(meaning, "</"+name[1:]):
		s.Close = tag[len(name):] + "</" + name[1:]
		s.NameComma = s.Close + " " + tag
	case len(f.calls) > 1 && !s.Listed:
		s.NameComma = cmp.Or(s.NameComma, " ")
	}
	return s, true
}

// noteMarks fills in the first quote, comma and equals sign of a text, and any mark between calls that are in no list.
func noteMarks(s *tree.Style, src string) {
	depth := 0
	for token := range tokens(src) {
		mark := token.Value
		if strings.HasPrefix(src[token.End():], " ") {
			mark += " "
		}
		switch {
		case token.Type == syntax.OpenList:
			depth++
		case token.Type == syntax.CloseList:
			depth--
		case token.Type == syntax.Quoted && token.Value[0] != 'r':
			s.Quote = cmp.Or(s.Quote, token.Value[:1])
		case token.Type == syntax.Comma && depth > 0:
			s.Comma = cmp.Or(s.Comma, mark)
		case token.Value == "," || token.Value == ";":
			s.NameComma = mark
		case token.Value == "=":
			s.Equals = cmp.Or(s.Equals, strings.Replace(mark, "= ", " = ", 1))
		}
	}
}

// appendFrame appends the object of a call with holes for what differs between calls. A key that belongs to this call alone is left out.
func appendFrame(buf []byte, s *tree.Style, o *tree.Term) []byte {
	var members []string
	for _, key := range o.Args {
		value := key.Args[0]
		var filler string
		switch {
		case key.Name == "type":
			filler = string(appendValue(nil, s, value))
		case key.Name == "id" || key.Name == "call_id":
			filler = string(appendString(nil, s, "call_"+numberHole))
		case slices.Contains(wrapperKeys, key.Name) && value.Name == object && !value.Quoted:
			filler = string(appendFrame(nil, s, value))
		case slices.Contains(nameKeys, key.Name):
			filler = nameHole
		case slices.Contains(argumentKeys, key.Name) && value.Quoted:
			filler = encodedHole
		case slices.Contains(argumentKeys, key.Name):
			filler = argumentsHole
		default:
			continue
		}
		members = append(members, string(appendMember(nil, s, &tree.Term{Name: key.Name}))+filler)
	}
	if !has(o, argumentKeys...) && !has(o, wrapperKeys...) {
		members = append(members, `"arguments": `+argumentsHole)
	}
	return append(buf, "{"+strings.Join(members, cmp.Or(s.Comma, ", "))+"}"...)
}

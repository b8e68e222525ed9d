package calls

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// The holes in a style's Call: the function's name, its arguments as an object or as
// a string that holds one, its number among the calls, and a string with the whole call in Python.
const (
	nameHole, argumentsHole, encodedHole, numberHole, pythonHole = "$name", "$arguments", "$encoded", "$number", "$python"
	// usualCall serves for a call that Python cannot spell.
	usualCall = `{"name": $name, "arguments": $arguments}`
)

// Append appends calls spelled in a style, or any part of them as Python. The zero style is Python's: [f(a="x"), g()].
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	switch {
	case t.Name == root && t.Kind == tree.Compound:
		return appendCalls(buf, s, t.Args)
	case isKey(t):
		return appendArgument(buf, pythonStyle(s), t)
	}
	return appendValue(buf, pythonStyle(s), t)
}

// isKey tells the key in city('Oslo') from a function. Keys and values alternate on the way down to an atom or a collection.
func isKey(t *tree.Term) bool { return len(t.Args) == 1 && !isCollection(t) && !isKey(t.Args[0]) }

func isCollection(t *tree.Term) bool { return t.Name == list || t.Name == tuple || t.Name == object }

func pythonStyle(s *tree.Style) *tree.Style {
	if s.Call == "" || s.Call == pythonHole {
		return &tree.Style{Quote: s.Quote, Comma: s.Comma, Equals: s.Equals, Capitals: true}
	}
	return &tree.Style{Capitals: true}
}

func appendCalls(buf []byte, s *tree.Style, calls []*tree.Term) []byte {
	isListed := len(calls) == 0 || s.Listed || len(calls) > 1 && s.NameComma == ""
	between := s.NameComma
	buf = append(buf, s.Open...)
	if isListed {
		buf = append(buf, '[')
		between = cmp.Or(s.Comma, ", ")
	}
	for i, call := range calls {
		if i > 0 {
			buf = append(buf, between...)
		}
		buf = appendCall(buf, s, call, i+1)
	}
	if isListed {
		buf = append(buf, ']')
	}
	return append(buf, s.Close...)
}

func appendCall(buf []byte, s *tree.Style, call *tree.Term, number int) []byte {
	frame := s.Call
	isPython := frame == "" || frame == pythonHole
	d := strict
	if s.Listed && frame == "" {
		d = loose
	}
	switch {
	case isPython && !d.canSpell(call):
		frame = usualCall
	case frame == "":
		return appendValue(buf, pythonStyle(s), call)
	case isPython:
		return jsontext.AppendQuote(buf, appendValue(nil, pythonStyle(s), call))
	}
	args := string(appendValue(nil, s, &tree.Term{Kind: tree.Compound, Name: object, Args: call.Args}))
	filler := strings.NewReplacer(nameHole, string(appendString(nil, s, call.Name)), numberHole, strconv.Itoa(number),
		argumentsHole, args, encodedHole, string(jsontext.AppendQuote(nil, args)))
	return append(buf, filler.Replace(frame)...)
}

// canSpell reports whether the dialect allows a call's name and keys, and each position is where it says.
func (d dialect) canSpell(call *tree.Term) bool {
	for i, key := range call.Args {
		if !d.isName(key.Name) && key.Name != positionMark+strconv.Itoa(i+1) {
			return false
		}
	}
	return d.isName(call.Name)
}

func appendArgument(buf []byte, s *tree.Style, key *tree.Term) []byte {
	if len(key.Args) != 1 {
		return appendValue(buf, s, key)
	}
	if !strings.HasPrefix(key.Name, positionMark) {
		buf = append(append(buf, key.Name...), cmp.Or(s.Equals, "=")...)
	}
	return appendValue(buf, s, key.Args[0])
}

func appendMember(buf []byte, s *tree.Style, key *tree.Term) []byte {
	buf = append(appendString(buf, s, key.Name), ':')
	if s.Comma != "," {
		buf = append(buf, ' ')
	}
	return syntax.AppendArgs(buf, s, key, ", ", appendValue)
}

func appendValue(buf []byte, s *tree.Style, t *tree.Term) []byte {
	text, isText := textOf(t)
	comma := cmp.Or(s.Comma, ", ")
	switch {
	case isText:
		return appendString(buf, s, text)
	case t.Kind != tree.Compound && s.Capitals && inPython[t.Name] != "":
		return append(buf, inPython[t.Name]...)
	case t.Kind != tree.Compound:
		return append(buf, strings.TrimPrefix(t.Name, variableMark)...)
	case isOperation(t):
		return syntax.AppendArgs(buf, s, t, t.Name, appendOperand)
	case t.Name == object:
		return append(syntax.AppendArgs(append(buf, '{'), s, t, comma, appendMember), '}')
	case !isCollection(t):
		buf = append(append(buf, t.Name...), '(')
		return append(syntax.AppendArgs(buf, s, t, comma, appendArgument), ')')
	}
	buf = syntax.AppendArgs(append(buf, t.Name[0]), s, t, comma, appendValue)
	if t.Name == tuple && len(t.Args) == 1 {
		buf = append(buf, ',')
	}
	return append(buf, t.Name[1])
}

func appendOperand(buf []byte, s *tree.Style, t *tree.Term) []byte {
	if isOperation(t) || strings.HasPrefix(t.Name, "-") {
		return append(appendValue(append(buf, '('), s, t), ')')
	}
	return appendValue(buf, s, t)
}

// appendString uses double quotes where single ones would need an escape, as Python does.
func appendString(buf []byte, s *tree.Style, text string) []byte {
	start := len(buf)
	buf = jsontext.AppendQuote(buf, text)
	if s.Quote == "'" && !strings.ContainsAny(text, `'"`) {
		buf[start], buf[len(buf)-1] = '\'', '\''
	}
	return buf
}

// Package calls reads and writes the tool calls of language models, in Python or in JSON.
//
// Both book(city="Oslo", nights=2) and {"name": "book", "arguments": {"city": "Oslo", "nights": 2}} are the term
// calls(book(city('Oslo'), nights(2))). An argument that has no key gets its position for one, as in '#1'(x).
// The functor of a list is '[]', that of a tuple '()', and that of an object '{}', which has keys as a call does.
// A Python variable x is '$x', and an arithmetic operator is the functor of its two operands.
//
// A text is first parsed as Python values. Then its objects and strings are searched for the calls that they hold.
package calls

import (
	"errors"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

const (
	root, list, tuple, object  = "calls", "[]", "()", "{}"
	positionMark, variableMark = "#", "$"
)

// The keys under which an object has a function's name, its arguments, or other objects that have.
var (
	nameKeys     = []string{"name", "api", "api_name", "function", "function_name", "tool", "tool_name"}
	argumentKeys = []string{"arguments", "parameters", "input", "args", "params", "kwargs", "tool_input"}
	wrapperKeys  = []string{"function", "tool_calls", "function_call", "functionCall", "toolUse", "content"}
	// These say nothing of what is called.
	idleKeys = []string{"id", "call_id", "type", "index"}
)

var (
	beginning = pattern.Lazy(`^[\s\["']*([\pL_][\pL\pN_.]*\(|\{\s*["'])`)
	// python matches a list of calls, or a call with what no other notation has: a list of values, or a key and a value. COGS
	// has keys too, but spaces around its = and names after it.
	python = pattern.Lazy(`^\[\s*` + looseName + `\((\)|` + looseName + `=)|` +
		`^\[\s*([\pL_][\pL\pN_.]*\(|["'][\pL_][\pL\pN_.]*\(.*=)|^[\pL_][\pL\pN_.]*\s*\(\s*(\[\s*[-\d"'\[{]|\{\s*["']|` +
		`((("[^"]*"|'[^']*'|[^"'()]|\([^()]*\))*,|[\w.]+\()\s*)?[\pL_][\pL\pN_]*(=[^=<]|\s*=\s*([-\d"'\[{(]|(True|False|None|true|false|null)\b)))`)
	namedObject = pattern.Lazy(`^\[?\s*\{\s*"name"\s*:\s*"[^"]*"\s*,\s*"arguments"`)
)

// Opens reports whether text starts like calls. An object must hold a call with arguments, since any record may have a name.
func Opens(text string) bool {
	blanked, tag := untagged(text)
	text = strings.TrimSpace(blanked)
	switch {
	case tag != "" && tag[0] != '`':
		return true
	case !strings.HasPrefix(strings.TrimLeft(text, "[ \t\n"), "{"):
		return strings.Contains(text, "(") && python().MatchString(text)
	case namedObject().MatchString(text):
		return true
	}
	_, err := Parse(text)
	return err == nil && slices.ContainsFunc(argumentKeys, func(key string) bool { return strings.Contains(text, key) })
}

// Parse reads any number of calls. With an error, it returns nil.
func Parse(src string) (*tree.Term, error) {
	var f finder
	if err := f.read(src); err != nil {
		return nil, err
	}
	return syntax.Limit(src, &tree.Term{Kind: tree.Compound, Name: root, Args: f.calls}, nil)
}

// A finder collects the calls in values.
type finder struct {
	calls []*tree.Term
	// frame is the outermost object or string around the first call, if there is one.
	frame *tree.Term
}

// read adds the calls in a text. Only a list may be in the loose dialect, or "I will call f()" would be one call.
func (f *finder) read(src string) error {
	blanked, _ := untagged(src)
	before := *f
	err := f.readAs(strict, blanked)
	if err == nil || !strings.HasPrefix(syntax.TrimSpace(blanked), "[") {
		return err
	}
	*f = before
	if f.readAs(loose, blanked) != nil {
		return err
	}
	return nil
}

func (f *finder) readAs(d dialect, src string) error {
	values, err := d.parseValues(src)
	if err != nil {
		return err
	}
	return f.addAll(values)
}

func (f *finder) addAll(values []*tree.Term) error {
	for _, value := range values {
		if err := f.add(value); err != nil {
			return err
		}
	}
	return nil
}

func (f *finder) add(value *tree.Term) error {
	text, isText := textOf(value)
	switch {
	case isText:
		f.noteFrame(value)
		return f.read(text)
	case value.Kind != tree.Compound || isOperation(value):
		return fault.Errorf(fault.Syntax, "%.40q is no call", Append(nil, new(tree.Style), value))
	case value.Name == list || value.Name == tuple:
		return f.addAll(value.Args)
	case value.Name == object:
		return f.addObject(value)
	}
	f.calls = append(f.calls, value)
	return nil
}

func (f *finder) noteFrame(value *tree.Term) {
	if f.frame == nil && f.calls == nil {
		f.frame = value
	}
}

func (f *finder) addObject(o *tree.Term) error {
	name := member(o, nameKeys, func(t *tree.Term) bool { return t.Quoted && t.Name != "" })
	if name == nil {
		return f.addWrapped(o)
	}
	f.noteFrame(o)
	function, _ := textOf(name)
	args, err := argumentsOf(o)
	if err != nil {
		return fault.Errorf(fault.Syntax, "in the call of %.40q: %v", function, err)
	}
	f.calls = append(f.calls, &tree.Term{Kind: tree.Compound, Name: function, Args: args})
	return nil
}

// addWrapped adds the calls under a key such as tool_calls. What a model says or thinks beside its calls is passed over.
func (f *finder) addWrapped(o *tree.Term) error {
	inner := member(o, wrapperKeys, func(t *tree.Term) bool { return len(t.Args) > 0 })
	isRemark := func(t *tree.Term) bool { return t.Name == "text" || strings.HasSuffix(t.Name, "thinking") }
	isMessage := has(o, "role")
	switch {
	case inner != nil && !isMessage && hasKeysBeside(o, wrapperKeys):
		return fault.Errorf(fault.Syntax, "an object holds more than calls")
	case inner != nil && !isMessage && inner.Name == object:
		f.noteFrame(o)
	case inner == nil && member(o, []string{"type"}, isRemark) != nil:
		return nil
	case inner == nil:
		return fault.Errorf(fault.Syntax, "an object has no name of a function")
	}
	return f.add(inner)
}

// argumentsOf returns the keys of a call's arguments, which may be JSON in a string.
func argumentsOf(call *tree.Term) ([]*tree.Term, error) {
	args := member(call, argumentKeys, anyValue)
	switch {
	case args == nil && hasKeysBeside(call, nameKeys):
		return nil, errors.New("it has no arguments")
	case args == nil, args.Name == "", args.Name == "null":
		return nil, nil
	case args.Quoted:
		values, err := strict.parseValues(args.Name)
		if err != nil {
			return nil, err
		}
		if len(values) == 1 {
			args = values[0]
		}
	}
	switch {
	case args.Name != object || args.Kind != tree.Compound:
		return nil, errors.New("the arguments are no object")
	case has(call, "description"), isSchema(args) && !has(call, "arguments", "input"):
		return nil, errors.New("this defines a tool, and does not call it")
	}
	return args.Args, nil
}

// isSchema reports whether an object describes arguments in JSON Schema.
func isSchema(o *tree.Term) bool {
	isObject := func(t *tree.Term) bool { return t.Name == "object" || t.Name == "dict" }
	return has(o, "properties") && member(o, []string{"type"}, isObject) != nil
}

func has(o *tree.Term, keys ...string) bool { return member(o, keys, anyValue) != nil }

// member returns the value that an object has under the earliest of some keys, among the values that pass a test, or nil.
func member(o *tree.Term, keys []string, test func(*tree.Term) bool) *tree.Term {
	for _, key := range keys {
		for _, m := range o.Args {
			if m.Name == key && len(m.Args) == 1 && test(m.Args[0]) {
				return m.Args[0]
			}
		}
	}
	return nil
}

// hasKeysBeside reports whether an object has a key that is not idle, and not among some.
func hasKeysBeside(o *tree.Term, keys []string) bool {
	return slices.ContainsFunc(o.Args, func(m *tree.Term) bool { return !slices.Contains(idleKeys, m.Name) && !slices.Contains(keys, m.Name) })
}

func anyValue(*tree.Term) bool { return true }

func isOperation(t *tree.Term) bool { return len(t.Args) == 2 && precedence[t.Name] > 0 }

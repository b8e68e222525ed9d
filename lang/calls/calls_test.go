package calls_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/calls"
	"github.com/graft/graft/lang/tree"
)

func parse(t *testing.T, text string) *tree.Term {
	t.Helper()
	term, err := calls.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return term
}

func reprint(t *testing.T, text string) string {
	t.Helper()
	style := calls.DetectStyle(slices.Values([]string{text}))
	return string(calls.Append(nil, &style, parse(t, text)))
}

func TestAllFormsGiveOneTree(t *testing.T) {
	const args = `{"city": "Oslo, Norway", "xs": [1, 2.5, true]}`
	const encoded = `"{\"city\": \"Oslo, Norway\", \"xs\": [1, 2.5, true]}"`
	printedBack := []string{
		`book(city="Oslo, Norway", xs=[1, 2.5, True])`,
		`[book(city = 'Oslo, Norway', xs = [1, 2.5, True])]`,
		`["book(city='Oslo, Norway', xs=[1, 2.5, True])"]`,
		`{"name": "book", "arguments": ` + args + `}`,
		`{"name":"book","parameters":{"city":"Oslo, Norway","xs":[1,2.5,true]}}`,
		`[{'api': 'book', 'parameters': {'city': 'Oslo, Norway', 'xs': [1, 2.5, True]}}]`,
		`[{"id": "call_1", "type": "function", "function": {"name": "book", "arguments": ` + encoded + `}}]`,
		`[{"type": "tool_use", "id": "call_1", "name": "book", "input": ` + args + `}]`,
		`{"function_call": {"name": "book", "arguments": ` + encoded + `}}`,
		`<tool_call> {"name": "book", "arguments": ` + args + `} </tool_call>`,
		"```json {\"name\": \"book\", \"arguments\": " + args + "} ```",
	}
	others := []string{
		`book(city="""Oslo,\x20Norway""", xs=[+1, 25e-1, True,],)`,
		`{"role": "assistant", "content": null, "tool_calls": [{"function": {"arguments": ` + encoded + `, "name": "book"}}]}`,
		`{"role": "assistant", "content": [{"type": "text", "text": "Sure."}, {"type": "tool_use", "name": "book", "input": ` + args + `}]}`,
		"I'll book it (now).\n<tool_call>\n{\"name\": \"book\", \"arguments\": " + args + "}\n</tool_call> That's all.",
		"Here:\n```python\nbook(city='Oslo, Norway', xs=[1, 2.50, True])\n```\nDone.",
		`<functioncall> {"name": "book", "arguments": '` + args + `'}`,
		`<functioncall> {"name": "book", "arguments": '` + args + `'} <|endoftext|>`,
		`<|python_tag|>{"name": "book", "parameters": ` + args + `}<|eom_id|>`,
		`<think>Or <tool_call>stop()</tool_call>?</think> <tool_call>{"name": "book", "arguments": ` + args + `}</tool_call>`,
	}
	for _, text := range slices.Concat(printedBack, others) {
		got := lang.FunQL.Format(lang.Meaning{Term: parse(t, text)})
		if got != `calls(book(city('Oslo, Norway'), xs([](1, 2.5, true))))` || lang.Recognize(text) != lang.Calls {
			t.Errorf("%s is read as %s, and taken for %v", text, got, lang.Recognize(text))
		}
	}
	printedBack = append(printedBack, `f(a=1); g()`, `f(a=1) g()`, `[]`, `f([1], a=(2,), b=(), c={"k": None}, d=(1+x)*3, e=g(h=-1e-07))`,
		`[Get Weather(time-zone="CET", page size=1), /users/list(), get-time(n=1)]`, `[get-time()]`, `[f(a=x-g(b=1))]`,
		`{"name": "f", "parameters": {"type": "flat", "properties": 2}}`,
		`<tool_call>{"name": "f", "arguments": {}}</tool_call> <tool_call>{"name": "get-it", "arguments": {"a b": "</tool_call>"}}</tool_call>`)
	for _, text := range printedBack {
		if got := reprint(t, text); got != text {
			t.Errorf("%s is printed as %s", text, got)
		}
	}
}

// Rules see only the kind and the name of an atom, so those must tell all values apart.
func TestValuesStayApart(t *testing.T) {
	values := []string{
		`1`, `"1"`, `1.0`, `"1.0"`, `True`, `"true"`, `"\"true\""`, `"True"`, `None`, `"null"`, `""`, `" "`, `"\"\""`, `x`, `"x"`, `"$x"`, `[]`, `"[]"`, `{}`,
		`"a b"`, `"a  b"`, `"a\tb"`, `99999999999999999999`, `99999999999999999998`, `"99999999999999999999"`, `1e-07`, `"1e-07"`,
	}
	for i, a := range values {
		text := "f(k=" + a + ")"
		if got := reprint(t, text); got != text {
			t.Errorf("%s is printed as %s", text, got)
		}
		for _, b := range values[:i] {
			if tree.Equal(parse(t, text), parse(t, "f(k="+b+")")) {
				t.Errorf("%s and %s have one tree", a, b)
			}
		}
	}
}

func TestBrokenCalls(t *testing.T) {
	for text, want := range map[string]string{
		``:                                   "empty",
		`f(a=1`:                              "ends before",
		`f(a=[1))`:                           `column 7: unexpected ")"`,
		`f(a="x)`:                            "never closed",
		`f(a=1 b=2)`:                         `unexpected "b"`,
		`f(a: 1)`:                            `unexpected ":"`,
		`f("a"=1)`:                           `unexpected "="`,
		`f(a=007)`:                           `unexpected "007"`,
		`f(a={1})`:                           "has no value",
		`f(,)`:                               "unexpected",
		`I will call f(a=1)`:                 `"I" is no call`,
		`I cannot help`:                      `"I" is no call`,
		`{"city": "Oslo"}`:                   "no name of a function",
		`{"name": "f", "city": "Oslo"}`:      "no arguments",
		`{"name": "f", "arguments": "{\"a"}`: "never closed",
		`{"name": "f", "arguments": [1]}`:    "no object",
		"f(a=" + strings.Repeat("[", 2000):   "nested more than",
		`{"name": "f", "parameters": {"type": "object", "properties": {}}}`: "defines a tool",
	} {
		if _, err := calls.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestNeighboursAreToldApart(t *testing.T) {
	for text, want := range map[string]*lang.Notation{
		`book(city=Oslo)`: lang.Calls, `book(nights = 2)`: lang.Calls, `book("Oslo", (1, 2), n=2)`: lang.Calls, `mean([1, 2])`: lang.Calls,
		`print(api.book(n=2))`: lang.Calls, `say(text="<tool_call>")`: lang.Calls, `[Get Weather(city="Oslo")]`: lang.Calls,
		`run(agent = Emma)`: lang.COGS, `give ( agent = * boy , theme = ? )`: lang.COGS,
		`query(keyval('a,b=1'))`: lang.FunQL, `answer(cityid('x', _))`: lang.FunQL,
		`{"name": "Ann"}`: nil, `{"name": "f", "description": "Does it.", "parameters": {}}`: nil, `[]`: nil,
	} {
		if got := lang.Recognize(text); got != want {
			t.Errorf("%s is taken for %v, not %v", text, got, want)
		}
	}
}

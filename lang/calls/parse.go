package calls

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// The grammar is that of Python's expressions, of which JSON is nearly a part. A clause is what one pair of brackets holds, or a whole text.
type (
	clause struct {
		Items []*item      `parser:"  OpenList ( @@ ( Comma @@ )* )?"`
		Close syntax.Place `parser:"  @CloseList"`
		Whole []*operand   `parser:"| ( @@ Comma? )+"`
	}
	item struct {
		First  *expression  `parser:"@@"`
		Mark   syntax.Place `parser:"( @Label"`
		Second *expression  `parser:"  @@ )?"`
	}
	expression struct {
		First *operand     `parser:"@@"`
		Rest  []*operation `parser:"@@*"`
	}
	operation struct {
		Operator syntax.Place `parser:"@Infix"`
		Operand  *operand     `parser:"@@"`
	}
	operand struct {
		Sign syntax.Place `parser:"@Infix?"`
		Text syntax.Place `parser:"( @Quoted"`
		Word syntax.Place `parser:"| @Word"`
		Args syntax.Place `parser:"  @List?"`
		List syntax.Place `parser:"| @List )"`
	}
)

type parsed = syntax.Clause[clause]

// A dialect says what may name a function or a key.
type dialect struct {
	parser *syntax.Parser[clause]
	isName func(string) bool
}

// The loose dialect is for a list of calls whose names are as their tools' authors wrote them: [Get Weather(time-zone="CET")].
var (
	strict = dialect{syntax.NewParser[clause](split, "bracket"), isIdentifier}
	loose  = dialect{syntax.NewParser[clause](splitLoosely, "bracket"), pattern.Matcher(`^` + looseName + `$`)}
)

// precedence says how tightly each arithmetic operator binds.
var precedence = map[string]int{"+": 1, "-": 1, "*": 2, "/": 2, "//": 2, "%": 2, "**": 3}

// parseValues reads the values that stand side by side in a text. Those that are JSON objects are not yet taken for calls.
func (d dialect) parseValues(src string) ([]*tree.Term, error) {
	whole, err := d.parser.Parse(src)
	if err != nil {
		return nil, err
	}
	b := builder{dialect: d, src: src, terms: syntax.TermsFor(src)}
	values := b.terms.Args(len(whole.Rule.Whole))
	for _, o := range whole.Rule.Whole {
		values = append(values, b.operand(whole, o))
	}
	if b.fault != nil {
		return nil, b.fault
	}
	return values, nil
}

// A builder turns clauses into terms, and notes the first fault that the grammar lets pass.
type builder struct {
	dialect
	src   string
	terms syntax.Terms
	fault *fault.Error
	// calls counts the Python calls that are open.
	calls int
}

func (b *builder) refuse(token syntax.Token) {
	b.fault = cmp.Or(b.fault, syntax.Unexpected(b.src, token))
}

func (b *builder) compound(name string, args ...*tree.Term) *tree.Term {
	return b.terms.New(tree.Term{Kind: tree.Compound, Name: name, Args: append(b.terms.Args(len(args)), args...)})
}

func (b *builder) expression(c parsed, e *expression) *tree.Term {
	t, _ := b.operations(c, b.operand(c, e.First), e.Rest, 0)
	return t
}

// operations applies to left those of the next operations that bind more tightly than a level, and returns the others.
func (b *builder) operations(c parsed, left *tree.Term, rest []*operation, level int) (*tree.Term, []*operation) {
	for len(rest) > 0 {
		operator := c.At(&rest[0].Operator)
		binds := precedence[operator.Value]
		if binds <= level {
			break
		}
		if operator.Value == "**" {
			binds-- // Powers group from the right.
		}
		var right *tree.Term
		right, rest = b.operations(c, b.operand(c, rest[0].Operand), rest[1:], binds)
		left = b.compound(operator.Value, left, right)
	}
	return left, rest
}

func (b *builder) operand(c parsed, o *operand) *tree.Term {
	sign, word := c.At(&o.Sign), c.At(&o.Word)
	isApplied := c.At(&o.Args).Value != ""
	if number, ok := numberOf(sign.Value + word.Value); ok && !isApplied {
		return b.terms.New(number)
	}
	if sign.Value != "" {
		b.refuse(sign)
	}
	text := c.At(&o.Text)
	switch {
	case text.Value != "":
		return b.terms.New(stringOf(unquote(text.Value, b.calls > 0)))
	case word.Value == "":
		return b.collection(c, &o.List)
	case !b.isName(word.Value):
		b.refuse(word)
	case isApplied:
		return b.call(c, word.Value, &o.Args)
	}
	return b.terms.New(tree.Term{Name: cmp.Or(constants[word.Value], variableMark+word.Value)})
}

// inside returns the clause at a place and its pair of brackets, which it checks.
func (b *builder) inside(c parsed, place *syntax.Place) (inner parsed, brackets string) {
	inner = c.Inside(place)
	closing := inner.At(&inner.Rule.Close)
	brackets = [...]string{tuple, list, object}[strings.Index("([{", c.At(place).Value)]
	if !strings.HasSuffix(closing.Value, brackets[1:]) || len(closing.Value) > 1 && len(inner.Rule.Items) == 0 {
		b.refuse(closing)
	}
	return inner, brackets
}

func (b *builder) call(outer parsed, function string, place *syntax.Place) *tree.Term {
	c, brackets := b.inside(outer, place)
	if brackets != tuple {
		b.refuse(outer.At(place))
	}
	t := b.compound(function)
	t.Args = b.terms.Args(len(c.Rule.Items))
	b.calls++
	for i, item := range c.Rule.Items {
		value := b.expression(c, cmp.Or(item.Second, item.First))
		key := positionMark + strconv.Itoa(i+1)
		if item.Second != nil {
			key = c.At(&item.First.First.Word).Value
			b.checkKey(c, item, "=", b.isName(key))
		}
		t.Args = append(t.Args, b.compound(key, value))
	}
	b.calls--
	return t
}

// checkKey refuses an item unless it has the mark, and before that a valid key and no more.
func (b *builder) checkKey(c parsed, item *item, mark string, isValid bool) {
	token := c.At(&item.Mark)
	if token.Value != mark || !isValid || item.First.Rest != nil || c.At(&item.First.First.Args).Value != "" {
		b.refuse(token)
	}
}

func (b *builder) collection(outer parsed, place *syntax.Place) *tree.Term {
	c, brackets := b.inside(outer, place)
	t := b.compound(brackets)
	t.Args = b.terms.Args(len(c.Rule.Items))
	for _, item := range c.Rule.Items {
		value := b.expression(c, item.First)
		switch {
		case item.Second != nil:
			key, isText := textOf(value)
			b.checkKey(c, item, ":", brackets == object && (isText || value.Kind == tree.Number))
			value = b.compound(key, b.expression(c, item.Second))
		case brackets == object:
			b.fault = cmp.Or(b.fault, syntax.ErrorAt(b.src, outer.At(place).Offset, fmt.Sprintf("%.40q has no value in this object", value.Name)))
		}
		t.Args = append(t.Args, value)
	}
	// Without a comma, (1 + 2) is no tuple.
	if brackets == tuple && len(t.Args) == 1 && c.At(&c.Rule.Close).Value == ")" {
		return t.Args[0]
	}
	return t
}

package sql

import (
	"bytes"
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// forms says how to print the functors that are neither operators, nor a keyword before a list. In a
// form, _ stands for the next argument and * for all that are left. Letters and brackets follow the style.
var forms = map[string]string{
	"as": "_ AS _", "define": "_ _ AS _", "brackets": "(*)", "list": "(*)", "using": "USING (*)",
	"asc": "_ ASC", "desc": "_ DESC", "nulls_first": "_ NULLS FIRST", "nulls_last": "_ NULLS LAST",
	"case": "CASE * END", "when": "WHEN _ THEN _", "cast": "CAST(_ AS _)", "extract": "EXTRACT(_ FROM _)",
	"typed": "_ _", "interval": "INTERVAL _ _", "filter": "_ FILTER (*)", "over": "_ OVER (*)",
	"between": "_ BETWEEN _ AND _", "not_between": "_ NOT BETWEEN _ AND _",
}

// isReserved reports whether a functor means something other than a call. A function of such a name is written in capitals.
func isReserved(functor string) bool {
	switch functor {
	case "date", "time", "timestamp":
		return false
	}
	return isKeyword[functor] || forms[functor] != "" || functor == "query" || functor == "column" || functor == "table"
}

// kindOf returns the type of token that a term's functor is, or 0 if it is no keyword.
func kindOf(t *tree.Term) lexer.TokenType {
	first, _, _ := strings.Cut(t.Name, "_")
	i := slices.IndexFunc(keywords[first], func(k keyword) bool { return k.functor == t.Name })
	if i >= 0 && t.Kind == tree.Compound {
		return keywords[first][i].kind
	}
	return 0
}

// Append appends a query or a part of one. The zero style has keywords and functions in capitals.
func Append(buf []byte, s *tree.Style, t *tree.Term) []byte {
	p := printer{buf, s}
	p.bare(t)
	if t.Name == "query" && t.Kind == tree.Compound {
		p.write(s.End)
	}
	return p.buf
}

type printer struct {
	buf   []byte
	style *tree.Style
}

func (p *printer) write(s string) { p.buf = append(p.buf, s...) }

func (p *printer) keyword(functor string) {
	if p.style.LowerKeywords {
		functor = strings.ToLower(functor)
	} else {
		functor = strings.ToUpper(functor)
	}
	p.write(strings.ReplaceAll(functor, "_", " "))
}

// open writes a bracket, which a spaced style sets off from a function's name.
func (p *printer) open(isCall bool) {
	bracket := cmp.Or(p.style.Open, "(")
	if !isCall {
		bracket = strings.TrimLeft(bracket, " ")
	}
	p.write(bracket)
}

func (p *printer) close() { p.write(cmp.Or(p.style.Close, ")")) }

// operand prints a term, in brackets if it is a query or binds less tightly than level.
func (p *printer) operand(t *tree.Term, level int) {
	if binding(t) >= level && (t.Name != "query" || t.Kind != tree.Compound) {
		p.bare(t)
		return
	}
	p.open(false)
	p.bare(t)
	p.close()
}

// list prints terms with commas between them, but only a space before a join or a clause.
func (p *printer) list(terms []*tree.Term) {
	for i, t := range terms {
		switch {
		case i == 0:
		case kindOf(t) == join || t.Kind == tree.Compound && (t.Name == "order_by" || t.Name == "separator"):
			p.write(" ")
		default:
			p.write(cmp.Or(p.style.Comma, ", "))
		}
		p.operand(t, 0)
	}
}

func (p *printer) spaced(terms []*tree.Term, printTerm func(*tree.Term)) {
	for i, t := range terms {
		if i > 0 {
			p.write(" ")
		}
		printTerm(t)
	}
}

func (p *printer) part(t *tree.Term) { p.operand(t, 0) }

// clause prints a part of a query, or a side of a set operation. A query there has only the brackets that it was written with.
func (p *printer) clause(t *tree.Term) {
	if t.Name == "brackets" && len(t.Args) == 1 {
		p.part(t.Args[0])
	} else {
		p.bare(t)
	}
}

func (p *printer) bare(t *tree.Term) {
	level, kind := binding(t), kindOf(t)
	switch {
	case t.Kind != tree.Compound && (t.Name == "null" || t.Name == "true" || t.Name == "false"):
		p.keyword(t.Name)
	case t.Kind != tree.Compound:
		p.write(t.Name)
	case t.Name == "column" || t.Name == "table":
		for i, name := range slices.Backward(t.Args) {
			p.write(name.Name)
			if i > 0 {
				p.write(".")
			}
		}
	case t.Name == "query":
		p.spaced(t.Args, p.clause)
	case t.Name == "brackets" && len(t.Args) == 1 && t.Args[0].Name == "from":
		p.form("(*)", &tree.Term{Name: "list", Args: t.Args[0].Args})
	case t.Name == "define" && len(t.Args) == 2:
		p.form(forms["as"], t)
	case forms[t.Name] != "":
		p.form(forms[t.Name], t)
	case kind == setOp || level < tightest && len(t.Args) > 1:
		p.infix(t, level)
	case level < tightest:
		p.keyword(t.Name)
		if kind != 0 || strings.HasPrefix(t.Args[0].Name, "-") { // Two minus signs would start a comment.
			p.write(" ")
		}
		p.operand(t.Args[0], level)
	case kind == join:
		p.keyword(t.Name + " ")
		p.spaced(t.Args, p.part)
	case isReserved(t.Name):
		p.keyword(t.Name + " ")
		p.list(t.Args)
	default:
		p.call(t)
	}
}

func (p *printer) infix(t *tree.Term, level int) {
	for i, arg := range t.Args {
		if i > 0 {
			p.keyword(" " + t.Name + " ")
		}
		if level == tightest {
			p.clause(arg)
		} else {
			p.operand(arg, level+min(i, 1))
		}
	}
}

func (p *printer) call(t *tree.Term) {
	if p.style.LowerCalls {
		p.write(t.Name)
	} else {
		p.write(strings.ToUpper(t.Name))
	}
	p.open(true)
	p.list(t.Args)
	p.close()
}

func (p *printer) form(form string, t *tree.Term) {
	args := t.Args
	for i, c := range form {
		switch {
		case c == '_' && len(args) == 0:
			p.buf = bytes.TrimSuffix(p.buf, []byte(" "))
		case c == '_':
			p.operand(args[0], precedence[t.Name]+min(i, 1))
			args = args[1:]
		case c == '*' && (t.Name == "list" || t.Name == "using"):
			p.list(args)
		case c == '*':
			p.spaced(args, p.part)
		case c == '(':
			p.open(i > 0 && form[i-1] != ' ')
		case c == ')':
			p.close()
		default:
			p.keyword(form[i : i+1])
		}
	}
}

// DetectStyle finds the commonest case of keywords and of functions, the spacing of brackets and commas, and the end of a query.
func DetectStyle(queries iter.Seq[string]) tree.Style {
	opens, closes, commas, ends := syntax.Poll{}, syntax.Poll{}, syntax.Poll{}, syntax.Poll{}
	keywordCases, callCases := syntax.Poll{}, syntax.Poll{}
	for src := range queries {
		tokens, _ := scan(src)
		end := ""
		for i, token := range tokens {
			switch {
			case token.Value == "select":
				keywordCases[caseOf(src[token.Offset:])]++
			case token.Value == ",":
				commas[spacing(src, token, true)]++
			case token.Value == ";":
				end = spacing(src, token, false)
			case token.Value == ")":
				closes[spacing(src, token, false)]++
			case token.Value == "(" && i > 0 && tokens[i-1].Type == syntax.Word:
				opens[spacing(src, token, true)]++
				callCases[caseOf(tokens[i-1].Value)]++
			}
		}
		ends[end]++
	}
	return tree.Style{
		Open: opens.Winner(), Close: closes.Winner(), Comma: commas.Winner(), End: ends.Winner(),
		LowerKeywords: keywordCases.Winner() == "lower", LowerCalls: callCases.Winner() == "lower",
	}
}

func caseOf(word string) string {
	if word[0] >= 'a' {
		return "lower"
	}
	return "upper"
}

// spacing returns a mark with one space for any that stand before it and, on request, after it.
func spacing(src string, mark syntax.Token, withAfter bool) string {
	text := mark.Value
	if strings.HasSuffix(src[:mark.Offset], " ") {
		text = " " + text
	}
	if withAfter && strings.HasPrefix(src[mark.End():], " ") {
		text += " "
	}
	return text
}

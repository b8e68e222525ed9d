package value

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
)

// A Namer appends the printed form of a document, node or box.
type Namer func(buf []byte, anchor Value) []byte

// AppendText appends v as a result shows it: a symbol or graph bare, and
// anything else as [Pool.AppendLiteral] does.
func (p *Pool) AppendText(buf []byte, v Value, name Namer) []byte {
	if s, ok := p.AsSymbol(v); ok {
		return append(buf, s...)
	}
	return p.AppendLiteral(buf, v, name)
}

// AppendLiteral appends v in Prolog's spelling, which is FunQL's too.
// With a nil Namer, documents, nodes and boxes print as their kind and ordinal.
func (p *Pool) AppendLiteral(buf []byte, v Value, name Namer) []byte {
	switch kind := p.Kind(v); kind {
	case Int:
		n, _ := p.AsInt(v)
		return strconv.AppendInt(buf, n, 10)
	case Float:
		f, _ := p.AsFloat(v)
		return AppendFloat(buf, f)
	case Symbol:
		s, _ := p.AsSymbol(v)
		return AppendSymbol(buf, s)
	case Graph:
		s, _ := p.AsGraph(v)
		return append(buf, s...)
	case Term:
		functor, args, _ := p.AsTerm(v)
		buf = append(p.AppendLiteral(buf, functor, name), '(')
		return append(p.appendAll(buf, args, name), ')')
	case List:
		items, _ := p.AsList(v)
		return append(p.appendAll(append(buf, '['), items, name), ']')
	default:
		if name != nil {
			return name(buf, v)
		}
		return strconv.AppendInt(append(append(buf, kind.String()...), '#'), int64(v.Ordinal()), 10)
	}
}

func (p *Pool) appendAll(buf []byte, items []Value, name Namer) []byte {
	for i, item := range items {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		buf = p.AppendLiteral(buf, item, name)
	}
	return buf
}

// AppendFloat appends the shortest form of f that reads back as that float.
func AppendFloat(buf []byte, f float64) []byte {
	if size := math.Abs(f); size != 0 && (size < 1e-6 || size >= 1e21) {
		return strconv.AppendFloat(buf, f, 'e', -1, 64)
	}
	start := len(buf)
	buf = strconv.AppendFloat(buf, f, 'f', -1, 64)
	if bytes.IndexByte(buf[start:], '.') < 0 {
		buf = append(buf, ".0"...)
	}
	return buf
}

// AppendSymbol appends a symbol's name, quoted unless it is a plain word or
// FunQL's constant _.
func AppendSymbol(buf []byte, name string) []byte {
	if name == "_" || isPlainWord(name) {
		return append(buf, name...)
	}
	buf = append(buf, '\'')
	for _, c := range []byte(name) {
		switch c {
		case '\'', '\\':
			buf = append(buf, '\\', c)
		case '\n':
			buf = append(buf, `\n`...)
		case '\t':
			buf = append(buf, `\t`...)
		default:
			buf = append(buf, c)
		}
	}
	return append(buf, '\'')
}

func isPlainWord(s string) bool {
	for i, r := range s {
		if i == 0 && (!unicode.IsLetter(r) || unicode.IsUpper(r)) {
			return false
		}
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return false
		}
	}
	return s != ""
}

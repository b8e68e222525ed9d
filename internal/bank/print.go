package bank

import (
	"reflect"
	"sync"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/facts"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
)

// AppendText appends a value as a result shows it. A term is spelled as the corpus
// that [Bank.SpellingOf] finds for it, or else as a query would write it. Call it under [Guard].
func (b *Bank) AppendText(buf []byte, v value.Value) []byte {
	if name, ok := b.pool.AsSymbol(v); ok {
		return append(buf, name...)
	}
	return b.appendLiteral(buf, v)
}

func (b *Bank) appendLiteral(buf []byte, v value.Value) []byte {
	if spelling := b.SpellingOf(v); spelling != nil {
		return b.appendSubterm(buf, v, spelling)
	}
	brackets := "[]"
	functor, items, ok := b.pool.AsTerm(v)
	if ok {
		buf = b.pool.AppendLiteral(buf, functor, b.AppendName)
		brackets = "()"
	} else if list, isList := b.pool.AsList(v); isList {
		items = list
	} else {
		return b.pool.AppendLiteral(buf, v, b.AppendName)
	}
	buf = append(buf, brackets[0])
	for i, item := range items {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		buf = b.appendLiteral(buf, item)
	}
	return append(buf, brackets[1])
}

func (b *Bank) appendSubterm(buf []byte, v value.Value, spelling *corpora.Spelling) []byte {
	if spelled, ok := b.AppendTree(buf, v, spelling.Notation, &spelling.Style); ok {
		return spelled
	}
	return b.pool.AppendLiteral(buf, v, b.AppendName)
}

// SpellingOf returns how results spell a term, or nil if v is no term or no corpus has its functor.
//
// A value does not record where it came from, and rules may have built it. So the corpus is one
// that has the functor. Among several, it is the first that has the whole term, or else the first.
func (b *Bank) SpellingOf(v value.Value) *corpora.Spelling {
	functor, _, ok := b.pool.AsTerm(v)
	if !ok {
		return nil
	}
	known, ok := b.functorParts.Load(functor)
	if !ok {
		known = b.partsWith(functor)
		b.functorParts.Store(functor, known)
	}
	parts := known.([]*part)
	if len(parts) == 0 {
		return nil
	}
	if len(parts) > 1 {
		for _, p := range parts {
			if p.terms.has(p, v, b.subterms) {
				return &p.spelling
			}
		}
	}
	return &parts[0].spelling
}

// partsWith returns the corpora in which a symbol is a functor, or only one if they all spell alike.
func (b *Bank) partsWith(functor value.Value) (parts []*part) {
	name, _ := b.pool.AsSymbol(functor)
	alike := true
	for _, p := range b.parts {
		if p.notation.Shape == lang.Tree && must(p.Find(name)) >= 0 && p.functors.has(p, functor, b.functors) {
			parts = append(parts, p)
			alike = alike && p.notation == parts[0].notation && reflect.DeepEqual(p.spelling.Style, parts[0].spelling.Style)
		}
	}
	if alike {
		return parts[:min(len(parts), 1)]
	}
	return parts
}

// functors returns the functor of each compound term in a segment.
func (b *Bank) functors(s *segment) ([]value.Value, error) {
	names := must(b.column(s, facts.NodeRelation, 2))
	functors := names[:0]
	for i, shape := range must(s.words(facts.SubtermRelation, 1)) {
		if shape.Number() > 0 {
			functors = append(functors, names[i])
		}
	}
	return functors, nil
}

// A valueSet holds some kind of value of a corpus. It reads no more segments than it takes to find what is asked for.
type valueSet struct {
	mu       sync.Mutex
	values   map[value.Value]bool
	segments int // how many have been read
}

func (set *valueSet) has(p *part, v value.Value, read func(*segment) ([]value.Value, error)) bool {
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.values == nil {
		set.values = map[value.Value]bool{}
	}
	for ; !set.values[v] && set.segments < len(p.segments); set.segments++ {
		const entryBytes = 16
		before := len(set.values)
		for _, found := range must(read(&p.segments[set.segments])) {
			set.values[found] = true
		}
		p.derivedBytes.Add(entryBytes * int64(len(set.values)-before))
	}
	return set.values[v]
}

// AppendTree appends a term in a tree notation. It reports false for a term
// that holds something other than names and numbers, or is too large.
func (b *Bank) AppendTree(buf []byte, v value.Value, notation *lang.Notation, style *tree.Style) ([]byte, bool) {
	a := arenas.Get().(*arena)
	defer arenas.Put(a)
	*a = arena{terms: a.terms[:0], args: a.args[:0]}
	buf = notation.AppendTree(buf, style, a.termOf(b.pool, v))
	return buf, !a.failed
}

// An arena holds the nodes of one tree while it is printed. It is reused, because
// allocating them would take longer than printing.
type arena struct {
	terms  []tree.Term
	args   []*tree.Term
	failed bool
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

func (a *arena) termOf(pool *value.Pool, v value.Value) *tree.Term {
	a.terms = append(a.terms, tree.Term{})
	t := &a.terms[len(a.terms)-1]
	// A term that shares its parts can be vast.
	if functor, args, isTerm := pool.AsTerm(v); isTerm && len(a.terms) <= tree.MaxNodes {
		a.args = append(a.args, make([]*tree.Term, len(args))...)
		t.Kind = tree.Compound
		t.Args = a.args[len(a.args)-len(args):]
		t.Name, _ = pool.AsSymbol(functor)
		for i, arg := range args {
			t.Args[i] = a.termOf(pool, arg)
		}
	} else if name, isSymbol := pool.AsSymbol(v); isSymbol {
		t.Name = name
	} else if _, isNumber := pool.AsFloat(v); isNumber {
		t.Kind = tree.Number
		t.Name = string(pool.AppendLiteral(nil, v, nil))
	} else {
		a.failed = true
	}
	return t
}

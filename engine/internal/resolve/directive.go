package resolve

import (
	"strings"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

const (
	useUsage    = ".use ellipsis."
	inputUsage  = `.input name/2 "file.tsv" header.   (header is optional)`
	paramUsage  = ".param name 3."
	corpusUsage = `.corpus name "file". or .corpus name sample(geo).`
)

// obey carries out any directive but .use and .export.
func (m *module) obey(d *datalog.Directive) {
	switch d.Name {
	case "extend", "override":
		for _, a := range d.Args {
			m.changes[signatureOf(a)] = d
		}
	case "extern":
		for _, a := range d.Args {
			s := signatureOf(a)
			m.externals = append(m.externals, &ir.Predicate{Signature: s, Role: ir.External, Pos: startOf(a)})
		}
	case "table":
		m.tableNames = append(m.tableNames, d.Args...)
	case "input":
		if n := len(d.Args); n < 2 || n > 3 || n == 3 && d.Args[2].String() != "header" || signatureOf(d.Args[0]).Arity == 0 {
			panic(misused(d.Pos, inputUsage))
		}
		m.inputLines = append(m.inputLines, d)
	case "hint":
		m.hintNames = append(m.hintNames, messageNames(d)...)
	case "refuse":
		m.refusalNames = append(m.refusalNames, messageNames(d)...)
	case "param":
		m.declareParam(d)
	case "corpus":
		m.declareCorpus(d)
	default:
		directives := []string{"use", "export", "extend", "override", "extern", "input", "param", "corpus", "hint", "refuse", "table"}
		err := d.Errorf("unknown directive .%s", d.Name)
		if near, ok := Nearest(d.Name, directives); ok {
			panic(err.Advise("did you mean .%s?", near))
		}
		panic(err.Advise("the directives are .%s", strings.Join(directives, " .")))
	}
}

// declareParam lets a file's default replace that of a file which it uses.
func (m *module) declareParam(d *datalog.Directive) {
	if len(d.Args) != 2 {
		panic(misused(d.Pos, paramUsage))
	}
	name, fallback := symbolOf(d.Args[0], paramUsage), Constant(m.pool, d.Args[1])
	if fallback == value.None {
		panic(d.Args[1].Position().Errorf("a parameter's default must be a constant"))
	}
	p := m.params[name]
	if p == nil {
		p = &ir.Param{Name: name, Pool: m.pool, Library: true}
		m.params[name] = p
	}
	if p.Library || !m.file.Library {
		p.Default, p.Library = fallback, m.file.Library
	}
}

func (m *module) declareCorpus(d *datalog.Directive) {
	if len(d.Args) < 2 {
		panic(misused(d.Pos, corpusUsage))
	}
	c := Corpus{Pos: d.Pos, File: m.file, Name: symbolOf(d.Args[0], corpusUsage)}
	if sample, ok := d.Args[1].(*datalog.Compound); ok && sample.Functor == "sample" && len(sample.Args) == 1 && len(d.Args) == 2 {
		c.Sample = symbolOf(sample.Args[0], corpusUsage)
	} else {
		for _, path := range d.Args[1:] {
			c.Paths = append(c.Paths, symbolOf(path, corpusUsage))
		}
	}
	for _, other := range m.corpora {
		if other.Name == c.Name {
			panic(d.Errorf("corpus %s is already declared at %s", c.Name, other.Place()))
		}
	}
	m.corpora = append(m.corpora, c)
}

// messageNames returns the predicates of a directive that takes their rows as messages.
func messageNames(d *datalog.Directive) []datalog.Term {
	for _, a := range d.Args {
		if signatureOf(a).Arity != 1 {
			panic(misused(d.Pos, "."+d.Name+" name/1."))
		}
	}
	return d.Args
}

// lowerMessages returns the query for the rows of a predicate that .hint or .refuse names.
func (m *module) lowerMessages(name datalog.Term, safety *ir.Safety) *ir.Query {
	at := startOf(name)
	goal := &datalog.Atom{Pos: at, Name: signatureOf(name).Name, Args: []datalog.Term{&datalog.Variable{Pos: at, Name: "Message"}}}
	return m.lowerQuery(&datalog.Query{Writing: datalog.Writing{Pos: at}, Body: datalog.Body{goal}}, nil, safety)
}

func misused(pos datalog.Pos, usage string) *datalog.Error {
	return pos.Errorf("malformed directive").Advise("write: %s", usage)
}

func symbolOf(t datalog.Term, usage string) string {
	s, ok := t.(*datalog.Symbol)
	if !ok {
		panic(misused(t.Position(), usage))
	}
	return s.Name
}

// startOf returns the place of the name in name/2.
func startOf(t datalog.Term) datalog.Pos {
	if slash, ok := t.(*datalog.Arithmetic); ok {
		t = slash.Left
	}
	return t.Position()
}

func signatureOf(t datalog.Term) ir.Signature {
	if slash, ok := t.(*datalog.Arithmetic); ok && slash.Op == "/" {
		name, isSymbol := slash.Left.(*datalog.Symbol)
		arity, isInt := slash.Right.(*datalog.Int)
		if isSymbol && isInt && 0 <= arity.Value && arity.Value <= ir.MaxArity {
			return ir.Signature{Name: name.Name, Arity: int(arity.Value)}
		}
	}
	panic(t.Position().Errorf("expected a predicate's name and arity, such as candidate/2"))
}

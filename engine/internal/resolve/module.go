package resolve

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/datalog"
)

// A module is a file's view of the predicates.
//
// Loading a module declares its names. Its clauses are lowered later, once
// every file has had its say in what the names mean.
type module struct {
	*Program
	file *File
	// visible holds what it defines and imports. A name that two imports
	// export has two meanings, which is an error only if it is used.
	visible map[ir.Signature][]*ir.Predicate
	exports []ir.Signature // if there are none, it exports all that is visible
	uses    map[*module]bool

	own        map[ir.Signature]*ir.Predicate // what its clauses add to
	defined    []*ir.Predicate
	changes    map[ir.Signature]*datalog.Directive // .extend and .override
	externals  []*ir.Predicate
	clauses    []*datalog.Clause
	inputLines []*datalog.Directive
	queries    []*datalog.Query

	hintNames, refusalNames, tableNames []datalog.Term
	// refusals has a query for each of the refusalNames.
	refusals []*ir.Query
}

func (p *Program) newModule(f *File) *module {
	return &module{
		Program: p, file: f, visible: map[ir.Signature][]*ir.Predicate{}, uses: map[*module]bool{},
		own: map[ir.Signature]*ir.Predicate{}, changes: map[ir.Signature]*datalog.Directive{},
	}
}

// load returns the module of f. Its users, outermost first, are still being loaded.
func (p *Program) load(f *File, earlier []*module, users []*File) *module {
	if i := slices.IndexFunc(p.modules, func(m *module) bool { return m.file.Key == f.Key }); i >= 0 {
		return p.modules[i]
	}
	parsed, err := f.parse()
	if err != nil {
		panic(err)
	}
	if f.Library {
		p.parseAhead(f, parsed)
	}
	m := p.newModule(f)
	for _, e := range earlier {
		if !f.Library {
			m.use(e)
		}
	}
	var exports, others []*datalog.Directive
	for _, s := range parsed.Statements {
		switch s := s.(type) {
		case *datalog.Clause:
			m.clauses = append(m.clauses, s)
		case *datalog.Query:
			m.queries = append(m.queries, s)
		case *datalog.Directive:
			if len(s.Args) == 0 {
				panic(s.Errorf(".%s needs arguments", s.Name))
			}
			switch s.Name {
			case "use": // first, so that the file's own directives have the last word
				for _, name := range s.Args {
					m.useFile(name, append(slices.Clip(users), f))
				}
			case "export":
				exports = append(exports, s)
			default:
				others = append(others, s)
			}
		}
	}
	for _, d := range others {
		m.obey(d)
	}
	m.declareAll()
	for _, d := range exports {
		for _, a := range d.Args {
			m.resolve(signatureOf(a), startOf(a))
			m.exports = append(m.exports, signatureOf(a))
		}
	}
	p.modules = append(p.modules, m)
	return m
}

// parseAhead starts to parse the files that a library uses, on any idle cores. Loading them reports any error.
func (p *Program) parseAhead(library *File, parsed *datalog.File) {
	for _, s := range parsed.Statements {
		if d, ok := s.(*datalog.Directive); ok && d.Name == "use" {
			for _, name := range d.Args {
				if f, err := p.config.Use(library, symbolOf(name, useUsage)); err == nil {
					go f.parse() //nolint:errcheck // the file keeps its error
				}
			}
		}
	}
}

func (m *module) useFile(name datalog.Term, users []*File) {
	f, err := m.config.Use(m.file, symbolOf(name, useUsage))
	if err != nil {
		panic(placed(name.Position(), err))
	}
	if i := slices.IndexFunc(users, func(u *File) bool { return u.Key == f.Key }); i >= 0 {
		var names []string
		for _, u := range append(slices.Clip(users[i:]), f) {
			names = append(names, u.Name)
		}
		panic(name.Position().Errorf("files use each other: %s", strings.Join(names, " uses ")).
			Advise("move what they share into a third file"))
	}
	m.use(m.load(f, nil, users))
}

// placed gives err a position, unless it has one.
func placed(pos datalog.Pos, err error) *datalog.Error {
	if e, ok := errors.AsType[*datalog.Error](err); ok && e.Source != nil {
		return e
	}
	return pos.Errorf("%v", err)
}

// use makes visible in m what other exports.
func (m *module) use(other *module) {
	m.uses[other] = true
	maps.Copy(m.uses, other.uses)
	for s, meanings := range other.visible {
		if !other.exportsName(s) {
			continue
		}
		for _, d := range meanings {
			if !slices.Contains(m.visible[s], d) {
				m.visible[s] = append(m.visible[s], d)
			}
		}
	}
}

func (m *module) exportsName(s ir.Signature) bool {
	return len(m.exports) == 0 || slices.Contains(m.exports, s)
}

func (m *module) meanings(s ir.Signature) []*ir.Predicate {
	if meanings := m.visible[s]; len(meanings) > 0 {
		return meanings
	}
	if d := m.global[s]; d != nil {
		return []*ir.Predicate{d}
	}
	return nil
}

// signatures lists the names that mean something in m.
func (m *module) signatures() []ir.Signature {
	all := maps.Clone(m.global)
	for s := range m.visible {
		all[s] = nil
	}
	return sortedSignatures(all)
}

func (m *module) resolve(s ir.Signature, pos datalog.Pos) *ir.Predicate {
	meanings := m.meanings(s)
	switch len(meanings) {
	case 0:
		panic(m.unknown(s, pos))
	case 1:
		return meanings[0]
	}
	panic(pos.Errorf("%s is defined both at %s and at %s", s, meanings[0].Pos.Place(), meanings[1].Pos.Place()).
		Advise("use one of those files, or write \".extend %s.\" to take both", s))
}

func (m *module) declareAll() {
	for _, s := range sortedSignatures(m.changes) {
		m.declareChange(s, m.changes[s].Pos)
	}
	for _, d := range m.externals {
		if len(m.meanings(d.Signature)) == 0 {
			m.visible[d.Signature] = []*ir.Predicate{d}
		}
	}
	for _, d := range m.inputLines {
		m.declare(signatureOf(d.Args[0]), &d.Writing, nil)
	}
	for _, c := range m.clauses {
		m.declare(atomSignature(c.Head), &c.Writing, c.Head.Args)
	}
	for _, name := range m.tableNames {
		p := m.own[signatureOf(name)]
		if p == nil {
			panic(startOf(name).Errorf("this file has no rule for %s", signatureOf(name)).Advise(".table goes in the file that defines the predicate"))
		}
		p.Tabled = true
	}
}

// declare notes a clause or table of s. The first variable written in each place names that argument.
func (m *module) declare(s ir.Signature, w *datalog.Writing, args []datalog.Term) {
	if others := m.meanings(s); m.own[s] == nil && len(others) > 0 && !isShorthand(others[0]) {
		where := "built in"
		if others[0].Stored != nil {
			where = "a stored relation"
		} else if others[0].Pos.Source != nil {
			where = "defined at " + others[0].Pos.Place()
		}
		panic(w.Errorf("%s is already %s", s, where).
			Advise("choose another name, or write \".extend %s.\" to add to it or \".override %s.\" to replace it", s, s))
	}
	if m.own[s] == nil {
		m.newPredicate(s, w.Pos).Doc = w.Doc
	}
	for i, a := range args {
		if v, ok := a.(*datalog.Variable); ok && m.changes[s] == nil && m.own[s].Params[i] == "_" {
			m.own[s].Params[i] = v.Name
		}
	}
}

func isShorthand(d *ir.Predicate) bool { return d.Stored != nil && d.Stored.Shorthand }

func (m *module) newPredicate(s ir.Signature, pos datalog.Pos) *ir.Predicate {
	if s.Arity > ir.MaxArity {
		panic(pos.Errorf("%s has more than %d arguments", s, ir.MaxArity))
	}
	d := &ir.Predicate{Signature: s, Pos: pos, Params: slices.Repeat([]string{"_"}, s.Arity)}
	m.own[s] = d
	m.visible[s] = []*ir.Predicate{d}
	m.defined = append(m.defined, d)
	return d
}

// declareChange makes m's clauses for s go to the predicate that s means already.
func (m *module) declareChange(s ir.Signature, pos datalog.Pos) {
	meanings := m.meanings(s)
	switch {
	case len(meanings) == 0:
		panic(m.unknown(s, pos))
	case len(meanings) > 1 && m.changes[s].Name == "override":
		m.resolve(s, pos)
	case len(meanings) > 1:
		union := m.newPredicate(s, pos)
		union.Params, union.Doc = meanings[0].Params, meanings[0].Doc
		for _, d := range meanings {
			union.Include(d)
		}
	case !meanings[0].IsDerived(): // built in, stored or the host's
		d, original := meanings[0], *meanings[0]
		*d = ir.Predicate{Signature: s, Pos: pos, Params: d.Params, Doc: d.Doc}
		d.Include(&original)
		m.defined = append(m.defined, d)
		fallthrough
	default:
		m.own[s] = meanings[0]
	}
}

// supplyExternals joins each .extern of m to the predicate of that name which another file exports.
func (m *module) supplyExternals() {
	for _, d := range m.externals {
		var supplies []*ir.Predicate
		for _, other := range m.modules {
			supplied := other.own[d.Signature]
			if supplied == nil || supplied == d || !other.exportsName(d.Signature) || slices.Contains(supplies, supplied) {
				continue // a file that extends or overrides a predicate shares it with the file that defines it
			}
			// An .extend of a name with several meanings has made a predicate that takes their place.
			merged := ir.Reachable(supplied)
			supplies = append(slices.DeleteFunc(supplies, func(p *ir.Predicate) bool { return slices.Contains(merged, p) }), supplied)
		}
		if len(supplies) > 1 {
			panic(supplies[1].Pos.Errorf("%s is also supplied at %s", d.Signature, supplies[0].Pos.Place()))
		}
		for _, supplied := range supplies {
			d.Role = ir.Named
			d.Include(supplied)
		}
	}
}

// define lowers the clauses of m.
func (m *module) define() {
	for _, s := range sortedSignatures(m.changes) {
		m.change(m.own[s], m.changes[s])
	}
	for _, d := range m.inputLines {
		s := signatureOf(d.Args[0])
		rows, err := m.config.Input(m.file, symbolOf(d.Args[1], inputUsage), s.Arity, len(d.Args) == 3)
		if err != nil {
			panic(placed(d.Args[1].Position(), err))
		}
		table := &ir.Predicate{Signature: s, Pos: d.Pos}
		m.inputs[table] = inputTable{read: rows}
		table.Facts = m.inputs[table].supply
		m.own[s].Include(table)
	}
	var row []value.Value
	facts := map[*ir.Predicate][]value.Value{}
	for _, c := range m.clauses {
		d := m.own[atomSignature(c.Head)]
		var ground bool
		row, ground = appendConstants(m.pool, row[:0], c.Head.Args)
		if !ground || c.Body != nil || d.Arity == 0 {
			d.Rules = append(d.Rules, m.lowerClause(c))
			continue
		}
		if facts[d] == nil { // a file's facts about one predicate are a table, not a rule each
			d.Include(&ir.Predicate{Signature: d.Signature, Pos: c.Pos, Facts: func(pool *value.Pool) ([]value.Value, error) {
				rows := make([]value.Value, len(facts[d]))
				for i, v := range facts[d] {
					rows[i] = pool.Import(m.pool, v)
				}
				return rows, nil
			}})
		}
		facts[d] = append(facts[d], row...)
	}
}

// change prepares d for m's clauses. An override discards what the files that
// m uses have said, so it must be able to see all that anyone has said.
func (m *module) change(d *ir.Predicate, directive *datalog.Directive) {
	if d.Role == ir.External {
		d.Role = ir.Named
	}
	for _, other := range m.modules[:slices.Index(m.modules, m)] {
		earlier := other.changes[d.Signature]
		if earlier != nil && other.own[d.Signature] == d && !m.uses[other] && directive.Name == "override" {
			panic(directive.Errorf("this would discard the .%s of %s at %s", earlier.Name, d.Signature, earlier.Place()).
				Advise("if that is meant, .use that file here"))
		}
	}
	if directive.Name == "override" {
		d.Rules = nil
	}
}

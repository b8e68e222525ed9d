// Package rewrite specialises a program for one session, and finds out what the
// planner must know about it. It takes a checked query and returns a [Relation],
// from which all that the query depends on can be reached. It reads no stored
// rows, estimates nothing, and never changes the rules that it is given.
//
// The rewriter copies each predicate when a query first needs it, with the
// session's constants and parameters in place. It then takes the copies one
// strongly connected component at a time, callees first, through these steps.
//
//  1. Unfolding makes a recursion run through as few predicates as it can. A ; in
//     a recursive rule, for instance, becomes two rules.
//  2. Simplifying removes each X = Y by writing one for the other, and replaces a
//     goal on a small helper by the helper's body, unless only a table could find
//     its values quickly. A few idioms, such as "group by", get cheaper forms.
//  3. A recursion is marked top-down if its table could be infinite, as when it takes
//     lists apart. Otherwise the arguments whose bindings may be passed into it are found.
//  4. Locality is worked out. Documents, nodes and boxes are called anchors, and
//     atoms that are linked through anchors lie in one document. A relation whose
//     rows each come from one document is partitioned: like a stored one, it has a
//     small table for each segment of the corpus.
//  5. A rule that joins several documents gets a second form, in which the goals
//     about each document are a helper. This is called outlining.
package rewrite

import (
	"slices"

	"github.com/graft/graft/engine/internal/ir"
	"github.com/graft/graft/engine/internal/tuples"
	"github.com/graft/graft/engine/value"
)

// A Relation is a rewritten predicate, and what is known about it.
type Relation struct {
	*ir.Predicate
	*Component
	// Source is the predicate that it is a copy of, if any.
	Source *ir.Predicate
	// Member is its place in the component.
	Member int
	// Clauses are the rules of a derived relation, and Rows the distinct rows of a table of facts.
	Clauses []*Clause
	Rows    []value.Value
	// References counts the goals that use it.
	References int
	// uses counts those of them in rules that have been copied, and that outlast their query.
	uses int
	// Anchored holds, if it is partitioned, the columns that always have parts
	// of one document. Anchors gives their kinds.
	Anchored ir.Mask
	Anchors  []value.Kind
	// Pushable holds the columns whose bindings may be passed to its rules.
	Pushable ir.Mask
	// Structural holds the columns that recursion takes apart, and that would grow for ever bottom-up.
	Structural ir.Mask
}

// Partitioned reports whether r has a table for each segment.
func (r *Relation) Partitioned() bool { return r.Anchored != 0 }

// MaxChoice is the most values that a choice may have.
const MaxChoice = 4

// IsChoice reports whether a goal on r tests a value against a handful of constants.
func (r *Relation) IsChoice() bool {
	return r.Width() == 1 && 0 < len(r.Rows) && len(r.Rows) <= MaxChoice
}

// A Component is a set of relations that are computed together: mutually recursive ones, or just one.
type Component struct {
	Members   []*Relation
	Recursive bool
	// BottomUp is set if the members can be computed with nothing bound.
	BottomUp bool
	// TopDown is set if they should not be, as that may never end.
	TopDown bool
	// Speculative is set if it is top-down or depends on a component that is, so that its calls may never end.
	Speculative bool
}

// underived stands in as the component of every relation that has no rules.
var underived = &Component{BottomUp: true}

// A Clause is a rewritten rule, with the relations of its goals and the documents of its variables.
type Clause struct {
	*ir.Rule
	Goals []Goal
	// Documents has a set of variables for each document that the rule speaks
	// of, and Kinds gives the kind of each such variable.
	Documents []ir.Set
	Kinds     []value.Kind
	// Outlined, if set, is an equivalent clause in which the goals about each document are a helper.
	Outlined *Clause
}

// A Goal is one goal of a [Clause].
type Goal struct {
	*ir.Goal
	*Relation
	// Variables holds its variables, and Tied those that it ties to one document.
	Variables, Tied ir.Set
}

// RecursesIn reports whether the clause has a goal on a member of c.
func (r *Clause) RecursesIn(c *Component) bool {
	return slices.ContainsFunc(r.Goals, func(g Goal) bool { return g.Component == c })
}

// A Rewriter holds the relations of one session. After a panic it must not be used again.
type Rewriter struct {
	pool   *value.Pool
	params map[string]value.Value
	tabled []*ir.Predicate

	copies    map[*ir.Predicate]*Relation // by the program's predicate
	relations map[*ir.Predicate]*Relation // by the rewritten one
	safety    ir.Safety
	strict    ir.Safety
	host      ir.Host
	// local has the relations that end with the query, and kept counts the derived copies that do not.
	local []*Relation
	kept  int
	// fileReferences counts the goals on each predicate, for all the queries of the rule file together.
	fileReferences map[*ir.Predicate]int
}

// New returns a rewriter whose constants are values of pool. The params override
// the program's defaults. The tabled predicates are to be computed bottom-up.
func New(pool *value.Pool, params map[string]value.Value, tabled []*ir.Predicate) *Rewriter {
	return &Rewriter{
		pool: pool, params: params, tabled: tabled, strict: ir.Safety{Strict: true},
		copies: map[*ir.Predicate]*Relation{}, relations: map[*ir.Predicate]*Relation{},
	}
}

// Query returns the relation of q's answer, which has one clause. The rows of
// q.Given are given. If q is a query of the rule file, file has all of those. Their goals
// count as references too, so that the tables which they share are not inlined away.
func (rw *Rewriter) Query(host ir.Host, q *ir.Query, given []value.Value, file []*ir.Query) *Relation {
	if q.Given != nil {
		rw.Supply(q.Given, given)
	}
	var answer *Relation
	if file == nil {
		answer = rw.Relation(host, q.Answer)
	} else {
		answer = rw.relation(host, q.Answer, rw.referencesOfFile(file))
	}
	if answer.IsDerived() {
		return answer
	}
	// Rewriting has worked out the answer, so a rule need only read it.
	reader := rw.newHelper(answer, "answer", answer.Arity, 1)
	reader.Include(answer.Predicate).Origin = q.Answer.Rules[0].Origin
	reader.Component = &Component{Members: []*Relation{reader}, BottomUp: true}
	reader.Clauses = []*Clause{rw.clause(reader.Rules[0])}
	return reader
}

// Supply makes p a table of these rows, unless it is one already. Like all that rests on it, it is local.
func (rw *Rewriter) Supply(p *ir.Predicate, rows []value.Value) {
	if rw.copies[p] == nil {
		table := rw.copyOf(p, 1, true)
		table.Rules = nil
		table.Facts = ir.Rows(rows)
		rw.loadFacts(table)
	}
}

// Relation returns the relation of a predicate.
func (rw *Rewriter) Relation(host ir.Host, root *ir.Predicate) *Relation {
	return rw.relation(host, root, rw.references(root))
}

func (rw *Rewriter) isCopied(p *ir.Predicate) bool { return p.IsBuiltin() || rw.copies[p] != nil }

// references counts the goals on each predicate that the roots need, and that has yet to be copied.
func (rw *Rewriter) references(roots ...*ir.Predicate) map[*ir.Predicate]int {
	references := map[*ir.Predicate]int{}
	for _, p := range slices.Concat(ir.Components(roots, rw.isCopied)...) {
		for _, r := range p.Rules {
			for _, g := range r.Body {
				references[g.Pred]++
			}
		}
	}
	return references
}

// referencesOfFile counts only once, since a file may have thousands of queries.
func (rw *Rewriter) referencesOfFile(file []*ir.Query) map[*ir.Predicate]int {
	if rw.fileReferences == nil {
		var roots []*ir.Predicate
		for _, q := range file {
			roots = append(roots, q.Answer)
		}
		rw.fileReferences = rw.references(roots...)
	}
	return rw.fileReferences
}

// relation copies and analyses root and all that it needs.
func (rw *Rewriter) relation(host ir.Host, root *ir.Predicate, references map[*ir.Predicate]int) *Relation {
	rw.host = host
	for _, originals := range ir.Components([]*ir.Predicate{root}, rw.isCopied) {
		var members []*ir.Predicate
		local := slices.ContainsFunc(originals, rw.isLocal)
		for _, p := range originals {
			members = append(members, rw.copyOf(p, references[p], local).Predicate)
		}
		for _, p := range members {
			for i, r := range p.Rules {
				p.Rules[i] = rw.translate(r)
				if !local {
					rw.countUses(p.Rules[i])
				}
			}
		}
		for _, component := range unfold(members) {
			rw.analyse(component...)
		}
	}
	return rw.copies[root]
}

// Constant returns the session's value for an argument of a program's rule, or None if it is a variable.
func (rw *Rewriter) Constant(o *ir.Origin, a ir.Arg) value.Value {
	if a.Param == nil {
		return rw.pool.Import(o.Pool, a.Constant)
	}
	if v, ok := rw.params[a.Param.Name]; ok {
		return v
	}
	return rw.pool.Import(a.Param.Pool, a.Param.Default)
}

// Forget drops the relations that were local to the queries so far, and returns how many derived ones are left.
func (rw *Rewriter) Forget() (kept int) {
	for _, r := range rw.local {
		delete(rw.copies, r.Source)
		delete(rw.relations, r.Predicate)
	}
	rw.local = nil
	rw.safety = ir.Safety{}
	rw.strict = ir.Safety{Strict: true}
	rw.host = nil
	return rw.kept
}

// isLocal reports whether p belongs to a query, or has a goal on a local relation.
func (rw *Rewriter) isLocal(p *ir.Predicate) bool {
	onLocal := func(g ir.Goal) bool { return rw.copies[g.Pred] != nil && rw.copies[g.Pred].Local }
	return p.Local || slices.ContainsFunc(p.Rules, func(r *ir.Rule) bool { return slices.ContainsFunc(r.Body, onLocal) })
}

func (rw *Rewriter) copyOf(p *ir.Predicate, references int, local bool) *Relation {
	copied := *p
	copied.Local = local
	r := rw.register(&copied, references)
	r.Source = p
	r.Rules = slices.Clone(p.Rules)
	r.Tabled = p.Tabled || slices.Contains(rw.tabled, p)
	rw.copies[p] = r
	if !local && p.Stored == nil {
		rw.kept++
	}
	return r
}

// register makes a relation of a predicate that the rewriter owns, and so may change until it is analysed.
func (rw *Rewriter) register(p *ir.Predicate, references int) *Relation {
	rw.relations[p] = &Relation{Predicate: p, Component: underived, References: max(references, 1), Pushable: p.Columns()}
	if p.Local {
		rw.local = append(rw.local, rw.relations[p])
	}
	return rw.relations[p]
}

// of returns the relation that a rewritten goal is on.
func (rw *Rewriter) of(g ir.Goal) *Relation {
	if g.Pred.IsBuiltin() {
		return &Relation{Predicate: g.Pred, Component: underived}
	}
	return rw.relations[g.Pred]
}

// translate returns a copy of a program's rule that refers to the session's values and relations.
func (rw *Rewriter) translate(original *ir.Rule) *ir.Rule {
	r := original.Clone()
	mapArgs(r, func(a ir.Arg) ir.Arg { return ir.Arg{Constant: rw.Constant(r.Origin, a), Variable: a.Variable} })
	for i, g := range r.Body {
		if !g.Pred.IsBuiltin() {
			r.Body[i].Pred = rw.copies[g.Pred].Predicate
		}
	}
	return r
}

// countUses notes the goals of r. A helper that an earlier query used only once may turn out to be shared.
func (rw *Rewriter) countUses(r *ir.Rule) {
	for _, g := range r.Body {
		used := rw.of(g)
		used.uses++
		used.References = max(used.References, used.uses)
	}
}

// analyse takes some predicates that depend on each other, and otherwise only on analysed ones, through steps 2 to 5.
func (rw *Rewriter) analyse(members ...*ir.Predicate) {
	c, first := new(Component), rw.relations[members[0]]
	for i, p := range members {
		r := rw.relations[p]
		r.Component, r.Member, c.Members = c, i, append(c.Members, r)
	}
	c.Recursive = slices.ContainsFunc(first.Rules, func(r *ir.Rule) bool { return rw.recursesIn(c, r) })
	for _, p := range c.Members {
		if p.IsDerived() {
			rw.simplifyRules(p)
			rw.linearise(p)
		}
	}
	if !first.IsDerived() {
		rw.loadFacts(first)
		return
	}
	c.BottomUp = !slices.ContainsFunc(members, func(p *ir.Predicate) bool { return !rw.safety.Callable(p, 0) })
	rw.findDirection(c)
	rw.findAnchors(c)
	for _, p := range c.Members {
		for _, r := range p.Rules {
			clause := rw.clause(r)
			if !c.Recursive && p.Role != ir.Outline && len(clause.Documents) > 1 {
				clause.Outlined = rw.outlineDocuments(p, clause)
			}
			p.Clauses = append(p.Clauses, clause)
		}
	}
}

// loadFacts prepares a relation that has no rules.
func (rw *Rewriter) loadFacts(r *Relation) {
	r.Component = underived
	if r.Stored != nil {
		var kinds []value.Kind
		for _, column := range r.Stored.Columns {
			kinds = append(kinds, column.Anchor)
		}
		r.setAnchors(kinds)
		return
	}
	rows, err := r.Facts(rw.pool.Fork())
	ir.Check(err)
	distinct := tuples.Set{Width: r.Width()}
	distinct.AddAll(rows)
	r.Rows = distinct.Rows
}

func (rw *Rewriter) recursesIn(c *Component, r *ir.Rule) bool {
	return slices.ContainsFunc(r.Body, func(g ir.Goal) bool { return rw.isIn(c, g) })
}

func (rw *Rewriter) isIn(c *Component, g ir.Goal) bool {
	return g.Pred.IsDerived() && rw.of(g).Component == c
}

// newHelper registers a predicate that the rules of owner are going to use.
func (rw *Rewriter) newHelper(owner *Relation, name string, arity, references int) *Relation {
	return rw.register(ir.NewAuxiliary(name, arity, &ir.Origin{Pos: owner.Pos, Query: owner.Local}), references)
}

// mapArgs replaces every argument of r.
func mapArgs(r *ir.Rule, f func(ir.Arg) ir.Arg) {
	for i, a := range r.Head {
		r.Head[i] = f(a)
	}
	for _, g := range r.Body {
		for i, a := range g.Args {
			g.Args[i] = f(a)
		}
	}
}

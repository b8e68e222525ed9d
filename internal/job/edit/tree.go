package edit

import (
	"slices"

	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/tree"
)

// A nodeChange is what the edits say of one node. Both are about its functor, or both about its whole subterm.
type nodeChange struct{ removed, added *Edit }

func (c nodeChange) edit() *Edit {
	if c.added != nil {
		return c.added
	}
	return c.removed
}

// editTree changes root in a copy, and fills in the heirs of its nodes. Its facts are node(N, Doc, Functor) and subterm(N, Term).
func editTree(root *tree.Term, edits []Edit, heirs heirs) (*tree.Term, error) {
	nodes := slices.Collect(root.Preorder())
	changes := map[*tree.Term]nodeChange{}
	for _, e := range edits {
		if !e.is("node", 3) && !e.is("subterm", 2) {
			return nil, e.errorf("a tree is edited by node(N, Doc, Functor) and subterm(N, Term)")
		}
		content := e.Args[len(e.Args)-1]
		if e.Args[0].Kind != value.Node || content.Term == nil || e.Relation == "node" && !content.isAtom() {
			return nil, e.errorf("it needs a node of the tree, and then a name, a number or, for subterm, a term of those")
		}
		if e.Args[0].Number >= len(nodes) {
			return nil, e.errorf("the version of graft that stored this meaning read it otherwise; load the corpus again")
		}
		node := nodes[e.Args[0].Number]
		change := changes[node]
		other := change.edit()
		if other != nil && (other.Relation != e.Relation || e.Action == Added && change.added != nil) {
			return nil, e.errorf("it conflicts with %s", other.Text())
		}
		switch {
		case e.Action == Added:
			change.added = &e
		case e.Relation == "node" && content.sameText(node.Name), e.Relation == "subterm" && sameTree(content.Term, node):
			change.removed = &e
		default:
			return nil, e.errorf("there is no such fact")
		}
		changes[node] = change
	}
	edited, err := rebuild(root, changes, heirs)
	if err == nil && edited == nil {
		err = changes[root].removed.errorf("no meaning would be left")
	}
	return edited, err
}

// rebuild returns t as it is changed, or nil if it is removed.
func rebuild(t *tree.Term, changes map[*tree.Term]nodeChange, heirs heirs) (*tree.Term, error) {
	change := changes[t]
	rebuilt := *t
	e := change.edit()
	switch {
	case e == nil:
	case change.removed == nil:
		return nil, e.errorf("the node has one already, which must be removed")
	case e.Relation == "subterm":
		for part := range t.Preorder() {
			inner := changes[part].edit()
			if inner != nil && part != t {
				return nil, inner.errorf("it conflicts with %s", e.Text())
			}
		}
		if change.added == nil {
			return nil, nil
		}
		heirs.inherit(t, e.Args[1].Term)
		return e.Args[1].Term, nil
	case change.added == nil:
		return nil, e.errorf("the node would have no functor; to delete it, remove its subterm")
	case t.Kind == tree.Compound:
		rebuilt.Name = e.Args[2].Text
	default:
		rebuilt = *e.Args[2].Term
	}
	heirs[t] = &rebuilt
	rebuilt.Args = nil
	for _, arg := range t.Args {
		arg, err := rebuild(arg, changes, heirs)
		if err != nil {
			return nil, err
		}
		if arg != nil {
			rebuilt.Args = append(rebuilt.Args, arg)
		}
	}
	return &rebuilt, nil
}

// sameTree reports whether a rule's term is the written one, however that spells its numbers.
func sameTree(given, written *tree.Term) bool {
	name := Argument{Kind: value.Symbol, Text: given.Name}
	if given.Kind == tree.Number {
		name.Kind = value.Float
	}
	return name.sameText(written.Name) && slices.EqualFunc(given.Args, written.Args, sameTree)
}

package ask

import (
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang/tree"
)

// Text returns v as an answer shows it.
func (s *Session) Text(v value.Value) string { return string(s.Bank.AppendText(nil, v)) }

// Tree returns v as a tree, or nil if it is too large or has a part that no tree can hold.
func (s *Session) Tree(v value.Value) *tree.Term {
	return s.treeWithin(v, new(tree.MaxNodes))
}

// treeWithin counts nodes against a budget, because a term that shares its parts can be vast.
func (s *Session) treeWithin(v value.Value, budget *int) *tree.Term {
	*budget--
	kind := s.Bank.Pool().Kind(v)
	switch {
	case *budget < 0:
		return nil
	case kind == value.Symbol:
		return &tree.Term{Kind: tree.Name, Name: s.Text(v)}
	case kind == value.Int || kind == value.Float:
		return &tree.Term{Kind: tree.Number, Name: s.Text(v)}
	case kind != value.Term:
		return nil
	}
	functor, args, _ := s.Bank.Pool().AsTerm(v)
	t := &tree.Term{Kind: tree.Compound, Name: s.Text(functor)}
	for _, item := range args {
		arg := s.treeWithin(item, budget)
		if arg == nil {
			return nil
		}
		t.Args = append(t.Args, arg)
	}
	return t
}

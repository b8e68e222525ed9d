package syntax

import "github.com/graft/graft/lang/tree"

// Terms allocates the terms of one program, and their lists of arguments, many at a time.
type Terms struct {
	terms []tree.Term
	args  []*tree.Term
	batch int
}

// TermsFor returns an allocator whose batches suit a program of some length.
func TermsFor(src string) Terms { return Terms{batch: min(len(src)/8+2, 256)} }

// New returns a copy of t.
func (a *Terms) New(t tree.Term) *tree.Term {
	if len(a.terms) == 0 {
		a.terms = make([]tree.Term, a.batch)
	}
	made := &a.terms[0]
	*made = t
	a.terms = a.terms[1:]
	return made
}

// Args returns an empty list with room for just n arguments, or nil if n is 0.
func (a *Terms) Args(n int) []*tree.Term {
	if n == 0 {
		return nil
	}
	if len(a.args) < n {
		a.args = make([]*tree.Term, max(a.batch, n))
	}
	args := a.args[:0:n]
	a.args = a.args[n:]
	return args
}

// A Printer appends a term, spelled in a style, to buf.
type Printer func(buf []byte, s *tree.Style, t *tree.Term) []byte

// AppendArgs appends the arguments of a term, with a text between each two.
func AppendArgs(buf []byte, s *tree.Style, t *tree.Term, between string, appendArg Printer) []byte {
	for i, arg := range t.Args {
		if i > 0 {
			buf = append(buf, between...)
		}
		buf = appendArg(buf, s, arg)
	}
	return buf
}

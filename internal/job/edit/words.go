package edit

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/engine/value"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/graph"
)

// isAboutRow reports whether e changes a column of a treebank that the graph's concepts and edges do not hold.
func (e Edit) isAboutRow() bool {
	return e.is("form", 2) || e.is("xpos", 2) || e.is("misc", 3) || e.is("enhanced", 4)
}

// editRow gives a word a changed copy of its row.
func (d *draft) editRow(e Edit) error {
	word := e.Args[0]
	if e.Relation == "enhanced" {
		word = e.Args[3]
	}
	n, err := d.concept(word)
	if err != nil {
		return err
	}
	row := d.concepts[n].RowOrBlank()
	d.concepts[n].Row = &row
	switch e.Relation {
	case "form":
		return editValue(&row.Form, e)
	case "xpos":
		return editValue(&row.XPOS, e)
	case "misc":
		return editItems(&row.Misc, strings.TrimSuffix(e.Args[1].Text+"="+e.Args[2].Text, "="), e.Action)
	}
	head := e.Args[1].Text
	if e.Args[1].Kind == value.Node {
		head = d.old.Concepts[e.Args[1].Number].Row.ID
	}
	err = editItems(&row.Deps, head+":"+e.Args[2].Text, e.Action)
	row.Deps = graph.DepsColumn(strings.Split(row.Deps, "|"))
	return err
}

func editValue(column *string, e Edit) error {
	given := e.Args[1]
	switch {
	case !given.isAtom() || given.Text == "":
		return errors.New("a column holds a symbol or a number")
	case e.Action == Removed && *column != given.Text:
		return errNoSuchFact
	case e.Action == Removed:
		*column = graph.Unspecified
	case !slices.Contains([]string{"", graph.Unspecified, given.Text}, *column):
		return fmt.Errorf("it conflicts with %q, which is not removed", *column)
	default:
		*column = given.Text
	}
	return nil
}

func editItems(column *string, item string, action Action) error {
	var items []string
	if *column != graph.Unspecified {
		items = strings.Split(*column, "|")
	}
	i := slices.Index(items, item)
	switch {
	case strings.Contains(item, "|"):
		return errors.New("a | would divide the item in two")
	case action == Removed && i < 0:
		return errNoSuchFact
	case action == Removed:
		items = slices.Delete(items, i, i+1)
	case i < 0:
		items = append(items, item)
	}
	*column = graph.Column(items)
	return nil
}

// checkWords returns an error if the edits give a word two heads, or a feature a second value, since its row has room for one.
func checkWords(g *graph.Graph) error {
	hasHead := make([]bool, len(g.Concepts))
	for _, c := range g.Concepts {
		for i, e := range c.Edges {
			sameFeature := func(other graph.Edge) bool { return isConstant(other) && other.Label == e.Label }
			switch {
			case isConstant(e) && slices.ContainsFunc(c.Edges[:i], sameFeature) && strings.Count(c.RowOrBlank().Feats, e.Label+"=") < 2:
				return fmt.Errorf("%s would have the feature %s twice: remove the old value", c.String(), e.Label)
			case isConstant(e):
			case hasHead[e.Target]:
				return fmt.Errorf("%s would have two heads: remove the old role", g.Concepts[e.Target].String())
			default:
				hasHead[e.Target] = true
			}
		}
	}
	return nil
}

// retell keeps the text of a treebank's sentence true to its words. A text that the
// old words do not spell is left alone, since the rules have changed it or it was never theirs.
func retell(notation *lang.Notation, r *corpora.Record, old, edited *graph.Graph) {
	if slices.EqualFunc(old.Concepts, edited.Concepts, func(a, b graph.Concept) bool { return a.Row == b.Row }) {
		return
	}
	current, _ := notation.ParseGraph(r.Meaning) // It has been checked.
	before, after := corpora.TextOf(old), corpora.TextOf(current)
	squeezed := func(text string) string { return strings.Join(strings.Fields(text), "") }
	if before != after && squeezed(r.Text) == squeezed(before) {
		r.Text = after
	}
}

package conllu

import (
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/graph"
)

// A renumbering has the new ID for each that an edit has changed, or "" for a word that is gone.
type renumbering map[string]string

func (ids renumbering) note(old, current string) {
	if old != current {
		ids[old] = current
	}
}

func (ids renumbering) of(old string) string {
	if current, changed := ids[old]; changed {
		return current
	}
	return old
}

// namesWords matches the items of MISC whose values are IDs, or start with them.
var namesWords = pattern.Matcher(`^(CopyOf|CxnElt)=`)

// apply renumbers all that a row says of other rows. A multiword token that has lost a word loses its ID.
func (ids renumbering) apply(row *graph.Row) {
	if row.IsMultiword() {
		first, last := row.Range()
		from, to := ids.of(strconv.Itoa(first+1)), ids.of(strconv.Itoa(last+1))
		row.ID = from + "-" + to
		if from == "" || graph.Place(to)-graph.Place(from) != last-first {
			row.ID = ""
		}
	}
	row.Head = ids.of(row.Head)
	if row.Deps != graph.Unspecified {
		deps := ids.references(row.Deps, "|")
		if deps == nil && graph.Place(row.Head) >= 0 {
			deps = []string{row.Head + ":" + row.Deprel}
		}
		row.Deps = graph.Column(deps)
	}
	var misc []string
	for item := range strings.SplitSeq(row.Misc, "|") {
		if namesWords(item) {
			key, value, _ := strings.Cut(item, "=")
			value = strings.Join(ids.references(value, ","), ",")
			if value == "" {
				continue
			}
			item = key + "=" + value
		}
		misc = append(misc, item)
	}
	row.Misc = graph.Column(misc)
}

// references renumbers a list of items such as 4:nsubj, and leaves out those whose word is gone.
func (ids renumbering) references(list, separator string) (items []string) {
	for item := range strings.SplitSeq(list, separator) {
		old, _, _ := strings.Cut(item, ":")
		id := ids.of(old)
		if id != "" {
			items = append(items, id+item[len(old):])
		}
	}
	return items
}

// reattach gives a word a head and a relation. The enhanced edge that repeated the old ones changes with them,
// and a word whose head is gone, or that is new, gets such an edge. Its other enhanced edges stay.
func reattach(row *graph.Row, head, relation string, enhanced bool) {
	if row.Head == head && row.Deprel == relation {
		return
	}
	var deps []string
	for from, label := range graph.Pairs(row.Deps, ":") {
		if from == row.Head && (extends(label, row.Deprel) || from == rootHead) {
			from, label = head, relabel(label, row.Deprel, relation)
		}
		deps = append(deps, from+":"+label)
	}
	hasHead := slices.ContainsFunc(deps, func(dep string) bool { return strings.HasPrefix(dep, head+":") })
	if enhanced && !hasHead && (len(deps) == 0 || row.Head == "" || head == rootHead) {
		deps = append(deps, head+":"+relation)
	}
	row.Head, row.Deprel = head, relation
	row.Deps = graph.DepsColumn(deps)
}

// extends reports whether a label is a relation or a subtype of it, as obl:in is of obl.
func extends(label, relation string) bool { return strings.HasPrefix(label+":", relation+":") }

// markedAlike pairs the relations whose enhanced labels end in the same kind of word: a preposition, or a conjunction.
var markedAlike = map[string]string{"obl": "nmod", "nmod": "obl", "acl": "advcl", "advcl": "acl"}

// relabel returns what an enhanced label becomes when its basic relation changes. So obl:in becomes nmod:in, but plain obj.
func relabel(label, old, current string) string {
	oldType, _, _ := strings.Cut(old, ":")
	currentType, _, _ := strings.Cut(current, ":")
	switch {
	case extends(label, current) && !extends(old, current):
		return label
	case oldType == currentType, markedAlike[oldType] == currentType:
		return current + strings.TrimPrefix(label, old)
	}
	return current
}

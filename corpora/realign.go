package corpora

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/internal/base/jsontext"
	"github.com/graft/graft/internal/base/textdiff"
	"github.com/graft/graft/lang/graph"
)

// A Shift gives each token of a text its extent in a corrected text. A token that is gone has an empty extent
// in the right place. The nil Shift moves nothing.
type Shift []Extent

// ShiftOf compares two lists of tokens. Those that are replaced by as many pair off, and otherwise share the new ones.
func ShiftOf(before, after []string) (shift Shift) {
	if slices.Equal(before, after) {
		return nil
	}
	next := 0
	for _, h := range append(textdiff.Diff(before, after), textdiff.Hunk{Start: len(before), End: len(before)}) {
		for ; len(shift) < h.End; next++ {
			if len(shift) < h.Start || h.End-h.Start == h.ReplEnd-h.ReplStart {
				shift = append(shift, Extent{next, next})
			} else {
				shift = append(shift, Extent{h.ReplStart, h.ReplEnd - 1})
			}
		}
		next = h.ReplEnd
	}
	return shift
}

// Move returns the new extent of a run of tokens, and whether any is left.
func (s Shift) Move(from, to int) (moved Extent, ok bool) {
	if from < 0 || from > to || to >= len(s) {
		return Extent{from, to}, true
	}
	return Extent{s[from].From, s[to].To}, s[from].From <= s[to].To
}

// CountedShift returns the shift of the tokens that the alignments of a graph count.
func CountedShift(before, after *Record) Shift {
	if before.Text == after.Text && slices.Equal(before.Fields, after.Fields) {
		return nil
	}
	return ShiftOf(before.countedTokens(), after.countedTokens())
}

// MoveMarks moves a list of tokens, such as "27,28".
func (s Shift) MoveMarks(list string) string {
	var moved []string
	for numeral := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(numeral)
		if err != nil || s == nil {
			return list
		}
		extent, _ := s.Move(n, n)
		for n := extent.From; n <= extent.To; n++ {
			moved = append(moved, strconv.Itoa(n))
		}
	}
	return strings.Join(slices.Compact(moved), ",")
}

// CarryMarks gives a graph that has no marks those of the graph that it replaces, where a concept has the same variable.
func CarryMarks(before, after *graph.Graph) {
	for old, heir := range heirsOf(newMarker(before, 0), newMarker(after, 0)) {
		*heir.words = *old.words
		if old.edge != nil && heir.edge != nil {
			heir.edge.LabelWords = old.edge.LabelWords
		}
	}
}

// heirsOf pairs the places of two graphs: concepts by their variables, and the values of their edges by what they still share.
func heirsOf(before, after *marker) map[*place]*place {
	heirs, taken, byVariable := map[*place]*place{}, map[*place]bool{}, map[string]*place{}
	for _, p := range after.places {
		byVariable[p.variable] = p
	}
	for _, p := range before.places {
		parent := byVariable[p.variable]
		if p.variable == "" || parent == nil {
			continue
		}
		heirs[p] = parent
		for _, alike := range []func(a, b *place) bool{
			func(a, b *place) bool { return a.edge.Label == b.edge.Label && a.value == b.value },
			func(a, b *place) bool { return a.value == b.value },
			func(a, b *place) bool { return a.edge.Label == b.edge.Label && a.label != "" && b.label != "" },
		} {
			for _, old := range p.edges {
				i := slices.IndexFunc(parent.edges, func(e *place) bool { return e.variable == "" && !taken[e] && alike(old, e) })
				if old.variable == "" && heirs[old] == nil && i >= 0 {
					heirs[old] = parent.edges[i]
					taken[parent.edges[i]] = true
				}
			}
		}
	}
	return heirs
}

// A realigner keeps the alignments in a record's fields true of its edited graph and text.
type realigner struct {
	before *marker
	heirs  map[*place]*place
	node   func(id string) *place
	shift  Shift
}

// Realign returns the fields of a record whose graph has been edited. Their paths, labels
// and tokens follow the change, and whatever they say of a node that is gone is left out.
func Realign(r *Record, before, after *graph.Graph, shift Shift) (fields []Field) {
	if !slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Key == alignmentsKey || f.Key == nodeKey }) {
		return r.Fields
	}
	a := realigner{before: newMarker(before, 0), shift: shift}
	a.heirs = heirsOf(a.before, newMarker(after, 0))
	a.node = a.before.nodeFinder(r)
	for _, f := range r.Fields {
		old := f.texts()
		var texts []string
		for _, text := range old {
			if moved, ok := a.line(f.Key, text); ok {
				texts = append(texts, moved)
			}
		}
		switch {
		case slices.Equal(old, texts):
		case strings.HasPrefix(f.Text(), "["):
			list, _ := json.Marshal(texts) // strings cannot fail
			f.JSON = string(list)
		case texts == nil:
			continue
		default:
			f.JSON = string(jsontext.AppendQuote(nil, texts[0]))
		}
		fields = append(fields, f)
	}
	return fields
}

// line returns the new value of a key, and whether it stays.
func (a *realigner) line(key, text string) (_ string, ok bool) {
	cells := strings.Split(text, "\t")
	switch {
	case key == alignmentsKey:
		items := strings.Fields(text)
		for i, item := range items {
			items[i] = a.item(item)
		}
		return strings.Join(strings.Fields(strings.Join(items, " ")), " "), true
	case (key == nodeKey || key == "root") && len(cells) >= 2:
		ok = a.rename(&cells[0], &cells[1])
		if len(cells) > 2 {
			cells[2] = a.tokenRange(cells[2])
		}
	case key == "edge" && len(cells) >= 5:
		from, to := a.heirs[a.node(cells[3])], a.heirs[a.node(cells[4])]
		ok = a.rename(&cells[3], &cells[0]) && a.rename(&cells[4], &cells[2]) && relabel(&cells[1], from, to)
	default:
		return text, true
	}
	return strings.TrimSpace(strings.Join(cells, "\t")), ok
}

// rename brings the id and label of a node up to date, and reports whether it remains.
func (a *realigner) rename(id, label *string) bool {
	old := a.node(*id)
	heir := a.heirs[old]
	if heir != nil && a.before.follow(*id) == old {
		*id = cmp.Or(a.path(*id), *id)
	}
	if heir != nil {
		*label = strings.Replace(*label, old.label, heir.label, 1)
	}
	return old == nil || heir != nil
}

// relabel brings the role between two places up to date, and reports whether one remains, in either direction.
func relabel(role *string, from, to *place) bool {
	if from == nil || to == nil {
		return true
	}
	var roles []string
	for _, e := range from.edges {
		if e.value == to.value {
			roles = append(roles, e.edge.Label)
		}
	}
	if roles != nil && !slices.Contains(roles, *role) {
		*role = roles[0]
	}
	return roles != nil || slices.ContainsFunc(to.edges, func(e *place) bool { return e.value == from.value })
}

// item returns an item of ::alignments, in either form, or "" if its tokens or places are gone.
func (a *realigner) item(item string) string {
	tokens, list, isJAMR := strings.Cut(item, "|")
	if !isJAMR {
		token, path, _ := strings.Cut(item, "-")
		path, token = a.path(path), a.shift.MoveMarks(token)
		if path == "" || token == "" {
			return ""
		}
		return strings.ReplaceAll(token+",", ",", "-"+path+" ")
	}
	paths := strings.Split(list, "+")
	for i, path := range paths {
		paths[i] = a.path(path)
	}
	paths = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	tokens = a.tokenRange(tokens)
	if len(paths) == 0 || tokens == "" {
		return ""
	}
	return tokens + "|" + strings.Join(paths, "+")
}

func (a *realigner) tokenRange(text string) string {
	from, end, ok := parseRange(text)
	if !ok {
		return text
	}
	moved, ok := a.shift.Move(from, end-1)
	if !ok {
		return ""
	}
	return strconv.Itoa(moved.From) + "-" + strconv.Itoa(moved.To+1)
}

// path returns the new path of a place or its role, or "" if it is gone. A path that led nowhere stays.
func (a *realigner) path(path string) string {
	stem := strings.TrimSuffix(path, ".r")
	old := a.before.follow(stem)
	if old == nil {
		return path
	}
	steps := path[len(stem):]
	p := a.heirs[old]
	for ; p != nil && p.parent != nil; p = p.parent {
		step := slices.Index(p.parent.children, p)
		if path[0] == '1' {
			step = slices.Index(p.parent.edges, p) + 1
		}
		steps = "." + strconv.Itoa(step) + steps
	}
	if p == nil {
		return ""
	}
	return path[:1] + steps
}

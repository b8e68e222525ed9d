package table

import (
	"slices"
	"strings"

	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
)

// headerIn returns the place of the header among a table's first rows, or -1.
// A header comes before any meaning. It is known if it has a usual name, or one that
// was asked for. A row of other names is a header only if it cannot well be a record:
// it stands just above the first meaning, and the name above that meaning is repeated
// neither beside nor below it, as "jump" would be if it were the first record's program.
func (f file) headerIn(sample []row) (place int, known bool) {
	isKey := func(cell string) bool {
		key := schema.PlainKey(cell)
		isAskedFor := key == schema.PlainKey(f.MeaningKey) || key == schema.PlainKey(f.TextKey)
		return schema.Mentions(cell, schema.Meaning) && !isSentence(cell) || key != "" && !look.IsDigits(key) && isAskedFor
	}
	isUsual := func(cell string) bool {
		r := schema.UsualRole(cell)
		if f.AnyMeaning {
			r = schema.RoleOfPlural(cell)
		}
		return isKey(cell) || r != schema.Field && !isSentence(cell)
	}
	// A row that names both the text and the meaning is no record, though another name may parse, as Words(English) does.
	hasRole := func(role schema.Role) bool {
		return sample[0].has(func(cell string) bool { return schema.UsualRole(cell) == role && !isSentence(cell) })
	}
	if len(sample) > 0 && hasRole(schema.Text) && hasRole(schema.Meaning) {
		return 0, true
	}
	if len(sample) > 0 && f.TextsSuffice && f.namesTexts(sample[0]) {
		return 0, true
	}
	first := slices.IndexFunc(sample, func(r row) bool { return r.has(look.IsMeaning) })
	if first < 0 {
		first = len(sample)
		// With no meaning to end the search, a record with a usual name in it could pass for the header.
		if i := slices.IndexFunc(sample, func(r row) bool { return look.Count(r.Cells, isUsual) > 1 }); i >= 0 {
			first = i + 1
		} else if i := firstWide(sample); i >= 0 {
			first = i + 1
		}
	}
	bare := first < len(sample) && len(sample[first].Cells) == 1
	for i, r := range slices.Backward(sample[:first]) {
		width := filled(r.Cells)
		if !r.has(look.ResemblesMeaning) && !r.has(look.HasTab) && (width > 1 && r.has(isUsual) || width == 1 && bare && isKey(r.Cells[0])) {
			return i, true
		}
	}
	first = slices.IndexFunc(sample, func(r row) bool { return r.has(look.ResemblesMeaning) })
	if first < 0 && f.MayLackMarks() {
		return headerOverTokens(sample), false
	}
	if first < 1 || slices.ContainsFunc(sample[:first-1], func(r row) bool { return filled(r.Cells) > 1 }) {
		return -1, false
	}
	names := slices.DeleteFunc(slices.Clone(sample[first-1].Cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
	column := slices.IndexFunc(sample[first].Cells, look.ResemblesMeaning)
	name := sample[first-1].cell(column)
	isRepeated := func(r row) bool {
		return slices.Contains(strings.FieldsFunc(r.cell(column), func(c rune) bool { return strings.ContainsRune(" (),", c) }), name)
	}
	isSame := func(other string) bool { return strings.EqualFold(strings.TrimSpace(other), name) }
	if len(names) < 2 || name == "" || look.Count(names, look.IsName) < len(names) ||
		look.Count(names, isSame) > 1 || slices.ContainsFunc(sample[first:], isRepeated) {
		return -1, false
	}
	return first - 1, false
}

// namesTexts reports whether a row is the header of a table that may have only texts.
func (f file) namesTexts(r row) bool {
	isKey := func(cell string) bool {
		return schema.Mentions(cell, schema.Text) || f.TextKey != "" && schema.PlainKey(cell) == schema.PlainKey(f.TextKey)
	}
	// In prose, a space follows a comma.
	isProse := func(cell string) bool { return isSentence(cell) || strings.HasPrefix(cell, " ") && !look.IsName(cell) }
	return r.has(isKey) && !r.has(isProse) && !r.has(look.IsMeaning)
}

// preambleIn returns the number of rows before the records of a table with no header. They are comments, or titles that
// a blank line sets apart. Any other short row may be a text whose prediction is missing, which must keep its place.
func preambleIn(sample []row) int {
	first := slices.IndexFunc(sample, func(r row) bool { return filled(r.Cells) > 1 || r.has(look.ResemblesMeaning) })
	if first < 1 || usualWidth(sample[first:]) == 1 {
		return 0
	}
	for n := first; n > 0; n-- {
		above := sample[n-1]
		if above.Line+1 < sample[n].Line || above.isFence() || len(above.Cells) == 1 && strings.HasPrefix(above.cell(0), "# ") {
			return n
		}
	}
	return 0
}

// firstWide returns the place of the first row that has the usual number of cells, which no title has, or -1.
func firstWide(sample []row) int {
	width := usualWidth(sample)
	return slices.IndexFunc(sample, func(r row) bool { return filled(r.Cells) >= width })
}

// headerOverTokens returns the place of a header of unknown names in a table whose meanings are tokens, or -1.
// It is the only row of single words, and none of them occurs below it.
func headerOverTokens(sample []row) int {
	i := firstWide(sample)
	if i < 0 || i == len(sample)-1 || len(sample[i].Cells) < 2 || !sample[i].hasOnlyNames() {
		return -1
	}
	isAbove := func(word string) bool {
		return sample[i].has(func(cell string) bool { return strings.TrimSpace(cell) == word })
	}
	for _, r := range sample[i+1:] {
		if r.hasOnlyNames() || r.has(func(cell string) bool { return slices.ContainsFunc(strings.Fields(cell), isAbove) }) {
			return -1
		}
	}
	return i
}

func isSentence(cell string) bool {
	cell = strings.TrimSpace(cell)
	return strings.TrimRight(cell, ".?!") != cell
}

// mayBeHeader reports whether the first row, which is read as a record, is unlike one.
func (f file) mayBeHeader(sample []row) bool {
	if !f.MayLackMarks() {
		return !sample[0].has(look.ResemblesMeaning)
	}
	return sample[0].hasOnlyNames() && look.Count(sample, row.hasOnlyNames) == 1 || filled(sample[0].Cells) < usualWidth(sample)
}

// IsHeader reports whether a line has several cells, of which one has a usual name for meanings.
func IsHeader(line string) bool {
	cells := strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune("\t,;|", r) })
	return len(cells) > 1 && slices.ContainsFunc(cells, func(cell string) bool { return schema.UsualRole(cell) == schema.Meaning })
}

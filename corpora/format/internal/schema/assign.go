package schema

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang"
)

// Assign says what each column holds. Options decide first, then names that
// the values bear out, and then values or names alone. Columns that are not named have their numbers for names.
func Assign(options *infile.Options, columns []Column, named bool) ([]Role, error) {
	a := assignment{unfenced(columns, options.Predictions), make([]Role, len(columns))}
	for i, c := range columns {
		r := UsualRole(c.Name)
		if r >= Spans {
			a.roles[i] = r
		}
	}
	for _, given := range []struct {
		key  string
		role Role
	}{{options.MeaningKey, Meaning}, {options.TextKey, Text}, {options.IDKey, ID}} {
		if given.key == "" {
			continue
		}
		found := a.free(func(c Column) bool { return c.Name == given.key })
		if len(found) == 0 {
			found = a.free(func(c Column) bool { return PlainKey(c.Name) == PlainKey(given.key) })
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no key or column %q; there are %s", given.key, a.names(a.free(anyColumn)))
		}
		a.roles[found[0]] = given.role
	}
	findMeaning := a.findMeaning
	if options.AnyMeaning && (!named || len(a.free(Column.hasMeanings)) == 0) {
		findMeaning = func() error { return a.findAnyMeaning(named) }
	}
	noMeaning := findMeaning()
	isExcused := options.TextsSuffice && errors.Is(noMeaning, infile.ErrNoCorpus)
	if noMeaning != nil && !isExcused {
		return nil, noMeaning
	}
	a.findID()
	if err := a.findText(); err != nil {
		return nil, err
	}
	if noMeaning != nil && !slices.Contains(a.roles, Text) {
		return nil, field.Errorf("%w: no key or column holds a text (%s names one)", infile.ErrNoCorpus, field.Name("text-key"))
	}
	return a.roles, nil
}

// unfenced returns a copy of the columns, in which a meaning in a code fence stands alone.
func unfenced(columns []Column, arePredictions bool) []Column {
	columns = slices.Clone(columns)
	for i, c := range columns {
		columns[i].Values = nil
		for _, value := range c.Values {
			columns[i].Values = append(columns[i].Values, look.Unfenced(value, arePredictions && UsualRole(c.Name) != Text))
		}
	}
	return columns
}

type assignment struct {
	columns []Column
	roles   []Role
}

// free returns the columns with no role yet for which holds is true.
func (a assignment) free(holds func(Column) bool) (found []int) {
	for i, c := range a.columns {
		if a.roles[i] == Field && holds(c) {
			found = append(found, i)
		}
	}
	return found
}

// meaning returns the column of the meanings, which is empty if there is none.
func (a assignment) meaning() Column {
	i := slices.Index(a.roles, Meaning)
	if i < 0 {
		return Column{}
	}
	return a.columns[i]
}

func (a assignment) names(columns []int) string {
	var names []string
	for _, i := range columns[:min(len(columns), 20)] {
		names = append(names, strconv.Quote(a.columns[i].Name))
	}
	return strings.Join(names, ", ")
}

// choose gives the role, unless a column has it, to the first column that passes the
// earliest test that any passes. It returns all that pass, so several are a sign of doubt.
func (a assignment) choose(r Role, tests ...func(Column) bool) []int {
	if i := slices.Index(a.roles, r); i >= 0 {
		return []int{i}
	}
	for _, test := range tests {
		found := a.free(test)
		if len(found) > 0 {
			a.roles[found[0]] = r
			return found
		}
	}
	return nil
}

// chooseByName is choose for columns that pass a test and have one of the keys for a name.
func (a assignment) chooseByName(r Role, keys string, test func(Column) bool) {
	for key := range strings.FieldsSeq(keys) {
		a.choose(r, func(c Column) bool { return PlainKey(c.Name) == key && test(c) })
	}
}

// findAnyMeaning finds the meaning when any text would pass for one, as with --as tokens. A usual name decides.
// Failing that, order does: in "q1, jump twice, JUMP JUMP" the text follows the id, and the meaning follows the text.
// Under a header, order counts only if there are just two columns to choose from.
func (a assignment) findAnyMeaning(named bool) error {
	isNamed := func(r Role) func(Column) bool {
		return func(c Column) bool { return RoleOfPlural(c.Name) == r }
	}
	found := a.choose(Meaning, isNamed(Meaning))
	if len(found) > 0 {
		return a.checkOne(found, "meaning")
	}
	mayBePart := func(c Column) bool {
		return UsualRole(c.Name) != ID && slices.ContainsFunc(c.Values, func(v string) bool { return v != "" && !look.IsID(v) })
	}
	parts := a.free(mayBePart)
	if !named && len(parts) > 2 && !slices.Contains(a.roles, Text) {
		// Columns of single words before the text hold labels.
		first := slices.IndexFunc(parts[:len(parts)-1], func(i int) bool { return a.columns[i].hasPhrases() })
		a.roles[parts[max(first, 0)]] = Text
	} else if len(parts) == 2 {
		isSure := func(c Column) bool { return IsSureText(c.Name) }
		a.choose(Text, isSure, isNamed(Text), mayBePart)
	}
	parts = a.free(mayBePart)
	// One named column that is left may be the text rather than the meaning, which may then be in a nested value.
	isNested := func(c Column) bool { return c.Nested }
	if len(parts) == 0 || named && len(parts) == 1 && (!slices.Contains(a.roles, Text) || len(a.free(isNested)) > 0) {
		return a.findMeaning()
	}
	next := slices.IndexFunc(parts, func(i int) bool { return i > slices.Index(a.roles, Text) })
	a.roles[parts[max(next, 0)]] = Meaning
	if !named {
		return nil
	}
	return a.checkOne(parts, "meaning")
}

// RoleOfPlural is [UsualRole] for a name that may be a plural, such as commands.
func RoleOfPlural(name string) Role {
	return cmp.Or(UsualRole(name), UsualRole(strings.TrimSuffix(PlainKey(name), "s")))
}

// checkOne returns an error, which asks for the option, if several columns could hold a part.
func (a assignment) checkOne(found []int, part string) error {
	if len(found) > 1 {
		return field.Errorf("the %s could be any of %s; choose with %s", part, a.names(found), field.Name(part+"-key"))
	}
	return nil
}

func (a assignment) findMeaning() error {
	named := func(c Column) bool { return UsualRole(c.Name) == Meaning }
	found := a.choose(Meaning,
		func(c Column) bool { return named(c) && slices.ContainsFunc(c.Values, look.ResemblesMeaning) },
		Column.hasMeanings,
		named,
		func(c Column) bool { return slices.ContainsFunc(c.Values, look.IsMeaning) })
	if len(found) == 0 {
		return field.Errorf("%w: no key or column holds %s (%s names one, and %s tokens reads any meaning as a run of tokens)",
			infile.ErrNoCorpus, lang.Titles(lang.Tree, lang.Graph), field.Name("meaning-key"), field.Name("as"))
	}
	return a.checkOne(found, "meaning")
}

func (a assignment) findID() {
	a.chooseByName(ID, idKeys, anyColumn)
	a.choose(ID, Column.HasPMBIDs)
}

func (a assignment) findText() error {
	// A column "source" may well name where the record came from, so its name is not enough.
	a.chooseByName(Text, textKeys, Column.hasPhrases)
	a.chooseByName(Text, sureTextKeys, anyColumn)
	found := a.choose(Text,
		func(c Column) bool { return c.hasPhrases() && Mentions(c.Name, Text) && a.goesWithMeaning(c) },
		func(c Column) bool { return c.hasPhrases() && isTextPath(c.Name) && isUsers(c.Name) },
		func(c Column) bool { return c.hasPhrases() && isTextPath(c.Name) },
		func(c Column) bool { return c.hasPhrases() && Mentions(c.Name, Text) && isUsers(c.Name) },
		func(c Column) bool { return c.hasPhrases() && Mentions(c.Name, Text) },
		func(c Column) bool { return c.hasPhrases() && look.Most(c.Values, look.IsPhrase) },
		Column.hasPhrases)
	if len(found) > 1 {
		a.roles[found[0]] = Field
		found = a.bestSpelled(found)
		a.roles[found[0]] = Text
	}
	if err := a.checkOne(found, "text"); err != nil {
		return err
	}
	a.chooseByName(Text, textKeys, anyColumn)
	if len(a.free(anyColumn)) == 1 {
		a.choose(Text, Column.hasWords)
	}
	return nil
}

// bestSpelled returns those of some columns whose values most often have the words that the meanings hold.
// So of a raw and a tokenized text beside a TOP tree, it returns the tokenized one.
func (a assignment) bestSpelled(candidates []int) (best []int) {
	meanings := a.meaning().Values
	notation := look.NotationOf(meanings)
	if notation == nil || !notation.HoldsWords {
		return candidates
	}
	most := 0
	for _, candidate := range candidates {
		texts := a.columns[candidate].Values
		n := 0
		for i := range min(len(texts), len(meanings)) {
			if corpora.Analyze(notation, corpora.Record{Text: texts[i], Meaning: meanings[i]}).HoldsWords {
				n++
			}
		}
		if n > most {
			best, most = nil, n
		}
		if n == most {
			best = append(best, candidate)
		}
	}
	// A few trees may hold words by chance.
	if 2*most <= len(meanings) {
		return candidates
	}
	// Columns with the same values leave nothing to choose.
	first := a.columns[best[0]].Values
	return append(best[:1], slices.DeleteFunc(best[1:], func(i int) bool { return slices.Equal(a.columns[i].Values, first) })...)
}

// isTextPath reports whether each key of a path such as utterance.raw names a text.
func isTextPath(name string) bool {
	keys := strings.Split(name, ".")
	return len(keys) > 1 && !slices.ContainsFunc(keys, func(key string) bool { return !Mentions(key, Text) })
}

// isUsers reports whether a name such as user_utterance gives a text to the user. As in a chat, it is the user's words that are parsed.
func isUsers(name string) bool { return slices.Contains(NameParts(strings.ToLower(name)), "user") }

// goesWithMeaning reports whether a column's name shares a part with that of the meaning, as en_query does with en_parse.
func (a assignment) goesWithMeaning(c Column) bool {
	parts := NameParts(a.meaning().Name)
	return len(parts) > 1 && slices.ContainsFunc(NameParts(c.Name), func(part string) bool { return slices.Contains(parts, part) })
}

func anyColumn(Column) bool { return true }

func (c Column) hasMeanings() bool { return !ListsTools(c.Name) && look.NotationOf(c.Values) != nil }

// hasPhrases reports whether a column has phrases that are the records' own.
func (c Column) hasPhrases() bool {
	return !strings.HasPrefix(c.Name, ParentPrefix) && slices.ContainsFunc(c.Values, look.IsPhrase)
}

// MayBeIDs reports whether a column is like q1, q2, or else has words that all differ.
func (c Column) MayBeIDs() bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(c.Values)))
	return look.Most(c.Values, look.IsID) || !c.hasPhrases() && len(distinct) == len(c.Values)
}

// HasPMBIDs reports whether most values are like p10/d3384.
func (c Column) HasPMBIDs() bool { return look.Most(c.Values, look.IsPMBID) }

func (c Column) hasWords() bool {
	return slices.ContainsFunc(c.Values, func(v string) bool {
		return strings.ContainsFunc(v, unicode.IsLetter) && !strings.ContainsFunc(v, unicode.IsDigit)
	})
}

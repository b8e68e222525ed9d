package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang"
)

// The names that people give to the parts of a record, as [plainKey] spells
// them, the likeliest first.
const (
	sureTextKeys = "question utterance text sentence"
	textKeys     = sureTextKeys + " tok snt nl input source src query command raw"
	meaningKeys  = "program meaning mr mrl funql sbn drs amr penman lf logicalform meaningrepresentation target tgt output parse prediction pred"
	idKeys       = "id docid documentid"
)

// The keys that hold spans.
const (
	goldKey       = "gold_spans"
	inducedKey    = "induced_spans"
	confidenceKey = "span_confidence"
	alignmentKey  = "concept_spans"
)

// plainKey drops a key's case and all but its letters and digits.
func plainKey(key string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, key)
}

// A column is a key of a JSON file or a column of a table, with its first values.
type column struct {
	name   string
	values []string
	// nested is set if a value is an array or an object.
	nested bool
}

// A role is the part of a record that a key holds.
type role uint8

const (
	fieldRole role = iota
	idRole
	textRole
	meaningRole
	spansRole
	inducedRole
	confidenceRole
	roleCount
)

// usualRole returns what a key holds to judge by its name alone.
func usualRole(key string) role {
	switch key = plainKey(key); {
	case key == plainKey(goldKey), key == plainKey(alignmentKey):
		return spansRole
	case key == plainKey(inducedKey):
		return inducedRole
	case key == plainKey(confidenceKey):
		return confidenceRole
	case rank(textKeys, key) >= 0:
		return textRole
	case rank(meaningKeys, key) >= 0:
		return meaningRole
	case rank(idKeys, key) >= 0:
		return idRole
	}
	return fieldRole
}

func rank(keys, key string) int { return slices.Index(strings.Fields(keys), key) }

// mentions reports whether a compound name, such as sbn_str or dev.SRC, has a part that names the role.
func mentions(name string, r role) bool {
	return usualRole(name) == r || isName(name) && slices.ContainsFunc(nameParts(name), func(part string) bool { return usualRole(part) == r })
}

func nameParts(name string) []string {
	return strings.FieldsFunc(name, func(c rune) bool { return c == '_' || c == '.' || c == '-' })
}

// isName reports whether a cell is one word that could name a column.
var isName = pattern.Matcher(`^\s*[\pL_]([\pL\pN_.-]*[\pL\pN_])?\s*$`)

// assignRoles says what each column holds. Options decide first, then names that
// the values bear out, and then values or names alone. Columns that are not named have their numbers for names.
func (f *file) assignRoles(columns []column, named bool) ([]role, error) {
	a, options := assignment{columns, make([]role, len(columns))}, f.options
	for i, c := range columns {
		if r := usualRole(c.name); r >= spansRole {
			a.roles[i] = r
		}
	}
	for _, given := range []struct {
		key  string
		role role
	}{{options.MeaningKey, meaningRole}, {options.TextKey, textRole}, {options.IDKey, idRole}} {
		if given.key == "" {
			continue
		}
		found := a.free(func(c column) bool { return c.name == given.key })
		if len(found) == 0 {
			found = a.free(func(c column) bool { return plainKey(c.name) == plainKey(given.key) })
		}
		if len(found) == 0 {
			return nil, fmt.Errorf("there is no key or column %q; there are %s", given.key, a.names(a.free(anyColumn)))
		}
		a.roles[found[0]] = given.role
	}
	findMeaning := a.findMeaning
	if f.takesAnyMeaning() && (!named || len(a.free(column.hasMeanings)) == 0) {
		findMeaning = func() error { return a.findAnyMeaning(named) }
	}
	if err := findMeaning(); err != nil {
		return nil, err
	}
	a.findID()
	return a.roles, a.findText()
}

type assignment struct {
	columns []column
	roles   []role
}

// free returns the columns with no role yet for which holds is true.
func (a assignment) free(holds func(column) bool) (found []int) {
	for i, c := range a.columns {
		if a.roles[i] == fieldRole && holds(c) {
			found = append(found, i)
		}
	}
	return found
}

func (a assignment) names(columns []int) string {
	var names []string
	for _, i := range columns[:min(len(columns), 20)] {
		names = append(names, strconv.Quote(a.columns[i].name))
	}
	return strings.Join(names, ", ")
}

// choose gives the role, unless a column has it, to the first column that passes the
// earliest test that any passes. It returns all that pass, so several are a sign of doubt.
func (a assignment) choose(r role, tests ...func(column) bool) []int {
	if i := slices.Index(a.roles, r); i >= 0 {
		return []int{i}
	}
	for _, test := range tests {
		if found := a.free(test); len(found) > 0 {
			a.roles[found[0]] = r
			return found
		}
	}
	return nil
}

// chooseByName is choose for columns that pass a test and have one of the keys for a name.
func (a assignment) chooseByName(r role, keys string, test func(column) bool) {
	for key := range strings.FieldsSeq(keys) {
		a.choose(r, func(c column) bool { return plainKey(c.name) == key && test(c) })
	}
}

// findAnyMeaning finds a meaning that has no look to be known by. Without a header the text comes first,
// after any ids, and then the meaning. So it does under a header of two unknown names.
func (a assignment) findAnyMeaning(named bool) error {
	isNamed := func(r role) func(column) bool {
		return func(c column) bool { return roleOfPlural(c.name) == r }
	}
	if found := a.choose(meaningRole, isNamed(meaningRole)); len(found) > 0 {
		return a.checkOne(found, "meaning")
	}
	mayBePart := func(c column) bool {
		return usualRole(c.name) != idRole && slices.ContainsFunc(c.values, func(v string) bool { return v != "" && !isID(v) })
	}
	parts := a.free(mayBePart)
	if !named && len(parts) > 2 && !slices.Contains(a.roles, textRole) {
		// Columns of single words before the text hold labels.
		first := slices.IndexFunc(parts[:len(parts)-1], func(i int) bool { return a.columns[i].hasPhrases() })
		a.roles[parts[max(first, 0)]] = textRole
	} else if len(parts) == 2 {
		isSure := func(c column) bool { return rank(sureTextKeys, plainKey(c.name)) >= 0 }
		a.choose(textRole, isSure, isNamed(textRole), mayBePart)
	}
	parts = a.free(mayBePart)
	// A lone column may as well be the text, and a nested value the meaning.
	isNested := func(c column) bool { return c.nested }
	if len(parts) == 0 || named && len(parts) == 1 && (!slices.Contains(a.roles, textRole) || len(a.free(isNested)) > 0) {
		return a.findMeaning()
	}
	next := slices.IndexFunc(parts, func(i int) bool { return i > slices.Index(a.roles, textRole) })
	a.roles[parts[max(next, 0)]] = meaningRole
	if !named {
		return nil
	}
	return a.checkOne(parts, "meaning")
}

// roleOfPlural is [usualRole] for a name that may be a plural, such as commands.
func roleOfPlural(name string) role {
	return cmp.Or(usualRole(name), usualRole(strings.TrimSuffix(plainKey(name), "s")))
}

// checkOne returns an error, which asks for the option, if several columns could hold a part.
func (a assignment) checkOne(found []int, part string) error {
	if len(found) > 1 {
		return field.Errorf("the %s could be any of %s; choose with %s", part, a.names(found), field.Name(part+"-key"))
	}
	return nil
}

func (a assignment) findMeaning() error {
	named := func(c column) bool { return usualRole(c.name) == meaningRole }
	found := a.choose(meaningRole,
		func(c column) bool { return named(c) && slices.ContainsFunc(c.values, resemblesMeaning) },
		column.hasMeanings,
		named,
		func(c column) bool { return slices.ContainsFunc(c.values, isMeaning) })
	if len(found) == 0 {
		return field.Errorf("%w: no key or column holds %s (%s names one, and %s tokens reads any meaning as a run of tokens)",
			errNoCorpus, lang.Titles(lang.Tree, lang.Graph), field.Name("meaning-key"), field.Name("as"))
	}
	return a.checkOne(found, "meaning")
}

func (a assignment) findID() {
	a.chooseByName(idRole, idKeys, anyColumn)
	a.choose(idRole, column.hasPMBIDs)
}

func (a assignment) findText() error {
	// A column "source" may well name where the record came from, so its name is not enough.
	a.chooseByName(textRole, textKeys, column.hasPhrases)
	a.chooseByName(textRole, sureTextKeys, anyColumn)
	found := a.choose(textRole,
		func(c column) bool { return c.hasPhrases() && mentions(c.name, textRole) && a.goesWithMeaning(c) },
		func(c column) bool { return c.hasPhrases() && isTextPath(c.name) && isUsers(c.name) },
		func(c column) bool { return c.hasPhrases() && isTextPath(c.name) },
		func(c column) bool { return c.hasPhrases() && mentions(c.name, textRole) && isUsers(c.name) },
		func(c column) bool { return c.hasPhrases() && mentions(c.name, textRole) },
		func(c column) bool { return c.hasPhrases() && 2*count(c.values, isPhrase) > len(c.values) },
		column.hasPhrases)
	if len(found) > 1 {
		a.roles[found[0]] = fieldRole
		found = a.bestSpelled(found)
		a.roles[found[0]] = textRole
	}
	if err := a.checkOne(found, "text"); err != nil {
		return err
	}
	a.chooseByName(textRole, textKeys, anyColumn)
	if len(a.free(anyColumn)) == 1 {
		a.choose(textRole, column.hasWords)
	}
	return nil
}

// bestSpelled returns those of some columns whose values most often have the words that the meanings hold.
// So of a raw and a tokenized text beside a TOP tree, it returns the tokenized one.
func (a assignment) bestSpelled(candidates []int) (best []int) {
	meanings := a.columns[slices.Index(a.roles, meaningRole)].values
	notation := notationOf(meanings)
	if notation == nil || !notation.HoldsWords {
		return candidates
	}
	most := 0
	for _, candidate := range candidates {
		texts, n := a.columns[candidate].values, 0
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
	first := a.columns[best[0]].values
	return append(best[:1], slices.DeleteFunc(best[1:], func(i int) bool { return slices.Equal(a.columns[i].values, first) })...)
}

// isTextPath reports whether each key of a path such as utterance.raw names a text.
func isTextPath(name string) bool {
	keys := strings.Split(name, ".")
	return len(keys) > 1 && !slices.ContainsFunc(keys, func(key string) bool { return !mentions(key, textRole) })
}

// isUsers reports whether a name such as user_utterance gives a text to the user. As in a chat, it is the user's words that are parsed.
func isUsers(name string) bool { return slices.Contains(nameParts(strings.ToLower(name)), "user") }

// goesWithMeaning reports whether a column's name shares a part with that of the meaning, as en_query does with en_parse.
func (a assignment) goesWithMeaning(c column) bool {
	parts := nameParts(a.columns[slices.Index(a.roles, meaningRole)].name)
	return len(parts) > 1 && slices.ContainsFunc(nameParts(c.name), func(part string) bool { return slices.Contains(parts, part) })
}

func anyColumn(column) bool { return true }

func isPhrase(value string) bool { return strings.Contains(value, " ") && !isMeaning(value) }

func (c column) hasMeanings() bool { return notationOf(c.values) != nil }

// hasPhrases reports whether a column has phrases that are the records' own.
func (c column) hasPhrases() bool {
	return !strings.HasPrefix(c.name, parentPrefix) && slices.ContainsFunc(c.values, isPhrase)
}

// mayBeIDs reports whether a column is like q1, q2, or else has words that all differ.
func (c column) mayBeIDs() bool {
	distinct := slices.Compact(slices.Sorted(slices.Values(c.values)))
	return 2*count(c.values, isID) > len(c.values) || !c.hasPhrases() && len(distinct) == len(c.values)
}

func (c column) hasPMBIDs() bool { return 2*count(c.values, isPMBID) > len(c.values) }

func (c column) hasWords() bool {
	return slices.ContainsFunc(c.values, func(v string) bool {
		return strings.ContainsFunc(v, unicode.IsLetter) && !strings.ContainsFunc(v, unicode.IsDigit)
	})
}

// keysOf returns the names of the columns that hold a record's parts.
func keysOf(columns []column, roles []role) (keys corpora.Keys) {
	for i, c := range columns {
		switch roles[i] {
		case idRole:
			keys.ID = c.name
		case textRole:
			keys.Text = c.name
		case meaningRole:
			keys.Meaning = c.name
		}
	}
	return keys
}

// setPart stores a value in the part of the record that has the role.
func setPart(record *corpora.Record, r role, key, text string) (err error) {
	switch r {
	case idRole:
		record.ID = text
	case textRole:
		record.Text = text
	case meaningRole:
		record.Meaning = text
	case confidenceRole:
		if record.Confidence, _ = strconv.ParseFloat(text, 64); !(0 <= record.Confidence && record.Confidence <= 1) {
			return fmt.Errorf("%s is not between 0 and 1", key)
		}
	case spansRole, inducedRole:
		spans, err := parseSpans(text)
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		// Annotated spans win over induced ones.
		if len(spans) > 0 && (r == spansRole || record.Spans == nil) {
			record.Spans, record.Induced = spans, r == inducedRole
		}
	}
	return nil
}

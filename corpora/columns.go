package corpora

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The names that people give to the parts of a record, as [plainKey] spells
// them, the likeliest first.
const (
	textKeys    = "question utterance text sentence nl input source src query command raw"
	meaningKeys = "program meaning mr mrl funql sbn drs lf logicalform meaningrepresentation target tgt output parse prediction pred"
	idKeys      = "id docid documentid"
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

// assignRoles says what each column holds. Options decide first; then the values,
// for a meaning; then the names; and last, for the text, which column has phrases.
func assignRoles(columns []column, options ReadOptions) ([]role, error) {
	a := assignment{columns, make([]role, len(columns))}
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
			return nil, fmt.Errorf("there is no key or column %q; there are %s", given.key, a.names(a.free(func(column) bool { return true })))
		}
		a.roles[found[0]] = given.role
	}
	if err := a.findMeaning(); err != nil {
		return nil, err
	}
	a.findByName(idRole, idKeys)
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

// findByName reports whether some column has the role, giving it by name if need be.
func (a assignment) findByName(r role, keys string) bool {
	if slices.Contains(a.roles, r) {
		return true
	}
	for key := range strings.FieldsSeq(keys) {
		if found := a.free(func(c column) bool { return plainKey(c.name) == key }); len(found) > 0 {
			a.roles[found[0]] = r
			return true
		}
	}
	return false
}

func (a assignment) findMeaning() error {
	if slices.Contains(a.roles, meaningRole) {
		return nil
	}
	named := func(c column) bool { return usualRole(c.name) == meaningRole }
	found := a.free(func(c column) bool { return 2*count(c.values, parses) > len(c.values) })
	if both := slices.DeleteFunc(slices.Clone(found), func(i int) bool { return !named(a.columns[i]) }); len(both) > 0 {
		found = both
	}
	if len(found) == 0 {
		found = a.free(named)
	}
	if len(found) == 0 {
		found = a.free(func(c column) bool { return slices.ContainsFunc(c.values, parses) })
	}
	switch len(found) {
	case 0:
		return fmt.Errorf("%w: no key or column holds FunQL or SBN (--meaning-key names one)", errNoCorpus)
	case 1:
		a.roles[found[0]] = meaningRole
		return nil
	}
	return fmt.Errorf("the meaning could be any of %s; choose with --meaning-key", a.names(found))
}

func (a assignment) findText() error {
	hasPhrases := func(c column) bool {
		return slices.ContainsFunc(c.values, func(v string) bool { return strings.Contains(v, " ") && !parses(v) })
	}
	if slices.Contains(a.roles, textRole) {
		return nil
	}
	// A column "source" may well name where the record came from.
	var named []string
	for key := range strings.FieldsSeq(textKeys) {
		if len(a.free(func(c column) bool { return plainKey(c.name) == key && hasPhrases(c) })) > 0 {
			named = append(named, key)
		}
	}
	found := a.free(hasPhrases)
	if a.findByName(textRole, strings.Join(named, " ")) || a.findByName(textRole, "question utterance text sentence") {
		return nil
	}
	switch len(found) {
	case 0:
		if others := a.free(func(column) bool { return true }); !a.findByName(textRole, textKeys) && len(others) == 1 && a.columns[others[0]].hasWords() {
			a.roles[others[0]] = textRole
		}
	case 1:
		a.roles[found[0]] = textRole
	default:
		return fmt.Errorf("the text could be any of %s; choose with --text-key", a.names(found))
	}
	return nil
}

func (c column) hasWords() bool {
	return slices.ContainsFunc(c.values, func(v string) bool {
		return strings.ContainsFunc(v, unicode.IsLetter) && !strings.ContainsFunc(v, unicode.IsDigit)
	})
}

// keysOf returns the names of the columns that hold a record's parts.
func keysOf(columns []column, roles []role) (keys Keys) {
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

// set stores a value in the part of the record that has the role.
func (record *Record) set(r role, key, text string) (err error) {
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

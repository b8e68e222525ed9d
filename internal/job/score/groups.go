package score

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang"
)

// Check returns an error if the gold does not suit the geobase, or lacks the field by which to group the results.
func (c *Comparison) Check(key string) error {
	s := c.Gold
	if c.Geobase != "" && !s.Notation.Has(lang.RunsOnGeobase) {
		return fmt.Errorf("a geobase is for %s only, and %s is %s", lang.With(lang.RunsOnGeobase).Title, s.Name, s.Notation.Title)
	}
	if key == "" {
		return nil
	}
	keys := map[string]bool{}
	for i := range s.Records {
		for _, f := range s.Records[i].Fields {
			if f.Key == key {
				return nil
			}
			keys[f.Key] = true
		}
	}
	if len(keys) == 0 {
		return fmt.Errorf("%s has no field %q, nor any other besides the id, the text and the meaning", s.Name, key)
	}
	return fmt.Errorf("%s has no field %q; it has %s", s.Name, key, strings.Join(slices.Sorted(maps.Keys(keys)), ", "))
}

// valuesOf returns the distinct values that a record has for a key, with the items of a list in its place. A
// string gives its content, and any other value its JSON. A record with no value has the one value "".
func valuesOf(r *corpora.Record, key string) (values []string) {
	for _, f := range r.Fields {
		if f.Key != key {
			continue
		}
		for _, item := range gjson.Parse(f.JSON).Array() {
			if item.Type == gjson.String {
				item.Raw = item.Str
			}
			values = append(values, item.Raw)
		}
	}
	if values == nil {
		return []string{""}
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// Groups divides the parsers' results by a field of the gold, in the order of its values. A pair counts once for each item of a list.
func (c *Comparison) Groups(parsers []Summary, key string) (groups []Group) {
	pairs := map[string][][]Pair{}
	errors := map[string][][]Error{}
	for k, parser := range parsers {
		for _, pair := range parser.Pairs {
			for _, value := range valuesOf(&c.Gold.Records[pair.Number-1], key) {
				if pairs[value] == nil {
					pairs[value] = make([][]Pair, len(parsers))
					errors[value] = make([][]Error, len(parsers))
				}
				pairs[value][k] = append(pairs[value][k], pair)
			}
		}
		for _, e := range parser.Errors {
			for _, value := range valuesOf(&c.Gold.Records[e.Pair.Number-1], key) {
				errors[value][k] = append(errors[value][k], e)
			}
		}
	}
	for _, value := range slices.SortedFunc(maps.Keys(pairs), compareValues) {
		groups = append(groups, Group{Value: value, Parsers: c.summarize(pairs[value], errors[value])})
	}
	return groups
}

// compareValues puts numbers first, by size, and then the other values by their text.
func compareValues(a, b string) int {
	x, xErr := strconv.ParseFloat(a, 64)
	y, yErr := strconv.ParseFloat(b, 64)
	return cmp.Or(cmp.Compare(flag(xErr != nil), flag(yErr != nil)), cmp.Compare(x, y), cmp.Compare(a, b))
}

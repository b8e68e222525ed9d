package score

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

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

// fieldOf returns a string's content, the JSON text of any other value, or "" if the record has no value.
func fieldOf(r *corpora.Record, key string) (value string) {
	for _, f := range r.Fields {
		if f.Key == key && json.Unmarshal([]byte(f.JSON), &value) != nil {
			return f.JSON
		}
	}
	return value
}

// Groups divides the parsers' results by a field of the gold, in the order of its values.
func (c *Comparison) Groups(parsers []Summary, key string) (groups []Group) {
	valueOf := func(p *Pair) string { return fieldOf(&c.Gold.Records[p.Number-1], key) }
	pairs := map[string][][]Pair{}
	errors := map[string][][]Error{}
	for k, parser := range parsers {
		for _, pair := range parser.Pairs {
			value := valueOf(&pair)
			if pairs[value] == nil {
				pairs[value] = make([][]Pair, len(parsers))
				errors[value] = make([][]Error, len(parsers))
			}
			pairs[value][k] = append(pairs[value][k], pair)
		}
		for _, e := range parser.Errors {
			own := errors[valueOf(e.Pair)]
			own[k] = append(own[k], e)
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

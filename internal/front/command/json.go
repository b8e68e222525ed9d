package command

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
)

// SetJSON sets the fields that the members of a JSON object name, arguments included. Any error is a [UsageError].
//
// A string, number or boolean is read as [Field.Set] reads its text, an array gives the
// items of a list, and null leaves the default. [Parameters] are an object of values.
func (fields Fields) SetJSON(object []byte) error {
	var members map[field.Name]any
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.UseNumber()
	if err := decoder.Decode(&members); err != nil {
		return usagef("the fields must be a JSON object: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		f := fields.Lookup(name)
		if f == nil {
			return usagef("there is no option %q", string(name))
		}
		if err := f.setDecoded(members[name]); err != nil {
			return usagef("invalid %s: %w", name, err)
		}
	}
	return nil
}

func (f *Field) setDecoded(decoded any) error {
	switch decoded := decoded.(type) {
	case nil:
		return nil
	case bool:
		if f.IsSwitch() && decoded == f.value.Bool() {
			return nil // a switch that is left as it was excludes no other field
		}
	case map[string]any:
		parameters, ok := f.value.Addr().Interface().(*Parameters)
		if !ok {
			return errors.New("it takes no names with values")
		}
		f.Given = []string{}
		return parameters.setDecoded(decoded)
	case []any:
		if !f.isList() {
			return errors.New("give one value, not a list")
		}
		// An empty list counts as given, so that it is not taken for the default.
		f.value.SetZero()
		if !f.isRequired() {
			f.Given = []string{}
		}
		for _, item := range decoded {
			if err := f.setScalar(item); err != nil {
				return err
			}
		}
		return nil
	}
	return f.setScalar(decoded)
}

func (f *Field) setScalar(decoded any) error {
	switch decoded.(type) {
	case string, json.Number, bool:
		return f.Set(fmt.Sprint(decoded))
	}
	return errors.New("each item must be a text or a number")
}

func (p *Parameters) setDecoded(members map[string]any) (err error) {
	if *p == nil {
		*p = Parameters{}
	}
	for name, decoded := range members {
		(*p)[name], err = valueOf(decoded)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

// valueOf converts a parameter. A string is a symbol whatever it spells, and
// so is a boolean. A compound term is {"functor": NAME, "args": [...]}.
func valueOf(decoded any) (graft.Value, error) {
	switch decoded := decoded.(type) {
	case string, bool:
		return graft.Symbol(fmt.Sprint(decoded)), nil
	case json.Number:
		if strings.ContainsAny(decoded.String(), ".eE") {
			f, err := decoded.Float64()
			return graft.Float(f), advise(err, "the number is too large")
		}
		n, err := decoded.Int64()
		return graft.Int(n), advise(err, "the integer needs more than 64 bits")
	case []any:
		items, err := valuesOf(decoded)
		return graft.List(items...), err
	case map[string]any:
		functor, named := decoded["functor"].(string)
		args, _ := decoded["args"].([]any)
		if named && len(args) > 0 {
			items, err := valuesOf(args)
			return graft.Term(functor, items...), err
		}
	}
	return graft.Value{}, errors.New("a value is a text, a number, a list or a term")
}

func valuesOf(decoded []any) (values []graft.Value, err error) {
	values = make([]graft.Value, len(decoded))
	for i, item := range decoded {
		values[i], err = valueOf(item)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

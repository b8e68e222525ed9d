package command

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/graft/graft"
	"github.com/graft/graft/internal/base/field"
	"github.com/graft/graft/lang"
)

// A Field is one field of a request, as its struct tags describe it.
//
//	name      what every front end calls it
//	short     a letter that stands for the name on a command line
//	arg       "required" or "optional", if it is given by position
//	value     the word for its value in help
//	help      what it does, with %s where its choices go and %n where the notations do
//	choices   the words that it may be; its type may have a method Choices instead
//	complete  "corpora" or "rules", if it names those
//	file      "read" or "write", if it may name a file
//	split     the mark between several items that are given as one text
//	min       the least number that may be given
//	needs     what it must hold, if it may not be given empty
//	excludes  the name of a field that may not be given with it
type Field struct {
	Name                     field.Name
	Short, Placeholder, Help string
	Choices                  []string
	// Given has the texts that the field was set to, and is nil if it has its default.
	Given []string

	tag   reflect.StructTag
	value reflect.Value
}

var notations = lang.Names("or")

// Fields are those of one struct, in the order of their declaration.
type Fields []*Field

// FieldsOf describes the struct that request points to, with the structs that it embeds.
func FieldsOf(request any) (fields Fields) {
	value := reflect.ValueOf(request).Elem()
	for _, declared := range reflect.VisibleFields(value.Type()) {
		tag := declared.Tag
		if tag.Get("name") == "" {
			continue
		}
		f := &Field{
			Name: field.Name(tag.Get("name")), Short: tag.Get("short"), Placeholder: tag.Get("value"),
			Choices: strings.Fields(tag.Get("choices")),
			tag:     tag, value: value.FieldByIndex(declared.Index),
		}
		if chooser, ok := f.value.Interface().(interface{ Choices() []string }); ok {
			f.Choices = chooser.Choices()
		}
		f.Help = strings.Replace(tag.Get("help"), "%s", strings.Join(f.Choices, ", "), 1)
		f.Help = strings.Replace(f.Help, "%n", notations, 1)
		fields = append(fields, f)
	}
	return fields
}

// Lookup returns the field of that name, or nil.
func (fields Fields) Lookup(name field.Name) *Field {
	if i := slices.IndexFunc(fields, func(f *Field) bool { return f.Name == name }); i >= 0 {
		return fields[i]
	}
	return nil
}

// Check returns a [UsageError] for the first field that breaks what its tags demand.
func (fields Fields) Check() error {
	for _, f := range fields {
		least, unbounded := strconv.ParseInt(f.tag.Get("min"), 10, 64)
		rival := fields.Lookup(field.Name(f.tag.Get("excludes")))
		switch {
		case f.Given == nil && f.isRequired():
			return usagef("%s is missing", f.Name)
		case f.Given == nil:
		case unbounded == nil && f.value.Int() < least:
			return usagef("%s must be at least %d", f.Name, least)
		case f.tag.Get("needs") != "" && f.value.IsZero():
			return usagef("%s needs %s", f.Name, f.tag.Get("needs"))
		case rival != nil && rival.Given != nil:
			return usagef("%s cannot be combined with %s", f.Name, rival.Name)
		}
	}
	return nil
}

// IsArgument reports whether a command line gives the field by position.
func (f *Field) IsArgument() bool { return f.tag.Get("arg") != "" }

// IsSwitch reports whether the field is true or false.
func (f *Field) IsSwitch() bool { return f.value.Kind() == reflect.Bool }

// NamesFile reports whether the field may be a path.
func (f *Field) NamesFile() bool { return f.tag.Get("file") != "" }

func (f *Field) isRequired() bool { return f.tag.Get("arg") == "required" }
func (f *Field) isList() bool     { return f.value.Kind() == reflect.Slice }

// String returns the field's value, or "" if that is zero.
func (f *Field) String() string {
	if f.value.IsZero() {
		return ""
	}
	return fmt.Sprint(f.value)
}

// Set gives the field the value that text spells. A list drops its default, and then grows with each call.
func (f *Field) Set(text string) error {
	if len(f.Choices) > 0 && text != "" && !slices.Contains(f.Choices, text) {
		return fmt.Errorf("choose from %s", strings.Join(f.Choices, ", "))
	}
	if f.Given == nil && f.isList() {
		f.value.SetZero()
	}
	f.Given = append(f.Given, text)
	if f.tag.Get("file") == "write" && text == "-" {
		text = "" // both stand for standard output
	}
	if !f.isList() {
		return parse(f.value, text)
	}
	items := []string{text}
	if mark := f.tag.Get("split"); mark != "" {
		items = strings.FieldsFunc(text, func(r rune) bool { return string(r) == mark })
	}
	for _, item := range items {
		element := reflect.New(f.value.Type().Elem()).Elem()
		if err := parse(element, item); err != nil {
			return err
		}
		f.value.Set(reflect.Append(f.value, element))
	}
	return nil
}

// parse stores in target the value that text spells.
func parse(target reflect.Value, text string) (err error) {
	switch p := target.Addr().Interface().(type) {
	case interface{ Set(string) error }:
		return p.Set(text)
	case *time.Duration:
		*p, err = time.ParseDuration(text)
		return err
	case *bool:
		*p, err = strconv.ParseBool(text)
		return advise(err, "write true or false")
	case *float64:
		*p, err = strconv.ParseFloat(text, 64)
		return advise(err, "write a number")
	case *int:
		*p, err = strconv.Atoi(text)
	case *uint64:
		*p, err = strconv.ParseUint(text, 0, 64)
	default:
		target.SetString(text)
	}
	return advise(err, "write a whole number")
}

// advise replaces an error of package strconv, which speaks of Go, with a remedy.
func advise(err error, remedy string) error {
	if err != nil {
		return errors.New(remedy)
	}
	return nil
}

// Complete returns the words that may be typed for the field. If it names a file, so may a path.
func (f *Field) Complete(ctx context.Context, env Env, typed string) []string {
	words := slices.Clone(f.Choices)
	switch f.tag.Get("complete") {
	case "rules":
		words = graft.ShippedRules()
		if env.Shell != nil {
			words = append(words, Session)
		}
	case "corpora":
		_, stored, _ := env.Corpora(ctx) // with no store there is nothing to offer
		earlier := typed[:strings.LastIndexByte(typed, ',')+1]
		for _, c := range stored {
			words = append(words, earlier+c.Name)
		}
	}
	return words
}

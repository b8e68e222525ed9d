package command

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/graft/graft"
)

func TestSetJSON(t *testing.T) {
	form := Named("augment").New()
	err := form.SetJSON([]byte(`{"file": null, "in": ["a", "b"], "sample": 20, "with-original": true, "set": {"text": "[1]", "list": [1, 2.0]}}`))
	r := form.Request.(*Augment)
	if err != nil || r.File != "subs" || !slices.Equal(r.In, []string{"a", "b"}) || r.Sample != 20 || !r.WithOriginal {
		t.Fatalf("got %+v, %v", r, err)
	}
	if !r.Parameters["text"].Equal(graft.Symbol("[1]")) || !r.Parameters["list"].Equal(graft.List(graft.Int(1), graft.Float(2))) {
		t.Errorf("got the parameters %v", r.Parameters)
	}
}

func TestSetJSONRefuses(t *testing.T) {
	for object, want := range map[string]string{
		`[]`:                   "JSON object",
		`{"": 1}`:              "no option",
		`{"sample": [1]}`:      "not a list",
		`{"sample": "many"}`:   "whole number",
		`{"in": []}`:           "needs the name of a corpus",
		`{"in": [[]]}`:         "each item",
		`{"where": {}}`:        "no names",
		`{"set": {"x": null}}`: "x: a value is",
	} {
		form := Named("augment").New()
		err := form.SetJSON([]byte(object))
		if err == nil {
			err = form.Check()
		}
		if _, ok := errors.AsType[*UsageError](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", object, err, want)
		}
	}
}

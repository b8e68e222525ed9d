package builtins

import (
	"fmt"
	"slices"

	"github.com/graft/graft/corpora/english"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/engine/value"
)

func inflectionBuiltins() []engine.Builtin {
	return []engine.Builtin{
		inflection(true, "inflect(Lemma, Form, Word)",
			"Word is the usual spelling of this Form of the English Lemma, in lower case. The forms are base, third, past, participle, gerund, "+
				"plural, comparative, superlative and adverb. There is no dictionary, so given Word it also finds lemmas that do not exist: join it with concept.",
			`inflect(pick_up, past, Word)`),
		inflection(false, "inflect_any(Lemma, Form, Word)",
			"Like inflect, but Word may be any accepted spelling, such as learnt beside learned, or were beside was.",
			`inflect_any(learn, participle, Word)`),
		define("closed_class(Class, Features, Words)",
			"These English Words of a closed Class have these Features. The classes are pronoun, auxiliary, clitic and subordinator. The rule file english is built on it.",
			`closed_class(pronoun, [3, Number, Gender], Words)`,
			costing(5000, generator("s--", 8, eachClosedRow))),
	}
}

// inflection defines a relation between a lemma, a form and a word. If usualOnly is set, it has only the first of
// a form's spellings.
func inflection(usualOnly bool, signature, doc, example string) engine.Builtin {
	spellings := func(lemma string, form english.Form) []string {
		if !isForm(string(form)) {
			return nil
		}
		all := english.Spellings(lemma, form)
		if usualOnly {
			return all[:min(len(all), 1)]
		}
		return all
	}
	lemmas := func(word string, form english.Form) []string {
		return slices.DeleteFunc(english.Lemmas(word, form), func(lemma string) bool {
			return !slices.Contains(spellings(lemma, form), word)
		})
	}
	rows := 1.1
	if usualOnly {
		rows = 1
	}
	b := define(signature, doc, example,
		costing(150, generator("ss-", rows, func(c *engine.Call) error {
			return yieldEach(c, spellings(textArg(c, 0), english.Form(textArg(c, 1))))
		})),
		costing(1500, generator("s--", 9, eachForm(0, spellings, func(c *engine.Call, form, word value.Value) bool { return c.Yield(form, word) }))),
		costing(15000, generator("--s", 4, eachForm(2, lemmas, func(c *engine.Call, form, lemma value.Value) bool { return c.Yield(lemma, form) }))))
	b.Check = func(pool *value.Pool, args []value.Value) error {
		form, _ := pool.AsSymbol(args[1])
		if args[1] != value.None && !isForm(form) {
			return fmt.Errorf("the form must be one of %v", english.Forms)
		}
		return nil
	}
	return b
}

func isForm(name string) bool { return slices.Contains(english.Forms[:], english.Form(name)) }

// eachForm returns a mode that tries every form. It passes the word or lemma in the input argument to find, and
// yields each result with its form.
func eachForm(input int, find func(string, english.Form) []string, emit func(c *engine.Call, form, found value.Value) bool) func(*engine.Call) error {
	return func(c *engine.Call) error {
		for _, form := range english.Forms {
			for _, found := range find(textArg(c, input), form) {
				if !emit(c, c.Symbol(string(form)), c.Symbol(found)) {
					return nil
				}
			}
		}
		return nil
	}
}

// yieldEach yields each name as a symbol, in a row of its own.
func yieldEach(c *engine.Call, names []string) error {
	for _, name := range names {
		if !c.Yield(c.Symbol(name)) {
			break
		}
	}
	return nil
}

func eachClosedRow(c *engine.Call) error {
	list := func(names []string) value.Value {
		c.Values = c.Values[:0]
		for _, name := range names {
			c.Values = append(c.Values, constantValue(c, name))
		}
		return c.List(c.Values...)
	}
	for features, words := range english.ClosedClass(textArg(c, 0)) {
		if !c.Yield(list(features), list(words)) {
			break
		}
	}
	return nil
}

package repl

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/graft/graft"
	"github.com/graft/graft/builtins"
	"github.com/graft/graft/engine"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/internal/front/render"
)

// primer is the language in examples. The reference has it too.
//
//go:embed primer.dl
var primer string

// The origins of predicates that no rule file defines.
const (
	stored  = "stored"
	builtIn = "built-in"
)

func (s *Shell) help(_ context.Context, topic string) error {
	name := strings.Trim(topic, ".")
	out := render.NewPage(s.Stdout)
	defer out.Flush()
	switch {
	case name == "":
		overview(out)
	case name == "builtins":
		listBuiltins(out)
	case s.describe(out, topic):
	case slices.Contains(primerTopics(), name):
		out.Verbatim(textfile.WithLF(primer))
	default:
		return s.unknownTopic(name)
	}
	return nil
}

// primerTopics returns the words that the primer explains.
func primerTopics() []string {
	return strings.Fields("language select as order by desc limit count sum min max mean not and or rule variable syntax")
}

func overview(out *render.Page) {
	out.Paragraph("Type a query or a rule, on any number of lines, and end it with a full stop:")
	out.Verbatim(`  concept(V, _, Verb, v, _) select Verb, count(V) as N order by N desc limit 10.
  agent(V, Lemma) :- role(V, "Agent", X), concept(X, _, Lemma, _, _).
`)
	for _, group := range []string{askingGroup, rulesGroup, directiveGroup, settingGroup, sharedGroup} {
		var items []render.Definition
		for _, c := range allCommands() {
			if c.group == group {
				items = append(items, render.Definition{Term: "." + c.Usage, Text: c.Summary})
			}
		}
		out.Heading(group)
		out.Definitions(items)
	}
}

func listBuiltins(out *render.Page) {
	var items []render.Definition
	for _, topic := range builtins.Topics() {
		var names []string
		for _, b := range topic.Builtins {
			names = append(names, b.Name)
		}
		items = append(items, render.Definition{Term: topic.Name, Text: strings.Join(slices.Compact(names), " ")})
	}
	out.Definitions(items)
	out.Paragraph("\n.help NAME explains one.")
}

func (s *Shell) schema(_ context.Context, name string) error {
	out := render.NewPage(s.Stdout)
	defer out.Flush()
	name = strings.TrimSuffix(name, ".")
	if name != "" {
		if !s.describe(out, name) {
			return s.unknownTopic(name)
		}
		return nil
	}
	var relations, derived []render.Definition
	for _, p := range s.book.program.Predicates() {
		item := render.Definition{Term: signature(p), Text: summaryOf(p)}
		if p.Origin == stored {
			relations = append(relations, item)
		} else if p.Origin != builtIn {
			derived = append(derived, item)
		}
	}
	out.Heading("Stored relations")
	out.Definitions(relations)
	if derived != nil {
		out.Heading("Defined by rules")
		out.Definitions(derived)
	}
	out.Paragraph("\n.schema NAME gives an example. See also .help builtins, and .rules for what .use can add.")
	return nil
}

// cutSignature splits documentation that opens as "name(A, B): text" does.
func cutSignature(p graft.Predicate) (signature, text string) {
	head, text, ok := strings.Cut(p.Doc, "): ")
	if ok && strings.HasPrefix(head, p.Name+"(") && strings.Count(head, "(") == 1 && strings.Count(head, ",")+1 == len(p.Params) {
		return head + ")", text
	}
	if len(p.Params) == 0 {
		return p.Name, p.Doc
	}
	return p.Name + "(" + strings.Join(p.Params, ", ") + ")", p.Doc
}

func signature(p graft.Predicate) string {
	signature, _ := cutSignature(p)
	return signature
}

// summaryOf returns the first paragraph of a predicate's documentation, on one line.
func summaryOf(p graft.Predicate) string {
	_, text := cutSignature(p)
	text, _, _ = strings.Cut(text, "\n\n")
	return strings.Join(strings.Fields(text), " ")
}

// describe writes up each command, predicate and shipped file of that name, and reports whether there was one.
func (s *Shell) describe(out *render.Page, name string) (found bool) {
	c := commandNamed(strings.TrimPrefix(name, "."))
	found = c.group != ""
	if c.group == sharedGroup {
		s.blankForm(c.name()).describe(out)
	} else if found {
		out.Heading("." + c.Usage)
		out.Paragraph(c.Summary + ".")
	}
	predicates := func(from []graft.Predicate, use string) (found bool) {
		for _, p := range from {
			if p.Name == name || indicatorOf(p) == name {
				describePredicate(out, p, use)
				found = true
			}
		}
		return found
	}
	found = predicates(documented(s.book.program), "") || found
	if slices.Contains(graft.ShippedRules(), name) {
		out.Heading(useDirective(name))
		out.Verbatim(prefaceOf(name) + "\n\n")
		out.Paragraph("It gives " + strings.Join(indicatorsOf(exportsOf(name)), ", ") + ".")
		return true
	}
	for _, file := range graft.ShippedRules() {
		text, _ := graft.ReadRules(file)
		if !found && strings.Contains(text, name+"/") {
			found = predicates(exportsOf(file), file)
		}
	}
	return found
}

// prefaceOf returns the comment that a shipped file opens with.
func prefaceOf(file string) string {
	text, _ := graft.ReadRules(file)
	preface, _, _ := strings.Cut(text, "\n\n")
	return strings.NewReplacer("\n% ", "\n", "\n%", "\n").Replace("\n" + preface)[1:]
}

func describePredicate(out *render.Page, p graft.Predicate, use string) {
	out.Heading(signature(p))
	if summary := summaryOf(p); summary != "" {
		out.Paragraph(summary)
	}
	if use != "" {
		out.Verbatim("  .use " + use + ".\n")
	}
	if p.Example != "" {
		out.Verbatim("  ?- " + p.Example + ".\n")
	}
}

// documented returns a program's predicates. One that rules define has its
// most general goal as an example, if that is safe to ask.
func documented(program *graft.Program) []graft.Predicate {
	all := program.Predicates()
	for i, p := range all {
		if p.Example == "" {
			if _, err := program.Prepare(signature(p)); err == nil {
				all[i].Example = signature(p)
			}
		}
	}
	return all
}

// exportsOf returns the predicates that a shipped file gives.
func exportsOf(file string) []graft.Predicate {
	program, err := graft.Compile(graft.RuleFile(file))
	if err != nil {
		return nil // the tests compile every shipped file
	}
	return slices.DeleteFunc(documented(program), func(p graft.Predicate) bool { return p.Origin == stored || p.Origin == builtIn })
}

func indicatorOf(p graft.Predicate) string { return fmt.Sprintf("%s/%d", p.Name, len(p.Params)) }

func indicatorsOf(predicates []graft.Predicate) []string {
	var indicators []string
	for _, p := range predicates {
		indicators = append(indicators, indicatorOf(p))
	}
	return indicators
}

// topics returns what .help knows.
func (s *Shell) topics() []string {
	topics := slices.Concat([]string{"language", "builtins"}, commandNames(), graft.ShippedRules())
	for _, p := range s.book.program.Predicates() {
		topics = append(topics, p.Name)
	}
	return topics
}

func (s *Shell) unknownTopic(name string) error {
	if near, ok := engine.Nearest(name, s.topics()); ok {
		return fmt.Errorf("nothing is called %s; did you mean %s?", name, near)
	}
	return fmt.Errorf("nothing is called %s; try .help, .schema or .help builtins", name)
}

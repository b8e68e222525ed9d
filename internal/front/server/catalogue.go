package server

import (
	"cmp"
	"context"

	"github.com/graft/graft"
	"github.com/graft/graft/docs"
	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
	"github.com/graft/graft/internal/front/render"
)

// A catalogue is what the page offers before anything has been asked.
type catalogue struct {
	// Store is empty for the samples.
	Store     string         `json:"store"`
	Corpora   []graft.Corpus `json:"corpora"`
	Questions []question     `json:"questions"`
	Formats   []string       `json:"formats"`
	Shipped   []string       `json:"shipped"`
}

// A question is a query under a plain title.
type question struct {
	Topic string `json:"topic,omitempty"`
	Title string `json:"title"`
	Goal  string `json:"goal"`
	Rules string `json:"rules,omitempty"`
}

func (j job) catalogue(ctx context.Context) (catalogue, error) {
	db, stored, err := j.env().Corpora(ctx)
	if err != nil {
		return catalogue{}, err
	}
	return catalogue{db.Path(), stored, questionsIn(docs.Cookbook), render.Formats(), graft.ShippedRules()}, nil
}

// predicates lists what a goal can use, for completion.
func (j job) predicates(context.Context) ([]graft.Predicate, error) {
	program, err := j.program()
	if err != nil {
		return nil, err
	}
	return program.Predicates(), nil
}

var (
	// cookbookPart matches a heading, a rule file whose first line is its name, or a graft query with its flags.
	cookbookPart = pattern.Lazy("(?m)^(##+) (.*)|^```prolog\n% (\\S+)\n([^\x00]*?)^```|^\\$ graft query ([^']*)'([^']*)'(.*)")
	rulesFlag    = pattern.Lazy(`--rules (\S+)`)
	// The cookbook cuts its answers short to fit them in print.
	finalLimit = pattern.Lazy(`\s+limit \d+$`)
)

// questionsIn returns the first query under each of the cookbook's titles, with the rules that it uses.
// It leaves out those that read a file.
func questionsIn(cookbook string) (questions []question) {
	var topic, title string
	files := map[string]string{}
	for _, part := range cookbookPart().FindAllStringSubmatch(textfile.WithLF(cookbook), -1) {
		level, heading := part[1], part[2]
		file, rules := part[3], part[4]
		flags, goal := part[5]+part[7], part[6]
		switch {
		case level == "##":
			topic, title = heading, ""
		case level != "":
			title = heading
		case file != "":
			files[file] = rules
		case title != "":
			q := question{Topic: topic, Title: title, Goal: finalLimit().ReplaceAllString(goal, "")}
			for _, flag := range rulesFlag().FindAllStringSubmatch(flags, -1) {
				q.Rules += cmp.Or(files[flag[1]], ".use "+flag[1]+".\n")
			}
			title = ""
			if q.Rules == "" || compiles(q.Rules) {
				questions = append(questions, q)
			}
		}
	}
	return questions
}

func compiles(rules string) bool {
	_, err := graft.Compile(graft.NoFiles(), graft.RuleText("cookbook", rules))
	return err == nil
}

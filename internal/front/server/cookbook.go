package server

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/internal/base/textfile"
)

// A recipe is a question as the cookbook asks it.
type recipe struct {
	question
	topic string
	// notation is that of the first corpus that it names.
	notation string
}

var (
	// cookbookPart matches a heading, a rule file whose first line is its name, a graft query with its flags, or the summary of a load.
	cookbookPart = pattern.Lazy(`(?m)^(##+) (.*)` +
		"|^```prolog\n% (\\S+)\n((?s:.*?))^```" +
		`|^\$ graft query ([^']*)'([^']*)'(.*)` +
		`|^loaded (\S+): .*? \((\w+)\)`)
	rulesFlag = pattern.Lazy(`--rules (\S+)`)
	inFlag    = pattern.Lazy(`--in (\S+)`)
	// The cookbook cuts its answers short to fit them in print.
	finalLimit = pattern.Lazy(`\s+limit \d+$`)
	// subject matches the word that a question is about: one that its title sets off, or the verb or frame in its goal.
	subject = pattern.Lazy("[*`]([^*` ]+)[*`]|concept\\(\\w+, \\w+, ([a-z]\\w*), (?:v|\"VERB\"),|concept_name\\(\\w+, \"([^\"]+)\"\\)")
)

// recipesIn returns the first query under each of the cookbook's titles, with the rules and corpora that it uses.
func recipesIn(cookbook string) (recipes []recipe) {
	var topic, title string
	files, notations := map[string]string{}, map[string]string{}
	for _, part := range cookbookPart().FindAllStringSubmatch(textfile.WithLF(cookbook), -1) {
		level, heading := part[1], part[2]
		file, rules := part[3], part[4]
		flags, goal := part[5]+part[7], part[6]
		corpus, notation := part[8], part[9]
		switch {
		case level == "##":
			topic, title = heading, ""
		case level != "":
			title = heading
		case file != "":
			files[file] = rules
		case corpus != "":
			notations[corpus] = notation
		case title != "":
			r := recipe{question: question{Title: title}, topic: topic}
			r.Word, r.Parts = cutBlank(title, finalLimit().ReplaceAllString(goal, ""))
			for _, flag := range rulesFlag().FindAllStringSubmatch(flags, -1) {
				r.Rules += cmp.Or(files[flag[1]], ".use "+flag[1]+".\n")
			}
			in := inFlag().FindStringSubmatch(flags)
			if in != nil {
				r.In = strings.Split(in[1], ",")
				r.notation = notations[r.In[0]]
			}
			recipes = append(recipes, r)
			title = ""
		}
	}
	return recipes
}

// cutBlank returns the word that a question is about, if any, and the parts of its goal around that word.
func cutBlank(title, goal string) (word string, parts []string) {
	for _, found := range subject().FindAllStringSubmatch(title+"\n"+goal, -1) {
		word = found[1] + found[2] + found[3]
		// The word must be a whole argument, so that the blank never falls inside a name or a string.
		argument := regexp.MustCompile(`([(,] ?)["']?` + regexp.QuoteMeta(word) + `["']?([,)])`)
		parts = strings.Split(argument.ReplaceAllString(goal, "${1}\x00${2}"), "\x00")
		if len(parts) > 1 {
			return word, parts
		}
	}
	return "", []string{goal}
}

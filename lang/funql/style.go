package funql

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// DetectStyle returns the style in which most of the programs are spelled.
func DetectStyle(programs iter.Seq[string]) tree.Style {
	survey := survey{
		open: poll{}, close: poll{}, empty: poll{}, comma: poll{}, nameComma: poll{}, quote: poll{}, not: poll{},
		quoted: map[argument]*int{}, quoting: map[string]int{}, capitals: map[string]int{},
	}
	for program := range programs {
		survey.add(program)
	}
	return survey.style()
}

type poll = syntax.Poll

// An argument is a name under a functor.
type argument struct{ functor, name string }

// A survey counts a corpus's habits. Each int is the votes for less the votes against.
type survey struct {
	open, close, empty, comma, nameComma, quote, not poll
	padded, loose, apostrophes, unbracketed          int
	// One variable is enough, because in quotes it would be a name.
	variables bool
	// capitals has the votes for leaving each word such as State bare, and quotesCapitals is set if any was quoted.
	capitals       map[string]int
	quotesCapitals bool
	quoted         map[argument]*int // plain names only
	// quoting has a vote for each distinct name under a functor, or _ alone would outvote the cities.
	quoting map[string]int
}

func (s *survey) add(program string) {
	var (
		scan     = syntax.Scanner{Src: program, Split: split}
		functors = make([]string, 0, 16)
		previous string // the last token
		start    int    // where it ended
	)
	for {
		token, err := scan.Next()
		if err != nil || token.Value == "" {
			return
		}
		ahead := strings.TrimLeft(program[scan.Offset:], " ")
		spaced := program[start : len(program)-len(ahead)]
		switch token.Value {
		case "(":
			functors = append(functors, previous)
			if previous == "" {
				s.unbracketed--
			}
			isFunctor := previous != "" && previous != negation && !isMark(previous[0])
			if strings.HasPrefix(ahead, ")") {
				s.empty[program[start:start+len(spaced)+1]]++
			} else if isFunctor {
				s.open[spaced]++
			}
		case negation:
			s.not[strings.TrimLeft(spaced, " ")]++
		case ")":
			functors = functors[:max(len(functors)-1, 0)]
			if previous != "(" {
				s.close[program[start:scan.Offset]]++
			}
		case conjunction, disjunction:
			spaced = strings.Replace(spaced, disjunction, conjunction, 1)
			if len(functors) == 0 {
				s.unbracketed++
			}
			if previous == ")" {
				s.comma[spaced]++
			} else {
				s.nameComma[spaced]++
			}
		default:
			if len(functors) > 0 && !strings.HasPrefix(ahead, "(") {
				s.addName(functors[len(functors)-1], token.Value)
			}
		}
		previous = token.Value
		start = scan.Offset
	}
}

func (s *survey) addName(functor, token string) {
	name := token
	padded := false
	opening, _ := quotesOf(token)
	if opening != "" {
		name, padded = unquote(token)
		s.quote[opening]++
		s.padded += ballot(padded)
		_, closing := quotesOf(token)
		if strings.Contains(name, closing) {
			s.apostrophes += ballot(strings.Contains(token, name))
		}
	}
	switch {
	case isPlain(name):
		s.addPlain(argument{functor, name}, ballot(opening != ""))
	case IsVariable(name):
		s.variables = s.variables || opening == ""
	case isCapitalized(name):
		s.addCapitalized(name, opening == "")
	case !tree.IsNumeral(name):
		s.loose += ballot(opening == "")
	}
}

// mostNames bounds the names that a survey remembers.
const mostNames = 1 << 16

func (s *survey) addCapitalized(name string, bare bool) {
	s.quotesCapitals = s.quotesCapitals || !bare
	_, known := s.capitals[name]
	if known || bare && len(s.capitals) < mostNames {
		s.capitals[strings.Clone(name)] += ballot(bare)
	}
}

// addPlain counts a name that needs no quotes. In a huge vocabulary, the latest names are rare, and vote each time.
func (s *survey) addPlain(arg argument, vote int) {
	votes := s.quoted[arg]
	switch {
	case votes != nil:
		*votes += vote
	case len(s.quoted) < mostNames:
		// The copies let the program's memory go.
		s.quoted[argument{strings.Clone(arg.functor), strings.Clone(arg.name)}] = new(vote)
	case arg.name != "_" && (vote > 0 || s.quoting[arg.functor] != 0 || len(s.quoting) < mostNames):
		s.quoting[strings.Clone(arg.functor)] += vote
	}
}

func ballot(yes bool) int {
	if yes {
		return 1
	}
	return -1
}

func (s *survey) style() tree.Style {
	style := tree.Style{
		Open: s.open.Winner(), Close: s.close.Winner(), Empty: s.empty.Winner(),
		Comma: s.comma.Winner(), NameComma: s.nameComma.Winner(),
		Quote: s.quote.Winner(), Padded: s.padded > 0,
		Loose: s.loose > 0 || len(s.quote) == 0 && len(s.quoted) > 0,
		Not:   s.not.Winner(), Variables: s.variables, Capitals: len(s.capitals) > 0 && !s.quotesCapitals,
		Apostrophes: s.apostrophes > 0, Unbracketed: s.unbracketed > 0,
	}
	// A mark that the corpus lacks follows the others.
	style.Comma = cmp.Or(style.Comma, style.NameComma)
	if style.Open == " ( " {
		style.Empty = cmp.Or(style.Empty, " ( )")
		style.Comma = cmp.Or(style.Comma, " , ")
	}

	quoting := s.quoting
	for arg, votes := range s.quoted {
		if arg.name != "_" {
			quoting[arg.functor] += ballot(*votes > 0)
		}
	}
	maps.DeleteFunc(quoting, func(_ string, votes int) bool { return votes <= 0 })
	style.Quoting = slices.Sorted(maps.Keys(quoting))
	bare := map[string]bool{}
	for arg, votes := range s.quoted {
		if quoting[arg.functor] > 0 && *votes < 0 {
			bare[arg.name] = true
		}
	}
	for name, votes := range s.capitals {
		if votes > 0 && !style.Capitals {
			bare[name] = true
		}
	}
	if len(quoting) > 0 {
		bare["_"] = true
	}
	style.Bare = slices.Sorted(maps.Keys(bare))
	return style
}

package induce

import (
	"maps"
	"slices"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/lang"
	"github.com/graft/graft/lang/tree"
)

// A signature classifies a corpus's symbols by how they are used, because not every corpus marks its names with
// quotes.
//
// Some symbols plainly carry no information, and so get no words. One is a functor around nearly every program,
// such as answer. Another is a placeholder: a variable, or an atom that is the only one to fill its slots, such as
// all. A constructor, such as stateid, only ever holds names and has no word of its own; with its name it forms one
// unit, an entity.
type signature struct {
	*vocabulary
	placeholders map[string]bool
	// holdsNames has the functors that are constructors if they have no words.
	holdsNames, constructors map[string]bool
	// wordless has the categories that get no words, with entities unquoted.
	wordless map[string]bool
	optional map[sense]bool
	// names has every functor and atom.
	names    map[string]bool
	segments segmentCounts
	symbols  map[symbolKey]*symbol
}

// A slot is an argument position of a functor.
type slot struct {
	functor string
	index   int
}

// usage is what the programs show about their symbols.
type usage struct {
	roots map[string]int
	// atoms has the atoms that fill each slot.
	atoms map[slot]map[string]bool
	// general has the symbols that cannot be constructors: those that somewhere have a compound argument, a number
	// before other arguments, or no arguments.
	general map[string]bool
	// numeric has the functors that somewhere hold just a number.
	numeric map[string]bool
	// spelled counts, for each atom, the uses that are spelled out in their utterance minus those that are not.
	spelled map[string]int
	// holders has, for each functor, the records in which it holds a name.
	holders map[string][]holding
}

type holding struct {
	source *source
	name   string
}

func newSignature(sources []source, notation *lang.Notation, l learner, wordless []string) *signature {
	u := usage{
		roots:   map[string]int{},
		atoms:   map[slot]map[string]bool{},
		general: map[string]bool{},
		numeric: map[string]bool{},
		spelled: map[string]int{},
		holders: map[string][]holding{},
	}
	for i := range sources {
		s := &sources[i]
		if len(s.program.Args) > 0 && !spelledOut(s.program.Name, s.words, l.vocabulary) {
			u.roots[s.program.Name]++
		}
		u.observe(s.program, s, l.vocabulary)
	}

	s := &signature{
		vocabulary: l.vocabulary, placeholders: u.placeholders(notation), wordless: map[string]bool{}, constructors: map[string]bool{},
		optional: map[sense]bool{}, holdsNames: map[string]bool{}, names: maps.Clone(u.general), symbols: map[symbolKey]*symbol{},
	}
	for root, n := range u.roots {
		s.wordless[root] = 10*n >= 9*len(sources) && !l.known.lists(root)
	}
	frequency := documentFrequencies(sources, l.vocabulary)
	for functor, holdings := range u.holders {
		s.names[functor] = true
		holdsVariable := slices.ContainsFunc(holdings, func(h holding) bool { return s.placeholders[h.name] })
		s.holdsNames[functor] = !u.general[functor] && !s.wordless[functor] && !holdsVariable
		s.constructors[functor] = s.holdsNames[functor] && !u.numeric[functor] && !hasOwnWords(holdings, frequency, l.vocabulary)
	}
	for _, category := range wordless {
		s.silence(category)
	}
	s.segments = countSegments(maps.Keys(s.names))
	return s
}

// silence makes a category wordless.
func (s *signature) silence(category string) {
	s.wordless[unquoted(category)], s.constructors[category] = true, s.holdsNames[category]
}

// has reports whether some program has the functor or atom, or both parts of an entity's category.
func (s *signature) has(category string) bool {
	functor, name, isEntity := corpora.EntityOf(category)
	return s.names[category] || isEntity && s.constructors[functor] && s.names[name]
}

func (u *usage) observe(t *tree.Term, s *source, v *vocabulary) {
	if len(t.Args) == 0 || t.Args[0].Kind == tree.Compound || isNumber(t.Args[0]) && len(t.Args) > 1 {
		u.general[t.Name] = true
	} else {
		u.numeric[t.Name] = u.numeric[t.Name] || isNumber(t.Args[0])
		u.holders[t.Name] = append(u.holders[t.Name], holding{s, t.Args[0].Name})
	}
	for i, arg := range t.Args {
		if arg.Kind == tree.Compound {
			u.general[t.Name] = true
			u.observe(arg, s, v)
			continue
		}
		u.general[arg.Name] = true
		at := slot{t.Name, i}
		if u.atoms[at] == nil {
			u.atoms[at] = map[string]bool{}
		}
		u.atoms[at][arg.Name] = true
		if spelledOut(arg.Name, s.words, v) {
			u.spelled[arg.Name]++
		} else {
			u.spelled[arg.Name]--
		}
	}
}

func isNumber(t *tree.Term) bool { return t.Kind == tree.Number || typedNumeral.MatchString(t.Name) }

// placeholders returns the variables, and the atoms that stand where a subprogram could and are the only atom in
// most of their slots.
func (u *usage) placeholders(notation *lang.Notation) map[string]bool {
	alone, standsIn := map[string]int{}, map[string]bool{}
	for at, atoms := range u.atoms {
		for atom := range atoms {
			if len(atoms) == 1 {
				alone[atom]++
				standsIn[atom] = standsIn[atom] || u.general[at.functor] || u.numeric[at.functor]
			} else {
				alone[atom]--
			}
		}
	}
	placeholders := map[string]bool{}
	for atom, n := range alone {
		placeholders[atom] = (n > 0 && standsIn[atom] || notation.IsVariable != nil && notation.IsVariable(atom)) && u.spelled[atom] < 0
	}
	// A functor that holds a placeholder is a predicate, though it may hold nothing else.
	for at, atoms := range u.atoms {
		for atom := range atoms {
			if at.index == 0 && placeholders[atom] {
				u.general[at.functor] = true
			}
		}
	}
	return placeholders
}

// documentFrequencies counts the records that have each stem.
func documentFrequencies(sources []source, v *vocabulary) []int {
	frequency := make([]int, len(v.stems.texts))
	for _, source := range sources {
		for _, s := range v.distinctStems(source.words) {
			frequency[s]++
		}
	}
	return frequency
}

// hasOwnWords reports whether nearly every use of a functor comes with a stem
// that hardly occurs without it, and that goes with more than one of its names.
func hasOwnWords(holdings []holding, frequency []int, v *vocabulary) bool {
	type stemUse struct {
		records int
		last    holding
		varied  bool
	}
	statistics := map[stem]stemUse{}
	for _, h := range holdings {
		for _, s := range v.distinctStems(h.source.words) {
			c := statistics[s]
			c.varied = c.varied || c.records > 0 && c.last.name != h.name
			if c.last.source != h.source {
				c.records++
			}
			c.last = h
			statistics[s] = c
		}
	}
	isOwn := func(w word) bool {
		s := v.stemOf[w]
		return statistics[s].varied && 10*statistics[s].records >= 9*(frequency[s]+1)
	}
	covered := 0
	for _, h := range holdings {
		if slices.ContainsFunc(h.source.words, isOwn) {
			covered++
		}
	}
	return 20*covered >= 19*len(holdings)
}

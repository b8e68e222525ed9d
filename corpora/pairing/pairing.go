// Package pairing decides which prediction belongs to which gold document.
//
// A wrong pairing still gives a plausible score, so every id and text that the
// two sides have is taken as evidence, and any contradiction is an error.
package pairing

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/graft/graft/corpora"
)

// A Method is a way to pair documents.
type Method string

// The methods. ByID and ByPosition are for a user who knows better than the
// evidence, so they compare no texts.
const (
	// Auto pairs by id if both sides have ids of their own, and otherwise by position.
	Auto Method = "auto"
	// ByID takes the number of a document that has no id as its id.
	ByID       Method = "id"
	ByPosition Method = "position"
)

// A Side is a corpus and its name in messages.
type Side struct {
	Name string
	*corpora.Corpus
}

// Place names a record, numbered from 0, in a message.
// A stored record has no line, so it goes by its number.
func (s Side) Place(record int) string {
	r := &s.Records[record]
	if r.Line > 0 {
		return fmt.Sprintf("%s:%d", r.File, r.Line)
	}
	return fmt.Sprintf("%s: document %d", s.Name, record+1)
}

// A Conflict is evidence against a pairing, which another method would ignore.
type Conflict struct {
	Message string
	// Override is that method.
	Override Method
}

func (c *Conflict) Error() string { return c.Message }

func conflict(override Method, format string, args ...any) error {
	return &Conflict{fmt.Sprintf(format, args...), override}
}

// Pair returns the number, from 0, of the prediction for each gold record.
// Every prediction is used exactly once, but for the blank lines between dialogues.
//
// Blank lines at the end of the gold are no documents, so the result may be
// shorter than its records. Nor are those that end the predictions, beyond the gold's length.
func Pair(gold, predicted Side, method Method) ([]int, error) {
	gold = gold.trimmed(0)
	predicted = predicted.trimmed(len(gold.Records)).withTextsAsIDs(gold)
	partners, err := pair(gold, predicted, method)
	if err != nil {
		return nil, err
	}
	for i, j := range partners {
		g, p := gold.Notation.Framework(gold.Records[i].Meaning), predicted.Notation.Framework(predicted.Records[j].Meaning)
		if g != p && g != "" && p != "" {
			return nil, fmt.Errorf("%s: the graph is %s, but %s is %s; graphs of different frameworks cannot be compared", predicted.Place(j), p, gold.Place(i), g)
		}
	}
	return partners, nil
}

// keyOf returns what pairs a record by its id. In MRP, the graphs of one sentence share an id, and differ in their frameworks.
func (s Side) keyOf(r corpora.Record) string {
	framework := s.Notation.Framework(r.Meaning)
	if framework == "" {
		return r.ID
	}
	return r.ID + " in " + framework
}

func pair(gold, predicted Side, method Method) ([]int, error) {
	switch method {
	case ByID:
		return byID(gold, predicted)
	case ByPosition:
		return byPosition(gold, predicted)
	case Auto:
		return byEvidence(gold, predicted)
	}
	return nil, fmt.Errorf("cannot pair documents by %q; choose %s, %s or %s", method, Auto, ByID, ByPosition)
}

// trimmed drops the blank lines at the end of a corpus, but keeps at least so many records.
func (s Side) trimmed(least int) Side {
	corpus := *s.Corpus
	for n := len(corpus.Records); n > least; n-- {
		last := &corpus.Records[n-1]
		if last.Meaning != "" || last.Text != "" || last.ID != strconv.Itoa(n) {
			break
		}
		corpus.Records = corpus.Records[:n-1]
	}
	return Side{s.Name, &corpus}
}

func byEvidence(gold, predicted Side) (partners []int, err error) {
	goldIDs, predictedIDs := gold.ownIDs(), predicted.ownIDs()
	method := ByID
	if slices.Contains(goldIDs, "") || slices.Contains(predictedIDs, "") {
		method = ByPosition
		partners, err = byPosition(gold, predicted)
		if err == nil {
			err = checkOrder(gold, predicted, goldIDs, predictedIDs)
		}
	} else {
		partners, err = byID(gold, predicted)
	}
	if err != nil {
		return nil, err
	}
	return partners, checkTexts(gold, predicted, partners, method)
}

func byPosition(gold, predicted Side) ([]int, error) {
	if partners, ok := byTurn(gold.Records, predicted.Records); ok {
		return partners, nil
	}
	if len(gold.Records) != len(predicted.Records) {
		advice := "a missing prediction needs a blank line"
		if len(predicted.Records) > len(gold.Records) {
			advice = predicted.Place(len(gold.Records)) + " has no gold document"
		}
		return nil, fmt.Errorf("%s has %d documents but %s has %d; pairs go by position, so %s",
			gold.Name, len(gold.Records), predicted.Name, len(predicted.Records), advice)
	}
	partners := make([]int, len(gold.Records))
	for i := range partners {
		partners[i] = i
	}
	return partners, nil
}

// byTurn pairs dialogues with predictions that have a blank line between each two of them, as SParC's do. It fails for any others.
func byTurn(gold, predicted []corpora.Record) (partners []int, ok bool) {
	if !slices.ContainsFunc(gold, func(r corpora.Record) bool { return r.Serial > 0 }) {
		return nil, false
	}
	next := 0
	for i := range gold {
		if i > 0 && !gold[i].Follows(gold[i-1].Serial) {
			if next >= len(predicted) || predicted[next].Meaning != "" {
				return nil, false
			}
			next++
		}
		partners = append(partners, next)
		next++
	}
	isSurplus := func(r corpora.Record) bool { return r.Meaning != "" }
	return partners, next > len(gold) && next <= len(predicted) && !slices.ContainsFunc(predicted[next:], isSurplus)
}

// byID accepts repeated ids only if both sides have the same ids in the same order.
func byID(gold, predicted Side) ([]int, error) {
	if slices.EqualFunc(gold.Records, predicted.Records, func(g, p corpora.Record) bool {
		return g.ID == p.ID && (p.Meaning == "" || gold.keyOf(g) == predicted.keyOf(p))
	}) {
		return byPosition(gold, predicted)
	}
	goldIndex, err := gold.indexByID()
	if err != nil {
		return nil, err
	}
	predictedIndex, err := predicted.indexByID()
	if err != nil {
		return nil, err
	}
	for j, r := range predicted.Records {
		if _, known := goldIndex[predicted.keyOf(r)]; !known {
			note := ""
			if r.ID == strconv.Itoa(j+1) {
				note = "; a document with no id has its number as one"
			}
			return nil, conflict(ByPosition, "%s: no document of %s has the id %q%s", predicted.Place(j), gold.Name, predicted.keyOf(r), note)
		}
	}
	partners := make([]int, len(gold.Records))
	for i, r := range gold.Records {
		j, found := predictedIndex[gold.keyOf(r)]
		if !found {
			return nil, fmt.Errorf("%s: %s has no prediction with the id %q (it lacks %d of %d); a missing prediction needs its id and a blank meaning",
				gold.Place(i), predicted.Name, gold.keyOf(r), len(gold.Records)-len(predicted.Records), len(gold.Records))
		}
		partners[i] = j
	}
	return partners, nil
}

func (s Side) indexByID() (map[string]int, error) {
	index := make(map[string]int, len(s.Records))
	for i, r := range s.Records {
		if first, repeated := index[s.keyOf(r)]; repeated {
			return nil, conflict(ByPosition, "%s: the id %q is also that of %s, so it cannot tell which documents belong together", s.Place(i), s.keyOf(r), s.Place(first))
		}
		index[s.keyOf(r)] = i
	}
	return index, nil
}

// ownIDs returns the id that each record had in its file, or "" if it had none.
//
// A record with no id is given its number, and a store does not keep the
// difference. So a record's number counts as its own id only if the corpus has
// ids, and all of them are numerals.
func (s Side) ownIDs() []string {
	hasIDs := s.Keys.ID != ""
	numeric := true
	ids := make([]string, len(s.Records))
	for i, r := range s.Records {
		if r.ID != strconv.Itoa(i+1) {
			ids[i] = r.ID
			hasIDs = true
			numeric = numeric && strings.Trim(r.ID, "0123456789") == ""
		}
	}
	if hasIDs && numeric {
		for i, r := range s.Records {
			ids[i] = r.ID
		}
	}
	return ids
}

// checkOrder looks for ids that contradict a pairing by position, where some document has none.
func checkOrder(gold, predicted Side, goldIDs, predictedIDs []string) error {
	goldIndex := map[string]int{}
	for i, id := range goldIDs {
		if id != "" {
			goldIndex[id] = i
		}
	}
	for j, id := range predictedIDs {
		if id == "" || id == goldIDs[j] {
			continue
		}
		if i, elsewhere := goldIndex[id]; elsewhere {
			return conflict(ByPosition, "%s: the id %q is that of %s; some documents have no id, so both sides must be in one order", predicted.Place(j), id, gold.Place(i))
		}
		if goldIDs[j] != "" {
			return conflict(ByPosition, "%s: the id is %q, but that of %s is %q", predicted.Place(j), id, gold.Place(j), goldIDs[j])
		}
	}
	// Where both sides have texts, those settle what the numbers mean.
	j, shuffled := firstShuffled(predictedIDs)
	if shuffled && len(goldIndex) == 0 && (!gold.hasTexts() || !predicted.hasTexts()) {
		override := ByID
		if slices.Contains(predictedIDs, "0") {
			override = ByPosition // the gold's numbers start at 1
		}
		return conflict(override, "%s: the ids number the documents, but %s is out of order, and %s has no ids to pair them with",
			predicted.Place(j), predictedIDs[j], gold.Name)
	}
	return nil
}

// firstShuffled reports whether ids count from 0 or 1 with no gap but out of
// order, and returns the first that is not in its place.
func firstShuffled(ids []string) (record int, shuffled bool) {
	numbers := make([]int, len(ids))
	for i, id := range ids {
		n, err := strconv.Atoi(id)
		if err != nil {
			return 0, false
		}
		numbers[i] = n
	}
	sorted := slices.Sorted(slices.Values(numbers))
	for i, n := range sorted {
		if sorted[0] > 1 || n != sorted[0]+i {
			return 0, false
		}
		if !shuffled && numbers[i] != n {
			record = i
			shuffled = true
		}
	}
	return record, shuffled
}

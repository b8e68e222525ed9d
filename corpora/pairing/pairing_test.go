package pairing

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/graft/graft/corpora"
)

// sideOf lists some documents as a reader would. A document's meaning tells which it is.
func sideOf(documents []int, id func(document int) string, texts bool) Side {
	corpus := new(corpora.Corpus)
	for i, d := range documents {
		record := corpora.Record{ID: id(d), Meaning: strconv.Itoa(d)}
		if record.ID == "" {
			record.ID = strconv.Itoa(i + 1)
		} else {
			corpus.Keys.ID = "id"
		}
		if texts {
			record.Text = fmt.Sprint("text ", d)
		}
		corpus.Records = append(corpus.Records, record)
	}
	return Side{"side", corpus}
}

// Whatever the two orders, shared ids give the right pairs, and shared texts give the right pairs or an error.
func TestEvidenceNeverGivesAWrongPair(t *testing.T) {
	none := func(int) string { return "" }
	schemes := []func(int) string{
		strconv.Itoa,
		func(d int) string { return strconv.Itoa(d + 1) },
		func(d int) string { return fmt.Sprint("p", d) },
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		n := 1 + random.IntN(4)
		scheme := schemes[random.IntN(len(schemes))]
		goldOrder, predictedOrder := random.Perm(n), random.Perm(n)
		goldID := scheme
		predictedID := scheme
		texts := true
		sharedIDs := false
		switch random.IntN(4) {
		case 0:
			goldID = none
		case 1:
			predictedID = none
		case 2:
			goldID, predictedID = none, none
		default:
			sharedIDs = true
			texts = random.IntN(2) == 0
		}
		gold := sideOf(goldOrder, goldID, texts)
		predicted := sideOf(predictedOrder, predictedID, texts)
		partners, err := Pair(gold, predicted, Auto)
		pairable := sharedIDs || slices.Equal(goldOrder, predictedOrder)
		if pairable != (err == nil) || pairable && len(partners) != n {
			t.Fatalf("%v and %v: got %v, %v", gold.Records, predicted.Records, partners, err)
		} else if err != nil {
			continue
		}
		for i, j := range partners {
			if gold.Records[i].Meaning != predicted.Records[j].Meaning {
				t.Fatalf("%v and %v: got %v", gold.Records, predicted.Records, partners)
			}
		}
	}
}

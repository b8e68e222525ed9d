package builtins

import (
	"sync"

	"github.com/graft/graft/corpora/wordnet"
	"github.com/graft/graft/engine"
)

// The rules cannot name the folder, so these predicates give them no way to read other files.
var installedWordNet = sync.OnceValues(wordnet.Find)

func wordNetBuiltins() []engine.Builtin {
	const lookupCost = 5_000
	return []engine.Builtin{
		define("wordnet_synset(Name, Synset, Supersense)",
			"The sense Name belongs to this Synset of WordNet 3.0, which is named after its first word, and is filed under Supersense.",
			`wordnet_synset("auto.n.01", Synset, Supersense)`,
			costing(lookupCost, function("s--", withSynset(func(c *engine.Call, s *wordnet.Synset) error {
				return yield(c, c.Symbol(s.Name), c.Symbol(s.Supersense))
			})))),
		define("wordnet_satellite(Name, Satellite)", "The sense Name is a satellite adjective, whose synset NLTK calls Satellite. Every WordNet predicate takes such names too.",
			`wordnet_satellite("immense.a.01", Satellite)`,
			costing(lookupCost, function("s-", withSynset(func(c *engine.Call, s *wordnet.Synset) error {
				if s.Satellite == "" {
					return nil
				}
				return yield(c, c.Symbol(s.Satellite))
			})))),
		define("wordnet_hypernym(Name, Hypernym)", "In WordNet 3.0, the sense Name is a kind or an instance of the synset Hypernym, one step up.",
			`wordnet_hypernym("dog.n.01", Hypernym)`,
			costing(lookupCost, generator("s-", 1.1, withSynset(func(c *engine.Call, s *wordnet.Synset) error {
				return yieldEach(c, s.Hypernyms)
			})))),
	}
}

// withSynset solves a call whose first argument names a sense. One that WordNet lacks gives no row.
func withSynset(solve func(*engine.Call, *wordnet.Synset) error) func(*engine.Call) error {
	return func(c *engine.Call) error {
		db, err := installedWordNet()
		if err != nil {
			return err
		}
		synset, err := db.Lookup(textArg(c, 0))
		if synset == nil {
			return err
		}
		return solve(c, synset)
	}
}

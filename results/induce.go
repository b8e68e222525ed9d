package results

// An Induction accounts for every record of the corpus.
type Induction struct {
	// Learned and Kept count the records that have a new tree, and their own.
	Learned, Kept int
	// Graphs is set if they have alignments rather than trees.
	Graphs bool
	// Failed has the ids of the records with no tree, by reason.
	Failed map[string][]string
	// Doubtful counts the new trees whose confidence is below one half.
	Doubtful int
	// Phrases is the size of the learned lexicon.
	Phrases int
	// Wordless has the categories that the corpus showed to have no words, the commonest first.
	Wordless []string
	Warnings []string
}

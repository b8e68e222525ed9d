// Package engine evaluates Datalog over a [Database]. It knows no linguistics and no bbolt.
//
// [Compile] resolves the names of some rule files, lowers their clauses to flat
// rules and checks them. A [Session] joins the resulting [Program] to data, and
// takes each query through three more stages.
//
// Rewriting inlines helper rules, and finds which variables of a rule must lie
// in one document. A relation with a column of such anchors is partitioned: like
// a stored one, it has a small table for each segment of the corpus, which is
// computed when first read.
//
// Planning orders each body by estimated cost, and decides for each derived atom
// whether to look it up in the relation's table, computed bottom-up, or to call
// its rules with the arguments that are bound. Calls are what let a rule be
// judged under its caller's bindings; recursive ones are tabled.
//
// Execution turns a plan into a chain of closures over registers of interned
// values, and runs it on all cores, a segment or a slice of a table at a time.
// Duplicates are removed within the smallest part that can hold them: not at
// all if the plan cannot make any, else within a segment or a value of one
// column, and only as a last resort in a set that the cores share.
package engine

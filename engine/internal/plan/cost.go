package plan

import "github.com/graft/graft/engine/internal/ir"

// Every figure here is a guess. They were adjusted until the benchmark's
// workloads and the shipped rules got good plans; none was measured by itself.

// Costs are rough nanoseconds. Only their proportions matter.
const (
	lastResort = 1e15 // of what may never end

	lookupCost        = 8    // of finding a key's rows in a table
	scanCost          = 1.5  // of each row that has the key
	matchCost         = 3    // of each row that agrees in the other columns too
	partialLookupCost = 20   // of a lookup in the rows of an unfinished fixpoint
	cacheMissCost     = 40   // of a lookup in a table that is far too large for the cache
	rowsPerCacheMiss  = 5000 // a table of so many more rows adds 1 to a lookup, up to that cost
	keepCost          = 2    // of keeping a value after its segment has been left
	decodeCost        = 2    // of decoding a stored row
	hashIndexCost     = 25   // of indexing a row by values
	derivedIndexCost  = 4    // of indexing a derived row by an anchor
	insertCost        = 15   // of adding a row to a table
	surplusCost       = 20   // of each row that a sample shows beyond the estimate
	emitCost          = 8    // of a row of output
	dedupeCost        = 12   // of asking whether a binding is new

	builtinCost  = 50   // of a mode that gives no cost
	solutionCost = 5    // of each of a built-in's solutions
	cacheHitCost = 10   // of a solution that is found in the cache
	worthCaching = 30   // the least cost of a built-in whose solutions are cached
	cacheMisses  = 3    // for each distinct input
	cacheWarmUp  = 1000 // further misses, while the cache is small

	callCost        = 25   // of a call, apart from its rules
	answerCost      = 2    // of each of its answers
	ruleCost        = 5    // of each of its rules, apart from the goals
	foldCost        = 30   // of aggregating its answers
	leastCallCost   = 40   // of the cheapest call, all told
	unknownCallCost = 200  // of a recursive call whose rules are still being planned
	costlyCall      = 5000 // the cost above which a call probably scans a table
	scanningRisk    = 10   // times its cost, which is added to a call that does scan one
	worthMemoising  = 200  // the cost above which a procedure's answers are remembered

	// Planning takes time too, so one alternative goes unplanned if the other is cheap enough.
	planningCost     = 50e3  // of planning one rule
	cheapCallCost    = 300   // of one call about a given document
	cheapCallsCost   = 100e3 // of all the calls of a step
	maxSampleCost    = 10e6  // the most that a sample may be expected to take
	failedCostPerRow = 1000  // gives the size of a table whose sample took too long

	// These stand for the goals that a partial plan has yet to run, for each binding.
	tableWeight   = 10
	derivedWeight = 40
)

// storedIndexCost is the cost of indexing a stored row by an anchor, given the order of its column.
var storedIndexCost = [...]float64{ir.Unordered: 8, ir.Ascending: 2, ir.Dense: 0}

// Shares of rows, and sizes, where there are no statistics.
const (
	testShare          = 0.5 // that passes a built-in without outputs
	outputShare        = 0.4 // in which a built-in's output equals a bound value
	aggregateShare     = 0.3 // in which an aggregate does
	leastNegationShare = 0.5 // that passes a negation
	guessedShare       = 0.5 // that finds a row of a derived relation which has not been measured, at least
	namedValueShare    = 0.1 // that has a constant which a rule names
	leastRowsPerRun    = 0.2 // that a plan is thought to keep, however selective its goals seem
	unknownDistinct    = 1e6 // values of a variable of which nothing is known
	distinctAggregates = 20  // results of an aggregate
	anchorsPerDocument = 4   // that go with a given anchor
	unknownAnswers     = 2   // of a recursive call whose rules are still being planned
	topDownAnswers     = 10  // of a top-down call, at most
	topDownDepth       = 5   // calls that one top-down call leads to
	recursiveDepth     = 3   // calls that any other recursive call leads to, at least
	callOverhead       = 4   // how much slower calls are at their share of a table's work
	repeatedRuns       = 8   // of a repeated query, which share the cost of its tables and indexes
	assumedCores       = 2   // whatever the machine, so that plans do not depend on it

	recursiveGrowth      = 30  // of a recursive table, from its base rows
	growthWithinDocument = 2   // likewise, if it is partitioned
	memberRatio          = 4   // between the largest member of a component and any other, at most
	seedRatio            = 100 // a column with so many times fewer values than rows is only a seed
	seedGrowth           = 10  // of the values in such a column
)

// Bounds on the search.
const (
	beamWidth       = 4  // partial plans kept of each length, at home and away from it
	calledBeamWidth = 2  // those kept away from home, in a procedure
	tinyTable       = 8  // rows of a table that may be crossed with anything
	narrowAnchor    = 16 // rows for an anchor, at most, if it alone is to be the key

	// Duplicate bindings are dropped only if there are so many rows, and so much cost is left for each.
	dedupeRows      = 50
	dedupeRemaining = 10
	dedupeMargin    = 2  // by which the saving must beat the cost
	dedupeRepeats   = 20 // of each binding, which make it worth while in any case

	// A procedure is planned for one of three numbers of calls, by the number expected.
	fewCalls, someCalls, manyCalls = 1, 1000, 200_000
	someCallsFrom, manyCallsFrom   = 30, 20_000

	measuredRows = 2048 // of a table, at most, from which its columns are described
	commonRatio  = 32   // a value is common if more than one in so many rows have it
)

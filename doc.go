// Package graft is an embedded Datalog engine over meaning representations:
// trees, such as FunQL, lambda calculus and TOP, and graphs in SBN, PENMAN or CoNLL-U.
//
// A [DB] holds corpora. [Open] one, or start from [Samples], and [DB.Load] files
// into it. [DB.Query] answers a goal over their stored relations, as [Rows] of
// [Value] cells.
//
// Rules need a [Program]. [Compile] makes one from rule files, facts and Go
// functions, and [Program.Prepare] checks a goal against it, giving a [Query]
// that [DB.Run] answers any number of times. Queries that should share their
// work run in one [Session].
//
// [DB.Augment], [DB.Export], [DB.Induce], [DB.Score] and [DB.Split] do what the
// commands of those names do. Each takes a struct of options, in which a zero
// field stands for the default.
//
// A mistake in a rule or goal is an [*Error], with its place and a remedy.
package graft

package lang

import (
	"github.com/graft/graft/lang/calls"
	"github.com/graft/graft/lang/cogs"
	"github.com/graft/graft/lang/conllu"
	"github.com/graft/graft/lang/fault"
	"github.com/graft/graft/lang/funql"
	"github.com/graft/graft/lang/mrp"
	"github.com/graft/graft/lang/penman"
	"github.com/graft/graft/lang/recogs"
	"github.com/graft/graft/lang/sbn"
	"github.com/graft/graft/lang/sexpr"
	"github.com/graft/graft/lang/sql"
	"github.com/graft/graft/lang/tokens"
	"github.com/graft/graft/lang/top"
)

// The notations that have a file layout or a built-in of their own. Other code asks for a shape or a trait.
var (
	FunQL = &Notation{
		Name: "funql", Title: "FunQL", Shape: Tree, Traits: SpellsQueries | RunsOnGeobase,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   funql.Opens, Tokenizer: AtSpaces, CountTokens: programMarks.count,
		ParseTree: funql.Parse, AppendTree: funql.Append, DetectStyle: funql.DetectStyle,
		ForTraining: funql.WithoutNeedlessQuotes, IsVariable: funql.IsVariable, Separator: ", ",
	}
	SExpr = &Notation{
		Name: "sexpr", Title: "S-expressions", Shape: Tree,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   sexpr.Opens, Tokenizer: AtSpaces, CountTokens: listMarks.count,
		ParseTree: sexpr.Parse, AppendTree: sexpr.Append, DetectStyle: sexpr.DetectStyle,
		IsVariable: sexpr.IsVariable, Separator: " ", HoldsWords: true,
	}
	TOP = &Notation{
		Name: "top", Title: "TOP", Shape: Tree,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   top.Opens, Tokenizer: AtSpaces, CountTokens: spaces.count,
		ParseTree: top.Parse, AppendTree: top.Append, DetectStyle: top.DetectStyle,
		Separator: " ", HoldsWords: true,
	}
	COGS = &Notation{
		Name: "cogs", Title: "COGS", Shape: Tree,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   cogs.Opens, Tokenizer: AtSpaces, CountTokens: programMarks.count,
		ParseTree: cogs.Parse, AppendTree: cogs.Append, DetectStyle: cogs.DetectStyle,
		Separator: " , ",
	}
	ReCOGS = &Notation{
		Name: "recogs", Title: "ReCOGS", Shape: Tree,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   recogs.Opens, Tokenizer: AtSpaces, CountTokens: spaces.count,
		ParseTree: recogs.Parse, AppendTree: recogs.Append, IsVariable: recogs.IsVariable, Separator: " , ",
	}
	Calls = &Notation{
		Name: "calls", Title: "tool calls", Shape: Tree, Traits: CallsTools,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   calls.Opens, Tokenizer: AtPunctuation, CountTokens: programMarks.count,
		ParseTree: calls.Parse, AppendTree: calls.Append, DetectStyle: calls.DetectStyle,
		EscapeBreaks: calls.EscapeBreaks, AppendIndented: calls.AppendIndented, Separator: ", ",
	}
	SQL = &Notation{
		Name: "sql", Title: "SQL", Shape: Tree,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   sql.Opens, Tokenizer: AtSpaces, CountTokens: programMarks.count,
		ParseTree: sql.Parse, AppendTree: sql.Append, DetectStyle: sql.DetectStyle,
		EscapeBreaks: sql.EscapeBreaks, Separator: ", ",
	}
	Tokens = &Notation{
		Name: "tokens", Title: "tokens", Shape: Tree, Traits: IsFlat,
		Reasons:   []fault.Reason{fault.Empty, fault.Syntax},
		Tokenizer: AtSpaces, CountTokens: spaces.count,
		ParseTree: tokens.Parse, AppendTree: tokens.Append, Separator: " ",
	}
	CoNLLU = &Notation{
		Name: "conllu", Title: "CoNLL-U", Shape: Graph,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax, fault.Dangling, fault.Isolated, fault.Cycle},
		Opens:   conllu.Opens, Tokenizer: AtSpaces, CountTokens: conllu.CountTokens,
		ParseGraph: conllu.Parse, CheckGraph: conllu.Check, AppendGraph: conllu.Append,
	}
	MRP = &Notation{
		Name: "mrp", Title: "MRP", Shape: Graph,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   mrp.Opens, Tokenizer: AtPunctuation, CountTokens: mrp.CountTokens,
		ParseGraph: mrp.Parse, CheckGraph: penman.Check, AppendGraph: mrp.Append,
		FrameworkOf: mrp.Framework, Complete: mrp.WithInputOf,
	}
	SBN = &Notation{
		Name: "sbn", Title: "SBN", Shape: Graph,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax, fault.UnknownLabel, fault.Dangling, fault.Cycle, fault.Isolated},
		Opens:   sbn.Opens, Tokenizer: AtPunctuation, CountTokens: spaces.count,
		ParseGraph: sbn.Parse, CheckGraph: sbn.Check, AppendGraph: sbn.Append,
	}
	Penman = &Notation{
		Name: "penman", Title: "PENMAN", Shape: Graph, Traits: SpansSentences,
		Reasons: []fault.Reason{fault.Empty, fault.Syntax},
		Opens:   penman.Opens, Tokenizer: AtSpaces, CountTokens: penman.CountTokens,
		ParseGraph: penman.Parse, CheckGraph: penman.Check, AppendGraph: penman.Append, ArrangeGraph: penman.Arrange,
		AppendAligned: penman.AppendAligned, AppendIndented: penman.AppendIndented, CutComment: penman.CutComment,
	}
)

// Notations is the table of all notations.
var Notations = []*Notation{FunQL, SExpr, TOP, COGS, ReCOGS, Calls, SQL, Tokens, SBN, Penman, CoNLLU, MRP}

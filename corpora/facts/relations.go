package facts

import (
	"slices"

	"github.com/graft/graft/lang"
)

// A Relation is the position of a stored relation in [Relations]. The rows of its
// table are distinct, and in order of the first column.
type Relation uint8

// String returns the name of the relation and of its table.
func (r Relation) String() string { return Relations[r].Name }

// IsShorthand reports whether a rule file may take the relation's name for a predicate
// of its own. That is so where the name is the natural one for a user's rule of a line or two.
func (r Relation) IsShorthand() bool {
	return slices.Contains([]Relation{
		ConceptNameRelation, RootRelation, VariableRelation, QuotedRelation, FollowsRelation,
		FormRelation, NextWordRelation, XPOSRelation, MiscRelation, MultiwordRelation, EmptyNodeRelation, EnhancedRelation, EdgeAttributeRelation, DocumentRelation,
	}, r)
}

// A Declaration says what a stored relation holds.
type Declaration struct {
	Name    string
	Columns []Column
	// Key is the number of leading columns that determine a row.
	Key int
	// Doc says what a row means, and Example is a goal that shows it on the samples.
	Doc, Example string
}

// A Column is one argument of a stored relation.
type Column struct {
	Name string
	// Tag is that of every word in the column, unless the column is Mixed.
	Tag   Tag
	Mixed bool
	// Ascending is set if a segment's rows are in order of this column of documents,
	// nodes or boxes, and Dense if it also has each of them exactly once.
	Ascending, Dense bool
	// Counts is set on a second column that numbers the rows of each value of the first, from 0.
	Counts bool
}

// Relations has the declarations, in the order of the reference manual.
var Relations []Declaration

func declare(name string, key int, doc, example string, columns ...Column) Relation {
	Relations = append(Relations, Declaration{name, columns, key, doc, example})
	return Relation(len(Relations) - 1)
}

func plain(name string) Column  { return Column{Name: name, Mixed: true} }
func symbol(name string) Column { return Column{Name: name, Tag: SymbolTag} }
func box(name string) Column    { return Column{Name: name, Tag: BoxTag, Ascending: true} }
func anyBox(name string) Column { return Column{Name: name, Tag: BoxTag} }

var (
	doc       = Column{Name: "Doc", Tag: DocTag, Ascending: true}
	everyDoc  = Column{Name: "Doc", Tag: DocTag, Ascending: true, Dense: true}
	place     = Column{Name: "I", Mixed: true, Counts: true}
	node      = Column{Name: "N", Tag: NodeTag, Ascending: true}
	everyNode = Column{Name: "N", Tag: NodeTag, Ascending: true, Dense: true}
	everyBox  = Column{Name: "B", Tag: BoxTag, Ascending: true, Dense: true}
	target    = Column{Name: "M", Tag: NodeTag}
	label     = symbol("Label")
)

// The documentation of a relation that only one shape has starts with that shape's notations.
var trees, graphs = "Trees: ", lang.Titles(lang.Graph) + ": "

const boxed, treebanks = "SBN: ", "CoNLL-U: "

// The stored relations. A store finds its tables by name, so the order may change.
var (
	DocRelation = declare("doc", 1, "Doc is a record of Corpus. Id is the file's own, or else the record's number from 1; it is a symbol, and may repeat.",
		`doc(D, Corpus, Id)`, everyDoc, symbol("Corpus"), symbol("Id"))
	TextRelation = declare("text", 1, "Text is the utterance of Doc, trimmed and in NFC.",
		`text(D, Text)`, everyDoc, symbol("Text"))
	TokenRelation = declare("token", 2, "Word is token number I of Doc, from 0.",
		`token(D, 0, Word)`, doc, place, symbol("Word"))
	TokenAtRelation = declare("token_at", 2, "Token I of Doc has the characters of its text from Start up to, not including, End.",
		`token_at(D, 1, Start, End)`, doc, place, plain("Start"), plain("End"))
	// The stored M is the root's place among its segment's nodes, or 0 for a graph.
	MeaningRelation = declare("meaning", 1, "M is the FunQL term or the graph of Doc, or as much of it as parsed.",
		`meaning(D, M)`, doc, plain("M"))
	IllFormedRelation = declare("ill_formed", 1, "The meaning of Doc is broken. Reason is empty, syntax, 'unknown-label', dangling, cycle or isolated.",
		`N = count { D : ill_formed(D, _) }`, doc, symbol("Reason"))
	FieldRelation = declare("field", 3, "The record of Doc has another JSON field or CSV column. A column of numerals holds numbers. A missing value is no fact. A Value that is no string or number is its JSON text.",
		`N = count { D : field(D, answer, _) }`, doc, symbol("Key"), plain("Value"))
	ConfidenceRelation = declare("confidence", 1, "The span tree of Doc was induced, and has probability P.",
		`N = count { D : confidence(D, P), P < 0.5 }`, doc, plain("P"))

	NodeRelation = declare("node", 1, trees+"N is a subterm of Doc's program. The Functor of a name or number is itself.",
		`node(N, D, largest)`, everyNode, doc, plain("Functor"))
	ChildRelation = declare("child", 2, trees+"M is argument number I of N, from 0.",
		`node(N, _, largest), child(N, 0, M)`, node, place, target)
	// The stored Term is 0 for a constant, and otherwise 1 + the number of arguments.
	SubtermRelation = declare("subterm", 1, trees+"Term is the part of the program under N.",
		`subterm(N, largest(X))`, everyNode, plain("Term"))
	SpanRelation = declare("span", 1, "The tokens From to To, both included, express the FunQL subtree or the concept N.",
		`span(N, From, To)`, node, plain("From"), plain("To"))
	LeafRelation = declare("leaf", 2, "The tokens From to To, both included, express the FunQL predicate of N alone, or the concept N: as the file says, or else by graft's own alignment. In MRP and UMR, a concept may have several.",
		`node(N, _, largest), leaf(N, From, To)`, node, plain("From"), plain("To"))
	LexiconRelation = declare("lexicon", 3, "graft induce learned from Corpus that Phrase expresses Category with probability P.",
		`N = count { Phrase : lexicon(geo, Phrase, _, _) }`, symbol("Corpus"), symbol("Phrase"), symbol("Category"), plain("P"))

	ConceptRelation = declare("concept", 1, graphs+"N is a concept of Doc; like.v.02 has Lemma like, Pos v and Sense 2. In PENMAN, want-01 has want, none and 1, and boy has Sense 0.",
		`concept(N, D, Lemma, v, Sense)`, everyNode, doc, symbol("Lemma"), symbol("Pos"), plain("Sense"))
	// A corpus that has concepts but not this table gets its rows from the bank.
	ConceptNameRelation = declare("concept_name", 1, graphs+`Name is the whole of the concept N, such as "like.v.02" or "want-01".`,
		`concept_name(N, "time.n.08")`, everyNode, symbol("Name"))
	RootRelation = declare("root", 1, "N is the concept at the top of a PENMAN graph, a top in MRP, or the root of a dependency tree.",
		`Roots = count { N : root(N) }`, node)
	PositionRelation = declare("position", 1, graphs+"N is concept number I of its document, from 0.",
		`position(N, 0)`, everyNode, plain("I"))
	BoxRelation = declare("box", 1, boxed+"B is a box of Doc.",
		`box(B, D)`, everyBox, doc)
	InBoxRelation = declare("in_box", 1, boxed+"the concept N stands in box B.",
		`link(_, "NEGATION", B), in_box(N, B)`, everyNode, box("B"))
	LinkRelation = declare("link", 3, boxed+"the separator Label opens box B2, and hangs it from B1.",
		`link(B1, "NEGATION", B2)`, box("B1"), label, anyBox("B2"))
	RoleRelation = declare("role", 3, graphs+"a role or operator leads, as written, from the concept N to the concept M.",
		`role(N, "Agent", M)`, node, label, target)
	ConstantRelation = declare("constant", 3, graphs+"a role or operator leads from N to a name (without its quotes), a number or another constant.",
		`constant(N, "Name", Name)`, node, label, plain("Value"))
	EmbedsRelation = declare("embeds", 3, boxed+"a role leads from the concept N to the box B.",
		`embeds(N, Label, B)`, node, label, anyBox("B"))
	ArcRelation = declare("arc", 3, graphs+`role, with AttributeOf, ColourOf, ContentOf, InstanceOf, PartOf, SubOf and PENMAN's inverted roles, such as ARG0-of, turned round.`,
		`arc(N, "Attribute", M)`, node, label, target)

	// Before is not declared as a document, since the engine takes all those of a row to be one.
	FollowsRelation = declare("follows", 1, "Before is the sentence or turn just before Doc in one text or dialogue.",
		`N = count { D : follows(D, _) }`, doc, plain("Before"))

	FormRelation = declare("form", 1, treebanks+"the word N is spelled Form.",
		`Count = count { N : form(N, "did") }`, everyNode, symbol("Form"))
	NextWordRelation = declare("next_word", 1, treebanks+"M is the word just after N in their sentence.",
		`Count = count { N : next_word(N, _) }`, node, target)
	XPOSRelation = declare("xpos", 1, treebanks+"the word N has this language-specific Tag, which is '_' if the file gives none.",
		`Count = count { N : xpos(N, "VBD") }`, everyNode, symbol("Tag"))
	MiscRelation = declare("misc", 3, treebanks+"MISC of the word N has Key=Value.",
		`Count = count { N : misc(N, "SpaceAfter", "No") }`, node, symbol("Key"), symbol("Value"))
	MultiwordRelation = declare("multiword", 2, treebanks+"the tokens From to To of Doc are written as one Form. Misc is its whole column.",
		`Count = count { D : multiword(D, _, _, "don't", _) }`, doc, plain("From"), plain("To"), symbol("Form"), symbol("Misc"))
	EmptyNodeRelation = declare("empty_node", 4, treebanks+`Doc has an empty node with an Id such as "8.1". Key is form, lemma, upos, xpos, a feature or a key of MISC.`,
		`Count = count { D : empty_node(D, _, upos, "VERB") }`, doc, symbol("Id"), symbol("Key"), plain("Value"))
	EnhancedRelation = declare("enhanced", 4, treebanks+"the enhanced graph of Doc has this edge. Each end is a word or the Id of an empty node, and the Head of a root is 0.",
		`Count = count { M : enhanced(_, _, "nsubj:xsubj", M) }`, doc, plain("Head"), label, plain("Dependent"))

	EdgeAttributeRelation = declare("edge_attribute", 5, "MRP: the edge role(N, Label, M) has this attribute.",
		`Count = count { M : edge_attribute(_, _, M, remote, "true") }`, node, label, target, symbol("Key"), plain("Value"))

	// These relations have no tables, because the records hold what they say.
	SpanTreeRelation = declare("span_tree", 4, trees+"the span tree of Doc has a span from token From to To. Type is span, or a leaf's category.",
		`span_tree(D, From, To, largest)`, doc, plain("From"), plain("To"), plain("Type"))
	VariableRelation = declare("variable", 1, trees+"N is an occurrence of the variable Name, such as 'A' or '$0'. Name leaves out a type, as in $0:e.",
		`Count = count { N : variable(N, _) }`, node, symbol("Name"))
	QuotedRelation = declare("quoted", 1, trees+"the name of N is written in quotes.",
		`Count = count { N : quoted(N) }`, node)

	DocumentRelation = declare("document_relation", 5, "UMR: the annotation of Doc has the triple (A :Label B), whose Kind is temporal, modal or coref. "+
		"Each end is a concept of any sentence of the text, or a symbol such as author.",
		`Count = count { A, B : document_relation(_, coref, A, "same-entity", B) }`, doc, symbol("Kind"), plain("A"), label, plain("B"))

	// RepeatRelation says that a document is the nth with its id, from 2. It is
	// declared last, because queries see only the relations before it.
	RepeatRelation = declare("repeat", 1, "", "", doc, plain("Nth"))
)

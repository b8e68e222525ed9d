// Package value represents every Datalog value as one 32-bit word.
//
// Small integers, documents, nodes and boxes are held in the word itself.
// Everything else is interned in a [Pool], so two values of one pool are equal
// exactly when their words are. Which word a pool hands out depends on timing:
// order results with [Pool.Compare], never by word.
package value

// A Value is a word: a three-bit tag and a payload. The zero Value is [None].
type Value uint32

// None is the absence of a value. It occurs in no tuple.
const None Value = 0

// A Kind classifies values. Kinds are declared in their sorting order,
// except that integers and floats sort together.
type Kind uint8

// The kinds of value.
const (
	Invalid Kind = iota
	Int
	Float
	Symbol
	Term
	List
	Graph // an opaque meaning, identified by its printed form
	Doc
	Node
	Box
)

func (k Kind) String() string {
	return [...]string{"nothing", "integer", "float", "symbol", "term", "list", "graph", "document", "node", "box"}[k]
}

const (
	payloadBits = 29

	// MaxOrdinal bounds the number of documents, of nodes, of boxes and of
	// symbols that one query can see.
	MaxOrdinal = 1<<payloadBits - 1

	// intBias shifts small integers so that their words sort as they do.
	intBias = 1 << (payloadBits - 1)
)

const (
	tagSymbol Value = (iota + 1) << payloadBits
	tagObject       // a term, list, float or large integer
	tagGraph
	tagInt
	tagDoc
	tagNode
	tagBox
)

func (v Value) tag() Value { return v &^ MaxOrdinal }

// Ordinal returns the number, in corpus order, of a document, node or box,
// or the number of a symbol.
func (v Value) Ordinal() int { return int(v & MaxOrdinal) }

// Anchor returns the document, node or box with the given ordinal.
// Consecutive ordinals have consecutive words.
func Anchor(k Kind, ordinal int) Value {
	return tagDoc + Value(k-Doc)<<payloadBits + Value(ordinal)
}

// AnchorKind returns Doc, Node or Box if v is one, and otherwise Invalid.
func (v Value) AnchorKind() Kind {
	if v < tagDoc {
		return Invalid
	}
	return Doc + Kind((v-tagDoc)>>payloadBits)
}

// SmallInt returns the value of n, which must lie within ±2^28.
// Consecutive small integers have consecutive words.
func SmallInt(n int) Value { return tagInt + Value(n+intBias) }

// StoredSymbol returns the symbol that has number id in a pool's [Dictionary].
// Consecutive numbers have consecutive words.
func StoredSymbol(id int) Value { return tagSymbol + Value(id) }

// OrderedByWord reports whether a and b are of one kind and sort as their words do.
func OrderedByWord(a, b Value) bool { return a >= tagInt && a^b <= MaxOrdinal }

// A Fault is the panic with which a [Pool] or its [Dictionary] reports a
// failure, such as a damaged store, from a method that returns no error.
// The engine turns it back into an error.
type Fault struct{ Err error }

package datalog

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/internal/base/pattern"
	"github.com/graft/graft/lang/internal/syntax"
)

// Limits on what is parsed, far above any real rule file.
const (
	MaxSourceBytes     = 64 << 20
	maxStatementTokens = 100_000
	maxNesting         = 200
)

// The types of token. A pair of brackets holds a clause, which is a Bracket in the clause around it.
const (
	tokenLeaf   lexer.TokenType = iota + 1 // a name, variable, parameter or number
	tokenPrefix                            // - not distinct
	tokenOperator
	tokenDirective

	tokenKeyword   = 1 | syntax.Spelled // a word where an operator could stand
	tokenMark      = 2 | syntax.Spelled
	tokenFunctor   = 1 | syntax.Opens // a name and the ( that touches it
	tokenAggregate = 2 | syntax.Opens // a name and the { after it
	tokenOpen      = 1 | syntax.Opens | syntax.Spelled
	tokenClose     = 1 | syntax.Closes | syntax.Spelled
)

var tokenTypes = syntax.Types{
	"Leaf": tokenLeaf, "Prefix": tokenPrefix, "Operator": tokenOperator, "Directive": tokenDirective,
	"Keyword": tokenKeyword, "Mark": tokenMark, "Functor": tokenFunctor, "Aggregate": tokenAggregate,
	"Open": tokenOpen, "Close": tokenClose, "Bracket": syntax.Nested,
}

// signs lists the punctuation, each sign with its standard spelling. A sign comes before any that is a prefix of
// it.
var signs = []struct {
	written, meant string
	kind           lexer.TokenType
}{
	{",", ",", tokenMark}, {"(", "(", tokenOpen}, {")", ")", tokenClose}, {".", ".", tokenMark},
	{":-", ":-", tokenMark}, {"?-", "?-", tokenMark}, {":", ":", tokenMark}, {";", ";", tokenMark}, {"|", "|", tokenMark},
	{"[", "[", tokenOpen}, {"]", "]", tokenClose}, {"}", "}", tokenClose},
	{"=:=", "=:=", tokenOperator}, {`=\=`, `=\=`, tokenOperator}, {`\==`, "!=", tokenOperator}, {`\=`, "!=", tokenOperator},
	{"!=", "!=", tokenOperator}, {"==", "=", tokenOperator}, {"=<", "=<", tokenOperator}, {"<=", "=<", tokenOperator},
	{">=", ">=", tokenOperator}, {"=", "=", tokenOperator}, {"<", "<", tokenOperator}, {">", ">", tokenOperator},
	{"//", "//", tokenOperator}, {"/", "/", tokenOperator}, {"+", "+", tokenOperator}, {"-", "-", tokenOperator},
	{"*", "*", tokenOperator}, {`\+`, "not", tokenPrefix},
}

// A scanner cuts a source into the tokens of one statement after another.
type scanner struct {
	*Source
	offset       int
	tokens       []syntax.Token // of the current statement
	open         []int          // the depth inside each of its unclosed brackets
	prefixes     int            // how many prefix operators have just been seen
	afterOperand bool           // an operator may come next, and an operand may not
	comment      [2]int         // the extent of the last block of % comments
}

func (s *scanner) at(offset int) Pos { return Pos{s.Source, offset} }

// statement returns the next statement's tokens, or none at the end. The last
// is a full stop, unless the source ends first. They are valid until the next call.
func (s *scanner) statement() (Writing, []syntax.Token, *Error) {
	*s = scanner{Source: s.Source, offset: s.offset, tokens: s.tokens[:0], open: s.open[:0]}
	if err := s.skipSpace(); err != nil {
		return Writing{}, nil, err
	}
	writing := Writing{Pos: s.at(s.offset), Doc: s.doc()}
	for s.offset < len(s.Text) {
		if len(s.tokens) == maxStatementTokens {
			return writing, nil, writing.Errorf("statement has more than %d tokens", maxStatementTokens)
		}
		if err := s.token(); err != nil {
			return writing, nil, err
		}
		writing.Text = s.Text[writing.Offset:s.offset]
		if isMark(s.tokens[len(s.tokens)-1], ".") {
			break
		}
		if err := s.skipSpace(); err != nil {
			return writing, nil, err
		}
	}
	return writing, s.tokens, nil
}

func isMark(t syntax.Token, mark string) bool { return t.Type&syntax.Spelled != 0 && t.Value == mark }

// skipSpace skips white space and comments. It notes the last block of whole-line % comments, for doc.
func (s *scanner) skipSpace() *Error {
	for s.offset < len(s.Text) {
		rest := s.Text[s.offset:]
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case unicode.IsSpace(r) || r == '\uFEFF':
			s.offset += size
		case r == '%':
			line, _, _ := strings.Cut(rest, "\n")
			if s.opensLine() {
				if !s.followsComment() {
					s.comment[0] = s.offset
				}
				s.comment[1] = s.offset + len(line)
			}
			s.offset += len(line)
		case strings.HasPrefix(rest, "/*"):
			end := strings.Index(rest[2:], "*/")
			if end < 0 {
				return s.at(s.offset).Errorf(unclosedComment)
			}
			s.offset += end + 4
		default:
			return nil
		}
	}
	return nil
}

const unclosedComment = "comment is never closed"

// opensLine reports whether only blanks precede the current position on its line.
func (s *scanner) opensLine() bool {
	before := strings.TrimRight(s.Text[:s.offset], " \t\uFEFF")
	return before == "" || before[len(before)-1] == '\n'
}

// followsComment reports whether the last block of comments ends on the line above the current position.
func (s *scanner) followsComment() bool {
	return s.comment[1] > 0 && strings.Count(s.Text[s.comment[1]:s.offset], "\n") == 1
}

// doc returns the block of comments directly above the current position, without its % signs.
func (s *scanner) doc() string {
	if !s.followsComment() {
		return ""
	}
	var lines []string
	for line := range strings.Lines(s.Text[s.comment[0]:s.comment[1]]) {
		lines = append(lines, strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "%"), " "))
	}
	return strings.Join(lines, "\n")
}

// emit adds a token that takes up the next size bytes.
func (s *scanner) emit(kind lexer.TokenType, text string, size int) *Error {
	t := syntax.Token{Type: kind, Value: text, Offset: s.offset}
	s.tokens = append(s.tokens, t)
	s.offset += size
	s.afterOperand = kind == tokenLeaf || kind == tokenClose || kind == tokenKeyword && (text == "order" || text == "asc" || text == "desc")
	if s.inDirective() {
		s.afterOperand = false // its arguments stand side by side
	}
	switch {
	case kind == tokenPrefix:
		s.prefixes++
	case kind&syntax.Opens != 0:
		s.open = append(s.open, s.depth()+1)
		s.prefixes = 0
	case kind == tokenClose && len(s.open) > 0:
		s.open = s.open[:len(s.open)-1]
	default:
		s.prefixes = 0
	}
	if s.depth() > maxNesting {
		return s.at(t.Offset).Errorf("this is nested more than %d deep", maxNesting)
	}
	return nil
}

func (s *scanner) inDirective() bool { return len(s.tokens) > 0 && s.tokens[0].Type == tokenDirective }

func (s *scanner) depth() int {
	if len(s.open) == 0 {
		return s.prefixes
	}
	return s.open[len(s.open)-1] + s.prefixes
}

// closer returns the bracket that closes t, if t opens one.
func closer(t syntax.Token) string {
	switch {
	case t.Type == tokenFunctor || isMark(t, "("):
		return ")"
	case t.Type == tokenAggregate:
		return "}"
	case isMark(t, "["):
		return "]"
	}
	return ""
}

func (s *scanner) token() *Error {
	rest := s.Text[s.offset:]
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case startsWithDigit(rest) || r == '-' && !s.afterOperand && startsWithDigit(rest[1:]):
		number := numeral().FindString(rest)
		return s.emit(tokenLeaf, number, len(number))
	case r == '_' || unicode.IsLetter(r):
		return s.word(leadingWord(rest))
	case closingQuotes(r) != "":
		return s.quoted(closingQuotes(r), size)
	case r == '$' && leadingWord(rest[1:]) != "":
		name := leadingWord(rest[1:])
		return s.emit(tokenLeaf, norm.NFC.String(name), 1+len(name))
	case r == '.' && len(s.tokens) == 0 && leadingWord(rest[1:]) != "":
		name := leadingWord(rest[1:])
		return s.emit(tokenDirective, name, 1+len(name))
	case strings.HasPrefix(rest, "*)") && strings.HasSuffix(s.Text[:s.offset], "count("): // as in SQL
		return s.emit(tokenClose, ")", 2)
	case r == '-' && !s.afterOperand && !s.inDirective():
		return s.emit(tokenPrefix, "-", 1)
	}
	for _, sign := range signs {
		if strings.HasPrefix(rest, sign.written) {
			return s.emit(sign.kind, sign.meant, len(sign.written))
		}
	}
	err := s.at(s.offset).Errorf("unexpected character %q", r)
	switch r {
	case '!':
		return err.Advise("negation is written: not p(X)")
	case '{':
		return err.Advise("an aggregate is written: N = count { X : p(X) }")
	}
	return err.Advise("put a name that has punctuation in quotes")
}

// word scans an unquoted word. No word is reserved: whether it is a keyword, an operator or a name depends on
// whether an operand precedes it, and on what follows.
func (s *scanner) word(written string) *Error {
	word := norm.NFC.String(written)
	rest := s.Text[s.offset+len(written):]
	first, _ := utf8.DecodeRuneInString(word)
	following := strings.TrimLeftFunc(rest, unicode.IsSpace)
	next, _ := utf8.DecodeRuneInString(following)
	switch {
	case startsVariable(first):
		return s.emit(tokenLeaf, word, len(written))
	case s.afterOperand && word == "mod":
		return s.emit(tokenOperator, word, len(written))
	case s.afterOperand && word == "is":
		return s.emit(tokenOperator, "=", len(written))
	case s.afterOperand:
		return s.emit(tokenKeyword, word, len(written))
	case word == "not" && (leadingWord(following) != "" || next == '(' || next == '$' || closingQuotes(next) != ""),
		word == "distinct" && startsVariable(next):
		return s.emit(tokenPrefix, word, len(written))
	case next == '{':
		return s.emit(tokenAggregate, word, len(written)+len(rest)-len(following)+1)
	case strings.HasPrefix(rest, ".") && leadingWord(rest[1:]) != "":
		return s.at(s.offset).Errorf("a name with a full stop in it needs quotes")
	}
	return s.name(word, len(written))
}

func (s *scanner) name(name string, size int) *Error {
	if strings.HasPrefix(s.Text[s.offset+size:], "(") {
		return s.emit(tokenFunctor, name, size+1)
	}
	return s.emit(tokenLeaf, name, size)
}

// closingQuotes returns the marks that may close a name opened by r. Word
// processors curl quotes, and not always in pairs.
func closingQuotes(r rune) string {
	switch r {
	case '"':
		return `"`
	case '\'':
		return `'`
	case '“', '”', '„':
		return `”“"`
	case '‘', '’', '‚':
		return `’‘'`
	case '«':
		return "»"
	}
	return ""
}

// quoted scans a quoted name, which any of closers may end. A backslash that starts no escape stands for itself,
// so that the backslashes of a regular expression need not be doubled.
func (s *scanner) quoted(closers string, openerSize int) *Error {
	text := s.Text[s.offset:]
	var name []byte
	for i := openerSize; i < len(text) && text[i] != '\n'; {
		r, size := utf8.DecodeRuneInString(text[i:])
		rest := text[i+size:]
		switch {
		case r == '\\' && rest != "" && strings.IndexByte(`nt\'"`, rest[0]) >= 0:
			escape := strings.IndexByte(`nt\'"`, rest[0])
			r = rune("\n\t\\'\""[escape])
			size = 2
		case !strings.ContainsRune(closers, r):
		case len(closers) == 1 && strings.HasPrefix(rest, closers): // doubled, as in Prolog
			size = 2
		case r == '’' && leadingWord(rest) != "": // an apostrophe
		default:
			return s.name(norm.NFC.String(string(name)), i+size)
		}
		name = utf8.AppendRune(name, r)
		i += size
	}
	return s.at(s.offset).Errorf("quote is not closed on this line")
}

func leadingWord(s string) string {
	for i, r := range s {
		if r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r < utf8.RuneSelf || !unicode.IsMark(r)) {
			return s[:i]
		}
	}
	return s
}

func startsVariable(r rune) bool { return r == '_' || unicode.IsUpper(r) }

func startsWithDigit(s string) bool { return s != "" && '0' <= s[0] && s[0] <= '9' }

var numeral = pattern.Lazy(`^-?[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?`)

package funql

import (
	"strings"

	"github.com/graft/graft/lang/internal/syntax"
	"github.com/graft/graft/lang/tree"
)

// WithoutNeedlessQuotes returns a program without the quotes that make no
// difference to how it is read, so that stateid ( 'new york' ) becomes
// stateid ( new york ). The rest of its spelling stays, and a broken program stays broken.
func WithoutNeedlessQuotes(program string) string {
	if !strings.ContainsAny(program, `'"‘“`) {
		return program
	}
	bare, plain := withoutQuotes(program, true), withoutQuotes(program, false)
	if bare == plain {
		return bare
	}
	// Whether 'Paris' would become a variable depends on the rest of the program.
	before, _ := Parse(program)
	after, _ := Parse(bare)
	if before != nil && after != nil && tree.Equal(before, after) {
		return bare
	}
	return plain
}

// withoutQuotes unquotes each name that reads back, but one that Prolog would take for a variable only if capitals is set.
func withoutQuotes(program string, capitals bool) string {
	var (
		b        strings.Builder
		copied   int // how much of the program b stands for
		scan     = syntax.Scanner{Src: program, Split: split}
		previous syntax.Token
	)
	for {
		token, err := scan.Next()
		if err != nil {
			return program
		}
		if token.Value == "" {
			return b.String() + program[copied:]
		}
		// Beside another name, it would merge with that one.
		rest := strings.TrimSpace(program[scan.Offset:])
		standsAlone := (previous.Value == "" || isMark(previous.Value[0])) && (rest == "" || isMark(rest[0]))
		if token.Type == syntax.Quoted && standsAlone {
			name, _ := unquote(token.Value)
			isArgument := scan.Depth > 0 && !strings.HasPrefix(rest, "(")
			if readsBackBare(name, isArgument) && (capitals || !isPrologVariable(name)) {
				b.WriteString(program[copied:token.Offset])
				b.WriteString(name)
				copied = scan.Offset
			}
		}
		previous = token
	}
}

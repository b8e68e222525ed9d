package textfile

import (
	"iter"
	"slices"
	"strings"
	"unsafe"

	"github.com/graft/graft/internal/base/scratch"
)

// BlockSize is about the size of each block of a [Text] but the last.
const BlockSize = 1 << 20

// A Text is a file's text as blocks of whole lines, which need not be in memory. It can be read any number of
// times, and its reader must ask its space whether that went well. The zero Text is empty.
type Text struct {
	// Lines counts the lines, and FilledLines those up to the last that is not blank.
	Lines, FilledLines int

	name   string
	space  *scratch.Space
	blocks []scratch.Piece
	size   int
	// unnormalized has, by their numbers, what those blocks were that NFC changed.
	unnormalized map[int]scratch.Piece

	allowsNULs bool
}

// NewText returns an empty text that keeps its blocks in a space. Errors start with name.
func NewText(name string, space *scratch.Space) *Text { return &Text{name: name, space: space} }

// Add appends a block. Only the last may end inside a line.
func (t *Text) Add(block string) error {
	if block == "" {
		return nil
	}
	t.size += len(block)
	if t.size > MaxSize {
		return TooLarge(t.name)
	}
	filled := strings.TrimRight(block, " \t\n")
	t.Lines += strings.Count(filled, "\n")
	if filled != "" {
		t.FilledLines = t.Lines + 1
	}
	t.Lines += strings.Count(strings.TrimSuffix(block[len(filled):], "\n"), "\n") + 1
	t.blocks = append(t.blocks, t.space.Put(unsafe.Slice(unsafe.StringData(block), len(block))))
	return t.space.Check(0)
}

func (t *Text) block(i int) string { return stringOf(t.space.Get(t.blocks[i])) }

func stringOf(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }

// Head returns the first block.
func (t *Text) Head() string {
	if len(t.blocks) == 0 {
		return ""
	}
	return t.block(0)
}

// String returns the whole text.
func (t *Text) String() string {
	c := t.Cursor()
	c.Fill(t.size)
	return c.Rest
}

// Has reports whether some block passes a test, which should look for something within one line.
func (t *Text) Has(test func(block string) bool) bool {
	for i := range t.blocks {
		if test(t.block(i)) {
			return true
		}
	}
	return false
}

// All yields the number of each line, from 1, and the line without its end.
func (t *Text) All() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for c := t.Cursor(); c.Fill(1); {
			number := c.Line
			if !yield(number, c.NextLine()) {
				return
			}
		}
	}
}

// Unnormalized returns the text as it was before it was put in NFC, for a format that counts its characters.
func (t *Text) Unnormalized() *Text {
	written := *t
	written.blocks = slices.Clone(t.blocks)
	for i, block := range t.unnormalized {
		written.blocks[i] = block
	}
	return &written
}

// A Cursor moves through a text, for readers whose records may lie across blocks.
type Cursor struct {
	// Rest is the text from the cursor to the end of some line. Line is the number of the line in which it starts.
	Rest string
	Line int

	text    *Text
	next    int // the first block that is not in Rest
	rewrite func(string) string
}

// Cursor returns a cursor at the start of the text. Its Rest is empty until it is filled.
func (t *Text) Cursor() *Cursor { return &Cursor{Line: 1, text: t} }

// Fill extends Rest to at least n bytes, if the text has them, and reports whether Rest has any.
func (c *Cursor) Fill(n int) bool {
	if len(c.Rest) >= n {
		return c.Rest != ""
	}
	var parts []string
	if c.Rest != "" {
		parts = append(parts, c.Rest)
	}
	for n -= len(c.Rest); n > 0 && !c.HasAll(); c.next++ {
		block := c.text.block(c.next)
		if c.rewrite != nil {
			block = c.rewrite(block)
		}
		parts = append(parts, block)
		n -= len(block)
	}
	c.Rest = strings.Join(parts, "")
	return c.Rest != ""
}

// HasAll reports whether Rest reaches the end of the text.
func (c *Cursor) HasAll() bool { return c.next == len(c.text.blocks) }

// Take moves past n bytes of Rest, and returns them.
func (c *Cursor) Take(n int) string {
	taken := c.Rest[:n]
	c.Rest = c.Rest[n:]
	c.Line += strings.Count(taken, "\n")
	return taken
}

// NextLine moves past a line, and returns it without its end.
func (c *Cursor) NextLine() (line string) {
	c.Fill(1)
	line, c.Rest, _ = strings.Cut(c.Rest, "\n")
	c.Line++
	return line
}

// Rewrite passes the rest of the text through a function that keeps line ends. It reports false, and does nothing, if it has been called before.
func (c *Cursor) Rewrite(rewrite func(lines string) string) bool {
	if c.rewrite != nil {
		return false
	}
	c.Rest = rewrite(c.Rest)
	c.rewrite = rewrite
	return true
}

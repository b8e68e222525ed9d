package corpora

import (
	"bytes"
	"io"
	"slices"

	"github.com/graft/graft/internal/base/scratch"
)

// A Source is a copy of the one text file that a corpus came from, and says how to read it again. The store keeps it.
type Source struct {
	// Name is the file's, without its folder. It is empty if the corpus has no such file.
	Name   string `json:"name"`
	Layout string `json:"layout"`
	// As and Keys are what the user said about the file.
	As   string `json:"as,omitempty"`
	Keys Keys   `json:"keys,omitzero"`

	// Chunks has the file's bytes, in Space.
	Chunks []scratch.Piece `json:"-"`
	Space  *scratch.Space  `json:"-"`
}

// Write adds bytes to the end of the copy.
func (s *Source) Write(data []byte) (int, error) {
	const chunkSize = 1 << 20
	for chunk := range slices.Chunk(data, chunkSize) {
		s.Chunks = append(s.Chunks, s.Space.Put(bytes.Clone(chunk)))
	}
	return len(data), nil
}

// Reader returns the file's bytes.
func (s *Source) Reader() io.Reader {
	var chunks []io.Reader
	for _, chunk := range s.Chunks {
		chunks = append(chunks, bytes.NewReader(s.Space.Get(chunk)))
	}
	return io.MultiReader(chunks...)
}

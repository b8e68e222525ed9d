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
	return &chunkReader{space: s.Space, chunks: s.Chunks}
}

// A chunkReader holds one chunk at a time.
type chunkReader struct {
	space  *scratch.Space
	chunks []scratch.Piece
	rest   bytes.Reader
}

func (r *chunkReader) Read(buf []byte) (int, error) {
	if r.rest.Len() == 0 && len(r.chunks) > 0 {
		r.rest.Reset(r.space.Get(r.chunks[0]))
		r.chunks = r.chunks[1:]
	}
	return r.rest.Read(buf)
}

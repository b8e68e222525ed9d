package storage

import (
	"math/rand/v2"
	"slices"
	"testing"
)

// columnShapes make word i of a column from the word before.
var columnShapes = map[string]func(r *rand.Rand, previous uint32) uint32{
	"constant":  func(_ *rand.Rand, previous uint32) uint32 { return previous },
	"counting":  func(_ *rand.Rand, previous uint32) uint32 { return previous + 1 },
	"ascending": func(r *rand.Rand, previous uint32) uint32 { return previous + r.Uint32N(3) },
	"striding":  func(r *rand.Rand, previous uint32) uint32 { return previous + 1 + r.Uint32N(9) },
	"labels":    func(r *rand.Rand, _ uint32) uint32 { return r.Uint32N(60) * 1_000_003 },
	"nodes":     func(r *rand.Rand, _ uint32) uint32 { return 1<<31 + r.Uint32N(7000) },
	"lemmas":    func(r *rand.Rand, _ uint32) uint32 { return r.Uint32N(200_000) },
	"any":       func(r *rand.Rand, _ uint32) uint32 { return r.Uint32() },
}

func randomColumn(r *rand.Rand, shape string, rows int) []uint32 {
	words, w := make([]uint32, rows), r.Uint32()
	for i := range words {
		w = columnShapes[shape](r, w)
		words[i] = w
	}
	return words
}

func encoded(words []uint32) []byte {
	return encodeColumn(slices.Clone(words), slices.Min(words), slices.Max(words))
}

// checkRoundTrip also makes sure that the decoder leaves other columns alone.
func checkRoundTrip(t *testing.T, words []uint32, stride int, shift uint32) {
	t.Helper()
	want := make([]uint32, len(words)*stride+3)
	for i, w := range words {
		want[i*stride] = w + shift
	}
	got := make([]uint32, len(want))
	if !decodeColumn(encoded(words), len(words), got, stride, shift) || !slices.Equal(got, want) {
		t.Fatalf("%v came back as %v, with stride %d and shift %d", words, got, stride, shift)
	}
	for first := range min(len(words), 6) {
		checkGather(t, words, Picks{First: first, Consecutive: true}, 1, shift)
		checkGather(t, words, Picks{First: first}, 3, shift)
	}
}

// checkGather picks the rows that lie a step apart.
func checkGather(t *testing.T, words []uint32, picks Picks, step int, shift uint32) {
	t.Helper()
	var want []uint32
	for row := picks.First; row < len(words); row += step {
		picks.Offsets = append(picks.Offsets, uint32(row-picks.First))
		want = append(want, words[row]+shift)
	}
	chunk, got := encoded(words), make([]uint32, len(want))
	if ok := gatherColumn(chunk, len(words), picks, got, shift); ok && !slices.Equal(got, want) || !ok && chunk[0] != schemeDelta {
		t.Fatalf("%+v of %v came back as %v, with shift %d", picks, words, got, shift)
	}
}

func TestColumnsComeBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, shape := range sortedKeys(columnShapes) {
		for _, rows := range []int{1, 2, 3, 4, 5, 7, 8, 9, 255, 256, 257, 1000, 5001} {
			checkRoundTrip(t, randomColumn(r, shape, rows), 1+r.IntN(5), r.Uint32())
		}
	}
	for width := range 33 {
		words := randomColumn(r, "any", 1003)
		for i := range words {
			words[i] = uint32(uint64(words[i]) >> (32 - width))
		}
		checkRoundTrip(t, words, 2, 0)
	}
}

func TestColumnsAreSmall(t *testing.T) {
	const rows = 8000
	r := rand.New(rand.NewPCG(1, 2))
	for shape, bits := range map[string]int{"constant": 0, "counting": 0, "ascending": 2, "labels": 6, "nodes": 14} {
		if size := len(encoded(randomColumn(r, shape, rows))); size > rows*bits/8+300 {
			t.Errorf("%s takes %d bytes, where %d bits a row would do", shape, size, bits)
		}
	}
}

func FuzzColumn(f *testing.F) {
	r := rand.New(rand.NewPCG(1, 3))
	for _, shape := range sortedKeys(columnShapes) {
		f.Add(encoded(randomColumn(r, shape, 300)), uint8(2))
	}
	f.Fuzz(func(t *testing.T, data []byte, gap uint8) {
		stride := 1 + int(gap%5)
		if len(data) < headerSize {
			return
		}
		// As a chunk, the data is refused or decoded within bounds.
		if rows := int(wordAt(data[2:], 0)); 0 < rows && rows < 1<<16 {
			dst := make([]uint32, (rows-1)*stride+1+16)
			decodeColumn(slices.Clone(data), rows, dst[:len(dst)-16], stride, 1)
			for i, w := range dst {
				if w != 0 && (i%stride != 0 || i/stride >= rows) {
					t.Fatalf("word %d was overwritten", i)
				}
			}
		}
		// As words, it comes back.
		words := make([]uint32, len(data)/4)
		for i := range words {
			words[i] = wordAt(data, i) >> (gap / 8)
		}
		checkRoundTrip(t, words, stride, uint32(gap))
	})
}

func BenchmarkDecode(b *testing.B) {
	const rows, stride = 6000, 3
	for _, shape := range sortedKeys(columnShapes) {
		b.Run(shape, func(b *testing.B) {
			chunk := encoded(randomColumn(rand.New(rand.NewPCG(1, 4)), shape, rows))
			dst := make([]uint32, rows*stride)
			for b.Loop() {
				decodeColumn(chunk, rows, dst, stride, 1)
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/rows, "ns/word")
		})
	}
}

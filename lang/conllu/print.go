package conllu

import "github.com/graft/graft/lang/graph"

// Append appends the rows of g.
func Append(buf []byte, g *graph.Graph) []byte {
	for i := range g.Rows {
		if i > 0 {
			buf = append(buf, '\n')
		}
		for j, column := range columnsOf(&g.Rows[i]) {
			if j > 0 {
				buf = append(buf, '\t')
			}
			buf = append(buf, *column...)
		}
	}
	return buf
}

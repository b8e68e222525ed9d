package format

import (
	"slices"
	"strings"

	"github.com/graft/graft/corpora/format/internal/jsonrecord"
)

// joinQuestions makes each JSON file of questions the partner of the file that has answers with its ids, and returns
// the files that remain. A file that the user named alone finds the other beside it, if their names differ in just those words.
func (r *reading) joinQuestions(files []*file) []*file {
	if len(files) == 1 && files[0].layout == JSONL && !r.options.Predictions {
		both := append(files[0].neighbours(areHalves), files[0])
		if len(both) == 2 && len(r.joinQuestions(slices.Clone(both))) == 1 {
			return slices.DeleteFunc(both, func(f *file) bool { return f.partner == nil })
		}
	}
	if len(files) == 1 {
		return files
	}
	halves := map[*file]jsonrecord.Half{}
	for _, f := range files {
		if f.layout == JSONL {
			halves[f] = jsonrecord.HalfOf(&f.File)
		}
	}
	joined := map[*file]bool{}
	// Ids such as 1 and 2 recur in the files of other splits, so the files that are named alike choose first.
	for _, byName := range []bool{true, false} {
		for _, q := range files {
			if !halves[q].Questions || joined[q] {
				continue
			}
			isAsked := func(id string) bool { return slices.Contains(halves[q].IDs, id) }
			i := slices.IndexFunc(files, func(a *file) bool {
				if !halves[a].Answers || a.partner != nil {
					return false
				}
				return byName && q.isNamedLike(a) || !byName && (len(files) == 2 || slices.ContainsFunc(halves[a].IDs, isAsked))
			})
			if i >= 0 {
				files[i].partner = q
				joined[q] = true
			}
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return joined[f] })
}

// areHalves reports whether two words of file names are "question" and "answer", in either order and either number.
func areHalves(a, b string) bool {
	both := strings.ToLower(a + " " + b)
	return strings.Contains(both, "question") && strings.Contains(both, "answer")
}

func (f *file) readJSON() {
	if f.partner != nil {
		jsonrecord.ReadJoined(f.ctx, &f.File, &f.partner.File)
	} else {
		jsonrecord.Read(f.ctx, &f.File)
	}
}

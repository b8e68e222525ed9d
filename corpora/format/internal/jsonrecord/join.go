package jsonrecord

import (
	"context"
	"io"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/schema"
)

// A Half tells what the first records of a file have, if they have ids and just one of the two other parts.
type Half struct {
	IDs                []string
	Questions, Answers bool
}

// HalfOf looks at the first records of a JSON file.
func HalfOf(from *infile.File) (half Half) {
	copied := *from
	copied.Warn = func(string, ...any) {}
	f := &file{File: &copied}
	var hasText, hasMeaning bool
	f.objects(func(o object) {
		members := membersOf(o.Result)
		hasMeaning = hasMeaning || f.hasAnswer(o.Result)
		hasText = hasText || slices.ContainsFunc(members, func(m member) bool { return m.key == f.TextKey || m.isOwnText() || m.isMessages() })
		half.IDs = append(half.IDs, f.idOf(o.Result))
		if len(half.IDs) == infile.SampleSize || hasText && hasMeaning {
			f.Err = io.EOF
		}
	})
	if !slices.Contains(half.IDs, "") {
		half.Questions = hasText && !hasMeaning
		half.Answers = hasMeaning && !hasText
	}
	return half
}

// hasAnswer is like hasOwnMeaning, but a chat that only asks has none.
func (f *file) hasAnswer(record gjson.Result) bool {
	if !isChat(record) {
		return f.hasOwnMeaning(record)
	}
	return objectOf(withoutChat(membersOf(record), lastReply)).Get("meaning").Str != ""
}

func (f *file) idOf(record gjson.Result) string {
	for _, m := range membersOf(record) {
		if m.key == f.IDKey || f.IDKey == "" && (schema.UsualRole(m.key) == schema.ID || schema.PlainKey(m.key) == "questionid") {
			return textOf(m.value)
		}
	}
	return ""
}

// ReadJoined adds a record for each answer, with the keys of the question that has its id.
func ReadJoined(ctx context.Context, answers, questions *infile.File) {
	f, asking := &file{File: answers}, &file{File: questions}
	byID := map[string]object{}
	asking.objects(func(o object) {
		id := f.idOf(o.Result)
		if first, ok := byID[id]; ok {
			asking.Fail(o.line, "the id %q is also that of line %d, so the answers cannot be joined to the questions", id, first.line)
		}
		byID[id] = o
	})
	f.Err = asking.Err
	answered := map[string]bool{}
	f.read(ctx, func(o object) object {
		id := f.idOf(o.Result)
		question, ok := byID[id]
		if !ok {
			f.Warn("%s:%d: %s has no question with the id %q, so the record has no text", f.Path, o.line, questions.Path, id)
			return o
		}
		answered[id] = true
		own := membersOf(o.Result)
		asked := slices.DeleteFunc(membersOf(question.Result), func(m member) bool { return hasKey(own, m.key) })
		o.Result = objectOf(append(asked, own...))
		return o
	})
	if f.Err == nil && len(answered) < len(byID) {
		f.Warn("%s: skipped %d of its questions, which %s does not answer", questions.Path, len(byID)-len(answered), f.Path)
	}
}

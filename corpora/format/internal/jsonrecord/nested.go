package jsonrecord

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/jsontext"
)

// maxKeyDepth bounds the keys in a path such as mr.funql.
const maxKeyDepth = 8

func stringMember(key, text string) member {
	return member{key, gjson.Result{Type: gjson.String, Str: text, Raw: string(jsontext.AppendQuote(nil, text))}}
}

func objectOf(members []member) gjson.Result {
	buf := []byte{'{'}
	for i, m := range members {
		if i > 0 {
			buf = append(buf, ", "...)
		}
		buf = append(append(jsontext.AppendQuote(buf, m.key), ": "...), m.value.Raw...)
	}
	return gjson.Result{Type: gjson.JSON, Raw: string(append(buf, '}'))}
}

// flattening returns the changes that bring the text and the meaning of each record to its top level, wherever the
// first records show them to lie. It makes them in those records. Other nested values stay as they are, and become fields.
func (f *file) flattening(sample []object) (changes []func([]member) []member) {
	rewrite := func(change func([]member) []member) {
		changes = append(changes, change)
		for i, o := range sample {
			sample[i].Result = objectOf(change(membersOf(o.Result)))
		}
	}
	all := allMembers(sample)
	isAnswered := cmp.Or(f.MeaningKey, "meaning") == "meaning" && slices.ContainsFunc(sample, func(o object) bool { return isChat(o.Result) })
	isPlainText := func(m member) bool { return m.isOwnText() && !m.isMessages() }
	isPrompt := func(m member) bool { return m.isMessages() && !strings.HasPrefix(f.MeaningKey+".", m.key+".") }
	isAsked := f.TextKey == "" && slices.ContainsFunc(all, isPrompt) && !slices.ContainsFunc(all, isPlainText)
	where := besideChat
	if isAnswered && slices.ContainsFunc(sample, isChatOfCalls) {
		where = lastCalls
	} else if isAnswered {
		where = lastReply
	}
	if isAnswered || isAsked {
		rewrite(func(members []member) []member { return withoutChat(members, where) })
	}
	for range maxKeyDepth {
		keys := f.keysToOpen(sample)
		if len(keys) == 0 {
			break
		}
		rewrite(func(members []member) []member { return opened(members, keys) })
	}
	return changes
}

// keysToOpen returns the keys under which a part of the records lies: those on the
// path that an option gives, and those of objects that have a part's name or hold the only meanings.
func (f *file) keysToOpen(sample []object) map[string]bool {
	all := allMembers(sample)
	// A key that has a dot in its own name wins over a path.
	paths := slices.DeleteFunc([]string{f.MeaningKey, f.TextKey, f.IDKey}, func(path string) bool { return hasKey(all, path) })
	lacksMeaning := f.MeaningKey == "" && !slices.ContainsFunc(all, member.isMeaning)
	lacksText := f.TextKey == "" && !slices.ContainsFunc(all, member.isOwnText)
	keys := map[string]bool{}
	for _, m := range all {
		if m.key == FrameKey {
			continue
		}
		onPath := slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(strings.ToLower(path), strings.ToLower(m.key)+".") })
		if onPath && m.value.Type == gjson.JSON ||
			m.isObject() && lacksMeaning && (schema.UsualRole(m.key) == schema.Meaning || m.holds(member.isMeaning, maxKeyDepth)) ||
			lacksText && m.isObject() && (schema.Mentions(m.key, schema.Text) || m.holds(member.isText, maxKeyDepth)) {
			keys[m.key] = true
		}
	}
	return keys
}

// isText reports whether m has a phrase, under a name for a text or for English.
func (m member) isText() bool {
	return (schema.Mentions(m.key, schema.Text) || slices.Contains([]string{"en", "english"}, schema.PlainKey(m.key))) && look.IsPhrase(m.value.Str)
}

// isOwnText reports whether m, at the top level, ends the search for a text. A key such as "source" needs more than one word.
func (m member) isOwnText() bool {
	return m.isText() || schema.Mentions(m.key, schema.Text) && m.isArray() || schema.IsSureText(m.key) && !m.isObject()
}

// holds reports whether m is an object with a member that passes the test, at most depth objects down.
func (m member) holds(test func(member) bool, depth int) bool {
	return depth > 0 && m.isObject() && slices.ContainsFunc(membersOf(m.value), func(inner member) bool {
		return test(inner) || inner.holds(test, depth-1)
	})
}

// opened replaces each member that has one of the keys by its own members, as "mr" by "mr.funql" and "mr.sql".
// It stays whole if one of those names is taken.
func opened(members []member, keys map[string]bool) (flat []member) {
	taken := make(map[string]bool, len(members))
	for _, m := range members {
		taken[m.key] = true
	}
	for _, m := range members {
		if keys[m.key] && m.value.Type == gjson.JSON {
			inner := membersOf(m.value)
			for i := range inner {
				inner[i].key = m.key + "." + inner[i].key
			}
			if !slices.ContainsFunc(inner, func(m member) bool { return taken[m.key] }) {
				flat = append(flat, inner...)
				continue
			}
		}
		flat = append(flat, m)
	}
	return flat
}

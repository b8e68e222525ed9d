package jsonrecord

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/pattern"
)

// An object that has no meaning of its own, but a list of objects that have, is a group of
// records. A dialogue with its turns is one. Each item is a record, with the other keys of its group.

// ungrouping returns the keys of the lists that lead from the file's objects to its records, outermost first.
func (f *file) ungrouping(sample []object) (keys []string) {
	for len(keys) < maxKeyDepth && !slices.ContainsFunc(sample, func(o object) bool { return f.hasOwnMeaning(o.Result) }) {
		lists := map[string]bool{}
		for _, m := range allMembers(sample) {
			if f.listsRecords(m, maxKeyDepth) {
				lists[m.key] = true
			}
		}
		if len(lists) != 1 {
			break
		}
		keys = slices.AppendSeq(keys, maps.Keys(lists))
		sample = infile.Sample(f.ungroup(sample, keys[len(keys)-1], func(string, ...any) {}))
	}
	return keys
}

// hasOwnMeaning reports whether an object has a meaning outside its lists, or is a chat.
func (f *file) hasOwnMeaning(value gjson.Result) bool {
	return isChat(value) || slices.ContainsFunc(membersOf(value), func(m member) bool {
		path := f.MeaningKey
		if path != "" {
			first, _, _ := strings.Cut(path, ".")
			return schema.PlainKey(m.key) == schema.PlainKey(path) || schema.PlainKey(m.key) == schema.PlainKey(first)
		}
		return m.isMeaning() || m.holds(member.isMeaning, maxKeyDepth) || schema.UsualRole(m.key) == schema.Meaning && m.value.Type == gjson.String
	})
}

// listsRecords reports whether m is a list of objects with meanings, or of groups of them at most depth lists down.
func (f *file) listsRecords(m member, depth int) bool {
	if depth == 0 || !m.isArray() || !opensObject(m.value.Raw) {
		return false
	}
	items := membersOf(m.value)
	return slices.ContainsFunc(infile.Sample(items), func(item member) bool {
		return f.hasOwnMeaning(item.value) ||
			slices.ContainsFunc(membersOf(item.value), func(inner member) bool { return f.listsRecords(inner, depth-1) })
	})
}

// listsTurns reports whether a key is that of a dialogue's turns. The items of other lists, such as paraphrases, do not follow one another.
var listsTurns = pattern.Matcher(`(?i)(turns|dialog(ue)?|conversation|interaction)$`)

// ungroup replaces each group by the items of its list, each with the group's other members.
func (f *file) ungroup(groups []object, key string, warn func(string, ...any)) (items []object) {
	for _, group := range groups {
		if !group.IsObject() {
			return append(items, group) // which will be refused
		}
		var list []gjson.Result
		var shared []member
		for _, m := range membersOf(group.Result) {
			if m.key == key && m.isArray() {
				list = append(list, m.value.Array()...)
			} else {
				shared = append(shared, m)
			}
		}
		if len(list) == 0 {
			warn("%s:%d: skipped, as it lists nothing under %q", f.Path, group.line, key)
		}
		for i, item := range list {
			o := object{Result: inherit(item, shared), line: group.line}
			if listsTurns(key) {
				o.turn = i + 1
			}
			items = append(items, o)
		}
	}
	return items
}

// inherit puts the members of a group before those of its item. One whose key
// the item has too is renamed, and so is the group's id, which is not the item's: id becomes parent.id.
func inherit(item gjson.Result, shared []member) gjson.Result {
	if !item.IsObject() || len(shared) == 0 {
		return item
	}
	own := membersOf(item)
	all := slices.Concat(shared, own)
	for i, m := range shared {
		if schema.UsualRole(m.key) == schema.ID || hasKey(own, m.key) {
			for hasKey(all, m.key) {
				m.key = schema.ParentPrefix + m.key
			}
			all[i] = m
		}
	}
	return objectOf(all)
}

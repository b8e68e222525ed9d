package jsonrecord

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/infile"
	"github.com/graft/graft/corpora/format/internal/schema"
)

// An object that has no meaning of its own, but a list of objects that have, is a group of
// records. A dialogue with its turns is one. Each item is a record, with the other keys of its group.

// ungrouping returns the keys of the lists that lead from the file's objects to its records, outermost first.
func (f *file) ungrouping(sample []object) (keys []string) {
	for len(keys) < maxKeyDepth && !slices.ContainsFunc(sample, func(o object) bool { return f.hasOwnMeaning(o.Result) }) {
		lists := map[string]bool{}
		key := ""
		for _, o := range sample {
			for _, m := range membersOf(o.Result) {
				if f.listsRecords(m, maxKeyDepth) {
					key, lists[m.key] = m.key, true
				}
			}
		}
		if len(lists) != 1 {
			break
		}
		keys = append(keys, key)
		var items []object
		for _, o := range sample {
			items = append(items, itemsOf(o, key)...)
		}
		sample = infile.Sample(items)
	}
	return keys
}

// hasOwnMeaning reports whether an object has a meaning outside its lists, or is a chat.
func (f *file) hasOwnMeaning(value gjson.Result) bool {
	return isChat(value) || slices.ContainsFunc(membersOf(value), func(m member) bool {
		if path := f.MeaningKey; path != "" {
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

// ungroup calls add with each record that the keys lead to.
func (f *file) ungroup(o object, keys []string, add func(object)) {
	if len(keys) == 0 || !o.IsObject() {
		add(o)
		return
	}
	items := itemsOf(o, keys[0])
	if len(items) == 0 {
		f.Warn("%s:%d: skipped, as it lists nothing under %q", f.Path, o.line, keys[0])
	}
	for _, item := range items {
		f.ungroup(item, keys[1:], add)
	}
}

// itemsOf returns the items of a group's list, each with the group's other members.
func itemsOf(group object, key string) (items []object) {
	var shared []member
	for _, m := range membersOf(group.Result) {
		if m.key != key || !m.isArray() {
			shared = append(shared, m)
			continue
		}
		for _, item := range m.value.Array() {
			items = append(items, object{item, group.line})
		}
	}
	for i := range items {
		items[i].Result = inherit(items[i].Result, shared)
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

package format

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	if f.options.MeaningKey == "" && slices.ContainsFunc(sample, func(o object) bool { return isChat(o.Result) }) {
		rewrite(withoutChat)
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
	var all []member
	for _, o := range sample {
		all = append(all, membersOf(o.Result)...)
	}
	if !slices.ContainsFunc(all, func(m member) bool { return m.value.Type == gjson.JSON }) {
		return nil
	}
	// A key that has a dot in its own name wins over a path.
	paths := slices.DeleteFunc([]string{f.options.MeaningKey, f.options.TextKey, f.options.IDKey}, func(path string) bool { return hasKey(all, path) })
	lacksMeaning := f.options.MeaningKey == "" && !slices.ContainsFunc(all, member.isMeaning)
	lacksText := f.options.TextKey == "" && !slices.ContainsFunc(all, member.isOwnText)
	keys := map[string]bool{}
	for _, m := range all {
		onPath := slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(strings.ToLower(path), strings.ToLower(m.key)+".") })
		if onPath && m.value.Type == gjson.JSON ||
			m.isObject() && lacksMeaning && (usualRole(m.key) == meaningRole || m.holds(member.isMeaning, maxKeyDepth)) ||
			lacksText && m.isObject() && (mentions(m.key, textRole) || m.holds(member.isText, maxKeyDepth)) {
			keys[m.key] = true
		}
	}
	return keys
}

// isText reports whether m has a phrase, under a name for a text or for English.
func (m member) isText() bool {
	return (mentions(m.key, textRole) || rank("en english", plainKey(m.key)) >= 0) && isPhrase(m.value.Str)
}

// isOwnText reports whether m, at the top level, ends the search for a text. A key such as "source" needs more than one word.
func (m member) isOwnText() bool {
	return m.isText() || mentions(m.key, textRole) && m.isArray() || rank(sureTextKeys, plainKey(m.key)) >= 0 && !m.isObject()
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

// isMessages reports whether m lists the messages of a chat, in OpenAI's keys or ShareGPT's.
func (m member) isMessages() bool {
	if !m.isArray() {
		return false
	}
	first := m.value.Get("0")
	return first.Get("role").Exists() && first.Get("content").Exists() || first.Get("from").Exists() && first.Get("value").Exists()
}

// isChat reports whether a record has messages, and no meaning of its own beside them.
func isChat(record gjson.Result) bool {
	if !record.IsObject() {
		return false
	}
	members := membersOf(record)
	return slices.ContainsFunc(members, member.isMessages) &&
		!slices.ContainsFunc(members, func(m member) bool { return m.isMeaning() || usualRole(m.key) == meaningRole && !m.isMessages() })
}

// withoutChat replaces a record's messages by "utterance", the last that the user wrote,
// "meaning", the assistant's last answer to it, and "context", which lists any others.
func withoutChat(members []member) (flat []member) {
	var messages []gjson.Result
	for _, m := range members {
		if m.isMessages() {
			messages = append(messages, m.value.Array()...)
		} else {
			flat = append(flat, m)
		}
	}
	if messages == nil {
		return members
	}
	question, answer := lastExchange(messages)
	var (
		text, meaning string
		others        []string
	)
	for i, message := range messages {
		switch {
		case i == question && !hasKey(flat, "utterance"):
			text = contentOf(message)
		case i == answer:
			meaning = contentOf(message)
		default:
			others = append(others, message.Raw)
		}
	}
	if !hasKey(flat, "utterance") {
		flat = append(flat, stringMember("utterance", text))
	}
	if flat = append(flat, stringMember("meaning", meaning)); others != nil {
		key := "context"
		for hasKey(flat, key) {
			key = "chat_" + key
		}
		flat = append(flat, member{key, gjson.Parse("[" + strings.Join(others, ", ") + "]")})
	}
	return flat
}

// lastExchange returns the places of the user's last message and of the answer to it, or -1. Where the roles have
// names of their own, such as "customer", the order of the messages stands in for them.
func lastExchange(messages []gjson.Result) (question, answer int) {
	question, answer = -1, -1
	var unknown []int
	for i, message := range messages {
		switch plainKey(message.Get("role").Str + message.Get("from").Str) {
		case "user", "human":
			question, answer, unknown = i, -1, nil
		case "assistant", "gpt", "model":
			answer = i
		case "system", "developer", "tool", "function":
		default:
			if answer < 0 {
				unknown = append(unknown, i)
			}
		}
	}
	if n := len(unknown); answer < 0 && (n > 1 || n == 1 && question >= 0) {
		answer, unknown = unknown[n-1], unknown[:n-1]
	}
	if n := len(unknown); question < 0 && n > 0 {
		question = unknown[n-1]
	}
	return question, answer
}

// contentOf returns the text of a message, which may come as a list of parts.
func contentOf(message gjson.Result) string {
	content := message.Get("content")
	switch {
	case !content.Exists():
		content = message.Get("value")
	case content.IsArray():
		content = content.Get("#.text")
	}
	return textOf(content)
}

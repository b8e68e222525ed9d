package jsonrecord

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora/format/internal/schema"
)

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
		!slices.ContainsFunc(members, func(m member) bool {
			return m.isMeaning() || schema.UsualRole(m.key) == schema.Meaning && !m.isMessages()
		})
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
	if hasKey(flat, "utterance") {
		question = -1
	} else {
		flat = append(flat, stringMember("utterance", contentAt(messages, question)))
	}
	flat = append(flat, stringMember("meaning", contentAt(messages, answer)))
	var others []string
	for i, message := range messages {
		if i != question && i != answer {
			others = append(others, message.Raw)
		}
	}
	if others == nil {
		return flat
	}
	key := "context"
	for hasKey(flat, key) {
		key = "chat_" + key
	}
	return append(flat, member{key, gjson.Parse("[" + strings.Join(others, ", ") + "]")})
}

// lastExchange returns the places of the user's last message and of the answer to it, or -1. Where the roles have
// names of their own, such as "customer", the order of the messages stands in for them.
func lastExchange(messages []gjson.Result) (question, answer int) {
	question, answer = -1, -1
	var unknown []int
	for i, message := range messages {
		switch schema.PlainKey(message.Get("role").Str + message.Get("from").Str) {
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
	n := len(unknown)
	if answer < 0 && (n > 1 || n == 1 && question >= 0) {
		answer = unknown[n-1]
		unknown = unknown[:n-1]
	}
	n = len(unknown)
	if question < 0 && n > 0 {
		question = unknown[n-1]
	}
	return question, answer
}

// contentAt returns the text of message i, which may come as a list of parts, or nothing if i is -1.
func contentAt(messages []gjson.Result, i int) string {
	if i < 0 {
		return ""
	}
	content := messages[i].Get("content")
	switch {
	case !content.Exists():
		content = messages[i].Get("value")
	case content.IsArray():
		content = content.Get("#.text")
	}
	return textOf(content)
}

package jsonrecord

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/corpora/format/internal/schema"
	"github.com/graft/graft/internal/base/pattern"
)

// FrameKey names the field that has a chat's frame: an object with its lists of messages, in which holes stand for the text and the meaning.
const FrameKey = "chat_frame"

// NoCalls is the meaning of a chat that is answered in words, where others are answered with calls.
const NoCalls = "[]"

// An answers says where the meanings of a file's chats are.
type answers uint8

const (
	besideChat answers = iota // under a key of their own
	lastReply
	lastCalls
)

// The holes of a frame. The meaning was a string at the second, and JSON at the third.
// They have no spaces, since a frame loses those when it is put on one line.
const (
	textHole    = `{"graft":"text"}`
	meaningHole = `{"graft":"meaning"}`
	jsonHole    = `{"graft":"json"}`
)

// isMessages reports whether m lists the messages of a chat, in OpenAI's keys or ShareGPT's. It may list them in turns.
func (m member) isMessages() bool {
	if !m.isArray() {
		return false
	}
	first := m.value.Get("0")
	if first.IsArray() {
		first = first.Get("0")
	}
	return first.Get("role").Exists() && (first.Get("content").Exists() || first.Get("tool_calls").Exists()) ||
		first.Get("from").Exists() && first.Get("value").Exists()
}

// messagesIn returns the messages of a list, or of the lists in it.
func messagesIn(list gjson.Result) (messages []gjson.Result) {
	list.ForEach(func(_, item gjson.Result) bool {
		if item.IsArray() {
			messages = append(messages, messagesIn(item)...)
		} else {
			messages = append(messages, item)
		}
		return true
	})
	return messages
}

// isChat reports whether a record has messages, and no meaning of its own beside them.
func isChat(record gjson.Result) bool {
	if !record.IsObject() {
		return false
	}
	members := membersOf(record)
	return slices.ContainsFunc(members, member.isMessages) &&
		!slices.ContainsFunc(members, func(m member) bool {
			return (m.isMeaning() || schema.UsualRole(m.key) == schema.Meaning) && !m.isMessages()
		})
}

// withoutChat replaces a record's messages by "utterance", the last that the user wrote, "meaning", the answer
// to it, "context", which lists any others, and their frame.
func withoutChat(members []member, where answers) (flat []member) {
	var lists []member
	for _, m := range members {
		if m.isMessages() {
			lists = append(lists, m)
		} else {
			flat = append(flat, m)
		}
	}
	if lists == nil {
		return members
	}
	chat := objectOf(lists)
	messages := messagesIn(chat)
	question, answer := lastExchange(messages, where)
	frame := chat.Raw
	var text gjson.Result
	if question >= 0 {
		text = contentOf(messages[question])
	}
	// The meaning comes after the text, so making its hole first moves nothing.
	switch {
	case where == besideChat:
		answer = -1
	case answer < 0:
		flat = append(flat, stringMember("meaning", ""))
	default:
		var meaning string
		meaning, frame = cutAnswer(frame, messages[answer], where == lastCalls && !makesCalls(messages, answer))
		flat = append(flat, stringMember("meaning", meaning))
	}
	if hasKey(flat, "utterance") || answer >= 0 && answer < question {
		question = -1
	} else {
		frame = withHole(frame, text, textHole)
		flat = append(flat, stringMember("utterance", wordsOf(text)))
	}
	var others []string
	for i, message := range messages {
		if i != question && i != answer {
			others = append(others, message.Raw)
		}
	}
	if others != nil {
		key := "context"
		for hasKey(flat, key) {
			key = "chat_" + key
		}
		flat = append(flat, member{key, gjson.Parse("[" + strings.Join(others, ", ") + "]")})
	}
	return append(flat, member{FrameKey, gjson.Parse(frame)})
}

// cutAnswer returns the meaning in a message of a chat, and the chat with a hole in its place.
// If the message may be only words, and is, then its meaning is [NoCalls].
func cutAnswer(chat string, message gjson.Result, mayBeWords bool) (meaning, frame string) {
	calls := callsIn(message)
	if calls.Exists() {
		return compact(calls), withHole(chat, calls, jsonHole)
	}
	content := contentOf(message)
	meaning = wordsOf(content)
	if mayBeWords && isProse(meaning) && !look.ResemblesMeaning(meaning) {
		return NoCalls, chat
	}
	return meaning, withHole(chat, content, meaningHole)
}

// isProse reports whether an answer starts with words, and not as a broken call may.
var isProse = pattern.Matcher(`^\s*[^\s\[{]`)

// isChatOfCalls reports whether a record has a message with calls.
func isChatOfCalls(o object) bool {
	return slices.ContainsFunc(membersOf(o.Result), func(m member) bool {
		return m.isMessages() && slices.ContainsFunc(messagesIn(m.value), func(message gjson.Result) bool {
			return roleOf(message) != "system" && roleOf(message) != "user" && hasCalls(message)
		})
	})
}

// withHole returns a JSON text with a hole in place of one of its values, if that exists.
func withHole(text string, value gjson.Result, hole string) string {
	if !value.Exists() {
		return text
	}
	return text[:value.Index] + hole + text[value.Index+len(value.Raw):]
}

func roleOf(message gjson.Result) string {
	role := message.Get("role")
	if !role.Exists() {
		role = message.Get("from")
	}
	return schema.PlainKey(role.Str)
}

// lastExchange returns the places of the user's last message and of the answer to it, or -1. Where the roles have
// names of their own, such as "customer", the order of the messages stands in for them.
//
// A chat goes on after a call, with the tool's result and words about that. So in
// chats of calls, the exchange is the last whose answer has calls, and that is the first such answer to its question.
func lastExchange(messages []gjson.Result, where answers) (question, answer int) {
	question, answer = -1, -1
	asked, called := -1, -1
	var unknown []int
	for i, message := range messages {
		role := roleOf(message)
		switch role {
		case "user", "human":
			if !isResult(message) {
				question, answer, unknown = i, -1, nil
			}
		case "assistant", "gpt", "model", "functioncall":
			answer = i
			if where == lastCalls && (called < 0 || asked != question) && makesCalls(messages, i) {
				asked, called = question, i
			}
		case "system", "developer", "tool", "function", "observation":
		default:
			if answer < 0 {
				unknown = append(unknown, i)
			}
		}
	}
	if asked >= 0 {
		return asked, called
	}
	n := len(unknown)
	if answer < 0 && where != besideChat && (n > 1 || n == 1 && question >= 0) {
		answer = unknown[n-1]
		unknown = unknown[:n-1]
	}
	n = len(unknown)
	if question < 0 && n > 0 {
		question = unknown[n-1]
	}
	return question, answer
}

// makesCalls reports whether an answer has calls. One that a tool's result follows must have, even if they cannot be read.
func makesCalls(messages []gjson.Result, answer int) bool {
	return hasCalls(messages[answer]) || answer+1 < len(messages) && isResult(messages[answer+1])
}

// isResult reports whether a message brings what a tool returned. Some services give such a message the user's role.
func isResult(message gjson.Result) bool {
	if slices.Contains([]string{"tool", "function", "observation"}, roleOf(message)) {
		return true
	}
	content := message.Get("content")
	return content.Get("0.type").Str == "tool_result" || strings.HasPrefix(content.Str, "<tool_response>")
}

// callsIn returns the JSON in which a message has calls, if it has.
func callsIn(message gjson.Result) gjson.Result {
	for _, key := range []string{"tool_calls", "function_call", "content"} {
		calls := message.Get(key)
		if calls.Type == gjson.JSON && strings.Contains(calls.Raw, ":") && (key != "content" || calls.Get(`#(type=="tool_use")`).Exists()) {
			return calls
		}
	}
	return gjson.Result{}
}

func hasCalls(message gjson.Result) bool {
	return callsIn(message).Exists() || look.IsCalls(contentOf(message).Str)
}

// contentOf returns the text of a message, or its list of parts if several of those have a text.
func contentOf(message gjson.Result) gjson.Result {
	content := message.Get("content")
	if !content.Exists() {
		return message.Get("value")
	}
	texts := slices.DeleteFunc(membersOf(content), func(part member) bool { return !part.value.Get("text").Exists() })
	if len(texts) == 1 {
		return texts[0].value.Get("text")
	}
	return content
}

func wordsOf(content gjson.Result) string {
	if content.IsArray() {
		content = content.Get("#.text")
	}
	return textOf(content)
}

// IsFrame reports whether a field has the frame of a chat.
func IsFrame(field corpora.Field) bool {
	return field.Key == FrameKey && strings.HasPrefix(field.JSON, `{"`)
}

// FillFrame returns the members of a frame, as JSON without the braces, and says which parts they hold. The parts are given
// as JSON strings. If the meaning is JSON itself, nested has it.
func FillFrame(frame, text, meaning, nested string) (members string, hasText, hasMeaning bool) {
	filler := strings.NewReplacer(textHole, text, meaningHole, meaning, jsonHole, cmp.Or(nested, meaning))
	hasMeaning = strings.Contains(frame, meaningHole) || strings.Contains(frame, jsonHole)
	return filler.Replace(frame[1 : len(frame)-1]), strings.Contains(frame, textHole), hasMeaning
}

// IsContext reports whether a field only repeats messages of a frame.
func IsContext(key, value string) bool {
	return strings.HasSuffix(key, "context") && member{key, gjson.Parse(value)}.isMessages()
}

// FrameForNewPair returns a frame without what followed from its own text: the tools' results, the later messages, and any words beside the calls.
func FrameForNewPair(frame string) string {
	isPast := false // whether the message with the text has gone by
	var prune func(list gjson.Result) string
	prune = func(list gjson.Result) string {
		var kept []string
		for _, item := range membersOf(list) {
			message := item.value.Raw
			switch {
			case item.isArray() && !isPast:
				kept = append(kept, prune(item.value))
			case strings.Contains(message, jsonHole) && item.value.Get("content").Str != "":
				kept = append(kept, withHole(message, gjson.Get(message, "content"), "null"))
			case !isPast, strings.Contains(message, jsonHole), strings.Contains(message, meaningHole):
				kept = append(kept, message)
			}
			isPast = isPast || strings.Contains(message, textHole)
		}
		return "[" + strings.Join(kept, ", ") + "]"
	}
	lists := membersOf(gjson.Parse(frame))
	for i := range lists {
		lists[i].value.Raw = prune(lists[i].value)
	}
	return objectOf(lists).Raw
}

package repl

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/shlex"
)

// splitWords reads arguments as a Unix shell does: quotes, ~, variables that are set, and patterns that match.
// It differs in keeping the backslashes of a Windows path.
func splitWords(line string) ([]string, error) {
	words, err := shlex.Split(protectBackslashes(line))
	if err != nil {
		return nil, errors.New("a quote is never closed")
	}
	var args []string
	for _, word := range words {
		word = expandPath(word)
		paths, _ := filepath.Glob(word)
		if len(paths) > 0 && strings.ContainsAny(word, "*?[") {
			args = append(args, paths...)
		} else {
			args = append(args, word)
		}
	}
	return args, nil
}

// protectBackslashes doubles each backslash that should stand for itself, where a shell would drop it.
func protectBackslashes(line string) string {
	var protected []byte
	var quote byte // the one that is open, if any
	for i := 0; i < len(line); i++ {
		protected = append(protected, line[i])
		switch c := line[i]; {
		case c == '\\' && quote != '\'':
			if isEscape(line[:i], line[i+1:], quote != 0) {
				i++
			}
			protected = append(protected, line[i]) // the escaped character, or else the backslash again
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		}
	}
	return string(protected)
}

// isEscape reports whether a backslash between two texts, in double quotes or in none, escapes the next character.
func isEscape(before, after string, quoted bool) bool {
	escapable := `"' `
	if quoted {
		escapable = `"$`
	}
	// The two backslashes that start a path such as \\server\share are both kept.
	if before != "" && !strings.ContainsAny(before[len(before)-1:], " \t\"=") {
		escapable += `\`
	}
	return after != "" && strings.Contains(escapable, after[:1])
}

// expandPath replaces a leading ~ or $NAME. Anywhere else, $name is a query's parameter.
func expandPath(word string) string {
	first, _, _ := strings.Cut(filepath.ToSlash(word), "/")
	var folder string
	if first == "~" {
		folder, _ = os.UserHomeDir()
	} else if name, ok := strings.CutPrefix(first, "$"); ok {
		folder = os.Getenv(name)
	}
	if folder == "" {
		return word
	}
	return folder + word[len(first):]
}

func onePath(line string) (string, error) {
	words, err := splitWords(line)
	if err != nil {
		return "", err
	}
	if len(words) != 1 {
		return "", errors.New("expected the name of one file, in quotes if it has spaces")
	}
	return words[0], nil
}

func cutFlag(args, flag string) (rest string, found bool) {
	before, after, found := strings.Cut(" "+args+" ", " "+flag+" ")
	return strings.TrimSpace(before + " " + after), found
}

// splitNames reads names that commas or spaces separate.
func splitNames(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

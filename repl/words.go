package repl

import (
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/shlex"
)

// splitWords reads arguments as a Unix shell does: quotes, ~, variables that are set, and patterns that match.
func splitWords(line string) ([]string, error) {
	words, err := shlex.Split(line)
	if err != nil {
		return nil, errors.New("a quote is never closed")
	}
	var args []string
	for _, word := range words {
		word = expandPath(word)
		if paths, _ := filepath.Glob(word); len(paths) > 0 && strings.ContainsAny(word, "*?[") {
			args = append(args, paths...)
		} else {
			args = append(args, word)
		}
	}
	return args, nil
}

// expandPath replaces a leading ~ or $NAME. Anywhere else, $name is a query's parameter.
func expandPath(word string) string {
	first, _, _ := strings.Cut(word, "/")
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

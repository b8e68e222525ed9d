package format

import (
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/graft/graft/corpora"
	"github.com/graft/graft/corpora/format/internal/look"
	"github.com/graft/graft/internal/base/jsontext"
)

// hiveNull is the value in the name of the folder whose rows have none.
const hiveNull = "__HIVE_DEFAULT_PARTITION__"

// findPartitions gives each source the columns that its path holds. A table that is saved in
// partitions has a folder such as lang=de for each value of a column, and its files lack that column.
// A key's values are integers if they all are. The folders that all the inputs lie in are no part of the table.
func findPartitions(inputs []Input, sources []source) {
	shared := sharedDepth(inputs)
	hasText := map[string]bool{}
	for i, s := range sources {
		names := pathNames(s.Path)
		for _, folder := range names[min(shared, len(names)-1) : len(names)-1] {
			key, value, ok := strings.Cut(folder, "=")
			if !ok || key == "" || value == hiveNull {
				continue
			}
			key, value = unescaped(key), unescaped(value)
			hasText[key] = hasText[key] || !look.IsInteger(value)
			sources[i].partition = append(sources[i].partition, corpora.Field{Key: key, JSON: value})
		}
	}
	for _, s := range sources {
		for i, column := range s.partition {
			if hasText[column.Key] {
				s.partition[i].JSON = string(jsontext.AppendQuote(nil, norm.NFC.String(column.JSON)))
			}
		}
	}
}

func pathNames(path string) []string {
	return strings.Split(filepath.Clean(path), string(filepath.Separator))
}

// sharedDepth counts the names with which the paths of all the inputs start.
func sharedDepth(inputs []Input) int {
	if len(inputs) == 0 {
		return 0
	}
	shared := pathNames(inputs[0].Path)
	for _, input := range inputs[1:] {
		names := pathNames(input.Path)
		for len(shared) > len(names) || !slices.Equal(shared, names[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
	}
	if slices.Equal(shared, []string{"."}) {
		return 0 // the paths of its files do not start with it
	}
	return len(shared)
}

// unescaped undoes escapes such as %2F. A name that was made without them may have a bare %, and stays as it is.
func unescaped(name string) string {
	if plain, err := url.PathUnescape(name); err == nil {
		return plain
	}
	return name
}

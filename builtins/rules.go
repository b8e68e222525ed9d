package builtins

import (
	"embed"
	"io/fs"
)

//go:embed rules/*.dl
var rules embed.FS

// Rules returns the shipped rule files. The one named R is the file R.dl.
func Rules() fs.FS {
	files, _ := fs.Sub(rules, "rules") // fails only on a malformed path
	return files
}

// Package docs embeds the manual, for the browser's page.
package docs

import "embed"

// Manual has every page and picture.
//
//go:embed *.md *.png
var Manual embed.FS

// Cookbook is the text of cookbook.md, whose questions the page offers.
//
//go:embed cookbook.md
var Cookbook string

package server

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"

	"github.com/graft/graft/docs"
)

const manualPage = `<!DOCTYPE html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<title>graft's manual</title><link rel="icon" href="../icon.svg"><link rel="stylesheet" href="../style.css">
<body class="manual">%s`

// serveManual serves a page of the manual as HTML, under links to the others, or else one of its pictures.
func serveManual(w http.ResponseWriter, r *http.Request) {
	name := r.PathValue("name")
	text, err := docs.Manual.ReadFile(name)
	if err != nil || !strings.HasSuffix(name, ".md") {
		http.ServeFileFS(w, r, docs.Manual, name)
		return
	}
	links := "[graft](../)"
	pages, _ := fs.Glob(docs.Manual, "*.md") // the pattern is valid
	for _, page := range pages {
		links += fmt.Sprintf(" · [%s](%s)", strings.TrimSuffix(page, ".md"), page)
	}
	var body bytes.Buffer
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	_ = markdown.Convert(append([]byte(links+"\n\n"), text...), &body) // a buffer takes every write
	fmt.Fprintf(w, manualPage, &body)
}

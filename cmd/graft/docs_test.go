//go:build unix

package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/graft/graft/internal/base/testenv"
	"github.com/graft/graft/repl"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(console|prolog)\n(.*?)^```$")
	namedFile   = regexp.MustCompile(`^% (\S+\.dl)\n`)
	startsShell = regexp.MustCompile(`^graft( --(samples|(db|in|rules) \S+))*\n$`)
	heredoc     = regexp.MustCompile(`<<'?(\w+)'?`)
	duration    = regexp.MustCompile(`\b[0-9]+(\\?\.[0-9]+)? m?s\b`)
	lineEnd     = regexp.MustCompile(`(?m)[ \t]+$`)

	relativeLink = regexp.MustCompile(`\]\(([\w./#-]+)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)`)
	punctuation  = regexp.MustCompile(`[^\w -]`)
)

// TestDocs runs the console blocks of the README and the docs in a terminal.
//
// The blocks of a page run in order in one folder, which starts empty. A prolog
// block that opens with "% NAME.dl" is saved there. In the output, a line "..."
// stands for any lines, and a time such as "3 ms" for any time.
// "$ graft" starts the REPL, in which lines with its prompts are then typed.
// With GRAFT_UPDATE=1, output that differs is written into the page.
func TestDocs(t *testing.T) {
	for _, page := range manualPages(t) {
		t.Run(strings.TrimSuffix(filepath.Base(page), ".md"), func(t *testing.T) {
			t.Parallel()
			checkPage(t, page)
		})
	}
}

func manualPages(t *testing.T) []string {
	return append(testenv.Glob(t, "../../docs/*.md"), "../../README.md")
}

// TestDocsLinksLeadSomewhere checks that each relative link names a file, and a heading of it if it has a #.
func TestDocsLinksLeadSomewhere(t *testing.T) {
	for _, page := range append(manualPages(t), "../../CHANGELOG.md") {
		for _, link := range relativeLink.FindAllStringSubmatch(readPage(t, page), -1) {
			file, anchor, hasAnchor := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
				continue
			}
			if hasAnchor && !slices.Contains(anchorsOf(readPage(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchorsOf names a page's headings as GitHub does. A second heading "WordNet" is wordnet-1.
func anchorsOf(page string) []string {
	var anchors []string
	seen := map[string]int{}
	for _, title := range heading.FindAllStringSubmatch(page, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(title[1]), "")
		anchor := strings.ReplaceAll(words, " ", "-")
		earlier := seen[anchor]
		seen[anchor]++
		if earlier > 0 {
			anchor += "-" + strconv.Itoa(earlier)
		}
		anchors = append(anchors, anchor)
	}
	return anchors
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

func checkPage(t *testing.T, path string) {
	page := readPage(t, path)
	r := &reader{t: t, dir: t.TempDir()}
	updated := fencedBlock.ReplaceAllStringFunc(page, func(block string) string {
		parts := fencedBlock.FindStringSubmatch(block)
		if parts[1] == "console" {
			return "```console\n" + r.follow(parts[2]) + "```"
		}
		if name := namedFile.FindStringSubmatch(parts[2]); name != nil {
			writeFile(t, filepath.Join(r.dir, name[1]), parts[2])
		}
		return block
	})
	if updated != page {
		writeFile(t, path, updated)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// A reader types the examples of one page.
type reader struct {
	t   *testing.T
	dir string
	// shell is the REPL that the page has started, if any.
	shell *terminal
}

// follow runs a console block, and returns it as it should stand.
func (r *reader) follow(block string) string {
	var result strings.Builder
	for _, step := range stepsOf(block) {
		got := r.perform(step.input)
		if data := os.Getenv("GRAFT_DATA"); data != "" {
			got = strings.ReplaceAll(got, data, "$GRAFT_DATA")
		}
		switch {
		case matches(got, step.output):
		case updating():
			step.output = got
		default:
			r.t.Errorf("%sprints:\n%s\nbut the page says:\n%s", step.input, got, step.output)
		}
		result.WriteString(step.input + step.output)
	}
	return result.String()
}

func (r *reader) perform(input string) string {
	if strings.Contains(input, "$GRAFT_DATA") {
		testenv.Data(r.t)
	}
	command, ok := strings.CutPrefix(input, "$ ")
	switch {
	case ok && startsShell.MatchString(command):
		r.shell = startTerminal(r.t, r.dir, "exec "+command)
		return r.shell.awaitPrompt()
	case strings.HasPrefix(input, repl.Prompt) && r.shell != nil:
		var got string
		for line := range strings.Lines(input) {
			got += r.shell.enter(strings.TrimSuffix(line[len(repl.Prompt):], "\n"))
		}
		return got
	case !ok:
		r.t.Fatalf("expected $, or the prompt of a REPL that the page has started, not %q", input)
	}
	got, err := startTerminal(r.t, r.dir, command).finish()
	if _, exited := errors.AsType[*exec.ExitError](err); exited && !strings.Contains(got, "error:") {
		r.t.Errorf("%s%s%v", input, got, err)
	}
	return got
}

// A step is a command with its prompt, and what it prints.
type step struct{ input, output string }

func stepsOf(block string) []step {
	var steps []step
	for line := range strings.Lines(block) {
		last := len(steps) - 1
		switch {
		case last >= 0 && (continues(steps[last].input) || strings.HasPrefix(line, repl.Continuation)):
			steps[last].input += line
		case last < 0 || strings.HasPrefix(line, "$ ") || strings.HasPrefix(line, repl.Prompt):
			steps = append(steps, step{input: line})
		default:
			steps[last].output += line
		}
	}
	return steps
}

// continues reports whether a shell would ask for another line.
func continues(command string) bool {
	if strings.HasPrefix(command, repl.Prompt) {
		return false
	}
	if end := heredoc.FindStringSubmatch(command); end != nil {
		return !strings.HasSuffix(command, "\n"+end[1]+"\n")
	}
	_, openQuote := shlex.Split(command)
	return openQuote != nil || strings.HasSuffix(command, "\\\n") || strings.HasSuffix(command, "|\n")
}

func matches(got, want string) bool {
	var pattern strings.Builder
	for line := range strings.Lines(lineEnd.ReplaceAllString(want, "")) {
		if line == "...\n" {
			pattern.WriteString(`(?:.*\n)*`)
		} else {
			pattern.WriteString(duration.ReplaceAllLiteralString(regexp.QuoteMeta(line), `[0-9.]+ m?s`))
		}
	}
	return regexp.MustCompile(`\A` + pattern.String() + `\z`).MatchString(lineEnd.ReplaceAllString(got, ""))
}

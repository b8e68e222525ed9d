package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// buildWithCRLF builds graft as if every embedded file had been checked out with CRLF line ends.
func buildWithCRLF(t *testing.T) (binary string) {
	const embedded = `{{if and .Module .Module.Main}}{{range .EmbedFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", embedded).Output()
	if err != nil || len(listing) == 0 {
		t.Fatalf("no embedded files are listed: %v", err)
	}
	dir, copies := t.TempDir(), map[string]string{}
	for line := range strings.Lines(string(listing)) {
		path := filepath.Clean(strings.TrimSpace(line))
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		copies[path] = filepath.Join(dir, strconv.Itoa(len(copies)))
		writeFile(t, copies[path], strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace(string(text)))
	}
	overlay, err := json.Marshal(map[string]any{"Replace": copies})
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(dir, "overlay.json"), string(overlay))
	binary = filepath.Join(dir, "graft.exe")
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", filepath.Join(dir, "overlay.json"), "-o", binary).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return binary
}

func TestACheckoutWithCRLFBuildsTheSameGraft(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a binary")
	}
	withCRLF, dir := buildWithCRLF(t), t.TempDir()
	for _, entry := range []string{
		".run examples.dl",
		".rules ellipsis",
		".help language",
		".use ellipsis\n.help vpe",
		".export geo -f jsonl",
		".export pmb -f jsonl",
		"span(N, From, To).",
		".corpus a sample(amr).\nspan(N, From, To).",
		".augment vpe_augment --in pmb --sample 20",
	} {
		output := func(binary string) []byte {
			cmd := exec.CommandContext(t.Context(), binary, "--samples")
			cmd.Dir = dir
			cmd.Stdin = strings.NewReader(entry + "\n")
			stdout, err := cmd.Output()
			if err != nil || len(stdout) == 0 {
				t.Errorf("%s: %s gave no output, or failed: %v", entry, binary, err)
			}
			return stdout
		}
		if got, want := output(withCRLF), output("graft"); !bytes.Equal(got, want) {
			t.Errorf("%s: got\n%s\nwant\n%s", entry, got, want)
		}
	}
}

package graft_test

import (
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"
)

// TestImportsRunOneWay holds the code to the table in docs/architecture.md.
func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/graft/graft"
	page, err := os.ReadFile("docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := map[string]int{}
	for i, line := range strings.Split(string(page), "\n") {
		cells := strings.Split(line, "|")
		if strings.HasPrefix(line, "| `") {
			for name := range strings.SplitSeq(cells[1], ",") {
				rows[path.Join(module, strings.Trim(name, " `"))] = i
			}
		}
	}
	rowOf := func(pkg string) int {
		if pkg == module {
			return rows[module+"/graft"]
		}
		for name := pkg; name != module; name = path.Dir(name) {
			if row, ok := rows[name]; ok {
				return row
			}
		}
		t.Fatalf("the table lacks %s", pkg)
		return 0
	}

	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if strings.HasPrefix(imported, module) && rowOf(imported) < rowOf(names[0]) {
				t.Errorf("%s imports %s, which is above it", names[0], imported)
			}
		}
	}
}

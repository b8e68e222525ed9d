//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

const accentedCorpus = "Zoë trinkt.\tfemale.n.02 Name \"Zoë\" drink.v.01 Agent -1 Patient +1 café_au_lait.n.01\n" +
	"Émile liest.\tmale.n.02 Name \"Émile\" read.v.01 Agent -1\n" +
	"山田さん\tperson.n.01 Name \"山田\"\n"

// startShell starts the REPL in a folder that has a store with the corpus démo.
func startShell(t *testing.T, env ...string) (*terminal, string) {
	t.Parallel()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "données.tsv"), accentedCorpus)
	graftIn(t, dir, "load", "démo", "données.tsv")
	term := startTerminal(t, dir, "exec graft", env...)
	contains(t, term.awaitPrompt(), "graft.db: démo (3 documents)")
	return term, dir
}

func graftIn(t *testing.T, dir string, args ...string) {
	t.Helper()
	cmd := exec.Command("graft", append(args, "--db", "graft.db")...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("graft %v: %v\n%s", args, err, output)
	}
}

func contains(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func (term *terminal) awaitText(text string) string {
	term.t.Helper()
	return term.await(func(shown string) bool { return strings.Contains(shown, text) })
}

func TestShellCompletes(t *testing.T) {
	term, _ := startShell(t)
	for keys, line := range map[string]string{
		"concep\t(_, _, café\t, _, _).":         "concept(_, _, café_au_lait, _, _).",
		"constant(N, \"Na\t, \"É\t).":           `constant(N, "Name", "Émile").`,
		"constant(N, _, '山\t).":                 "constant(N, _, '山田').",
		"constant(N, _, \"E\u0301m\t).":         "constant(N, _, \"E\u0301mile\").",
		"X = \"éé\t\", not role(_, \"Pa\t, X).": `X = "éé", not role(_, "Patient", X).`,
		".sche\tin_b\t":                         ".schema in_box",
		".in dé\t":                              ".in démo",
		".format conc\t":                        ".format concordance",
		".use ellipsis_re\t":                    ".use ellipsis_report",
		".load démo donné\t --repl\t":           ".load démo données.tsv --replace",
	} {
		term.press(keys + "\r")
		if got := term.awaitPrompt(); !strings.HasPrefix(got, "graft> "+line+"\n") || strings.Contains(got, "error") {
			t.Errorf("%q gave:\n%s", keys, got)
		}
	}
	term.enter(".format")
	term.enter("my_verb(V) :- concept(V, _,")
	term.press("dr\t, v, _).\r")
	contains(t, term.awaitPrompt(), "drink, v, _).", "my_verb/1 has 1 clause")
	contains(t, term.enter("my_v\tV)."), "drink.v.01")
}

func TestShellPointsOutAMissingDot(t *testing.T) {
	term, _ := startShell(t)
	contains(t, term.enter("show démo 1"), "start with a dot: .show")
}

func TestShellTakesAPaste(t *testing.T) {
	term, _ := startShell(t)
	const rule = "% Who acts.\ractor(Name) :-\r\trole(_, \"Agent\", X), % a\tcomment\r\tconstant(X, _, Name).\r"
	term.press(rule + "actor(Name).\r")
	// Each line has its prompt, and the last must not be taken for the end of the next reply.
	answered := func(shown string) bool { return strings.Contains(shown, "2 rows") && prompt.MatchString(shown) }
	contains(t, term.await(answered), "Zoë", "Émile")
	contains(t, term.enter(".listing"), strings.ReplaceAll(rule, "\r", "\n"))

	// Where the terminal marks a paste, even a tab after a word is kept.
	term.enter("\x1b[200~tabbed(\"a\tb\") :- not\ttext(_, x).\x1b[201~")
	contains(t, term.enter("tabbed(X)."), "a␉b")
}

func TestShellRecallsWholeStatements(t *testing.T) {
	const up = "\x1b[A"
	term, dir := startShell(t)
	term.enter("text(D, T), % the comment ends here")
	contains(t, term.enter(`starts_with(T, "Zo").`), "1 row")
	term.enter("X = 1.")
	contains(t, term.enter(up+up), "Zoë trinkt.", "1 row")

	// An entry that starts with a recalled line is kept whole too.
	term.enter(up + up + "\x7f,")
	contains(t, term.enter("Y = X + 41."), "42")
	contains(t, term.enter(up), "42")
	term.press("\x04")
	if rest, err := term.finish(); err != nil {
		t.Fatalf("Ctrl-D gave %v after:\n%s", err, rest)
	}
	if info, err := os.Stat(filepath.Join(dir, ".graft_history")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the history is not private: %v, %v", info, err)
	}

	again := startTerminal(t, dir, "exec graft")
	again.awaitPrompt()
	contains(t, again.enter(up+up), "Zoë trinkt.", "1 row")
}

func TestShellSurvivesCtrlC(t *testing.T) {
	term, _ := startShell(t)
	term.enter("kept(yes).")
	term.enter("text(D,")
	term.press("half a line\x03")
	term.awaitPrompt()

	term.press("between(1, 100000000, X), between(1, 100000000, Y), X * Y < 0.\r")
	term.awaitText("evaluating")
	term.press("\x03")
	term.awaitText("error: interrupted\ngraft> ")
	contains(t, term.enter("kept(X)."), "yes")
}

func TestShellEditingKeys(t *testing.T) {
	term, _ := startShell(t)
	term.enter("kept(yes).")
	for name, keys := range map[string]struct{ home, end, del string }{
		"xterm":             {"\x1b[H", "\x1b[F", "\x1b[3~"},
		"xterm, keypad":     {"\x1bOH", "\x1bOF", "\x1b[3~"},
		"xterm, with Ctrl":  {"\x1b[1;5H", "\x1b[1;5F", "\x1b[3;5~"},
		"tmux, screen, VT":  {"\x1b[1~", "\x1b[4~", "\x1b[3~"},
		"rxvt":              {"\x1b[7~", "\x1b[8~", "\x1b[3~"},
		"rxvt, with a mode": {"\x1b[7^", "\x1b[8$", "\x1b[3@"},
	} {
		// Delete comes on an empty line, on a letter and at the end of the line.
		term.press(keys.del + "ééept(X" + keys.home + keys.del + keys.del + "k" + keys.end + keys.del + ").\r")
		if got := term.awaitPrompt(); !strings.HasPrefix(got, "graft> kept(X).\n") || !strings.Contains(got, "yes") {
			t.Fatalf("the keys of %s gave:\n%s", name, got)
		}
	}
}

func TestSignalLeavesTheTerminalAsItWas(t *testing.T) {
	for name, signal := range map[string]syscall.Signal{"TERM": syscall.SIGTERM, "HUP": syscall.SIGHUP} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			term := startTerminal(t, dir, `stty -g >before; sh -c 'echo $$ >pid; exec graft'; echo "exit $?"; stty -g | cmp - before`)
			term.awaitPrompt()
			text, _ := os.ReadFile(filepath.Join(dir, "pid"))
			pid, err := strconv.Atoi(strings.TrimSpace(string(text)))
			if err != nil {
				t.Fatal(err)
			}
			if err := syscall.Kill(pid, signal); err != nil {
				t.Fatal(err)
			}
			got, err := term.finish()
			contains(t, got, fmt.Sprint("exit ", 128+int(signal)))
			if err != nil {
				t.Errorf("the terminal's settings have changed:\n%s", got)
			}
		})
	}
}

func TestShellKeepsEditsFromBothSides(t *testing.T) {
	term, dir := startShell(t)
	path := filepath.Join(dir, "mine.dl")
	term.enter("p(1).")
	contains(t, term.enter(".save mine.dl"), "Saved")
	term.enter("p(2).")
	term.enter("typed(1).")
	writeFile(t, path, "p(1).\nedited(1).\n")
	contains(t, term.enter(".save"), "mine.dl has changed")
	contains(t, term.enter(".reload"), ".undo brings it back", "p(2).")
	contains(t, term.enter(".save"), "Saved")
	saved, _ := os.ReadFile(path)
	contains(t, string(saved), "edited(1).", "typed(1).")
}

func TestIdleShellHoldsNoLock(t *testing.T) {
	term, dir := startShell(t)
	term.press("doc(_, d\t, _).\r") // completion reads the store too
	term.awaitPrompt()
	contains(t, term.enter("doc(_, Corpus, _)."), "1 row")
	graftIn(t, dir, "load", "second", "données.tsv")
	contains(t, term.enter("doc(_, Corpus, _)."), "second", "2 rows")
}

func TestShellLetsRulesComeInAnyOrder(t *testing.T) {
	term, _ := startShell(t)
	term.enter("even(0).")
	contains(t, term.enter("even(N + 1) :- odd(N), N < 4."), "waits for odd/1")
	term.enter("odd(N + 1) :- even(N).")
	contains(t, term.enter("even(N)."), "3 rows")

	contains(t, term.enter("verb(V) :- concpet(V, _, _, v, _)."), "did you mean concept?")
	term.enter("orphan(X) :- never_defined(X).")
	contains(t, term.enter("even(N)."), "unknown predicate never_defined/1", "dropped 1 statement")
	contains(t, term.enter("even(N)."), "3 rows")
}

func TestTerminalCutsAndColours(t *testing.T) {
	term, dir := startShell(t, "NO_COLOR=")
	term.press("between(1, 1000, N).\r")
	contains(t, term.awaitText("1,000 rows in"), "the first 40 of 1,000 rows", "\x1b[1mN")

	plain, err := startTerminal(t, dir, `graft query 'between(1, 1000, N)' --rows 0; graft query 'between(1, 1000, N)' -f table | wc -l`).finish()
	if err != nil || strings.Contains(plain, "\x1b") {
		t.Errorf("with NO_COLOR: %v, %q", err, plain)
	}
	contains(t, plain, "\n1000\n", "1002\n")
}

func TestClosedPipeEndsQuietly(t *testing.T) {
	t.Parallel()
	got, err := startTerminal(t, t.TempDir(), `(graft query 'between(1, 500000, N)'; echo "exit $?" >&2) | head -1 >first`).finish()
	if got != "exit 0\n" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestTimeoutEndsABlockedCommand(t *testing.T) {
	t.Parallel()
	got, err := startTerminal(t, t.TempDir(), "exec graft load typed - --timeout 10ms").finish()
	if err == nil || !strings.Contains(got, "timed out") {
		t.Errorf("got %q, %v", got, err)
	}
}

package server

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/graft/graft"
	"github.com/graft/graft/docs"
	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// TestMain lets the test binary stand in for graft as a worker.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "worker" {
		m.Run()
	} else if !Work(context.Background(), os.Stdin, os.Stdout, os.Stderr) {
		os.Exit(1)
	}
}

// Queries that would run for hours, with a corpus in use. The first takes no memory.
const (
	endless = "doc(_, _, _), between(1, 10000, A), between(1, 10000, B), between(1, 10000, C), (A + B + C) mod 7 = 9"
	greedy  = "doc(D, _, _), between(1, 1000000, A), between(1, 1000000, B)"
)

type site struct {
	*testing.T
	Config
	address, secret string
}

// start serves the samples, unless adjust says otherwise.
func start(t *testing.T, adjust ...func(*Config)) site {
	self, err := os.Executable()
	check(t, err)
	config := Config{Store: filepath.Join(t.TempDir(), "graft.db"), Timeout: time.Hour, MaxMemory: 64 << 20, Worker: []string{self, "worker"}}
	for _, f := range adjust {
		f(&config)
	}
	listener, err := Listen(t.Context(), 0)
	check(t, err)
	secret := rand.Text()
	go func() { _ = Serve(t.Context(), listener, secret, config) }()
	return site{t, config, "http://" + listener.Addr().String(), secret}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// send returns the status and body of the reply, or 0 and the error.
func (s site) send(ctx context.Context, action string, body any, adjust ...func(*http.Request)) (int, string) {
	text, _ := json.Marshal(body)
	r, _ := http.NewRequestWithContext(ctx, http.MethodPost, s.address+"/api/"+action, bytes.NewReader(text))
	r.Header.Set("Authorization", "Bearer "+s.secret)
	for _, f := range adjust {
		f(r)
	}
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	reply, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(reply)
}

func (s site) answer(r request) table {
	var tables []table
	status, reply := s.send(s.Context(), "answer", r)
	if status != http.StatusOK || json.Unmarshal([]byte(reply), &tables) != nil {
		s.Errorf("%s: %d %s", r.Goal, status, reply)
		return table{}
	}
	return tables[0]
}

func (s site) wantRefusal(action string, body any, want string, adjust ...func(*http.Request)) {
	s.Helper()
	if status, reply := s.send(s.Context(), action, body, adjust...); status < 400 || !strings.Contains(reply, want) {
		s.Errorf("%s %+v: got %d %s, want a refusal with %q", action, body, status, reply, want)
	}
}

// load adds a corpus of three documents to the store, from outside the workers' processes.
func (s site) load(name string) error {
	form := command.Named("load").New()
	if err := form.SetArguments(name, "-"); err != nil {
		return err
	}
	_, err := form.Run(s.Context(), command.Env{Store: s.Store, Stdin: strings.NewReader("one\tanswer(a)\ntwo\tanswer(b)\nthree\tanswer(c)\n")})
	return err
}

func TestOnlyItsOwnPageIsAnswered(t *testing.T) {
	s := start(t)
	if !strings.HasPrefix(s.address, "http://127.0.0.1:") {
		t.Errorf("it listens at %s", s.address)
	}
	for _, host := range []string{"site.example", "127.0.0.1.example", "localhost.example:80"} {
		s.wantRefusal("catalogue", request{}, "only at", func(r *http.Request) { r.Host = host })
	}
	for _, origin := range []string{"http://site.example", "null", "http://127.0.0.1:1", s.address + ".example"} {
		s.wantRefusal("catalogue", request{}, "its own page", func(r *http.Request) { r.Header.Set("Origin", origin) })
	}
	if status, reply := s.send(t.Context(), "catalogue", request{}, func(r *http.Request) { r.Header.Set("Origin", s.address) }); status != http.StatusOK {
		t.Errorf("its own origin: %d %s", status, reply)
	}
	page, err := http.Get(s.address)
	check(t, err)
	defer page.Body.Close()
	if got := page.Header.Get("Content-Security-Policy"); !strings.Contains(got, "script-src 'self';") {
		t.Errorf("the policy is %q", got)
	}
}

func TestEveryActionNeedsTheSecret(t *testing.T) {
	s, other := start(t), start(t)
	for action := range actions {
		for _, header := range []string{"", "Bearer ", "Bearer " + s.secret[:len(s.secret)-1], "Bearer " + other.secret} {
			s.wantRefusal(action, request{Goal: "text(_, Text)"}, "lacks the server's token", func(r *http.Request) { r.Header.Set("Authorization", header) })
		}
	}
	page, err := http.Get(s.address + "/?token=" + s.secret)
	check(t, err)
	defer page.Body.Close()
	if page.StatusCode != http.StatusOK || len(page.Cookies()) > 0 {
		t.Errorf("the page has the status %s and the cookies %v", page.Status, page.Cookies())
	}
}

func TestNoRequestReachesAFile(t *testing.T) {
	s, folder := start(t), t.TempDir()
	rules, pairs := filepath.Join(folder, "own.dl"), filepath.Join(folder, "own.tsv")
	check(t, os.WriteFile(rules, []byte("p(1).\n"), 0o600))
	check(t, os.WriteFile(pairs, []byte("what ?\tanswer(all)\n"), 0o600))
	for _, action := range []string{"answer", "why", "download", "predicates"} {
		for _, r := range []request{
			{Shipped: rules},
			{Rules: fmt.Sprintf(".use %q.", rules)},
			{Rules: fmt.Sprintf(".input p/2 %q.", pairs)},
			{Rules: fmt.Sprintf(".corpus own %q.", pairs)},
		} {
			r.Goal = "X = 1"
			r.Format = render.TSV
			s.wantRefusal(action, r, "may not read files")
		}
	}
	s.wantRefusal("answer", request{Goal: "p(X, Y)", Rules: fmt.Sprintf(".param path %q. .input p/2 $path.", pairs)}, "")
	for _, name := range []string{"output", "Store", "set"} {
		s.wantRefusal("download", map[string]string{"goal": "X = 1", "format": "tsv", name: filepath.Join(folder, "new")}, "unknown field")
	}
	for _, action := range []string{"load", "drop", "export"} {
		s.wantRefusal(action, request{}, "not found")
	}
	s.wantRefusal("answer", request{Goal: strings.Repeat(" ", maxRequest)}, "too large")
	if _, err := os.Stat(s.Store); err == nil {
		t.Error("the server made a store")
	}
}

func TestLimitsStopAQuery(t *testing.T) {
	start(t).wantRefusal("answer", request{Goal: greedy}, "memory limit")
	start(t, func(c *Config) { c.Timeout = 200 * time.Millisecond }).wantRefusal("answer", request{Goal: endless}, "stopped after 200ms")
}

// A load fails if any reader keeps the store, so its success shows that the query has ended.
func TestAQueryEndsWithItsPageAndLeavesNoLock(t *testing.T) {
	s := start(t)
	check(t, s.load("first"))
	ctx, closePage := context.WithTimeout(t.Context(), time.Second)
	defer closePage()
	if status, reply := s.send(ctx, "answer", request{Goal: endless}); status != 0 {
		t.Fatalf("the endless query ended: %s", reply)
	}
	check(t, s.load("second"))
	if got := s.answer(request{Goal: "doc(D, _, _)"}).Total; got != 6 {
		t.Errorf("got %d documents after the second load", got)
	}
}

func TestAWorkerEndsWithItsServer(t *testing.T) {
	text, err := json.Marshal(job{onSamples, "answer", request{Goal: endless}})
	check(t, err)
	var complaint strings.Builder
	if Work(t.Context(), bytes.NewReader(text), io.Discard, &complaint) || !strings.Contains(complaint.String(), "cancel") {
		t.Errorf("got %q", complaint.String())
	}
}

func TestManyClientsBesideALoadAndARunaway(t *testing.T) {
	s := start(t)
	check(t, s.load("first"))
	var all sync.WaitGroup
	all.Go(func() { s.wantRefusal("answer", request{Goal: greedy}, "memory limit") })
	all.Go(func() {
		if err := s.load("second"); err != nil {
			t.Error(err)
		}
	})
	for client := 1; client <= 20; client++ {
		all.Go(func() {
			if got := s.answer(request{Goal: fmt.Sprintf("doc(D, first, _), between(1, %d, N)", client)}).Total; got != 3*client {
				t.Errorf("client %d got %d rows", client, got)
			}
		})
	}
	all.Wait()
}

var onSamples = Config{Store: "none", UseSamples: true, MaxMemory: 1 << 30}

// inProcess answers on the samples without a server.
func inProcess(t *testing.T, r request) table {
	t.Helper()
	tables, err := job{Config: onSamples, Request: r}.answer(t.Context())
	if err != nil {
		t.Fatalf("%s: %v", r.Goal, err)
	}
	return tables[0]
}

func TestABarHasAsManyMatchesAsItCounts(t *testing.T) {
	for _, goal := range []string{
		"concept(V, _, Verb, v, _) select Verb, count(V) as N",
		"token(_D, _I, Word) select string_upper(string_lower(Word)) as Upper, count(*) as N",
		"token(D, I, _) select I mod 3 + 1 as Third, count(I) as N",
		"token(D, I, _) select D, count(I) as N",
		"token(D, I, _) select I / 4.0 as Quarter, count(I) as N",
		"subterm(_N, Term), not child(_N, 1, _M) select Term, count(*) as N % a comment",
		"(role(_V, Label, _X) ; constant(_V, Label, _)) select [Label, a] as Pair, count(*) as N",
		"concept(V, _, _, v, _), Roles = list { L : role(V, L, _) } select Roles, count(V) as N",
		"meaning(D, M) select M, count(D) as N",
	} {
		counts := inProcess(t, request{Goal: goal})
		if counts.BarColumn != 1 || len(counts.Rows) == 0 {
			t.Fatalf("%s: %d rows have bars of column %d", goal, len(counts.Rows), counts.BarColumn)
		}
		for _, row := range counts.Rows[:min(len(counts.Rows), 8)] {
			if got := inProcess(t, request{Goal: row.Matches}).Total; strconv.Itoa(got) != row.Cells[1] {
				t.Errorf("%s has %d rows, but its bar is %v", row.Matches, got, row.Cells)
			}
		}
	}
}

func TestWhyExplainsJustItsRow(t *testing.T) {
	row := inProcess(t, request{Goal: "concept(V, _, Verb, v, _)"}).Rows[5]
	got, err := job{Config: onSamples, Request: request{Goal: row.Matches}}.why(t.Context())
	if err != nil || !strings.HasPrefix(got, "concept("+row.Cells[0]) || strings.Count(got, "\n") != 1 {
		t.Errorf("for %v got %q, %v", row.Cells, got, err)
	}
}

func TestEveryOfferOfANodeIsAQuery(t *testing.T) {
	for _, goal := range []string{"node(N, _, stateid) limit 1", "concept(N, _, like, v, _) limit 1"} {
		nodes := inProcess(t, request{Goal: goal}).Rows[0].Figures[0].Nodes
		if len(nodes) == 0 {
			t.Errorf("%s: the figure has no nodes", goal)
		}
		for _, node := range nodes {
			if len(node.Offers) == 0 {
				t.Errorf("%s offers nothing", node.Label)
			}
			for i, offer := range node.Offers {
				if inProcess(t, request{Goal: offer.Goal}).Total == 0 && i == 0 {
					t.Errorf("%s does not find %s itself", offer.Goal, node.Label)
				}
			}
		}
	}
}

func TestTheCookbooksQuestionsRun(t *testing.T) {
	questions := questionsIn(docs.Cookbook)
	if titles := strings.Count(docs.Cookbook, "\n### "); len(questions) < titles*3/4 {
		t.Errorf("only %d of %d titles are offered", len(questions), titles)
	}
	if !slices.ContainsFunc(questions, func(q question) bool { return strings.Contains(q.Rules, ":-") }) {
		t.Error("no question has rules")
	}
	for _, q := range questions {
		program, err := graft.Compile(graft.NoFiles(), graft.RuleText(q.Title, q.Rules))
		if err == nil {
			_, err = program.Prepare(q.Goal)
		}
		if err != nil {
			t.Errorf("%s: %v", q.Title, err)
		}
	}
}

func TestEveryFormatDownloads(t *testing.T) {
	s := start(t)
	for _, format := range render.Formats() {
		r := request{Goal: "concept(V, _, like, v, Sense)", Format: render.Format(format)}
		if status, reply := s.send(t.Context(), "download", r); status != http.StatusOK || reply == "" {
			t.Errorf("%s: %d %s", format, status, reply)
		}
	}
	s.wantRefusal("download", request{Goal: "X = 1", Format: "pdf"}, "no format")
}

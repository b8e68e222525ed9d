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
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/graft/graft/internal/front/command"
	"github.com/graft/graft/internal/front/render"
)

// TestMain lets the test binary stand in for graft as a worker.
func TestMain(m *testing.M) {
	if os.Args[len(os.Args)-1] != "worker" {
		m.Run()
	} else if Work(context.Background(), os.Stdin, os.Stdout) != nil {
		os.Exit(1)
	}
}

// Queries that would run for hours, with a corpus in use. The first takes no memory.
const (
	endless = "doc(_, _, _), between(1, 10000, A), between(1, 10000, B), between(1, 10000, C), (A + B + C) mod 7 = 9"
	greedy  = "doc(D, _, _), between(1, 1000000, A), between(1, 1000000, B)"
)

type running struct {
	*testing.T
	Config
	address, secret string
}

// start serves the samples, unless adjust says otherwise.
func start(t *testing.T, adjust ...func(*Config)) running {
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
	return running{t, config, "http://" + listener.Addr().String(), secret}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// send returns the status and body of the reply, or 0 and the error.
func (s running) send(ctx context.Context, action string, body any, adjust ...func(*http.Request)) (int, string) {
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

func (s running) answer(r request) table {
	var tables []table
	status, reply := s.send(s.Context(), "answer", r)
	if status != http.StatusOK || json.Unmarshal([]byte(reply), &tables) != nil {
		s.Errorf("%s: %d %s", r.Goal, status, reply)
		return table{}
	}
	return tables[0]
}

func (s running) wantRefusal(action string, body any, want string, adjust ...func(*http.Request)) {
	s.Helper()
	if status, reply := s.send(s.Context(), action, body, adjust...); status < 400 || !strings.Contains(reply, want) {
		s.Errorf("%s %+v: got %d %s, want a refusal with %q", action, body, status, reply, want)
	}
}

// load adds a corpus of three documents to the store, from outside the workers' processes.
func (s running) load(name string) error {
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

func TestAProxyIsAnsweredOnlyIfItIsTrusted(t *testing.T) {
	through := func(host, origin string) func(*http.Request) {
		return func(r *http.Request) {
			r.Host = host
			r.Header.Set("Origin", origin)
		}
	}
	closed := start(t)
	closed.wantRefusal("catalogue", request{}, "--trust-host", through("hub.example", "https://hub.example"))
	closed.wantRefusal("catalogue", request{}, "--trust-host", through("localhost:4723", "https://hub.example"))

	s := start(t, func(c *Config) { c.TrustedHosts, c.Prefix = []string{"hub.example"}, "/user/ann" })
	s.wantRefusal("catalogue", request{}, "not found")
	s.address += "/user/ann"
	for host, origin := range map[string]string{
		"HUB.example:8443": "https://hub.example:8443", "localhost:4723": "https://hub.example", "[::1]:4723": "http://[::1]:4723",
	} {
		if status, reply := s.send(t.Context(), "catalogue", request{}, through(host, origin)); status != http.StatusOK {
			t.Errorf("%s from %s: %d %s", host, origin, status, reply)
		}
	}
	s.wantRefusal("catalogue", request{}, "only at", through("hub.example.example", "https://hub.example"))
	s.wantRefusal("catalogue", request{}, "its own page", through("hub.example", "https://other.example"))
	s.secret = ""
	s.wantRefusal("catalogue", request{}, "token", through("hub.example", "https://hub.example"))
}

func TestHostsAndPrefixesAreChecked(t *testing.T) {
	for given, want := range map[string]string{"Hub.example": "hub.example", "https://hub.example:8443/user": "hub.example", "": "", "*": "", "a b": ""} {
		if got, err := CleanHost(given); got != want || (err == nil) != (want != "") {
			t.Errorf("the host %q gives %q, %v", given, got, err)
		}
	}
	for given, want := range map[string]string{"": "", "/": "", "user/a@b.c/": "/user/a@b.c", "//a/../b": "/b"} {
		if got, err := CleanPrefix(given); got != want || err != nil {
			t.Errorf("the prefix %q gives %q, %v", given, got, err)
		}
	}
	if _, err := CleanPrefix("/{user}"); err == nil {
		t.Error("a prefix may have a wildcard")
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
	for _, action := range []string{"comparison", "pair"} {
		s.wantRefusal(action, request{pairing: pairing{pairs, pairs}}, "no corpus")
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

func TestAReplyIsForgottenOnceTheStoreChanges(t *testing.T) {
	s := start(t)
	for _, step := range [][2]string{{"first", "null"}, {"second", `"predicted":"second"`}} {
		check(t, s.load(step[0]))
		for range 2 {
			if _, reply := s.send(t.Context(), "pairings", request{}); !strings.Contains(reply, step[1]) {
				t.Errorf("after loading %s, the pairings are %s", step[0], reply)
			}
		}
	}
}

func TestAWorkerEndsWithItsServer(t *testing.T) {
	text, err := json.Marshal(job{Config: onSamples, Action: "answer", Request: request{Goal: endless}})
	check(t, err)
	var reply strings.Builder
	check(t, Work(t.Context(), bytes.NewReader(text), &reply))
	if !strings.Contains(reply.String(), "cancel") {
		t.Errorf("got %q", reply.String())
	}
}

// A load fails if any reader keeps the store.
func TestAWorkerThatWaitsHoldsNoLock(t *testing.T) {
	s := start(t)
	check(t, s.load("first"))
	for action := range actions {
		for _, goal := range []string{"doc(D, _, _)", "mistaken("} {
			s.send(t.Context(), action, request{Goal: goal, Text: "one", Format: render.CSV})
		}
	}
	check(t, s.load("second"))
}

func TestAWorkerServesAgainUnlessItHasDied(t *testing.T) {
	c := newCrew(t.Context(), start(t).Worker)
	first, err := c.hire()
	check(t, err)
	for _, goal := range []string{"doc(D, _, _)", "mistaken(", "doc(D, _, _)"} {
		_, failed, err := first.exchange(job{Config: onSamples, Action: "answer", Request: request{Goal: goal}})
		check(t, err)
		c.release(first)
		if again, _ := c.hire(); again != first || (failed != nil) != (goal == "mistaken(") {
			t.Fatalf("%s gave the failure %v, and the same worker is %v", goal, failed, again == first)
		}
	}
	c.release(first)
	first.stop()
	if next, _ := c.hire(); next == first || next == nil {
		t.Error("a dead worker was not replaced")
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

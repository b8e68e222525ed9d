// Package server is graft in a browser: one embedded page, and the requests that it makes.
//
// The server itself never opens the store or compiles a rule. It hands each request to a worker, which is
// a process that runs [Work] and has no other request meanwhile. The engine's limit of memory is on a whole
// process, so that is what keeps one query from failing for another's appetite. It also means that a query
// can always be stopped at once. A worker that has finished waits for the next request, with warm caches and no lock.
package server

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"golang.org/x/sync/semaphore"
)

//go:embed page
var embedded embed.FS

const (
	// maxWorkers is how many requests are worked on at once. Others wait their turn.
	maxWorkers = 32
	// The limits on a request and on its reply, in bytes.
	maxRequest = 1 << 20
	maxReply   = 512 << 20
)

// A Config says what to serve. The browser can change none of it.
type Config struct {
	// Store is the path of the store. The samples stand in if it does not exist, or if UseSamples is set.
	Store      string
	UseSamples bool
	// Timeout and MaxMemory, which is in bytes, limit each request.
	Timeout   time.Duration
	MaxMemory int64
	// TrustedHosts are the names, beside this machine's own, by which a proxy may present the page.
	TrustedHosts []string
	// Prefix is the path under which the page lies, as [CleanPrefix] returns it.
	Prefix string
	// Worker is the command line of a process that calls [Work] on its standard streams.
	Worker []string
}

// Listen listens on a port of 127.0.0.1, or on any free one for 0.
func Listen(ctx context.Context, port int) (net.Listener, error) {
	return new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
}

// Address returns the address that opens the page, and gives it the secret.
func Address(listener net.Listener, prefix, secret string) string {
	return fmt.Sprintf("http://%s%s/?token=%s", listener.Addr(), prefix, url.QueryEscape(secret))
}

// Serve answers on the listener until ctx is done. Anyone may fetch the page, which is the same
// for every store, but only a request that has the secret is told anything of the corpora.
func Serve(ctx context.Context, listener net.Listener, secret string, config Config) error {
	s := &server{Config: config, secret: secret, workers: semaphore.NewWeighted(maxWorkers), crew: newCrew(ctx, config.Worker)}
	page, err := fs.Sub(embedded, "page")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(page))
	mux.HandleFunc("POST /api/{action}", s.answer)
	mux.HandleFunc("GET /manual/{name}", serveManual)
	prefixed := http.NewServeMux()
	prefixed.Handle(config.Prefix+"/", http.StripPrefix(config.Prefix, mux))
	web := &http.Server{
		Handler:           guard(prefixed, config.TrustedHosts),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

type server struct {
	Config
	secret    string
	workers   *semaphore.Weighted
	crew      crew
	turnstile turnstile
	memo      memo
}

// admits reports whether a request has the secret. That comes in a header and not in a cookie, because a
// browser sends a host's cookies to all of its ports, where another user's program may be listening.
func (s *server) admits(r *http.Request) bool {
	return subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), []byte("Bearer "+s.secret)) == 1
}

func (s *server) answer(w http.ResponseWriter, r *http.Request) {
	if !s.admits(r) {
		refuse(w, http.StatusForbidden, failure{
			Message: "this page lacks the server's token",
			Remedy:  "open the whole address that graft serve printed when it started",
		})
		return
	}
	j := job{Config: s.Config, Action: r.PathValue("action")}
	if actions[j.Action] == nil {
		http.NotFound(w, r)
		return
	}
	decoder := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequest))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&j.Request); err != nil {
		refuse(w, http.StatusBadRequest, failure{Message: "the request cannot be read: " + err.Error()})
		return
	}
	reply, failed := s.memo.recall(j, func() ([]byte, *failure) { return s.delegate(r.Context(), j) })
	if failed != nil {
		refuse(w, http.StatusUnprocessableEntity, *failed)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if j.Action == "download" {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", "attachment")
	}
	_, _ = w.Write(reply) // it fails only if the page has gone
}

func refuse(w http.ResponseWriter, status int, f failure) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(f) // it fails only if the page has gone
}

// delegate runs a job in a worker, which it kills if ctx ends or the time is up first.
// It takes in the whole reply, so that a slow browser does not keep the store locked.
func (s *server) delegate(ctx context.Context, j job) ([]byte, *failure) {
	if err := s.workers.Acquire(ctx, 1); err != nil {
		return nil, failureOf(err)
	}
	defer s.workers.Release(1)
	defer s.turnstile.enter()()
	ctx, cancel := context.WithTimeout(ctx, s.Timeout)
	defer cancel()

	p, err := s.crew.hire()
	if err != nil {
		return nil, &failure{Message: "the query's process failed: " + err.Error()}
	}
	spare := context.AfterFunc(ctx, p.kill)
	reply, failed, err := p.exchange(j)
	if spare() && err == nil {
		s.crew.release(p)
		return reply, failed
	}
	died := p.stop()
	if ctx.Err() == nil {
		return nil, died
	}
	return nil, &failure{
		Message: fmt.Sprintf("the query was stopped after %v", s.Timeout),
		Remedy:  "narrow it, or start graft serve with a longer --timeout",
	}
}

package server

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/graft/graft/internal/base/pattern"
)

// policy lets the page run its own scripts and talk to its own server, and nothing else.
// Pictures have style attributes, and become PNG by way of a blob.
const policy = "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; connect-src 'self'; img-src 'self' blob:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// localHosts are the names that only this machine can have.
var localHosts = []string{"127.0.0.1", "localhost", "::1"}

// guard refuses a request that another site made, whether openly or by pointing a name of its own at 127.0.0.1.
// Any port will do in the Host, since ssh may have forwarded another to ours.
// A proxy may pass its own Host on or put ours in its place, so a trusted origin need not agree with that.
func guard(next http.Handler, trusted []string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cache-Control", "no-cache")
		host, origin := hostOf(r.Host), r.Header.Get("Origin")
		const remedy = "; behind a proxy, give its name to graft serve --trust-host"
		switch {
		case !slices.Contains(localHosts, host) && !slices.Contains(trusted, host):
			http.Error(w, "graft answers only at 127.0.0.1, [::1] and localhost"+remedy, http.StatusForbidden)
		case origin != "" && origin != "http://"+r.Host && !slices.Contains(trusted, hostOf(origin)):
			http.Error(w, "graft answers only its own page"+remedy, http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

// hostOf returns the name in an address, which may lack its scheme. It is empty if there is none.
func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "//" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

var (
	hostName   = pattern.Lazy(`^[\w.:-]+$`)
	prefixPath = pattern.Lazy(`^[\w./@~+-]*$`)
)

// CleanHost returns the name of a host to trust, given that or an address on it.
func CleanHost(address string) (string, error) {
	host := hostOf(address)
	if !hostName().MatchString(host) {
		return "", fmt.Errorf("%q names no host: write one such as hub.example.org", address)
	}
	return host, nil
}

// CleanPrefix returns a path with a slash at its start and none at its end, or "" for the root.
func CleanPrefix(prefix string) (string, error) {
	if !prefixPath().MatchString(prefix) {
		return "", fmt.Errorf("%q is no prefix: write a path such as /user/ann/graft", prefix)
	}
	return strings.TrimSuffix(path.Clean("/"+prefix), "/"), nil
}

package testserver

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

// Listener is a loopback address for a server under test to call: a webhook, a metrics page or a remote.
type Listener struct {
	URL string

	t     testing.TB
	mutex sync.Mutex
	calls []Received
}

// Received is one request that reached a Listener.
type Received struct {
	Method, Path string
	Header       http.Header
	Body         gjson.Result
}

// Listen answers every request with the page, as plain text.
func Listen(t testing.TB, page string) *Listener { return listen(t, page, httptest.NewServer) }

// ListenTLS is Listen behind a certificate that nobody trusts.
func ListenTLS(t testing.TB, page string) *Listener { return listen(t, page, httptest.NewTLSServer) }

func listen(t testing.TB, page string, start func(http.Handler) *httptest.Server) *Listener {
	l := &Listener{t: t}
	server := start(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		l.mutex.Lock()
		l.calls = append(l.calls, Received{Method: r.Method, Path: r.URL.Path, Header: r.Header, Body: gjson.ParseBytes(body)})
		l.mutex.Unlock()
		w.Header().Set("Content-Type", "text/plain")
		_, _ = io.WriteString(w, page)
	}))
	t.Cleanup(server.Close)
	l.URL = server.URL
	return l
}

// Calls is what has arrived so far.
func (l *Listener) Calls() []Received {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return slices.Clone(l.calls)
}

// Await returns the first request for the path, once there is one.
func (l *Listener) Await(path string) (first Received) {
	l.t.Helper()
	Await(l.t, "a request for "+path, func() bool {
		for _, first = range l.Calls() {
			if first.Path == path {
				return true
			}
		}
		return false
	})
	return first
}

// Await polls for something that a server does in the background, and fails the test if it never happens.
func Await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(250 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

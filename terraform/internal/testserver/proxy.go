package testserver

import (
	"bytes"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Proxy stands on loopback in front of a server. It records every request, and makes the chosen ones go wrong.
//
//	proxy := testserver.NewProxy(t, server)
//	provider := acctest.Connect(t, proxy.Front)
//	proxy.Inject(testserver.On("POST /api/v2/buckets", testserver.Nth(1, testserver.DropReply)))
//	provider.Create(...)
//	proxy.Requests() // "POST /api/v2/buckets", "GET /api/v2/buckets", ...
type Proxy struct {
	// Front is the server as seen through the proxy.
	Front *Server

	upstream *httputil.ReverseProxy
	mutex    sync.Mutex
	fault    Fault
	seen     []*Request
}

// Request is one request that reached a Proxy.
type Request struct {
	*http.Request
	// Content is the body.
	Content []byte
	proxy   *Proxy
}

// String is the method and the path, such as "GET /ping".
func (r *Request) String() string { return r.Method + " " + r.URL.EscapedPath() }

// NewProxy starts a proxy that passes everything on.
func NewProxy(t testing.TB, s *Server) *Proxy {
	t.Helper()
	target, err := url.Parse(s.URL)
	if err != nil {
		t.Fatal(err)
	}
	connections := &http.Transport{MaxIdleConnsPerHost: 256, DisableCompression: true}
	p := &Proxy{Front: s.For(t), fault: Pass}
	p.upstream = &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.SetURL(target) },
		Transport: connections,
		ErrorLog:  log.New(io.Discard, "", 0),
		// To the client, a server that is down looks the same as without the proxy: the connection breaks.
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
	listener := httptest.NewServer(p)
	p.Front.URL = listener.URL
	t.Cleanup(func() {
		listener.CloseClientConnections()
		listener.Close()
		connections.CloseIdleConnections()
	})
	return p
}

// ServeHTTP lets a test put the proxy behind a listener of its own, such as one with TLS.
func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	content, _ := io.ReadAll(r.Body)
	request := &Request{Request: r, Content: content, proxy: p}
	p.mutex.Lock()
	p.seen = append(p.seen, request)
	fault := p.fault
	p.mutex.Unlock()
	fault(w, request)
}

// Inject replaces the fault, and forgets the requests so far.
func (p *Proxy) Inject(fault Fault) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.fault, p.seen = fault, nil
}

// Reset passes everything on again, and forgets the requests so far.
func (p *Proxy) Reset() { p.Inject(Pass) }

// Seen is the requests since the last Inject or Reset, in order.
func (p *Proxy) Seen() []*Request {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return slices.Clone(p.seen)
}

// Requests is Seen as text.
func (p *Proxy) Requests() []string {
	var lines []string
	for _, request := range p.Seen() {
		lines = append(lines, request.String())
	}
	return lines
}

// Count counts the Requests that start with the prefix.
func (p *Proxy) Count(prefix string) int {
	return len(slices.DeleteFunc(p.Requests(), func(line string) bool { return !strings.HasPrefix(line, prefix) }))
}

// Pass is the Fault that is none: the server answers.
func Pass(w http.ResponseWriter, r *Request) {
	forwarded := r.Clone(r.Context())
	forwarded.Body, forwarded.ContentLength = io.NopCloser(bytes.NewReader(r.Content)), int64(len(r.Content))
	r.proxy.upstream.ServeHTTP(w, forwarded)
}

// Ask passes the request on, and keeps the server's reply from the client.
func (r *Request) Ask() *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	Pass(reply, r)
	return reply
}

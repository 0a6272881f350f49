package testserver

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"time"
)

// A Fault handles a request in a Proxy's stead. On, Nth and Every choose requests, and Pass the others.
type Fault func(w http.ResponseWriter, r *Request)

// When applies the fault to the requests that the function picks.
func When(picks func(*Request) bool, fault Fault) Fault {
	return func(w http.ResponseWriter, r *Request) {
		if picks(r) {
			fault(w, r)
		} else {
			Pass(w, r)
		}
	}
}

// On applies the fault to requests that start with a prefix, such as "POST /api/v2/buckets".
func On(prefix string, fault Fault) Fault {
	return When(func(r *Request) bool { return strings.HasPrefix(r.String(), prefix) }, fault)
}

// Nth applies the fault to one request, counting from 1.
func Nth(n int, fault Fault) Fault { return counted(func(at int) bool { return at == n }, fault) }

// First applies the fault to the first n requests.
func First(n int, fault Fault) Fault { return counted(func(at int) bool { return at <= n }, fault) }

// From applies the fault to the nth request and all later ones.
func From(n int, fault Fault) Fault { return counted(func(at int) bool { return at >= n }, fault) }

// Every applies the fault to each nth request.
func Every(n int, fault Fault) Fault { return counted(func(at int) bool { return at%n == 0 }, fault) }

func counted(picks func(at int) bool, fault Fault) Fault {
	var count atomic.Int64
	return When(func(*Request) bool { return picks(int(count.Add(1))) }, fault)
}

// Answer replies without asking the server. Headers come as name, value, name, value.
func Answer(status int, body string, headers ...string) Fault {
	return func(w http.ResponseWriter, _ *Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// WebPage answers as a web server that knows nothing of InfluxDB.
func WebPage(status int) Fault {
	return Answer(status, "<html><body><h1>"+http.StatusText(status)+"</h1></body></html>", "Content-Type", "text/html")
}

// DropRequest breaks the connection without asking the server.
func DropRequest(http.ResponseWriter, *Request) { panic(http.ErrAbortHandler) }

// DropReply lets the server act, and then breaks the connection.
func DropReply(w http.ResponseWriter, r *Request) { Landed(DropRequest)(w, r) }

// Landed lets the server act, and then has the fault answer in its place.
func Landed(fault Fault) Fault {
	return func(w http.ResponseWriter, r *Request) {
		r.Ask()
		fault(w, r)
	}
}

// Rewrite edits the server's reply.
func Rewrite(edit func(r *Request, reply *httptest.ResponseRecorder)) Fault {
	return func(w http.ResponseWriter, r *Request) {
		reply := r.Ask()
		edit(r, reply)
		maps.Copy(w.Header(), reply.Header())
		w.Header().Del("Content-Length")
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}
}

// Delay waits before the fault, which may be Pass.
func Delay(wait time.Duration, fault Fault) Fault {
	return func(w http.ResponseWriter, r *Request) {
		select {
		case <-time.After(wait):
			fault(w, r)
		case <-r.Context().Done():
		}
	}
}

// Hang gives no answer for as long as any test waits.
func Hang(w http.ResponseWriter, r *Request) { Delay(5*time.Minute, DropRequest)(w, r) }

// Flood answers 200 with a JSON string of that many MiB and no stated length, or until the client hangs up.
func Flood(mebibytes int) Fault {
	piece := bytes.Repeat([]byte("x"), 1<<20)
	return func(w http.ResponseWriter, r *Request) {
		Answer(http.StatusOK, `{"name":"`, "Content-Type", "application/json")(w, r)
		for range mebibytes {
			if _, err := w.Write(piece); err != nil {
				return
			}
		}
		_, _ = io.WriteString(w, `"}`)
	}
}

// EndlessListing answers every request with a hundred new objects of InfluxDB 2 under the key, such as "buckets".
func EndlessListing(key string) Fault {
	const object = `{"id":"%016x","orgID":"0123456789abcdef","type":"user","name":"object %[1]d","description":"One of very many",` +
		`"retentionRules":[{"type":"expire","everySeconds":3600}],"createdAt":"2024-01-01T00:00:00Z","labels":[]}`
	var listed atomic.Int64
	return func(w http.ResponseWriter, r *Request) {
		objects := make([]string, 100)
		for i := range objects {
			objects[i] = fmt.Sprintf(object, listed.Add(1))
		}
		Answer(http.StatusOK, fmt.Sprintf(`{%q:[%s]}`, key, strings.Join(objects, ",")), "Content-Type", "application/json")(w, r)
	}
}

// Package influx carries HTTP requests to a server of any InfluxDB generation: TLS, proxies, deadlines, retries and
// size limits. It knows nothing of Terraform's schemas or of any one API.
package influx

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/hashicorp/go-retryablehttp"
	"golang.org/x/net/http/httpproxy"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// Transport reaches one server. It is safe for concurrent use.
type Transport struct {
	Settings  settings.Settings
	userAgent string
	client    *retryablehttp.Client
	identity  identity
}

// NewTransport makes no request.
func NewTransport(s settings.Settings, userAgent string) *Transport {
	proxy := httpproxy.FromEnvironment().ProxyFunc()
	connections := &http.Transport{
		Proxy:                  func(r *http.Request) (*url.URL, error) { return proxy(r.URL) },
		OnProxyConnectResponse: checkTunnel,
		DialContext:            (&net.Dialer{KeepAlive: 30 * time.Second}).DialContext,
		TLSClientConfig:        s.TLS,
		ForceAttemptHTTP2:      true,
		MaxIdleConnsPerHost:    64,
		IdleConnTimeout:        30 * time.Second,
	}
	t := &Transport{Settings: s, userAgent: userAgent}
	t.client = &retryablehttp.Client{
		HTTPClient:   &http.Client{Transport: attempt{connections, s.RequestTimeout}, CheckRedirect: checkRedirect},
		RetryWaitMin: shortestWait,
		RetryWaitMax: longestBackoff,
		RetryMax:     s.MaxRetries,
		CheckRetry:   shouldRetry,
		Backoff:      backoff,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	return t
}

// Request is one call. Credentials differ by generation, so the caller puts them in Header.
type Request struct {
	Method string
	// Path is already escaped: build it with the function Path.
	Path   string
	Query  url.Values
	Header http.Header
	// JSON, Form or Body, if set, is the body. Body's type belongs in Header.
	JSON any
	Form url.Values
	Body []byte
	// Repeatable marks a POST that does no harm when it arrives twice. Other methods always count as repeatable.
	Repeatable bool
	// Once turns retries off.
	Once bool
	// FirstBytes, if positive, stops reading a successful reply after that many bytes.
	FirstBytes int64
	// Consume, if set, reads a successful reply as it arrives, of any size. The Reply then has no Body.
	Consume func(body io.Reader) error
}

// Reply is a server's answer, read to its end.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	// Took is how long the last attempt lasted.
	Took time.Duration
}

// Decode reads the body as JSON.
func (r *Reply) Decode(into any) error {
	if err := json.Unmarshal(r.Body, into); err != nil {
		return fmt.Errorf("the reply (%s) is not InfluxDB's JSON; check that `url` names the server and not a login page: %w",
			r.Header.Get("Content-Type"), err)
	}
	return nil
}

func (r *Reply) isWebPage() bool {
	return strings.HasPrefix(r.Header.Get("Content-Type"), "text/html") && bytes.HasPrefix(bytes.TrimSpace(r.Body), []byte("<"))
}

// Path appends segments to a fixed prefix so that each stays one segment, whatever it holds.
func Path(prefix string, segments ...string) string {
	var path strings.Builder
	path.WriteString(prefix)
	for _, segment := range segments {
		if segment == "." || segment == ".." {
			path.WriteString("/" + strings.Repeat("%2E", len(segment)))
		} else {
			path.WriteString("/" + url.PathEscape(segment))
		}
	}
	return path.String()
}

// Do sends the request, with retries. A status outside 2xx, or a web page, is a *StatusError.
func (t *Transport) Do(ctx context.Context, r Request) (*Reply, error) {
	request, err := t.build(context.WithValue(ctx, requestKey{}, &r), r)
	if err != nil {
		return nil, err
	}
	response, err := t.client.Do(request)
	if err != nil {
		return nil, t.explain(r, err)
	}
	defer response.Body.Close()
	if stream, streamed := response.Body.(consumed); streamed {
		return &Reply{Status: response.StatusCode, Header: response.Header}, stream.err
	}
	body, _ := response.Body.(bufferedBody)
	reply := &Reply{Status: response.StatusCode, Header: response.Header, Body: body.content, Took: body.took}
	// A login page, or the server's own UI under a wrong path, would pass for a successful DELETE.
	if reply.Status/100 != 2 || reply.isWebPage() {
		return nil, t.newStatusError(ctx, r, reply)
	}
	return reply, nil
}

func (t *Transport) build(ctx context.Context, r Request) (*retryablehttp.Request, error) {
	header := http.Header{"Accept": {"application/json"}, "User-Agent": {t.userAgent + moduleOf(ctx)}}
	if r.Consume != nil {
		// Compressing a stream of points costs a server more time than most networks take to carry it.
		header.Set("Accept-Encoding", "identity")
	}
	var body any
	switch {
	case r.JSON != nil:
		encoded, err := json.Marshal(r.JSON)
		if err != nil {
			return nil, err
		}
		body = encoded
		header.Set("Content-Type", "application/json")
	case r.Form != nil:
		body = []byte(r.Form.Encode())
		header.Set("Content-Type", "application/x-www-form-urlencoded")
	case r.Body != nil:
		body = r.Body
	}
	address := t.Settings.URL.String() + r.Path
	if len(r.Query) > 0 {
		address += "?" + r.Query.Encode()
	}
	request, err := retryablehttp.NewRequestWithContext(ctx, r.Method, address, body)
	if err != nil {
		return nil, err
	}
	maps.Copy(header, t.Settings.Headers)
	maps.Copy(header, r.Header)
	// A gateway's cookie must travel beside the session's.
	if gateway, session := t.Settings.Headers.Get("Cookie"), r.Header.Get("Cookie"); gateway != "" && session != "" {
		header.Set("Cookie", gateway+"; "+session)
	}
	request.Header = header
	if host := header.Get("Host"); host != "" {
		request.Host = host
	}
	return request, nil
}

type (
	requestKey struct{}
	moduleKey  struct{}
	freshKey   struct{}
	// firstSendKey marks the context of a CreateOnce's first try.
	firstSendKey struct{}
)

func requestOf(ctx context.Context) *Request {
	request, _ := ctx.Value(requestKey{}).(*Request)
	return request
}

// WithModule adds a product name, such as a Terraform module's, to the User-Agent of requests made with the context.
func WithModule(ctx context.Context, name string) context.Context {
	return context.WithValue(ctx, moduleKey{}, " "+name)
}

func moduleOf(ctx context.Context) string {
	name, _ := ctx.Value(moduleKey{}).(string)
	return name
}

// Fresh marks the context of a read that something is decided on, which no earlier answer may serve.
func Fresh(ctx context.Context) context.Context { return context.WithValue(ctx, freshKey{}, true) }

// NeedsFresh is for a client that shares listings among reads.
func NeedsFresh(ctx context.Context) bool { return ctx.Value(freshKey{}) != nil }

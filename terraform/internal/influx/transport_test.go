package influx

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// Nothing is dialled: the test only asks which proxy a request would take.
func TestProxyVariablesChooseTheRoute(t *testing.T) {
	for name, value := range map[string]string{"HTTPS_PROXY": "http://secure.invalid", "HTTP_PROXY": "http://plain.invalid", "NO_PROXY": ".inside.invalid"} {
		t.Setenv(name, value)
		t.Setenv(strings.ToLower(name), value)
	}
	route := NewTransport(settings.Settings{}, "test").client.HTTPClient.Transport.(attempt).next.(*http.Transport).Proxy
	for address, want := range map[string]*url.URL{
		"https://db.invalid":        {Scheme: "http", Host: "secure.invalid"},
		"http://db.invalid":         {Scheme: "http", Host: "plain.invalid"},
		"https://db.inside.invalid": nil,
		"http://localhost:8086":     nil,
	} {
		request, err := http.NewRequest(http.MethodGet, address, nil)
		require.NoError(t, err)
		proxy, err := route(request)
		require.NoError(t, err)
		assert.Equal(t, want, proxy, address)
	}
}

func TestWaitsAreBounded(t *testing.T) {
	for try := range 101 {
		wait := backoff(shortestWait, longestBackoff, try, nil)
		assert.True(t, wait >= shortestWait && wait <= longestBackoff+shortestWait, "try %d waits %s", try, wait)
	}
	for retryAfter, want := range map[string]time.Duration{
		"3": 3 * time.Second, "86400": time.Minute, "Fri, 31 Dec 2100 23:59:59 GMT": time.Minute, "-5": shortestWait, "soon": shortestWait,
	} {
		wait := backoff(shortestWait, longestBackoff, 0, &http.Response{StatusCode: http.StatusTooManyRequests, Header: http.Header{"Retry-After": {retryAfter}}})
		assert.True(t, wait >= want && wait <= want+shortestWait, "Retry-After %s waits %s", retryAfter, wait)
	}
}

func TestRedactKnowsEachSpelling(t *testing.T) {
	const secret = "a\"b <c>\x01&/d"
	text := secret + ` a\"b \u003cc\u003e\u0001\u0026/d a\"b <c>\x01&/d ` + url.QueryEscape(secret) + " " + url.PathEscape(secret) + " is not"
	assert.Equal(t, strings.Repeat("[secret] ", 5)+"is not", Redact(text, []string{"", "is", `a"b `, secret}))
}

func FuzzNameStaysTextInPathAndQuery(f *testing.F) {
	for _, seed := range []string{"plain", ".", "..", "../orgs", "a/b", "a?b=c&d#e", "100%", "%2F", "a b+c;d", "\x00\r\n\xff", "データ"} {
		f.Add(seed)
	}
	transport := NewTransport(settings.Settings{URL: &url.URL{Scheme: "http", Host: "db.invalid", Path: "/prefix"}}, "test")
	f.Fuzz(func(t *testing.T, name string) {
		request, err := transport.build(t.Context(), Request{Method: http.MethodGet, Path: Path("/things", name, "end"), Query: url.Values{"name": {name}}})
		require.NoError(t, err)
		received, err := url.ParseRequestURI(request.URL.RequestURI())
		require.NoError(t, err)
		require.Equal(t, url.Values{"name": {name}}, received.Query())

		segments := strings.Split(received.EscapedPath(), "/")
		require.Len(t, segments, 5)
		require.NotContains(t, []string{".", ".."}, segments[3])
		decoded, err := url.PathUnescape(segments[3])
		require.NoError(t, err)
		require.Equal(t, name, decoded)
	})
}

package adopt

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// A place is a store as a client reaches it: by the 1.x API, or by that of 2.x if it has no user.
type place struct {
	server           *testserver.Server
	user, secret     string
	database, policy string
}

func (p place) send(method, path string, query url.Values, body string) (status int, reply string) {
	request, _ := http.NewRequest(method, p.server.URL+path+"?"+query.Encode(), strings.NewReader(body))
	request.SetBasicAuth(p.user, p.secret)
	if p.user == "" {
		request.Header.Set("Authorization", "Token "+p.secret)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(text)
}

// write tells whether the server has acknowledged the lines.
func (p place) write(lines string) bool {
	path, query := "/write", url.Values{"db": {p.database}, "rp": {p.policy}}
	if p.user == "" {
		path, query = "/api/v2/write", url.Values{"org": {"home"}, "bucket": {p.database}, "precision": {"ns"}}
	}
	status, _ := p.send(http.MethodPost, path, query, lines)
	return status == http.StatusNoContent
}

// A moment is a site's point in time, in nanoseconds.
type moment struct {
	site string
	at   int64
}

type values map[moment]int64

func (p place) read(measurement, field string) values {
	statement := fmt.Sprintf("SELECT site, %q FROM %q", field, measurement)
	query := url.Values{"db": {p.database}, "rp": {p.policy}, "epoch": {"ns"}, "q": {statement}}
	_, reply := p.send(http.MethodGet, "/query", query, "")
	found := values{}
	for _, row := range gjson.Get(reply, "results.0.series.0.values").Array() {
		found[moment{row.Get("1").Str, row.Get("0").Int()}] = row.Get("2").Int()
	}
	return found
}

func (v values) lines(measurement string) string {
	var lines strings.Builder
	for m, value := range v {
		fmt.Fprintf(&lines, "%s,site=%s value=%di %d\n", measurement, m.site, value, m.at)
	}
	return lines.String()
}

func (v values) summed(every time.Duration, stampAtEnd bool) values {
	sums := values{}
	for m, value := range v {
		m.at -= m.at % int64(every)
		if stampAtEnd {
			m.at += int64(every)
		}
		sums[m] += value
	}
	return sums
}

func (v values) before(stop time.Time) values {
	earlier := maps.Clone(v)
	maps.DeleteFunc(earlier, func(m moment, _ int64) bool { return m.at >= stop.UnixNano() })
	return earlier
}

// A client writes five points a second until the test ends, and remembers the ones that were acknowledged.
type client struct {
	measurement, site string

	mutex        sync.Mutex
	to           place
	acknowledged values
	refusals     int
}

// startClient first gives it a minute of past.
func startClient(t *testing.T, measurement, site string, to place) *client {
	const pause = 200 * time.Millisecond
	c := &client{measurement: measurement, site: site, to: to, acknowledged: values{}}
	for age := pause; age < time.Minute; age += pause {
		c.acknowledged[moment{site, time.Now().Add(-age).UnixNano()}] = 1
	}
	require.True(t, to.write(c.acknowledged.lines(measurement)))
	var running sync.WaitGroup
	running.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(pause) {
			c.writeOne()
		}
	})
	t.Cleanup(running.Wait)
	return c
}

func (c *client) writeOne() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	point := values{{c.site, time.Now().UnixNano()}: 1}
	if c.to.write(point.lines(c.measurement)) {
		maps.Copy(c.acknowledged, point)
	} else {
		c.refusals++
	}
}

// moveTo returns when no write to the old place is under way.
func (c *client) moveTo(next place) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.to = next
}

// acknowledgedOf requires that no write was refused.
func acknowledgedOf(t *testing.T, clients ...*client) values {
	all, refusals := values{}, 0
	for _, c := range clients {
		c.mutex.Lock()
		maps.Copy(all, c.acknowledged)
		refusals += c.refusals
		c.mutex.Unlock()
	}
	require.Zero(t, refusals)
	return all
}

package conformance

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// TestEveryKind holds each catalogued kind to the same rules. A new kind needs an entry in samples.
func TestEveryKind(t *testing.T) {
	t.Parallel()
	shared, catalog := newSharedServers(t), provider.Catalog()
	// The sweeps mostly wait between retries, so more of them run at once than t.Parallel would allow.
	running := make(chan struct{}, 8)
	inParallel(len(catalog), func(i int) {
		running <- struct{}{}
		defer func() { <-running }()
		kind := strings.TrimPrefix(catalog[i].TypeName(), "influxdb_")
		t.Run(kind, func(t *testing.T) {
			require.Contains(t, samples, kind, "add the kind to samples")
			s := &sweep{sample: samples[kind], servers: samples[kind].on(t, shared)}
			s.kind = kind
			s.run(t)
		})
	})
}

type sweep struct {
	sample
	servers func(*testing.T) *testserver.Server
	// steps are the requests of an undisturbed create, and marksEach is how often one object shows in the listing.
	steps     []string
	marksEach int
}

func (s *sweep) run(t *testing.T) {
	try := func(name string, test func(*testing.T, *trial)) bool {
		return t.Run(name, func(t *testing.T) { test(t, s.newTrial(t)) })
	}
	if !try("undisturbed", s.undisturbed) {
		return
	}
	try("request counts", s.countRequests)
	try("every third request gets 503", func(t *testing.T, c *trial) {
		c.proxy.Inject(testserver.Every(3, testserver.WebPage(http.StatusServiceUnavailable)))
		// These put the fault on the create's first request.
		for range 2 {
			c.proxy.Front.Status("/ping")
		}
		made := c.create().OK(t)
		c.assertWhole(made)
		c.provider.Delete(s.kind, c.forced(c.provider.Read(s.kind, made.State).OK(t).State)).OK(t)
		assert.Equal(t, s.permanent, c.objects() > 0)
	})
	for i, step := range s.steps {
		at := fmt.Sprintf("request %d (%s)", i+1, strings.Fields(step)[0])
		for name, loss := range map[string]testserver.Fault{"is dropped": testserver.DropReply, "becomes a 503": testserver.Landed(testserver.WebPage(http.StatusServiceUnavailable))} {
			try("the reply to "+at+" "+name, func(t *testing.T, c *trial) {
				c.proxy.Inject(testserver.Nth(i+1, loss))
				if made := c.create(); made.Err != nil && s.unrecoverable != "" {
					assertFails(t, made.Err, s.unrecoverable)
				} else {
					c.assertWhole(made)
				}
			})
		}
		try(at+" fails", func(_ *testing.T, c *trial) {
			c.proxy.Inject(testserver.Nth(i+1, quoteRequest))
			if made := c.create(); made.Err == nil {
				c.assertWhole(made)
			} else {
				c.assertLeftOnlyWhatIsNamed(made.Err, s.permanent)
			}
		})
		try("everything fails from "+at, func(t *testing.T, c *trial) {
			c.proxy.Inject(testserver.From(i+1, quoteRequest))
			made := c.create()
			require.Error(t, made.Err)
			c.assertLeftOnlyWhatIsNamed(made.Err, true)
		})
	}
	if !s.overwrites {
		try("the same object was there before", s.existing)
	}
}

func (s *sweep) undisturbed(t *testing.T, c *trial) {
	made := c.create().OK(t)
	s.steps, s.marksEach = c.proxy.Requests(), c.marks()
	require.Positive(t, s.marksEach, "the sample's listing does not show the object")
	c.assertWhole(made)

	c.restart(testserver.Pass)
	assert.False(t, c.provider.Plan(s.kind, made.State, c.config).OK(t).Changes)
	assert.Empty(t, c.proxy.Requests(), "an unchanged plan made requests")

	c.provider.Read(s.kind, made.State).OK(t)
	reads := len(c.proxy.Requests())
	for name, fault := range map[string]testserver.Fault{
		"a proxy's 404 page":  testserver.WebPage(http.StatusNotFound),
		"a proxy's plain 404": testserver.Answer(http.StatusNotFound, "404 page not found\n"),
		"a login page":        testserver.WebPage(http.StatusOK),
		"a 401":               testserver.Answer(http.StatusUnauthorized, `{"code":"unauthorized","message":"unauthorized access"}`),
		"a 403":               testserver.Answer(http.StatusForbidden, ""),
	} {
		for first := range reads {
			c.restart(testserver.From(first+1, fault))
			if read := c.provider.Read(s.kind, made.State); read.Err == nil {
				assert.NotNil(t, read.State, "%s from request %d on removed the object from state", name, first+1)
				assert.NotEmpty(t, read.Warnings, "%s from request %d on passed without a word", name, first+1)
			}
		}
		if c.restart(fault); !s.permanent {
			assert.Error(t, c.provider.Delete(s.kind, c.forced(made.State)).Err, "%s passed for a deletion", name)
		}
	}
	assert.Equal(t, 1, c.objects())
}

func (s *sweep) countRequests(t *testing.T, c *trial) {
	var counts, requests []string
	count := func(result acctest.Result) values {
		// A provider pings at most once in its life.
		made := slices.DeleteFunc(c.proxy.Requests(), func(request string) bool { return request == "GET /ping" })
		for _, request := range made {
			assert.NotRegexp(t, `^GET /api/v2/\w+s$`, request, "a whole collection is listed for one object")
		}
		counts, requests = append(counts, fmt.Sprint(len(made))), append(requests, fmt.Sprint(made))
		c.restart(testserver.Pass)
		return result.OK(t).State
	}
	config := c.parse(s.config)
	state := count(c.provider.Create(s.kind, config))
	state = count(c.provider.Read(s.kind, state))
	if s.edit != "" {
		updated := c.provider.Apply(s.kind, state, acctest.With(config, c.parse(s.edit)))
		count(updated)
		assert.True(t, updated.Changes && !updated.Replaces, "the sample's edit is not an update")
	}
	assert.Equal(t, s.requests, strings.Join(counts, " "), "%s", requests)
}

// existing loses each request, and each reply, of a second create of the same object.
func (s *sweep) existing(t *testing.T, c *trial) {
	first := c.create().OK(t)
	time.Sleep(2 * time.Millisecond) // The server's IDs tell the time to the millisecond.
	again := func(fault testserver.Fault) int {
		c.restart(fault)
		second := c.create()
		requests := len(c.proxy.Requests())
		if second.Err == nil {
			require.NotEqual(t, first.ID(), second.ID(), "the older object was claimed after %s", c.proxy.Requests())
			assert.Equal(t, 2, c.objects())
			c.unfaulted.Delete(s.kind, second.State).OK(t)
		}
		c.assertWhole(first)
		return requests
	}
	for i := range again(testserver.Pass) {
		again(testserver.Nth(i+1, testserver.DropReply))
		again(testserver.Nth(i+1, testserver.DropRequest))
		again(testserver.Nth(i+1, quoteRequest))
	}
}

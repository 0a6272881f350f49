package rotation_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

const day = 24 * time.Hour

// edition is one generation's server, and how to ask it about tokens.
type edition struct {
	*testserver.Server
	kind, plainKind string
	// config is the least that a token with a name needs, and powerful what lets it manage tokens.
	config   func(name string) values
	powerful values
	// redefined changes what a token is.
	redefined values
	// count is how many tokens have a name, probe a path that each may read, and remove deletes one by hand.
	count  func(s *testserver.Server, name string) int
	probe  string
	remove func(id string) string
	// showsValues tells that an import brings a token's value.
	showsValues bool
}

func influxDB2(t *testing.T, options ...testserver.Option) edition {
	s := testserver.InfluxDB2(t, options...)
	var powers []values
	for _, kind := range []string{"authorizations", "users", "buckets", "orgs"} {
		powers = append(powers, values{"action": "read", "resource": values{"type": kind}}, values{"action": "write", "resource": values{"type": kind}})
	}
	return edition{
		Server: s, kind: "rotating_authorization", plainKind: "authorization", showsValues: len(options) == 0,
		config: func(name string) values {
			return values{"org_id": s.OrgID, "description": name, "read_bucket_ids": []string{s.BucketID}}
		},
		powerful: values{"permissions": powers}, redefined: values{"write_bucket_ids": []string{s.BucketID}},
		count: func(s *testserver.Server, name string) int {
			return strings.Count(s.Get("/api/v2/authorizations").Get("authorizations.#.description").Raw, name)
		},
		probe: "/api/v2/buckets/" + s.BucketID, remove: func(id string) string { return "/api/v2/authorizations/" + id },
	}
}

func influxDB3(t *testing.T) edition {
	return edition{
		Server: testserver.InfluxDB3(t), kind: "v3_rotating_token", plainKind: "v3_token",
		config: func(name string) values { return values{"name": name} }, redefined: values{"expiry": "1000d"},
		count: func(s *testserver.Server, name string) int {
			return strings.Count(s.SQL("_internal", "SELECT name FROM system.tokens").Raw, name)
		},
		probe: "/ping", remove: func(name string) string { return "/api/v3/configure/token?token_name=" + name },
	}
}

// series is one resource, with a clock of its own.
type series struct {
	edition
	t        *testing.T
	name     string
	now      time.Time
	proxy    *testserver.Proxy
	provider *acctest.Direct
	program  values
	state    acctest.Result
}

var names atomic.Int64

func (e edition) newSeries(t *testing.T) *series {
	e.Server = e.For(t)
	s := &series{edition: e, t: t, name: fmt.Sprintf("series%05d", names.Add(1)), now: time.Now(), proxy: testserver.NewProxy(t, e.Server)}
	s.program = acctest.With(e.config(s.name), values{"rotate_after": "90d", "overlap": "7d"})
	s.provider = s.connect(e.Token)
	return s
}

func (s *series) connect(token string) *acctest.Direct {
	return acctest.Connect(s.t, s.proxy.Front.As(token)).WithClock(func() time.Time { return s.now })
}

func (s *series) edit(changes values) *series {
	s.program = acctest.With(s.program, changes)
	return s
}

func (s *series) wait(passing time.Duration) *series {
	s.now = s.now.Add(passing)
	return s
}

func (s *series) refresh() *series {
	s.t.Helper()
	if s.state.State != nil {
		s.state = s.provider.Read(s.kind, s.state.State).OK(s.t)
	}
	return s
}

func (s *series) plan() acctest.Result {
	s.t.Helper()
	return s.refresh().provider.Plan(s.kind, s.state.State, s.program).OK(s.t)
}

// up applies the program in place, checks that a second run would change nothing, and returns the token's value.
func (s *series) up() string {
	s.t.Helper()
	s.state = s.refresh().provider.Apply(s.kind, s.state.State, s.program).OK(s.t)
	require.False(s.t, s.state.Replaces)
	applied := s.state.State
	require.False(s.t, s.plan().Changes, "a second run changes something")
	require.Equal(s.t, applied, s.state.State, "state is not what the server holds")
	return s.state.Get("token").Str
}

func (s *series) works(value string) bool { return s.As(value).Status(s.probe) == http.StatusOK }

// expect asks the server that the series has just these tokens, and refuses the others.
func (s *series) expect(working []string, refused ...string) {
	s.t.Helper()
	assert.Equal(s.t, len(working), s.count(s.Server, s.name))
	for i, value := range working {
		assert.True(s.t, s.works(value), "token %d of those that should work", i)
	}
	for i, value := range refused {
		assert.Equal(s.t, http.StatusUnauthorized, s.As(value).Status(s.probe), "token %d of those that should be refused", i)
	}
}

func keeper(version int) values { return values{"keepers": values{"version": fmt.Sprint(version)}} }

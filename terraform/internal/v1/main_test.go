package v1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

// onEachVersion runs the test on a server of the oldest and of the newest supported version.
func onEachVersion(t *testing.T, test func(t *testing.T, s *testserver.Server), options ...testserver.Option) {
	t.Helper()
	t.Parallel()
	for version, chosen := range map[string][]testserver.Option{"1.6": {testserver.Oldest}, "1.13": nil} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			test(t, testserver.InfluxDB1(t, append(chosen, options...)...))
		})
	}
}

// refresh reads with a new provider, as each command of an engine does, so that it sees what was just done by hand.
func refresh(t *testing.T, s *testserver.Server, kind string, made acctest.Result) acctest.Result {
	t.Helper()
	return acctest.Connect(t, s).Read(kind, made.State).OK(t)
}

// refusesAtPlan checks each change to a good configuration, on a provider with no server behind it.
func refusesAtPlan(t *testing.T, kind string, good values, changes map[string]values) {
	t.Helper()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	p.Plan(kind, nil, good).OK(t)
	for want, change := range changes {
		assert.ErrorContains(t, p.Plan(kind, nil, acctest.With(good, change)).Err, want)
	}
}

type example struct {
	kind, plural, id string
	config           values
}

// oneOfEach is a program with a resource of every kind, parents first.
func oneOfEach(t *testing.T) []example {
	return []example{
		{"v1_database", "databases", "plant", values{"name": "plant"}},
		{"v1_retention_policy", "retention_policies", "plant/week", values{"database": "plant", "name": "week", "retention": "7d"}},
		{"v1_user", "users", "grafana", values{"name": "grafana", "password": "Reader-password-1"}},
		{"v1_grant", "grants", "grafana/plant", values{"user": "grafana", "database": "plant", "privilege": "READ"}},
		{"v1_continuous_query", "continuous_queries", "plant/hourly", values{"database": "plant", "name": "hourly", "query": hourly}},
		{"v1_subscription", "subscriptions", "plant/week/copy", values{
			"database": "plant", "retention_policy": "week", "name": "copy", "destinations": []string{newSink(t).URL},
		}},
	}
}

package alerting_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

const (
	checks    = "/api/v2/checks/"
	endpoints = "/api/v2/notificationEndpoints/"
	rules     = "/api/v2/notificationRules/"
	tasks     = "/api/v2/tasks/"

	endpoint = "notification_endpoint"
	rule     = "notification_rule"

	someID = "0123456789abcdef"
	query  = `from(bucket: "first") |> range(start: -1m) |> filter(fn: (r) => r._field == "heat")`
)

var with = acctest.With

func checkConfig(orgID, name string) values {
	return values{"org_id": orgID, "name": name, "query": query, "every": "1d", "thresholds": []values{{"level": "CRIT", "type": "greater", "value": 90}}}
}

func webhookConfig(orgID, name, url string) values {
	return values{"org_id": orgID, "name": name, "http": values{"url": url}}
}

func ruleConfig(orgID, name, endpointID string) values {
	return values{"org_id": orgID, "name": name, "endpoint_id": endpointID, "every": "1d", "status_rules": []values{{"current_level": "CRIT"}}}
}

// script is what a check or a rule really runs.
func script(s *testserver.Server, taskID string) string { return s.Get(tasks + taskID).Get("flux").Str }

// refusesAtPlan plans each change to a valid configuration, with no server to ask.
func refusesAtPlan(t *testing.T, kind string, valid values, cases map[string]values) {
	t.Helper()
	p, err := acctest.Configure(t, values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	p.Plan(kind, nil, valid).OK(t)
	for want, change := range cases {
		assert.ErrorContains(t, p.Plan(kind, nil, with(valid, change)).Err, want)
	}
}

// settles fails unless a refresh leaves nothing to do.
func settles(t *testing.T, p *acctest.Direct, kind string, state, config values) {
	t.Helper()
	plan := p.Plan(kind, p.Read(kind, state).OK(t).State, config).OK(t)
	assert.False(t, plan.Changes, "a second run plans %v", plan.State)
}

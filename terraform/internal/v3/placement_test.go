package v3_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// lastMade is the body of the latest request that made a trigger or a cache.
func lastMade(proxy *testserver.Proxy) (body gjson.Result) {
	for _, r := range proxy.Seen() {
		if r.Method == http.MethodPost && (strings.HasSuffix(r.URL.Path, "_trigger") || strings.HasSuffix(r.URL.Path, "_cache")) {
			body = gjson.ParseBytes(r.Content)
		}
	}
	return body
}

func TestTriggersAndCachesArePinnedToNodes(t *testing.T) {
	t.Parallel()
	proxy := testserver.NewProxy(t, furnished(t, testserver.Cluster).Server)
	p, core := acctest.Connect(t, proxy.Front), acctest.Connect(t, start(t, testserver.Fake("3.10.1")).Server)
	assert.Contains(t, p.Plan(triggerKind, nil, goodTrigger).OK(t).Warnings, "runs on every node")
	for _, kind := range []string{triggerKind, "v3_last_value_cache", "v3_distinct_value_cache"} {
		made := p.Create(kind, named[kind]).OK(t)
		assert.False(t, lastMade(proxy).Get("node_spec").Exists())
		assert.Contains(t, p.Plan(kind, made.State, acctest.With(named[kind], values{"name": "u"})).OK(t).Warnings, "not pinned to nodes")

		config := acctest.With(named[kind], values{"nodes": []string{"worker"}})
		made = p.Apply(kind, made.State, config).OK(t)
		assert.Empty(t, made.Warnings)
		assert.JSONEq(t, `{"nodes":["worker"]}`, lastMade(proxy).Get("node_spec").Raw)
		settled(t, p, kind, made.State, config)

		mistyped := acctest.With(config, values{"nodes": []string{"typo"}})
		require.ErrorContains(t, p.Plan(kind, made.State, mistyped).Err, `"typo", which is not a node of this cluster`)
		require.ErrorContains(t, core.Plan(kind, nil, config).Err, "`nodes` needs InfluxDB 3 Enterprise")
	}
}

func TestADownsamplingRunsOnOneNode(t *testing.T) {
	t.Parallel()
	const kind = "v3_downsampling"
	s := furnished(t, testserver.Cluster)
	s.Configure3(http.MethodPost, "database", values{"db": "history"})
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	config := values{"name": "r", "source_database": "plant", "target_database": "history", "every": "1h"}
	made := p.Create(kind, config).OK(t)
	assert.Contains(t, made.Warnings, "Give them all one --plugin-dir")
	assert.JSONEq(t, `["querier"]`, lastMade(proxy).Get("node_spec.nodes").Raw)
	assert.False(t, p.Plan(kind, p.Read(kind, made.State).OK(t).State, config).OK(t).Changes)

	asksNodes := func(r *testserver.Request) bool { return strings.Contains(string(r.Content), "system.nodes") }
	proxy.Inject(testserver.When(asksNodes, testserver.Answer(http.StatusOK,
		`[{"node_id":"querier","state":"stopped","mode":["all"]},{"node_id":"worker","state":"running","mode":["all"]}]`)))
	drifted := p.Read(kind, made.State).OK(t)
	assert.Contains(t, drifted.Get("drifts").Raw, "nodes have changed")
	proxy.Reset()

	config["node"] = "worker"
	made = p.Apply(kind, drifted.State, config).OK(t)
	assert.False(t, made.Replaces)
	assert.JSONEq(t, `["worker"]`, lastMade(proxy).Get("node_spec.nodes").Raw)
	assert.Equal(t, "worker", p.Import(kind, "plant/r").OK(t).Get("node").Str)

	table := values{"database": "plant", "name": "brief", "retention": "1800s"}
	p.Create("v3_table", table).OK(t)
	assert.NotEmpty(t, p.Read(kind, made.State).OK(t).Get("drifts").Array(), "the plugin does not know of the table's retention")
	refused := p.Plan(kind, nil, acctest.With(config, values{"name": "other", "aggregates": []string{"max"}}))
	require.ErrorContains(t, refused.Err, `the table "brief", which keeps points for only 30m`)
}

package dropin

import (
	"encoding/base64"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestBootstrap(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.NotSetUp, testserver.HashedTokens)
	stack := pulumitest.FromFolder(t, "examples/bootstrap", pulumitest.Config("url", s.URL),
		pulumitest.SecretConfig("adminPassword", "admin-password"), pulumitest.SecretConfig("grafanaPassword", "grafana-password"))

	assert.Len(t, stack.Preview().Changes(), 8)
	require.True(t, s.Get("/api/v2/setup").Get("allowed").Bool(), "a preview sets nothing up")
	stack.Up()
	stack.ExpectNoChanges("--refresh")

	outputs := stack.Outputs()
	operator, sensors, reports := s.As(outputs.Get("operatorToken").Str), s.As(outputs.Get("sensorToken").Str), s.As(outputs.Get("reportToken").Str)
	grafana := s.As("")
	grafana.Authorization = "Basic " + base64.StdEncoding.EncodeToString([]byte("grafana:grafana-password"))
	orgID, bucketID := stack.ID("setup"), stack.ID("signals")

	sensors.WritePoint(orgID, bucketID, time.Now())
	assert.Equal(t, 1, reports.CountPoints(orgID, bucketID))
	assert.EqualValues(t, 1, grafana.Get("/query?db=telemetry&q=SELECT+value+FROM+probe").Get("results.0.series.0.values.#").Int())
	for _, reader := range []*testserver.Server{reports, grafana} {
		status, _ := reader.Send(http.MethodPost, "/write?db=telemetry", "probe value=2")
		assert.Equal(t, http.StatusForbidden, status)
	}
	for _, secret := range []string{operator.Token, sensors.Token, "admin-password", "grafana-password"} {
		assert.NotContains(t, stack.RawState(), secret)
	}

	operator.Call(http.MethodPost, "/api/v2/delete?org=IoT&bucket=signals", testserver.Object{"start": "2000-01-01T00:00:00Z", "stop": "2200-01-01T00:00:00Z"})
	stack.Destroy()
	assert.Equal(t, []any{"scratch"}, operator.Get("/api/v2/buckets").Get(`buckets.#(type=="user")#.name`).Value())
	stack.TryUp().ExpectError("setup", "already set up")
}

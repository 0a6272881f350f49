package tests

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func init() {
	runExamples("v1_*", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{
			pulumitest.On(testserver.InfluxDB1(t)),
			pulumitest.SecretConfig("grafanaPassword", "Throwaway-value-1"),
			pulumitest.SecretConfig("kapacitorUrl", subscriber(t)),
		}
	})
}

// subscriber is the URL of a listener on loopback, since a real server sends its writes there.
func subscriber(t *testing.T) string {
	listener := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
	t.Cleanup(listener.Close)
	return listener.URL
}

// Package core tests organizations, buckets and tokens, and the provider's settings, under the Pulumi engine.
package core

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

const (
	orgs    = "/api/v2/orgs/"
	buckets = "/api/v2/buckets/"
	tokens  = "/api/v2/authorizations/"
)

type changes = map[string]string

// start returns a server of the test's own, and a stack on it that has no program yet.
func start(t *testing.T, options ...testserver.Option) (*testserver.Server, *pulumitest.Stack) {
	t.Helper()
	t.Parallel()
	server := testserver.InfluxDB2(t, options...)
	return server, pulumitest.New(t, "", pulumitest.On(server))
}

// resource is one entry of a program. Its properties are the inside of a YAML flow mapping.
func resource(name, class, properties string, arguments ...any) string {
	return fmt.Sprintf("  %s:\n    type: influxdb:%s\n    properties: {%s}\n", name, class, fmt.Sprintf(properties, arguments...))
}

func program(resources ...string) string {
	text := "resources:\n"
	for _, entry := range resources {
		text += entry
	}
	return text
}

// expect compares fields of a JSON object, by their gjson paths.
func expect(t *testing.T, object gjson.Result, fields map[string]string) {
	t.Helper()
	for path, want := range fields {
		if got := object.Get(path).String(); got != want {
			t.Errorf("%s is %q, want %q in %.2000s", path, got, want, object.Raw)
		}
	}
}

func expectGone(t *testing.T, server *testserver.Server, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if status := server.Status(path); status != http.StatusNotFound {
			t.Errorf("%s answers %d, want it gone", path, status)
		}
	}
}

func expectPoints(t *testing.T, server *testserver.Server, orgID, bucketID string, want int) {
	t.Helper()
	if got := server.CountPoints(orgID, bucketID); got != want {
		t.Errorf("the bucket holds %d points, want %d", got, want)
	}
}

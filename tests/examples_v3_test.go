package tests

import (
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func init() {
	runExamples("v3_*", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.On(testserver.InfluxDB3(t))}
	})
	runExamples("v3_operator_token", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.Config("serverUrl", testserver.InfluxDB3(t, testserver.NotSetUp).URL)}
	})
	runExamples("v3_dedicated_*", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.OnDedicated(testserver.Dedicated(t))}
	})
}

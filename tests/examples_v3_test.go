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
	for _, example := range []string{"v3_plugin_file", "v3_trigger", "v3_downsampling"} {
		runExamples(example, func(t *testing.T) []pulumitest.Option {
			return []pulumitest.Option{pulumitest.On(testserver.InfluxDB3(t, testserver.PluginUploads))}
		})
	}
	// A real server would need a package index.
	runExamples("v3_plugin_packages", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.On(testserver.InfluxDB3(t, testserver.Enterprise))}
	})
	runExamples("v3_operator_token", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.Config("serverUrl", testserver.InfluxDB3(t, testserver.NotSetUp).URL)}
	})
	runExamples("v3_dedicated_*", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.OnDedicated(testserver.Dedicated(t))}
	})
}

package tests

import (
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func init() {
	for example, key := range map[string]string{"user": "operatorPassword", "legacy_authorization": "grafanaPassword", "secret": "weatherApiKey"} {
		runExamples(example, func(t *testing.T) []pulumitest.Option {
			return []pulumitest.Option{pulumitest.On(testserver.InfluxDB2(t)), pulumitest.SecretConfig(key, "Throwaway-value-1")}
		})
	}
	runExamples("setup", func(t *testing.T) []pulumitest.Option {
		return []pulumitest.Option{pulumitest.On(testserver.InfluxDB2(t, testserver.NotSetUp)), pulumitest.SecretConfig("adminPassword", "Throwaway-value-1")}
	})
}

package bench

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// BenchmarkCheck reviews the preview of a destroy, as Pulumi writes it.
func BenchmarkCheck(b *testing.B) {
	check := watch(b, "influxdb-check", terraformtest.Program(b, "influxdb-check"))
	rows := []string{"The plan deletes | Wall time | CPU | Peak"}
	for _, c := range []struct {
		name    string
		buckets int
		write   func(server *testserver.Server, bucketID string)
	}{
		{"1,000 buckets with a point each", 1000, func(s *testserver.Server, id string) { s.WritePoint(s.OrgID, id, time.Now()) }},
		{"Ten million points in 100 series", 1, func(s *testserver.Server, id string) { fill(s, id, 100) }},
		{"Ten million points in 10,000 series", 1, func(s *testserver.Server, id string) { fill(s, id, 10_000) }},
	} {
		server, program := testserver.InfluxDB2(b), "resources:\n"
		for i := range c.buckets {
			program += fmt.Sprintf("  b%d: {type: 'influxdb:Bucket', properties: {orgId: %q, name: b%[1]d, retention: forever, forceDestroy: true}}\n", i, server.OrgID)
		}
		stack := pulumitest.New(b, program, pulumitest.On(server), pulumitest.Env("PULUMI_SKIP_CHECKPOINTS", "true"))
		stack.Up()
		for i := range c.buckets {
			c.write(server, server.Get(fmt.Sprintf("/api/v2/buckets?orgID=%s&name=b%d", server.OrgID, i)).Get("buckets.0.id").Str)
		}
		plan := stack.Run("destroy", "--preview-only", "--json")
		var samples []usage
		for range roundsOr(5) {
			samples = append(samples, check.measure(func() {
				command := exec.Command(check.launcher)
				command.Stdin, command.Env = strings.NewReader(plan), []string{"INFLUXDB_URL=" + server.URL, "INFLUXDB_TOKEN=" + server.Token}
				output, _ := command.Output() // Findings give a status of their own.
				require.Equal(b, c.buckets, strings.Count(string(output), "deletes-points: "), "%.1000s", output)
			}))
		}
		server.Stop()
		cost := summary(samples)
		rows = append(rows, fmt.Sprintf("%s | %.2f s | %.2f s | %.0f MiB", c.name, cost.seconds, cost.cpuSeconds, cost.peakMiB))
	}
	printTable(rows...)
}

package bench

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// BenchmarkLimits takes the plugin's peak memory while it refuses what is too large.
func BenchmarkLimits(b *testing.B) {
	const resources = 64
	server := testserver.InfluxDB2(b)
	proxy := testserver.NewProxy(b, server)
	stack := newWatchedStack(b, pulumitest.Plugin(b), workload(server, resources), proxy)
	stack.Up()
	listing := newWatchedStack(b, pulumitest.Plugin(b), "variables: {all: {'fn::invoke': {function: 'influxdb:getBuckets'}}}", proxy)
	refresh, preview := []string{"refresh", "--yes", "--skip-preview", "--parallel", fmt.Sprint(resources)}, []string{"preview"}
	crowded := `{"buckets":[` + strings.Repeat(`{"id":"0123456789abcdef"},`, 1_200_000) + `{}]}`

	rows := []string{"The server sends | Requests | Wall time | Plugin peak"}
	for _, c := range []struct {
		name      string
		stack     watchedStack
		arguments []string
		fault     testserver.Fault
	}{
		{"One reply of 1 GiB", listing, preview, testserver.Flood(1024)},
		{"64 such replies at once", stack, refresh, testserver.Flood(1024)},
		{"A listing that never ends", listing, preview, testserver.EndlessListing("buckets")},
		{"One page of 1.2 million objects", listing, preview, testserver.Answer(http.StatusOK, crowded)},
	} {
		var samples []usage
		for range roundsOr(3) {
			cost, result := c.stack.measure(c.fault, c.arguments...)
			result.ExpectFailure("the limit of")
			samples = append(samples, cost)
		}
		cost := summary(samples)
		rows = append(rows, fmt.Sprintf("%s | %.0f | %.1f s | %.0f MiB", c.name, cost.requests, cost.seconds, cost.peakMiB))
	}
	printTable(rows...)
}

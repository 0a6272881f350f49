package bench

import (
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

var sizes = flag.String("sizes", "200,2000", "the numbers of resources for the part Engine")

const networkDelay = 20 * time.Millisecond

var steps = [][]string{
	{"up", "--yes", "--skip-preview"},
	{"preview", "--expect-no-changes"},
	{"refresh", "--yes", "--skip-preview", "--expect-no-changes"},
	{"destroy", "--yes", "--skip-preview"},
}

// BenchmarkEngine compares whole Pulumi commands with those of a plugin that only waits.
func BenchmarkEngine(b *testing.B) {
	baseline := filepath.Join(b.TempDir(), "baseline")
	output, err := exec.Command("go", "build", "-ldflags", "-s -w", "-o", baseline, "./baseline").CombinedOutput()
	require.NoError(b, err, "%s", output)

	rows := []string{"N | Step | Wall time | Baseline | Ratio | Growth | Requests | Plugin CPU | Plugin peak"}
	smallest := map[int]float64{}
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		require.NoError(b, err)
		ours, bare := make([][]usage, len(steps)), make([][]usage, len(steps))
		for range roundsOr(usualRounds(n)) {
			server := testserver.InfluxDB2(b)
			// The two take turns, so that a slow spell of the machine hits both.
			stacks := []watchedStack{
				newWatchedStack(b, pulumitest.Plugin(b), workload(server, n), testserver.NewProxy(b, server)),
				newWatchedStack(b, baseline, workload(server, n), testserver.NewProxy(b, server)),
			}
			for i, step := range steps {
				ours[i], bare[i] = append(ours[i], stacks[0].step(b, step)), append(bare[i], stacks[1].step(b, step))
				tokens := int(server.Get("/api/v2/authorizations").Get("authorizations.#").Int()) - 1
				require.Equal(b, len(stacks[0].Names())/2, tokens)
				require.Equal(b, step[0] != "destroy", tokens == n/2)
			}
			server.Stop()
		}
		for i, step := range steps {
			cost, base := summary(ours[i]), summary(bare[i])
			if smallest[i] == 0 {
				smallest[i] = cost.seconds
			}
			rows = append(rows, fmt.Sprintf("%d | %s | %.2f s | %.2f s | %.2f | %.1f | %.0f | %.2f s | %.0f MiB",
				n, step[0], cost.seconds, base.seconds, cost.seconds/base.seconds, cost.seconds/smallest[i], cost.requests, cost.cpuSeconds, cost.peakMiB))
		}
	}
	printTable(rows...)
}

func usualRounds(n int) int {
	if n > 500 {
		return 3
	}
	return 5
}

func (s watchedStack) step(b *testing.B, arguments []string) usage {
	cost, result := s.measure(testserver.Delay(networkDelay, testserver.Pass), arguments...)
	require.NoError(b, result.Err, result.Output)
	return cost
}

// workload is n/2 buckets with a token each.
func workload(server *testserver.Server, n int) string {
	var program strings.Builder
	program.WriteString("resources:\n")
	for i := range n / 2 {
		fmt.Fprintf(&program, "  bucket%d: {type: 'influxdb:Bucket', properties: {orgId: %q, name: bucket%[1]d, retention: 7d}}\n", i, server.OrgID)
		fmt.Fprintf(&program, "  token%d: {type: 'influxdb:Authorization', properties: {orgId: %q, writeBucketIds: ['${bucket%[1]d.id}']}}\n", i, server.OrgID)
	}
	return program.String()
}

package bench

import (
	"cmp"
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

var (
	sizes       = flag.String("sizes", "200,2000", "the numbers of resources for the part Engine")
	checkpoints = flag.Bool("checkpoints", true, "whether Pulumi saves its state after each step in the part Engine")
	rival       = flag.String("rival", "", "the full path of another build of the plugin, for the part Engine to measure in the same run")
)

const networkDelay = 20 * time.Millisecond

var steps = []struct{ name, command string }{
	{"up", "up --yes --skip-preview"},
	{"preview", "preview --expect-no-changes"},
	{"up, no change", "up --yes --skip-preview --expect-no-changes"},
	{"refresh", "refresh --yes --skip-preview --expect-no-changes"},
	{"destroy", "destroy --yes --skip-preview"},
}

// BenchmarkEngine compares whole Pulumi commands with those of a plugin that only waits.
func BenchmarkEngine(b *testing.B) {
	plugins := []string{pulumitest.Plugin(b), buildBaseline(b, "waiting"), buildBaseline(b, "bare")}
	header := "N | Step | Wall time | Baseline | Ratio | Growth | Requests | Plugin CPU | Plugin peak | Bare ratio"
	if *rival != "" {
		plugins, header = append(plugins, *rival), header+" | Rival's ratio"
	}
	rows, smallest := []string{header}, map[string]float64{}
	for size := range strings.SplitSeq(*sizes, ",") {
		n, err := strconv.Atoi(size)
		require.NoError(b, err)
		costs := make([]map[string][]usage, len(plugins))
		for i := range costs {
			costs[i] = map[string][]usage{}
		}
		for range roundsOr(usualRounds(n)) {
			playRound(b, n, plugins, costs)
		}
		for _, step := range steps {
			cost, base := summary(costs[0][step.name]), summary(costs[1][step.name])
			smallest[step.name] = cmp.Or(smallest[step.name], cost.seconds)
			row := fmt.Sprintf("%d | %s | %.2f s | %.2f s | %.2f | %.1f | %.0f | %.2f s | %.0f MiB",
				n, step.name, cost.seconds, base.seconds, cost.seconds/base.seconds, cost.seconds/smallest[step.name], cost.requests, cost.cpuSeconds, cost.peakMiB)
			for _, other := range costs[2:] {
				row += fmt.Sprintf(" | %.2f", summary(other[step.name]).seconds/base.seconds)
			}
			rows = append(rows, row)
		}
	}
	printTable(rows...)
}

func buildBaseline(b *testing.B, variant string) string {
	program := filepath.Join(b.TempDir(), variant)
	output, err := exec.Command("go", "build", "-ldflags", "-s -w -X main.variant="+variant, "-o", program, "./baseline").CombinedOutput()
	require.NoError(b, err, "%s", output)
	return program
}

// playRound gives each plugin a server of its own. They take turns, so that a slow spell of the machine hits them all.
func playRound(b *testing.B, n int, plugins []string, costs []map[string][]usage) {
	servers, stacks := make([]*testserver.Server, len(plugins)), make([]watchedStack, len(plugins))
	for i, plugin := range plugins {
		servers[i] = testserver.InfluxDB2(b)
		defer servers[i].Stop()
		stacks[i] = newWatchedStack(b, plugin, workload(servers[i], n), testserver.NewProxy(b, servers[i]))
		stacks[i].Set(pulumitest.Env("PULUMI_SKIP_CHECKPOINTS", strconv.FormatBool(!*checkpoints)))
	}
	for _, step := range steps {
		for i, stack := range stacks {
			costs[i][step.name] = append(costs[i][step.name], stack.step(b, strings.Fields(step.command)))
		}
		tokens := int(servers[0].Get("/api/v2/authorizations").Get("authorizations.#").Int()) - 1
		require.Equal(b, len(stacks[0].Names())/2, tokens)
		require.Equal(b, step.name != "destroy", tokens == n/2)
	}
}

func usualRounds(n int) int {
	if n > 500 {
		return 3
	}
	return 9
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

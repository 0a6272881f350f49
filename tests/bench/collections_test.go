package bench

import (
	"crypto/rand"
	"encoding/json"
	"flag"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

var lengths = flag.String("lengths", "200,2000", "the numbers of elements for the part Collections")

// A collection is an input of a downsampling that may be long. Its name and keys must be the same under both engines.
type collection struct {
	attribute string
	element   func(name string) any
}

var collections = []collection{
	{"measurements", func(name string) any { return name }},
	{"fields", func(name string) any {
		return map[string]any{"source": name, "aggregate": "max", "target": name + "_max"}
	}},
}

// BenchmarkCollections times the plans and the refresh of one downsampling as an input grows. Under Pulumi it also
// takes the plugin's share of the unchanged plan.
func BenchmarkCollections(b *testing.B) {
	rows := []string{"Input | Length | Unchanged plan | Plan of a create | Refresh | Pulumi preview | Plugin CPU | OpenTofu plan"}
	server := testserver.InfluxDB2(b)
	for _, c := range collections {
		for length := range strings.SplitSeq(*lengths, ",") {
			n, err := strconv.Atoi(length)
			require.NoError(b, err)
			elements := c.elements(n)
			unchanged, create, refresh := c.inProcess(b, server, elements)
			preview := c.underPulumi(b, server, elements)
			plan := c.underOpenTofu(b, server, elements)
			rows = append(rows, fmt.Sprintf("`%s` | %d | %.0f ms | %.0f ms | %.0f ms | %.2f s | %.2f s | %.2f s",
				c.attribute, n, unchanged.seconds*1000, create.seconds*1000, refresh.seconds*1000, preview.seconds, preview.cpuSeconds, plan.seconds))
		}
	}
	printTable(rows...)
}

// elements are not in the order of their names, as a program's need not be.
func (c collection) elements(n int) []any {
	elements := make([]any, n)
	for i := range elements {
		elements[i] = c.element(fmt.Sprint("sensor", n-i))
	}
	return elements
}

func (c collection) inProcess(b *testing.B, server *testserver.Server, elements []any) (unchanged, create, refresh usage) {
	source, target := newStores(server)
	config := acctest.Values{
		"name":             "hourly",
		"every":            "1h",
		"org_id":           server.OrgID,
		"source_bucket_id": source,
		"target_bucket_id": target,
		c.attribute:        elements,
	}
	provider := acctest.Connect(b, server)
	create = repeated(func() usage { return timed(func() { provider.Plan("downsampling", nil, config).OK(b) }) })
	state := provider.Create("downsampling", config).OK(b).State
	unchanged = repeated(func() usage {
		return timed(func() { require.False(b, provider.Plan("downsampling", state, config).OK(b).Changes) })
	})
	refresh = repeated(func() usage { return timed(func() { provider.Read("downsampling", state).OK(b) }) })
	return unchanged, create, refresh
}

func (c collection) underPulumi(b *testing.B, server *testserver.Server, elements []any) usage {
	source, target := newStores(server)
	program := fmt.Sprintf("resources: {hourly: {type: 'influxdb:Downsampling', properties: {every: 1h, orgId: %q, sourceBucketId: %q, targetBucketId: %q, %s: %s}}}",
		server.OrgID, source, target, c.attribute, asJSON(b, elements))
	stack := newWatchedStack(b, pulumitest.Plugin(b), program, testserver.NewProxy(b, server))
	stack.Run("up", "--yes", "--skip-preview")
	return repeated(func() usage {
		cost, result := stack.measure(testserver.Pass, "preview", "--expect-no-changes")
		require.NoError(b, result.Err, result.Output)
		return cost
	})
}

func (c collection) underOpenTofu(b *testing.B, server *testserver.Server, elements []any) usage {
	source, target := newStores(server)
	workspace := terraformtest.New(b, "tofu", fmt.Sprintf(`resource "influxdb_downsampling" "hourly" {
		name             = "hourly"
		every            = "1h"
		org_id           = %q
		source_bucket_id = %q
		target_bucket_id = %q
		%s = %s
	}`, server.OrgID, source, target, c.attribute, asJSON(b, elements))).On(server)
	workspace.Run("apply", "-auto-approve")
	return repeated(func() usage { return timed(func() { workspace.Run("plan", "-refresh=false", "-detailed-exitcode") }) })
}

func newStores(server *testserver.Server) (source, target string) {
	return server.CreateBucket(server.OrgID, rand.Text()), server.CreateBucket(server.OrgID, rand.Text())
}

func repeated(measure func() usage) usage {
	var samples []usage
	for range roundsOr(5) {
		samples = append(samples, measure())
	}
	return summary(samples)
}

// asJSON is also YAML and HCL.
func asJSON(b *testing.B, value any) []byte {
	text, err := json.Marshal(value)
	require.NoError(b, err)
	return text
}

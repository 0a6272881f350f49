package bench

import (
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// BenchmarkAdopt lists a server of 10,000 objects: half buckets, whose members cost two requests each, and half tokens.
func BenchmarkAdopt(b *testing.B) {
	const objects = 10_000
	server := testserver.InfluxDB2(b)
	for i := range objects / 2 {
		bucket := server.CreateBucket(server.OrgID, fmt.Sprint("bucket ", i))
		server.Call(http.MethodPost, "/api/v2/authorizations", testserver.Object{
			"orgID": server.OrgID, "description": fmt.Sprint("writer ", i),
			"permissions": []testserver.Object{{"action": "write", "resource": testserver.Object{"type": "buckets", "orgID": server.OrgID, "id": bucket}}},
		})
	}
	adopt := watch(b, "influxdb-adopt", terraformtest.Program(b, "influxdb-adopt"))
	var samples []usage
	for range roundsOr(5) {
		samples = append(samples, adopt.measure(func() {
			command := exec.Command(adopt.launcher)
			command.Env = []string{"INFLUXDB_URL=" + server.URL, "INFLUXDB_TOKEN=" + server.Token}
			output, err := command.Output()
			require.NoError(b, err)
			require.Greater(b, gjson.GetBytes(output, "resources.#").Int(), int64(objects))
		}))
	}
	cost := summary(samples)
	printTable("Objects | Wall time | CPU | Peak", fmt.Sprintf("%d | %.1f s | %.1f s | %.0f MiB", objects, cost.seconds, cost.cpuSeconds, cost.peakMiB))
}

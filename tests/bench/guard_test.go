package bench

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// BenchmarkGuard times the refusal to delete a full bucket, without an engine.
func BenchmarkGuard(b *testing.B) {
	rows := []string{"Points | Series | Refusal | Slowest"}
	for _, series := range []int{100, 10_000} {
		server := testserver.InfluxDB2(b)
		provider := acctest.Connect(b, server)
		bucket := provider.Create("bucket", acctest.Values{"org_id": server.OrgID, "name": "full", "retention": "forever"}).OK(b)
		fill(server, bucket.ID(), series)
		// The first refusal then comes from a server that has answered nothing yet.
		server.Stop()
		server.Start()
		var milliseconds []float64
		for range roundsOr(9) {
			began := time.Now()
			err := provider.Delete("bucket", bucket.State).Err
			milliseconds = append(milliseconds, time.Since(began).Seconds()*1000)
			require.ErrorContains(b, err, "holds stored points")
		}
		count := server.Flux(server.OrgID, `from(bucket: "full") |> range(start: 0) |> count() |> group() |> sum()`)
		require.Contains(b, count, fmt.Sprintf(",%d\r\n", points))
		server.Stop()
		slices.Sort(milliseconds)
		rows = append(rows, fmt.Sprintf("%d | %d | %.0f ms | %.0f ms", points, series, median(milliseconds), slices.Max(milliseconds)))
	}
	printTable(rows...)
}

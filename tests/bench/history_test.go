package bench

import (
	"fmt"
	"net/http"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const (
	points   = 10_000_000
	tenWeeks = 70 * 24 * time.Hour
)

// fill gives a bucket ten weekly shards.
func fill(server *testserver.Server, bucketID string, series int) {
	writeHistory(server, "/api/v2/write?orgID="+server.OrgID+"&bucket="+bucketID, points, series, tenWeeks)
}

// writeHistory spreads points evenly over the series, and over a span that ends with the last whole hour.
func writeHistory(server *testserver.Server, route string, count, series int, span time.Duration) {
	const batch = 50_000
	start := time.Now().Truncate(time.Hour).Add(-span)
	var lines []byte
	for i := range count {
		lines = fmt.Appendf(lines, "m,s=%d v=%di %d\n", i%series, i, start.Add(span/time.Duration(count)*time.Duration(i)).UnixNano())
		if (i+1)%batch == 0 || i+1 == count {
			server.Call(http.MethodPost, route, string(lines))
			lines = lines[:0]
		}
	}
}

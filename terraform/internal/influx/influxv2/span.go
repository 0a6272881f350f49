package influxv2

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Span finds the oldest and the newest of a bucket's points before a time. Any doubt is an error.
func (c *Client) Span(ctx context.Context, orgID, bucketID string, before time.Time) (span influx.Span, err error) {
	// Series differ in the type of their values, so they can be merged only without them.
	const edge = ` |> keep(columns: ["_time"]) |> group() |> %s(column: "_time")`
	for _, pipeline := range []string{"first()" + fmt.Sprintf(edge, "min"), "last()" + fmt.Sprintf(edge, "max")} {
		table, err := c.queryPoints(ctx, orgID, bucketID, before.UnixNano(), pipeline)
		if err != nil || table == nil {
			return span, err
		}
		rows, _ := csv.NewReader(bytes.NewReader(table)).ReadAll()
		if len(rows) != 2 {
			return span, fmt.Errorf("the query failed: %.200q", table)
		}
		at, err := time.Parse(time.RFC3339Nano, rows[1][slices.Index(rows[0], "_time")])
		if err != nil {
			return span, err
		}
		span = span.With(at)
	}
	return span, nil
}

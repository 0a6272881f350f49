package influxv2

import (
	"context"
	"fmt"
	"math"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// firstOfEachField takes a bucket's ID and two times. Series differ in the type of their values, so those go.
const firstOfEachField = `from(bucketID: %s)
    |> range(start: time(v: %d), stop: time(v: %d))
    |> first()
    |> keep(columns: ["_measurement", "_field", "_time"])
    |> group(columns: ["_measurement", "_field"])
    |> min(column: "_time")`

// HeldFields lists the fields that have points in a bucket.
func (c *Client) HeldFields(ctx context.Context, orgID, bucketID string, since time.Time) ([]influx.HeldField, error) {
	firstFrom := func(start int64) ([]Row, error) {
		return c.Query(ctx, orgID, fmt.Sprintf(firstOfEachField, flux.String(bucketID), start, int64(math.MaxInt64)))
	}
	all, err := firstFrom(math.MinInt64 + 2)
	if err != nil || len(all) == 0 {
		return nil, err
	}
	recent, err := firstFrom(since.UnixNano())
	active := map[[2]string]bool{}
	for _, row := range recent {
		active[[2]string{row.Measurement, row.Field}] = true
	}
	var held []influx.HeldField
	for _, row := range all {
		held = append(held, influx.HeldField{
			Measurement: row.Measurement,
			Field:       row.Field,
			Oldest:      time.Unix(0, row.At),
			Active:      active[[2]string{row.Measurement, row.Field}],
		})
	}
	return held, err
}

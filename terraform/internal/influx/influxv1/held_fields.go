package influxv1

import (
	"context"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// HeldFields lists the fields of those measurements that have points in a retention policy.
func (c *Client) HeldFields(ctx context.Context, database, policy string, since time.Time) ([]influx.HeldField, error) {
	all := ident(database, policy) + "./.*/"
	// The limit holds for each measurement.
	first, err := c.points(ctx, "SELECT * FROM "+all+" LIMIT 1")
	if err != nil || len(first) == 0 {
		return nil, err
	}
	oldest := map[string]time.Time{}
	for _, p := range first {
		oldest[p.Measurement] = time.Unix(0, p.At)
	}
	last, err := c.points(ctx, fmt.Sprintf("SELECT last(*) FROM %s WHERE time >= %d", all, since.UnixNano()))
	if err != nil {
		return nil, err
	}
	active := map[[2]string]bool{}
	for _, p := range last {
		for column := range p.Fields {
			active[[2]string{p.Measurement, column}] = true
		}
	}
	fields, err := c.Fields(ctx, database, policy)
	var held []influx.HeldField
	for _, f := range fields {
		if at, hasPoints := oldest[f.Measurement]; hasPoints {
			held = append(held, influx.HeldField{
				Measurement: f.Measurement,
				Field:       f.Key,
				Oldest:      at,
				Active:      active[[2]string{f.Measurement, "last_" + f.Key}],
			})
		}
	}
	return held, err
}

package influxv1

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// PolicySpan finds the oldest and the newest of a retention policy's points before a time.
func (c *Client) PolicySpan(ctx context.Context, database, policy string, before time.Time) (span influx.Span, err error) {
	for _, order := range []string{"ASC", "DESC"} {
		// The limit holds for each measurement. The server refuses the largest time that nanoseconds can count.
		statement := fmt.Sprintf("SELECT * FROM %s./.*/ WHERE time <= %d ORDER BY time %s LIMIT 1", ident(database, policy), before.UnixNano()-1, order)
		measurements, err := c.query(ctx, queryRequest(statement))
		if err != nil || len(measurements) == 0 {
			return span, err
		}
		for _, measurement := range measurements {
			for _, row := range measurement.Values {
				var at time.Time
				if err := json.Unmarshal(row[0], &at); err != nil {
					return span, err
				}
				span = span.With(at)
			}
		}
	}
	return span, nil
}

package influxv1

import (
	"context"
	"errors"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Traits are the nearest that InfluxDB 1 has to an identity: the folder of its catalogue, and its host's name.
func (c *Client) Traits(ctx context.Context) (influx.Traits, error) {
	rows, err := c.diagnostics(ctx)
	traits := influx.Traits{Marks: map[string]string{}}
	for _, row := range rows {
		switch row.Series {
		case "config-meta":
			traits.Marks["dir"] = row.Dir
		case "network":
			traits.Host = row.Hostname
		}
	}
	// An edition without these diagnostics has no traits.
	if _, unsupported := errors.AsType[*StatementError](err); unsupported {
		err = nil
	}
	return traits, err
}

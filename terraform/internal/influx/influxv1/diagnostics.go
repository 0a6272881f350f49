package influxv1

import (
	"context"
	"time"
)

// Diagnostics are what a server tells of how it runs. One that tells nothing has the zero value.
type Diagnostics struct {
	Started              time.Time
	ContinuousQueriesOff bool
	// MostWindows is how many one statement may have, or zero for any number.
	MostWindows int64
}

// diagnosticsRow has columns of several series.
type diagnosticsRow struct {
	Series, Dir, Hostname string
	Enabled               bool
	Started               time.Time
	MostWindows           int64 `json:"max-select-buckets"`
}

func (c *Client) diagnostics(ctx context.Context) ([]diagnosticsRow, error) {
	return show[diagnosticsRow](ctx, c, "SHOW DIAGNOSTICS")
}

// Diagnostics never fails, since only some editions and users have them.
func (c *Client) Diagnostics(ctx context.Context) (d Diagnostics) {
	rows, _ := c.diagnostics(ctx)
	for _, row := range rows {
		switch row.Series {
		case "system":
			d.Started = row.Started
		case "config-cqs":
			d.ContinuousQueriesOff = !row.Enabled
		case "config-coordinator":
			d.MostWindows = row.MostWindows
		}
	}
	return d
}

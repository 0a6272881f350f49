package promise

import (
	"context"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// Retention is a change of how long one store keeps its points.
type Retention struct {
	Name string
	// Stored is what state holds, and so what the plan shows. Live is what the server holds.
	Stored, Live, Wanted time.Duration
	// Stores hold the points that it applies to.
	Stores []Store
}

// Check refuses a shortening that the plan does not show as one.
func (r Retention) Check(engine dialect.Engine) error {
	if !duration.Shortens(r.Live, r.Wanted) || duration.Shortens(r.Stored, r.Wanted) {
		return nil
	}
	return fmt.Errorf("the retention of %q is %s on the server, but %s in state, so setting it to %s would expire points that the plan does not show. "+
		"Nothing was changed. To see the shortening, refresh: %s", r.Name, duration.FormatRetention(r.Live), duration.FormatRetention(r.Stored),
		duration.FormatRetention(r.Wanted), dialect.RemediesOf(engine).Refresh)
}

// Announce warns of a shortening.
func (r Retention) Announce(ctx context.Context) {
	if duration.Shortens(r.Live, r.Wanted) {
		report.Warn(ctx, "Shortening retention", "The retention of %q goes from %s to %s. Older points will be deleted for good.",
			r.Name, duration.FormatRetention(r.Live), duration.FormatRetention(r.Wanted))
	}
}

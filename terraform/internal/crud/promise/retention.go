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
	Store Object
	Name  string
	// Stored is what state holds, and so what the plan shows. Live is what the server holds.
	Stored, Live, Wanted time.Duration
	// Stores hold the points that it applies to.
	Stores []Store
	// Applied tells that the run has made the change already.
	Applied bool
}

// Backlog is how far an object is with the points that a Retention would expire.
type Backlog struct {
	// Refusal is set if it still needs some.
	Refusal error
	// Note, if set, says which it has dealt with. It continues a sentence about the object.
	Note string
}

func (r Retention) String() string {
	return fmt.Sprintf("the retention of %q from %s to %s", r.Name, duration.FormatRetention(r.Live), duration.FormatRetention(r.Wanted))
}

// TooShortFor refuses the change for the sake of an object that exists.
func (r Retention) TooShortFor(subject string, why error) error {
	return fmt.Errorf("changing %s would expire points that the %s still needs, so nothing was changed. Keep the retention for now, "+
		"change or remove that resource in a run of its own, and shorten the retention in the next. The cause is that %s", r, subject, why.Error())
}

// TooSoon refuses the change for the sake of work that the same run has yet to do.
func (r Retention) TooSoon(why string) error {
	const order = "run once, and shorten it in the next run"
	if r.Applied {
		return fmt.Errorf("this run has just changed %s, but %s. The server deletes them soon, usually within half an hour. To save them, "+
			"set the retention back to %s at once, %s", r, why, duration.FormatRetention(r.Live), order)
	}
	return fmt.Errorf("this run changes %s, but %s. Keep the retention at %s, %s", r, why, duration.FormatRetention(r.Live), order)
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

package rules

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// HiddenShortening: the step would expire points unasked, as a retention was raised by hand or is left to a default.
const HiddenShortening Code = "hidden-shortening"

// shorteningIsShown refuses a shortening that the plan does not show as one.
func shorteningIsShown(ctx context.Context, step *Step, _ *Run) ([]Finding, error) {
	changes, err := step.Shortenings(ctx)
	for _, change := range changes {
		if duration.Shortens(change.Stored, change.Wanted) {
			continue
		}
		return found(Finding{
			Code: HiddenShortening,
			Message: fmt.Sprintf("the retention of %q is %s on the server, but %s in state, "+
				"so setting it to %s would expire points that the plan does not show. Nothing was changed",
				change.Name, duration.FormatRetention(change.Live), duration.FormatRetention(change.Stored),
				duration.FormatRetention(change.Wanted)),
			Remedy: "To keep the points, give the program the server's retention. " +
				"To shorten it all the same, refresh first, so that the plan shows that: " +
				dialect.RemediesOf(step.Engine).Refresh,
		})
	}
	return nil, err
}

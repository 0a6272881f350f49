package crud

import (
	"context"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// Now is the time for any function of a rotating token but Plan, which decides by its Change's.
func Now(ctx context.Context) time.Time {
	if clock := caller.Of(ctx).Clock; clock != nil {
		return clock()
	}
	return time.Now()
}

// noteTime is for Terraform, which makes a saved plan again as it applies it, and fails if the two differ. Both start
// from the state of one refresh, so both go by that refresh's time.
func (o *operation[C, M]) noteTime(ctx context.Context) {
	if dialect.IsTerraform(o.engine) && o.Is(Rotating) {
		o.private.Seen = Now(ctx).UTC()
	}
}

func (o *operation[C, M]) planTime(ctx context.Context) time.Time {
	switch {
	case !o.Is(Rotating) || o.call.Comparing:
		return time.Time{}
	case !o.call.PlanTime.IsZero():
		return o.call.PlanTime
	case !o.private.Seen.IsZero():
		return o.private.Seen
	}
	return Now(ctx)
}

package crud

import (
	"context"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// Now is the time for any function of a Timed kind but Plan, which decides by its Change's.
func Now(ctx context.Context) time.Time {
	if clock := caller.Of(ctx).Clock; clock != nil {
		return clock()
	}
	return time.Now()
}

// noteTime is for Terraform, which makes a saved plan again as it applies it, and fails if the two differ. Both start
// from the state of one refresh, so both go by that refresh's time.
func (o *operation[C, M]) noteTime(ctx context.Context) {
	if _, plansTwice := o.engine.(dialect.Terraform); plansTwice && o.Timed {
		o.memory.Seen = Now(ctx).UTC()
	}
}

func (o *operation[C, M]) planTime(ctx context.Context) time.Time {
	switch {
	case !o.Timed || o.call.Comparing:
		return time.Time{}
	case !o.call.PlanTime.IsZero():
		return o.call.PlanTime
	case !o.memory.Seen.IsZero():
		return o.memory.Seen
	}
	return Now(ctx)
}

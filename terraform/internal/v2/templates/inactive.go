package templates

import (
	"context"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// The server schedules every new task, check and rule, whatever its status, and only a change from active to inactive
// takes one off the schedule. So those that are to be inactive are made active, with a first run that is at least a
// day away, and get their own schedule once they are deactivated.

// newInactive lists the keys of the objects that need this.
func (r *rehearsal) newInactive() (keys []string) {
	for _, change := range r.Changes {
		runs := slices.Contains([]string{influxv2.TaskKind, influxv2.CheckKind, influxv2.RuleKind}, change.Kind)
		if runs && !change.Removes() && change.Old == nil &&
			word(at(r.entries[change.Key()].value, "spec", "status")) == "inactive" {
			keys = append(keys, change.Key())
		}
	}
	return keys
}

// parked is the stand-in for an object of the template. A task's own script could name another schedule.
func parked(object any) any {
	spec := map[string]any{"status": "active", "every": "48h", "offset": "24h"}
	if at(object, "kind") == influxv2.TaskKind {
		spec["query"], spec["cron"], spec["task"], spec["params"] = "buckets()", nil, nil, nil
	}
	return withSpec(object, spec)
}

// apply returns the stack as it leaves it, with its ID even after a failure.
func (r *rehearsal) apply(ctx context.Context, c *influxv2.Client) (influxv2.Stack, error) {
	inactive := r.newInactive()
	stack, err := c.ApplyTemplate(ctx, r.stack, r.toSend(inactive), r.Changes)
	if err != nil || len(inactive) == 0 {
		return stack, err
	}
	for _, object := range stack.Used() {
		if !slices.Contains(inactive, object.Key()) {
			continue
		}
		if err := c.DeactivateStackObject(ctx, object); err != nil {
			return stack, fmt.Errorf("deactivating %s: %w", object.Key(), err)
		}
	}
	return c.ApplyTemplate(ctx, stack, r.toSend(nil), nil)
}

package crud

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
)

// Interruptible gives any function of a Spec the context for a long wait, which the user can cut short. Nothing else is
// sure to end on an interrupt: a create's context never does, and under Pulumi no context does.
func Interruptible(ctx context.Context) context.Context {
	wait, cancel := context.WithCancel(ctx)
	if scope := scopeOf(ctx); scope != nil {
		cancelWith(scope.request, wait, cancel)
	}
	cancelWith(caller.Of(ctx).Interrupt, wait, cancel)
	return wait
}

// cancelWith ends the wait when the trigger ends, if there is one.
func cancelWith(trigger, wait context.Context, cancel context.CancelFunc) {
	if trigger == nil {
		return
	}
	if trigger.Err() != nil {
		// AfterFunc would come a moment later, by when a request may have left.
		cancel()
		return
	}
	release := context.AfterFunc(trigger, cancel)
	context.AfterFunc(wait, func() { release() })
}

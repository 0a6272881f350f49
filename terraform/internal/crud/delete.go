package crud

import (
	"context"
	"errors"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Delete enforces every rule itself, because Pulumi plans no deletions.
func (r *managed[C, M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := object.Of(req.State.Raw)
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, req.Private, prior)
	err := o.delete(ctx, prior)
	if err != nil && !errors.Is(err, influx.ErrNotFound) && !errors.Is(err, errSkipped) {
		o.Failed("Cannot delete "+r.subject(prior), err)
		return
	}
	o.run().Release(o.holder(prior))
}

func (o *operation[C, M]) delete(ctx context.Context, prior object.Fields) error {
	step := o.step(ctx, rules.Delete, prior)
	step.Due, step.WhollyPlanned = true, o.private.Planned != nil && o.private.Planned.Whole
	step.ShownAsUpdate = o.private.Planned != nil && o.private.Planned.InUpdate
	if err := o.foretell(ctx, step.Prior.Object); err != nil {
		return err
	}
	if o.private.Planned != nil && o.private.Planned.Replacing || o.run().Claimed(step.Prior.Object, rules.Replaces) {
		step.Action = rules.Replace
	}
	// Of two resources with one object, the second must find it gone, and not half deleted.
	defer o.connection.turns.Take("delete " + o.spec.Name + " " + step.Prior.ID)()
	o.handOnRetention(prior)
	wait := o.prefetch(ctx, step, prior)
	err := o.enter(ctx, rules.Apply, step)
	wait()
	if err != nil {
		return err
	}
	err = o.ask(ctx, o.connection, prior, func(client C, m M) error { return o.spec.Delete(ctx, client, m) })
	if err != nil {
		return err
	}
	o.connection.seen.Delete(step.Prior.Object)
	o.run().Deleted(step)
	o.setAside(prior)
	return nil
}

// prefetch starts the Spec's Prefetch if the guard is going to look for points.
func (o *operation[C, M]) prefetch(ctx context.Context, step *rules.Step, prior object.Fields) (wait func()) {
	var running sync.WaitGroup
	consented, _ := step.MayLose(step.Prior.Object) // An apply sees every value.
	if prefetch := o.spec.Data.Prefetch; prefetch != nil && !consented {
		running.Go(func() {
			_ = o.ask(ctx, o.connection, prior, func(client C, m M) error { // The delete reports any failure.
				prefetch(ctx, client, m)
				return nil
			})
		})
	}
	return running.Wait
}

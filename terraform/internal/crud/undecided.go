package crud

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/host"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// An input that replaces the object may be unknown in a plan, and turn out as before. Both engines plan the step again
// when it is due. Pulumi then goes by the new plan. Terraform keeps to the action that it has shown, so it is shown an
// update, which replaces the object if it must.

// isCertain tells whether a replacement happens whatever the unknown values turn out to be.
func (o *operation[C, M]) isCertain(ctx context.Context, d draft, causes rules.Effects) bool {
	// Under a debugger, nothing tells Terraform's second plan from its first.
	blind := dialect.IsTerraform(o.engine) && o.call.Replanning == nil && !host.IsTerraform()
	if blind || o.call.Cascading || len(causes.Undecided) == 0 {
		return true
	}
	// Forms are compared by what they say together, which is unknown.
	differs := func(name string) bool { return o.spec.Attrs[name].Form == 0 }
	resized := func(name string) bool {
		return d.prior.Given(name) && d.plan.Given(name) && len(d.prior.Elements(name)) != len(d.plan.Elements(name))
	}
	goes := func(link rules.Link) bool {
		unknown := slices.Contains(causes.Undecided, link.Attribute)
		return unknown && o.run().Claimed(link.Target, rules.Replaces, rules.Removes)
	}
	return slices.ContainsFunc(causes.Replaces, differs) ||
		slices.ContainsFunc(slices.Concat(causes.Replaces, causes.Undecided), resized) ||
		slices.ContainsFunc(o.Profile(ctx, d.prior).Links, goes)
}

// followUndecided has Terraform plan an object again when it is due, if its container may have been replaced under the
// same name by then.
func (o *operation[C, M]) followUndecided(ctx context.Context, d draft, change *Change[M]) {
	if o.generation.GivesIDs || !dialect.IsTerraform(o.engine) || o.replanning || change.Replacing() {
		return
	}
	if slices.ContainsFunc(o.Profile(ctx, d.plan).Parents(), o.run().MayRemake) {
		change.MayReplace("id")
		d.plan["id"] = tftypes.NewValue(tftypes.String, tftypes.UnknownValue)
	}
}

// planUndecided judges the update that the step is if its unknown inputs stay the same.
func (o *operation[C, M]) planUndecided(ctx context.Context, d draft, step *rules.Step) error {
	err := o.enter(ctx, rules.Preview, step)
	if err == nil && step.Kind.Guarded && step.MovesToNew(o.run()) {
		replacement := o.plannedStep(ctx, rules.Replace, d)
		replacement.Effects = step.Effects
		err = o.enforce(ctx, rules.Preview, replacement)
	}
	if dialect.IsTerraform(o.engine) {
		o.leaveOpen(ctx, d)
		host.ExpectReplanning(step.Prior.Object)
	}
	return err
}

// leaveOpen makes each value unknown that a new object would get from the server.
func (k *kind[C, M]) leaveOpen(ctx context.Context, d draft) {
	for name, attribute := range k.schema().Attributes {
		given := !d.config[name].IsNull() || defaultOf(ctx, attribute) != nil || k.spec.Attrs[name].Is == Retention
		if attribute.IsComputed() && !given {
			d.plan[name] = tftypes.NewValue(d.plan[name].Type(), tftypes.UnknownValue)
		}
	}
}

// isReplanning recognises the plan that Terraform makes of an update just before it applies it.
func (o *operation[C, M]) isReplanning(prior object.Fields) bool {
	if !dialect.IsTerraform(o.engine) {
		return false
	}
	if o.call.Replanning != nil {
		return o.call.Replanning()
	}
	return host.IsReplanning(o.objectOf(prior), o.connection.hasRefreshed.Load())
}

// replaceInUpdate does both halves of a replacement, in Pulumi's order. It returns the state to store, which after a
// failure is nil if the prior one is all that can be said.
func (o *operation[C, M]) replaceInUpdate(
	ctx context.Context,
	config, prior, plan object.Fields,
) (object.Fields, error) {
	d := draft{config: config, plan: maps.Clone(plan)}
	if err := o.adjust(ctx, d, &Change[M]{Creating: true}); err != nil {
		return nil, err
	}
	// Terraform insists on what it was shown.
	for name, shown := range plan {
		if shown.IsFullyKnown() {
			d.plan[name] = shown
		}
	}
	ctx = context.WithoutCancel(ctx)
	defer o.takeKey(d.plan)()
	deleteOld := func() error {
		err := o.delete(ctx, prior)
		if err == nil || errors.Is(err, influx.ErrNotFound) || errors.Is(err, errSkipped) {
			return nil
		}
		return fmt.Errorf("an input that the plan did not know yet replaces it, "+
			"and deleting the old object failed: %w", err)
	}
	if o.private.Planned.DeletesFirst {
		if err := deleteOld(); err != nil {
			return nil, err
		}
		return o.createOrPutBack(ctx, d.plan)
	}
	made, err := o.createOrPutBack(ctx, d.plan)
	if err != nil {
		return nil, err
	}
	if err := deleteOld(); err != nil {
		return nil, o.undo(ctx, made, err)
	}
	return made, nil
}

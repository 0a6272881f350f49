package crud

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/host"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

func (r *managed[C, M]) ModifyPlan(
	ctx context.Context,
	req resource.ModifyPlanRequest,
	resp *resource.ModifyPlanResponse,
) {
	d := draft{config: object.Of(req.Config.Raw), prior: object.Of(req.State.Raw), plan: object.Of(req.Plan.Raw)}
	ctx = caller.WithModule(ctx, req.ProviderMeta)
	ctx, o := r.begin(ctx, &resp.Diagnostics, req.Private, r.revealing(d.config, d.config, nil), d.prior)
	defer func() { resp.Diagnostics.Append(o.private.store(ctx, resp.Private)...) }()
	if req.Plan.Raw.IsNull() {
		o.Failed("Cannot delete "+r.subject(d.prior), o.planDelete(ctx, d.prior))
		return
	}
	// Both engines also plan as they apply, so the title names the action.
	title := "Cannot update "
	if req.State.Raw.IsNull() {
		title = "Cannot create "
	}
	if o.Failed(title+r.subject(d.plan), refuseUnsetSettings(d.config)) {
		return
	}
	r.clearOmittedInputs(d)
	o.restoreSpellings(d.config, d.plan)
	var err error
	var replaced []string
	if req.State.Raw.IsNull() {
		err = o.planCreate(ctx, d)
	} else {
		replaced, err = o.planUpdate(ctx, d)
		err = explainMissing(err)
	}
	if len(replaced) > 0 {
		title = "Cannot replace "
	}
	subject := d.plan
	if o.private.Planned != nil && o.private.Planned.InUpdate {
		title, subject = "Cannot replace ", d.prior
	}
	if o.Failed(title+r.subject(subject), err) {
		return
	}
	for _, name := range replaced {
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Plan.Raw = d.plan.As(req.Plan.Raw.Type())
}

// planDelete refuses now what the delete would refuse, since by then the object's dependents are gone.
func (o *operation[C, M]) planDelete(ctx context.Context, prior object.Fields) error {
	o.private.Planned = &planned{Forced: true, Whole: host.TerraformPlansAll()}
	err := o.enter(ctx, rules.Preview, o.step(ctx, rules.Delete, prior))
	if errors.Is(err, errSkipped) {
		return nil
	}
	return err
}

func (o *operation[C, M]) planCreate(ctx context.Context, d draft) error {
	if err := o.connect(ctx, rules.Create, d); err != nil {
		return err
	}
	org, err := o.planOrg(ctx, d)
	if err != nil {
		return err
	}
	if err := RefuseMonths(retentionInput, d.config.Text(retentionInput)); err != nil {
		return err
	}
	o.inheritRetention(d)
	change := &Change[M]{Creating: true}
	if err := o.adjust(ctx, d, change); err != nil {
		return err
	}
	o.noteOrgName(d.plan)
	step := o.plannedStep(ctx, rules.Create, d)
	step.DefaultOrg, step.Effects = org, change.effectsOn(d)
	if err := o.enter(ctx, rules.Preview, step); err != nil {
		return err
	}
	if o.private.Planned == nil {
		// Terraform plans only this for a tainted object, and hands the result to its delete.
		o.private.Planned = &planned{Forced: d.plan.True(rules.ForceDestroy)}
	}
	return o.planForcedReplacement(ctx, d)
}

// connect enforces the rules that must hold before the kind's Plan talks to the server.
func (o *operation[C, M]) connect(ctx context.Context, action rules.Action, d draft) error {
	if o.call.Comparing {
		return nil
	}
	step := o.step(ctx, action, d.prior)
	step.Needs = o.needsOf(action, d)
	return o.enforce(ctx, rules.Connect, step)
}

func (o *operation[C, M]) planUpdate(ctx context.Context, d draft) (replaced []string, err error) {
	if err := o.connect(ctx, rules.Update, d); err != nil {
		return nil, err
	}
	org, err := o.planOrg(ctx, d)
	if err != nil {
		return nil, err
	}
	o.replanning = o.isReplanning(d.prior)
	retention, omitted := d.config.Text(retentionInput), o.omitsRetention(d.config)
	change, err := o.draftUpdate(ctx, d)
	if err != nil || o.call.Comparing {
		return change.replaced, err
	}
	o.followUndecided(ctx, d, change)
	effects := change.effectsOn(d)
	replacing := change.Replacing() && o.isCertain(ctx, d, effects)
	undecided := !replacing && len(effects.Undecided) > 0
	if err := o.refuseMonths(retention, d, replacing); err != nil {
		return change.replaced, err
	}
	var step *rules.Step
	switch {
	case replacing:
		step = o.plannedStep(ctx, rules.Replace, d)
		effects.Replaces, effects.Undecided = slices.Concat(effects.Replaces, effects.Undecided), nil
	case d.changesAnything():
		step = o.plannedStep(ctx, rules.Update, d)
		effects.Replaces = nil
	default:
		step = o.step(ctx, rules.Keep, d.plan)
	}
	step.DefaultOrg, step.Effects = org, effects
	o.call.Retires = effects.Retires
	o.call.DeleteFirst = change.Replacing() && (change.deleteFirst || o.mayKeepKey(d))
	o.private.Planned = &planned{ID: step.Prior.ID, Forced: o.consent(d.prior, d.plan).Forced()}
	o.private.Planned.KeepsRetention = omitted && o.expires(d.prior)
	if change.Replacing() {
		o.handOnRetention(d.prior)
	}
	if !replacing {
		o.noteOrgName(d.plan)
	}
	switch {
	case replacing && o.replanning:
		o.private.Planned.InUpdate, o.private.Planned.DeletesFirst = true, o.call.DeleteFirst
		step.ShownAsUpdate = true
		o.leaveOpen(ctx, d)
		err := o.planReplacement(ctx, step, d.plan)
		o.private.Planned.Whole = false // The plan that had all steps did not show this replacement.
		return nil, err
	case replacing:
		return change.replaced, o.planReplacement(ctx, step, d.plan)
	case undecided && dialect.IsTerraform(o.engine):
		return nil, o.planUndecided(ctx, d, step)
	case undecided:
		// Pulumi may do less than its preview has shown, but a saved plan forbids it to do more.
		return change.replaced, o.planUndecided(ctx, d, step)
	}
	return nil, o.enter(ctx, rules.Preview, step)
}

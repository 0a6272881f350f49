package crud

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// draft is a plan in the making.
type draft struct{ config, prior, plan object.Fields }

// changes ignores an attribute that neither the state nor the program mentions. State from before an attribute existed
// would otherwise show an update to its default.
func (d draft) changes(name string) bool {
	unmentioned := d.prior[name].IsNull() && d.config[name].IsNull() && d.plan[name].IsKnown()
	return !unmentioned && !object.Same(d.plan[name], d.prior[name])
}

func (d draft) changesAnything() bool {
	for name := range d.plan {
		if d.changes(name) {
			return true
		}
	}
	return false
}

func (r *managed[C, M]) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	d := draft{config: object.Of(req.Config.Raw), prior: object.Of(req.State.Raw), plan: object.Of(req.Plan.Raw)}
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, req.Private, r.revealing(d.config, d.config, nil), d.prior)
	defer func() { resp.Diagnostics.Append(o.memory.store(ctx, resp.Private)...) }()
	if req.Plan.Raw.IsNull() {
		o.memory.Planned = nil
		o.Failed("Cannot delete "+r.subject(d.prior), o.planDeletion(ctx, d.prior, promise.Removes, o.consent(d.prior, d.prior)))
		return
	}
	r.clearOmittedInputs(d)
	o.restoreSpellings(d.config, d.plan)
	ctx, _ = o.scoped(ctx, o.consent(d.prior, d.plan))
	var err error
	var replaced []string
	if req.State.Raw.IsNull() {
		err = o.planCreate(ctx, d)
	} else {
		replaced, err = o.planUpdate(ctx, d)
		err = explainMissing(err)
	}
	summary := "Cannot plan "
	if len(replaced) > 0 {
		summary = "Cannot replace "
	}
	if o.Failed(summary+r.subject(d.plan), err) {
		return
	}
	for _, name := range replaced {
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Plan.Raw = d.plan.As(req.Plan.Raw.Type())
}

func (o *operation[C, M]) planCreate(ctx context.Context, d draft) error {
	if err := o.planNeeds(ctx, d, o.asksFirst()); err != nil {
		return err
	}
	if err := o.planNeedsNew(ctx); err != nil {
		return err
	}
	if err := o.planTenant(ctx, d); err != nil {
		return err
	}
	if err := o.adjust(ctx, d, &Change[M]{Creating: true}); err != nil {
		return err
	}
	o.noteTenant(d.plan)
	o.expect(ctx, d.plan)
	o.warnOfRoom(ctx, d.plan)
	return o.planForcedReplacement(ctx, d)
}

func (o *operation[C, M]) planUpdate(ctx context.Context, d draft) (replaced []string, err error) {
	if err := o.planHome(ctx, d.prior); err != nil {
		return nil, err
	}
	if err := o.planTenant(ctx, d); err != nil {
		return nil, err
	}
	checkIgnored := o.keepIgnoredForms(d)
	o.keepComposed(ctx, d)
	if err := o.keepUndeclared(d); err != nil {
		return nil, err
	}
	if err := o.planNeeds(ctx, d, false); err != nil {
		return nil, err
	}
	change, err := o.draftUpdate(ctx, d)
	if err = cmp.Or(err, checkIgnored()); err != nil || o.call.Comparing {
		return change.replaced, err
	}
	o.call.Retires = change.retired
	o.memory.Planned = &planned{ID: d.prior.Text("id"), Forced: o.consent(d.prior, d.plan).Forced}
	if change.Replacing() {
		o.call.DeleteFirst = change.deleteFirst || o.mayKeepKey(d.prior, d.plan)
		return change.replaced, o.planReplacement(ctx, d, change.replaced)
	}
	if clash := o.claim(ctx, d.plan, promise.Keeps); clash != nil {
		return nil, clash.Refusal(o.engine)
	}
	o.noteTenant(d.plan)
	if len(change.undecided) > 0 {
		o.announceNewValue(ctx, d, change.undecided)
	}
	if !o.connected() {
		return nil, nil
	}
	if o.insists() && d.changesAnything() {
		o.warnOfRoom(ctx, d.plan)
	}
	if err := o.refuseRevoking(ctx, d.prior, d.plan); err != nil {
		return nil, err
	}
	// What is gone can lose nothing. Pulumi also plans an object that it has deleted for a replacement, and never refreshes that.
	if err := o.checkRetention(ctx, d.prior, d.plan); !errors.Is(err, influx.ErrNotFound) {
		return nil, err
	}
	return nil, nil
}

// draftUpdate settles each attribute's planned value, and which of them replace the object.
func (o *operation[C, M]) draftUpdate(ctx context.Context, d draft) (*Change[M], error) {
	var unconfigured []string
	for name, attribute := range o.schema().Attributes {
		if attribute.IsComputed() && d.config[name].IsNull() {
			unconfigured = append(unconfigured, name)
			if !d.plan[name].IsKnown() {
				d.plan[name] = d.prior[name]
			}
		}
	}
	unchanged := func(name string) bool { return !d.changes(name) }
	change := &Change[M]{Now: o.planTime(ctx), replaced: slices.DeleteFunc(o.replacers(), unchanged)}
	if err := o.adjust(ctx, d, change); err != nil {
		return &Change[M]{}, err
	}
	// Plan may have found that a differing value means the same as before.
	change.replaced = slices.DeleteFunc(change.replaced, func(name string) bool { return object.Equal(d.plan[name], d.prior[name]) })
	if change.sameMeaning && !change.Replacing() {
		o.keepImportedForm(d)
	}
	same := !change.Replacing() && !d.changesAnything()
	for _, name := range unconfigured {
		if same {
			d.plan[name] = d.prior[name]
		} else if d.plan[name].IsNull() && d.prior[name].IsNull() || slices.Contains(o.Volatile, name) {
			d.plan[name] = tftypes.NewValue(d.plan[name].Type(), tftypes.UnknownValue)
		}
	}
	return change, nil
}

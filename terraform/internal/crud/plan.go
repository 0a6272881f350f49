package crud

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Change is a create or an update being planned.
type Change[M any] struct {
	// Config is what the program says. Prior is the state, all null when Creating.
	Config, Prior M
	// Plan starts as Config with defaults, and with Prior's value for each computed attribute that Config leaves out.
	// An attribute that Config sets may be planned only as that value or, if they mean the same, as Prior's.
	Plan     M
	Creating bool
	// Connected is false while the provider's settings are unknown. The client must not be used then.
	Connected bool
	replaced  []string
	config    fields
}

// Replace makes the change a replacement. The attribute's planned value must differ from its prior one.
func (c *Change[M]) Replace(attribute string) { c.replaced = append(c.replaced, attribute) }

// Replacing tells whether the change is a replacement so far.
func (c *Change[M]) Replacing() bool { return len(c.replaced) > 0 }

// NeedsToCreate refuses to create or replace without a secret, in either its plain or its write-only form. Such an
// attribute is optional in the schema, because the server never returns it and an imported object lacks it.
func (c *Change[M]) NeedsToCreate(secret string) error {
	if c.config[secret].IsNull() && c.config[twinOf(secret)].IsNull() && (c.Creating || c.Replacing()) {
		return Invalid(secret, "is needed to create or replace the object: set it")
	}
	return nil
}

// draft is a plan in the making.
type draft struct{ config, prior, plan fields }

// changes ignores an attribute that neither the state nor the program mentions. State from before an attribute existed
// would otherwise show an update to its default.
func (d draft) changes(name string) bool {
	unmentioned := d.prior[name].IsNull() && d.config[name].IsNull() && d.plan[name].IsKnown()
	return !unmentioned && !d.plan[name].Equal(d.prior[name])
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
	if req.Plan.Raw.IsNull() {
		return
	}
	d := draft{config: fieldsOf(req.Config.Raw), prior: fieldsOf(req.State.Raw), plan: fieldsOf(req.Plan.Raw)}
	ctx, report := r.begin(withModule(ctx, req.ProviderMeta), &resp.Diagnostics, r.revealing(d.config, d.config, nil), d.prior)
	var err error
	var replaced []string
	if req.State.Raw.IsNull() {
		err = r.planCreate(ctx, d)
	} else {
		replaced, err = r.planUpdate(ctx, d)
	}
	summary := "Cannot plan "
	if len(replaced) > 0 {
		summary = "Cannot replace "
	}
	if report.failed(summary+r.subject(d.plan), err) {
		return
	}
	for _, name := range replaced {
		resp.RequiresReplace.Append(path.Root(name))
	}
	resp.Plan.Raw = d.plan.as(req.Plan.Raw.Type())
}

func (r *managed[C, M]) connected() bool { return r.connection != nil && r.connection.Transport != nil }

func (r *managed[C, M]) planCreate(ctx context.Context, d draft) error {
	if r.connected() && r.asksFirst() {
		if server, up := r.connection.Transport.IdentifyIfUp(ctx); up && r.Suits(server) != nil {
			return r.Suits(server)
		}
	}
	return r.adjust(ctx, d, &Change[M]{Creating: true})
}

func (r *managed[C, M]) planUpdate(ctx context.Context, d draft) (replaced []string, err error) {
	var unconfigured []string
	for name, attribute := range r.schema().Attributes {
		if attribute.IsComputed() && d.config[name].IsNull() {
			unconfigured = append(unconfigured, name)
			if !d.plan[name].IsKnown() {
				d.plan[name] = d.prior[name]
			}
		}
	}
	unchanged := func(name string) bool { return !d.changes(name) }
	change := &Change[M]{replaced: slices.DeleteFunc(r.replacers(), unchanged)}
	if err := r.adjust(ctx, d, change); err != nil {
		return nil, err
	}
	// Plan may have found that a differing value means the same as before.
	replaced = slices.DeleteFunc(change.replaced, func(name string) bool { return d.plan[name].Equal(d.prior[name]) })
	if len(replaced) == 0 && !d.changesAnything() {
		for _, name := range unconfigured {
			d.plan[name] = d.prior[name]
		}
		return nil, nil
	}
	for _, name := range unconfigured {
		if d.plan[name].IsNull() && d.prior[name].IsNull() || slices.Contains(r.Volatile, name) {
			d.plan[name] = tftypes.NewValue(d.plan[name].Type(), tftypes.UnknownValue)
		}
	}
	if len(replaced) > 0 {
		return replaced, r.guardReplacement(ctx, d.prior)
	}
	return nil, nil
}

// guardReplacement fails now, because Pulumi would create the new object before learning that the old one must stay.
func (r *managed[C, M]) guardReplacement(ctx context.Context, prior fields) error {
	if r.Guard == nil || !r.connected() {
		return nil
	}
	_, err := r.apply(ctx, prior, func(client C, m *M) error { return r.Guard(ctx, client, *m) })
	if errors.Is(err, influx.ErrNotFound) {
		return nil
	}
	return err
}

// adjust runs the Spec's Plan on the draft.
func (r *managed[C, M]) adjust(ctx context.Context, d draft, change *Change[M]) error {
	if r.Plan == nil {
		return nil
	}
	change.config = d.config
	var errs [3]error
	change.Config, errs[0] = r.decode(ctx, r.revealing(d.config, d.config, d.prior))
	change.Prior, errs[1] = r.decode(ctx, d.prior)
	change.Plan, errs[2] = r.decode(ctx, r.revealing(d.plan, d.config, d.prior))
	if err := errors.Join(errs[:]...); err != nil {
		return err
	}
	client, err := r.generation.Client(r.connection)
	change.Connected = err == nil
	if err := r.Plan(ctx, client, change); err != nil {
		return err
	}
	planned, err := r.encode(ctx, change.Plan)
	for name, value := range r.concealing(planned, d.plan) {
		d.plan[name] = value
	}
	return err
}

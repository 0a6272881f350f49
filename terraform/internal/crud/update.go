package crud

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Applied tells the adapter that the model's values of some attributes are on the server, whatever fails later in the Update.
func Applied(ctx context.Context, attributes ...string) {
	scopeOf(ctx).applied = append(scopeOf(ctx).applied, attributes...)
}

type unfinishedError struct{ error }

func (e unfinishedError) Unwrap() error { return e.error }

// Unfinished marks the failure of an Update that a read would take for done. State stays as it was, so that the next run repeats it.
func Unfinished(err error) error { return unfinishedError{err} }

func (r *managed[C, M]) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	prior, config := object.Of(req.State.Raw), object.Of(req.Config.Raw)
	plan := r.revealing(object.Of(req.Plan.Raw), config, prior)
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, req.Private, prior, plan)
	o.memory.Planned, o.applying = nil, true
	updated, err := o.update(ctx, prior, plan)
	if !o.Failed("Cannot update "+r.subject(prior), explainMissing(err)) {
		o.settle(ctx, updated)
		o.rememberTenant(ctx, o.takesDefault(config), updated)
		o.memory.Undeclared = o.undeclared(config)
	} else if o.call.StateChanged = updated != nil; updated == nil {
		updated = prior
	}
	resp.Diagnostics.Append(store(ctx, updated, &resp.State, resp.Identity)...)
	resp.Diagnostics.Append(o.memory.store(ctx, resp.Private)...)
}

const refreshIfDeleted = "if it was deleted by hand, refresh to have it made again"

func explainMissing(err error) error {
	if _, missing := influx.HasStatus(err, http.StatusNotFound); missing || errors.Is(err, influx.ErrNotFound) {
		return fmt.Errorf("%w; %s", err, refreshIfDeleted)
	}
	return err
}

// update returns the state to store. After a failure that is nil if the prior one still holds.
func (o *operation[C, M]) update(ctx context.Context, prior, plan object.Fields) (object.Fields, error) {
	if err := o.confirmHome(ctx, prior, promise.Same); err != nil {
		return nil, err
	}
	if o.memory.Unsettled {
		// An update that deletes and creates may have stopped in between, and then finishes its own work.
		if current, err := o.read(deciding(ctx), o.connection, prior, Refresh); err == nil {
			prior = current
		} else if !errors.Is(err, influx.ErrNotFound) {
			return nil, err
		}
	}
	if err := o.checkUpdate(ctx, prior, plan); err != nil {
		return nil, err
	}
	before, err := o.decode(ctx, prior)
	if err != nil {
		return nil, err
	}
	ctx, progress := o.scoped(ctx, o.consent(prior, plan))
	// The labels go first, since a later step may expire points, which nothing brings back.
	updated, err := plan, o.relabel(ctx, prior, plan)
	if err == nil {
		updated, err = o.apply(ctx, o.connection, plan, func(client C, m *M) error {
			if o.Spec.Update == nil {
				return o.Spec.Read(ctx, client, m, Refresh)
			}
			return o.Spec.Update(ctx, client, before, m)
		})
	}
	if err != nil {
		return o.salvage(ctx, prior, plan, updated, progress, err), o.explainRename(prior, plan, err)
	}
	o.refitConsumers(ctx)
	o.keepPlannedLabels(plan, updated)
	return o.concealing(updated, plan), nil
}

// checkUpdate repeats the plan's checks: a saved plan may be old, and some values were unknown then.
func (o *operation[C, M]) checkUpdate(ctx context.Context, prior, plan object.Fields) error {
	if err := o.checkInputs(ctx, prior, plan); err != nil {
		return err
	}
	if err := o.refuseRevoking(ctx, prior, plan); err != nil {
		return err
	}
	return o.checkRetention(report.Muted(ctx), prior, plan)
}

// salvage finds out what the server holds after a failed update, so that reverting the program reverts the server.
func (o *operation[C, M]) salvage(ctx context.Context, prior, plan, reached object.Fields, progress *scope, cause error) object.Fields {
	ctx = deciding(context.WithoutCancel(ctx))
	if progress.undo != nil {
		_ = progress.undo(ctx) // The failure that matters is the first.
	}
	if _, unfinished := errors.AsType[unfinishedError](cause); unfinished {
		return nil
	}
	held := maps.Clone(prior)
	for name, attribute := range o.schema().Attributes {
		version := versionOf(name)
		switch {
		case slices.Contains(progress.applied, name):
			held[name], held[version] = reached[name], plan[version]
		case attribute.IsSensitive() && plan.Given(name) && !plan[name].Equal(prior[name]) && errors.Is(cause, influx.ErrOutcomeUnknown):
			// Nothing tells which secret the server has. Without one in state, the next run sends whichever the program gives.
			held.Clear(name)
			delete(held, version)
		}
	}
	held = o.concealing(held, held)
	current, err := o.read(ctx, o.connection, held, Refresh)
	switch {
	case errors.Is(err, influx.ErrNotFound):
		return nil
	case err != nil:
		o.memory.Unsettled = true
		return held
	}
	return current
}

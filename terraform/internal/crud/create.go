package crud

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

type halfMadeError struct{ error }

func (e halfMadeError) Unwrap() error { return e.error }

// HalfMade marks the failure of a later step of a create, or returns nil. The adapter then deletes the object, because
// Pulumi keeps no state for a failed create. The model must hold all that Delete needs.
func HalfMade(err error) error {
	if err == nil {
		return nil
	}
	return halfMadeError{err}
}

func (r *managed[C, M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config := object.Of(req.Config.Raw)
	plan := r.revealing(object.Of(req.Plan.Raw), config, nil)
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, nil, plan)
	summary := "Cannot create " + r.subject(plan)
	if o.Failed(summary, ctx.Err()) || o.Failed(summary, o.fillTenant(ctx, config, plan)) {
		return
	}
	ctx, _ = o.scoped(ctx, promise.Consent{})
	// A request that is cut off may still make the object, and nothing would ever record or remove it.
	ctx = context.WithoutCancel(ctx)
	if key, known := r.keyOf(plan); known {
		defer r.connection.turns.Take(key)()
	}
	made, err := o.create(ctx, plan)
	if err != nil {
		made, err = o.putBack(ctx, plan, err)
	}
	if o.Failed(summary, err); made != nil {
		o.call.StateChanged = err != nil
		o.settle(ctx, made)
		o.rememberTenant(ctx, o.takesDefault(config), made)
		o.claim(ctx, made, promise.Keeps)
		o.ledger().Expect(r.objectOf(made), false)
		resp.Diagnostics.Append(store(ctx, made, &resp.State, resp.Identity)...)
		resp.Diagnostics.Append(o.memory.store(ctx, resp.Private)...)
	}
}

// create makes the whole object or nothing.
func (o *operation[C, M]) create(ctx context.Context, plan object.Fields) (object.Fields, error) {
	if err := o.checkInputs(ctx, nil, plan); err != nil {
		return nil, err
	}
	made, err := o.apply(ctx, o.connection, plan, func(client C, m *M) error { return o.Spec.Create(ctx, client, m) })
	if err == nil {
		err = HalfMade(o.labelNew(ctx, plan, made))
	}
	if _, halfMade := errors.AsType[halfMadeError](err); halfMade {
		return nil, o.undo(ctx, made, err)
	}
	if existing, ok := errors.AsType[*influx.ExistsError](err); ok {
		return nil, promise.Taken(o.engine, o.TypeName(), existing.ID, err)
	}
	switch {
	case errors.Is(err, influx.ErrTaken):
		return nil, promise.Taken(o.engine, o.TypeName(), made.Text("id"), err)
	case errors.Is(err, influx.ErrNotFound):
		return nil, cmp.Or(o.checkReferences(ctx, nil, plan, askAgain), err)
	case err != nil:
		return nil, err
	}
	return o.concealing(made, plan), nil
}

// undo spares an object that a point has reached meanwhile, whatever the program says: nobody asked for a deletion.
func (o *operation[C, M]) undo(ctx context.Context, made object.Fields, cause error) error {
	err := o.guard(ctx, made, promise.Consent{})
	if loss, refused := errors.AsType[*promise.LossError](err); refused {
		return fmt.Errorf("%w; the half-made %s is left behind, because %s. Delete it by hand, or import it with:\n%s",
			cause, o.subject(made), loss.Finding, promise.ImportCommand(o.engine, o.TypeName(), made.Text("id")))
	}
	if err == nil {
		err = o.ask(ctx, o.connection, made, func(client C, m M) error { return o.Spec.Delete(ctx, client, m) })
	}
	if err == nil || errors.Is(err, influx.ErrNotFound) {
		return fmt.Errorf("%w; nothing was left behind", cause)
	}
	return fmt.Errorf("%w; the half-made %s is left behind, so delete or import it. Removing it failed: %s", cause, o.subject(made), err.Error())
}

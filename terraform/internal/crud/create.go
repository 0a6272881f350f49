package crud

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type halfMadeError struct{ error }

func (e halfMadeError) Unwrap() error { return e.error }

// HalfMade marks the failure of a later step of a create, or returns nil. The object is then deleted, because Pulumi
// keeps no state for a failed create. The model must hold all that Delete needs.
func HalfMade(err error) error {
	if err == nil {
		return nil
	}
	return halfMadeError{err}
}

var errAbandoned = errors.New("the run ended before the object could be stored in state")

func (r *managed[C, M]) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	config := object.Of(req.Config.Raw)
	plan := r.revealing(object.Of(req.Plan.Raw), config, nil)
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, nil, plan)
	title := "Cannot create " + r.subject(plan)
	if o.Failed(title, ctx.Err()) || o.Failed(title, o.fillOrg(ctx, config, plan)) {
		return
	}
	// A request that is cut off may still make the object, and nothing would ever record or remove it.
	ctx = context.WithoutCancel(ctx)
	defer o.takeKey(plan)()
	made, err := o.createOrPutBack(ctx, plan)
	failed := o.Failed(title, err)
	if made == nil {
		return
	}
	o.settle(ctx, made)
	o.rememberOrg(ctx, o.takesDefault(config), made)
	// This comes after the last request, and so covers an object that was put back too.
	if o.call.Abandoned != nil && o.call.Abandoned() {
		o.Failed(title, o.undo(ctx, made, errAbandoned))
		return
	}
	o.call.StateChanged = failed
	o.run().Made(o.step(ctx, rules.Keep, made))
	resp.Diagnostics.Append(store(ctx, made, &resp.State, resp.Identity)...)
	resp.Diagnostics.Append(o.private.store(ctx, resp.Private)...)
}

// takeKey makes the creates of one key take turns, each with its undoing.
func (o *operation[C, M]) takeKey(plan object.Fields) (release func()) {
	key := o.keyDigest(plan)
	if key == "" {
		return func() {}
	}
	return o.connection.turns.Take(key)
}

// createOrPutBack returns an object beside an error if it has put back the one that was deleted for the new one.
func (o *operation[C, M]) createOrPutBack(ctx context.Context, plan object.Fields) (object.Fields, error) {
	made, err := o.create(ctx, plan)
	if err != nil {
		return o.putBack(ctx, plan, err)
	}
	return made, nil
}

// create makes the whole object or nothing.
func (o *operation[C, M]) create(ctx context.Context, plan object.Fields) (object.Fields, error) {
	step := o.dueStep(ctx, rules.Create, nil, plan)
	if err := o.enforce(ctx, rules.Apply, step); err != nil {
		return nil, err
	}
	o.offerRefit(ctx, plan)
	made, err := o.apply(ctx, o.connection, plan, func(client C, m *M) error { return o.spec.Create(ctx, client, m) })
	if err == nil {
		err = HalfMade(o.labelNew(ctx, plan, made))
	}
	_, halfMade := errors.AsType[halfMadeError](err)
	existing, exists := errors.AsType[*influx.ExistsError](err)
	switch {
	case err == nil:
		return o.concealing(made, plan), nil
	case halfMade:
		return nil, o.undo(ctx, made, err)
	case exists:
		return nil, rules.Taken(step, existing.ID, err).Err()
	case errors.Is(err, influx.ErrTaken):
		return nil, rules.Taken(step, made.Text("id"), err).Err()
	case errors.Is(err, influx.ErrNotFound):
		// What the run has seen may be what is gone.
		step.Server = &server[C, M]{o: o, plan: plan, waits: true}
		return nil, cmp.Or(o.enforce(ctx, rules.Explain, step), err)
	}
	return nil, err
}

// undo is the one place that takes back a create. It spares an object that a point has reached meanwhile, whatever the
// program says: nobody asked for a deletion.
func (o *operation[C, M]) undo(ctx context.Context, made object.Fields, cause error) error {
	step := o.step(ctx, rules.Delete, made)
	step.Due, step.Consent = true, rules.Consent{}
	err := o.enforce(ctx, rules.Undo, step)
	if err != nil && !errors.Is(err, influx.ErrNotFound) {
		return fmt.Errorf("%w; the half-made %s is left behind, because %s. "+
			"Import it with this command, or else delete it by hand:\n%s",
			cause, o.subject(made), rules.FindingOf(err).Message, rules.ImportCommand(step, made.Text("id")))
	}
	if err == nil {
		err = o.ask(ctx, o.connection, made, func(client C, m M) error { return o.spec.Delete(ctx, client, m) })
	}
	if err == nil || errors.Is(err, influx.ErrNotFound) {
		return fmt.Errorf("%w; nothing was left behind", cause)
	}
	return fmt.Errorf("%w; the half-made %s is left behind, so import it or delete it. Removing it failed: %s",
		cause, step.Prior.SubjectWithID(), err.Error())
}

// CheckCreate enforces the rules of a create on an object that is made outside the life cycle.
func (c *Connection) CheckCreate(ctx context.Context, kind string, config object.Fields) error {
	return c.Kind(kind).checkCreate(ctx, c, config)
}

func (k *kind[C, M]) checkCreate(ctx context.Context, connection *Connection, config object.Fields) error {
	o := &operation[C, M]{managed: &managed[C, M]{kind: k, connection: connection}, call: caller.Of(ctx)}
	return o.enforce(ctx, rules.Apply, o.dueStep(ctx, rules.Create, nil, config))
}

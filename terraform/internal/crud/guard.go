package crud

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
)

const forceDestroy = "force_destroy"

// withForceDestroy adds an attribute without a default, so that imported and older state shows no change.
func (k *kind[C, M]) withForceDestroy(s schema.Schema) schema.Schema {
	if k.Holds.Stores != nil {
		s.Attributes[forceDestroy] = schema.BoolAttribute{
			Optional: true,
			MarkdownDescription: "Allows deleting or replacing " + k.Holds.What + " even if that loses stored points. Off by default. " +
				"It counts only once applied, so set it in a run before the one that deletes.",
		}
	}
	return s
}

// consent counts `force_destroy` only if it has been applied, and is not being withdrawn.
func (o *operation[C, M]) consent(prior, plan object.Fields) promise.Consent {
	consent := promise.Consent{ID: prior.Text("id"), Forced: prior.True(forceDestroy) && plan.True(forceDestroy), Ledger: o.ledger()}
	if o.connected() {
		consent.Named = o.connection.Transport.Settings.ForceDestroy
	}
	return consent
}

// Guard is for a Plan or an Update that deletes some of the object's stores.
func Guard(ctx context.Context, stores []promise.Store) error {
	if f := forecastOf(ctx); f != nil {
		f.Deleted = append(f.Deleted, stores...)
		return nil
	}
	return promise.Guard(ctx, stores, scopeOf(ctx).consent)
}

func (o *operation[C, M]) guard(ctx context.Context, held object.Fields, consent promise.Consent) error {
	if o.Holds.Stores == nil || consent.Whole() {
		return nil
	}
	return o.ask(ctx, o.connection, held, func(client C, m M) error {
		stores, err := o.Holds.Stores(ctx, client, m)
		if err != nil {
			return consent.Doubt(o.Holds.What, err)
		}
		return promise.Guard(ctx, stores, consent)
	})
}

// forfeit passes a resource's consent on to the plan of what contains it, which comes later and still finds the points.
func (o *operation[C, M]) forfeit(ctx context.Context, held object.Fields, consent promise.Consent) {
	if o.Holds.Stores == nil || !consent.Whole() || len(o.parents(held)) == 0 {
		return
	}
	_ = o.ask(ctx, o.connection, held, func(client C, m M) error { // A failure only leaves the parent guarded.
		stores, err := o.Holds.Stores(ctx, client, m)
		for _, store := range stores {
			o.ledger().Forfeit(store.Object)
		}
		return err
	})
}

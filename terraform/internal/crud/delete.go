package crud

import (
	"cmp"
	"context"
	"errors"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Delete makes every check itself, because Pulumi plans no deletions.
func (r *managed[C, M]) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	prior := object.Of(req.State.Raw)
	ctx, o := r.begin(caller.WithModule(ctx, req.ProviderMeta), &resp.Diagnostics, req.Private, prior)
	if err := o.delete(ctx, prior); err != nil && !errors.Is(err, influx.ErrNotFound) {
		o.Failed("Cannot delete "+r.subject(prior), err)
		return
	}
	o.ledger().Release(o.holder(prior))
}

func (o *operation[C, M]) delete(ctx context.Context, prior object.Fields) error {
	claim, plan := promise.Removes, cmp.Or(o.memory.Planned, &planned{Forced: true})
	if plan.Replacing || o.ledger().Planned(o.objectOf(prior), promise.Replaces) {
		claim = promise.Replaces
	}
	if clash := o.claim(ctx, prior, claim); clash != nil && clash.Within {
		return clash.Refusal(o.engine)
	} else if clash != nil {
		report.Warn(ctx, "Left in place", "Another resource holds %s, so this one only leaves the state. If the option `import` names it "+
			"by anything but that ID, remove the option, or Pulumi may import it again on every run.", o.subject(prior))
		return nil
	}
	consent := o.consent(prior, prior)
	consent.Forced = consent.Forced && plan.Forced && !o.call.ConsentWithdrawn
	// What was only planned to go may have failed to.
	consent.Ledger = nil
	var ahead sync.WaitGroup
	if o.Ahead != nil && !consent.Whole() {
		ahead.Go(func() {
			_ = o.ask(ctx, o.connection, prior, func(client C, m M) error { o.Ahead(ctx, client, m); return nil }) // The delete reports any failure.
		})
	}
	err := o.checkDeletion(ctx, prior, consent)
	if ahead.Wait(); err != nil {
		return err
	}
	ctx, _ = o.scoped(ctx, consent)
	if err := o.ask(ctx, o.connection, prior, func(client C, m M) error { return o.Spec.Delete(ctx, client, m) }); err != nil {
		return err
	}
	o.connection.seen.Delete(o.objectOf(prior))
	o.setAside(prior, plan.Successor)
	return nil
}

// checkDeletion returns influx.ErrNotFound if it finds the object gone.
func (o *operation[C, M]) checkDeletion(ctx context.Context, prior object.Fields, consent promise.Consent) error {
	if err := o.confirmHome(ctx, prior, promise.Same); err != nil {
		return err
	}
	if err := o.refuseLockout(ctx, prior); err != nil {
		return err
	}
	return o.guard(ctx, prior, consent)
}

// planDeletion refuses now what the delete would refuse, since by then the object's dependents are gone.
func (o *operation[C, M]) planDeletion(ctx context.Context, prior object.Fields, claim promise.Claim, consent promise.Consent) error {
	if clash := o.claim(ctx, prior, claim); clash != nil {
		return clash.Refusal(o.engine)
	}
	if !o.connected() {
		return nil
	}
	if err := o.checkDeletion(ctx, prior, consent); !errors.Is(err, influx.ErrNotFound) {
		o.forfeit(ctx, prior, consent)
		return err
	}
	return nil
}

func (o *operation[C, M]) holder(held object.Fields) promise.Holder {
	return promise.Holder{Mark: cmp.Or(o.memory.Mark, o.call.Resource, o.Name+" "+held.Text("id")), Subject: o.subject(held)}
}

// claim enters in the ledger what the resource does with its object, and with those around it.
func (o *operation[C, M]) claim(ctx context.Context, held object.Fields, claim promise.Claim) *promise.Clash {
	claims := map[promise.Object]promise.Claim{o.objectOf(held): claim}
	if claim == promise.Keeps {
		for _, parent := range o.parents(held) {
			claims[parent] = promise.Needs
		}
	} else if o.Owns != nil {
		m, _ := o.decode(ctx, held) // The operation itself reports a failure.
		for _, owned := range o.Owns(m) {
			claims[owned] = claim
		}
	}
	if o.Tokens != nil {
		m, _ := o.decode(ctx, held) // The operation itself reports a failure.
		for _, token := range o.Tokens(m) {
			claims[token] = claim
		}
	}
	return o.ledger().Record(o.holder(held), o.objectOf(held), claims)
}

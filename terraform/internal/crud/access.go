package crud

import (
	"context"
	"errors"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
)

func (o *operation[C, M]) refuseLockout(ctx context.Context, held object.Fields) error {
	if o.Access.Role == nil {
		return nil
	}
	return o.ask(ctx, o.connection, held, func(client C, m M) error {
		role, err := o.Access.Role(ctx, client, m)
		if role != "" {
			return &promise.LockoutError{Role: role}
		}
		return err
	})
}

// refuseRevoking refuses an update that ends the provider's own access.
func (o *operation[C, M]) refuseRevoking(ctx context.Context, prior, plan object.Fields) error {
	if o.Access.Works == nil {
		return nil
	}
	before, priorErr := o.decode(ctx, prior)
	after, planErr := o.decode(ctx, plan)
	if err := errors.Join(priorErr, planErr); err != nil || !o.Access.Works(before) || o.Access.Works(after) {
		return err
	}
	return o.refuseLockout(ctx, prior)
}

// announceNewValue warns of a replacement that the attributes cause, or that the user forces if there are none.
func (o *operation[C, M]) announceNewValue(ctx context.Context, d draft, causes []string) {
	if o.Credential == "" {
		return
	}
	// An attribute that the program leaves out is unknown only as a result of the others.
	causes = slices.DeleteFunc(slices.Clone(causes), func(name string) bool { return d.config[name].IsNull() && !d.plan[name].IsKnown() })
	certain := slices.ContainsFunc(causes, func(name string) bool { return d.config[name].IsFullyKnown() })
	promise.AnnounceNewValue(ctx, o.subject(d.prior), causes, certain)
}

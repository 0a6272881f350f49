package crud

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
)

// Change is a create or an update being planned.
type Change[M any] struct {
	// Config is what the program says, with what an import brought where the program has never said anything. Prior is
	// the state, all null when Creating.
	Config, Prior M
	// Plan starts as Config with defaults, and with Prior's value for each computed attribute that Config leaves out.
	// An attribute that Config sets may be planned only as that value or, if they mean the same, as Prior's.
	Plan     M
	Creating bool
	// Connected is false while the provider's settings are unknown. The client must not be used then.
	Connected bool
	// Now is the moment by which a Timed kind decides. It is zero in a plan that only shows what a refresh found.
	Now time.Time

	replaced, undecided, retired []string
	deleteFirst, sameMeaning     bool
	config                       object.Fields
	connection                   *Connection
	needs                        map[string]PointsCheck
}

// ServerIsUp asks once, without retries, since the same run may yet create the server.
func (c *Change[M]) ServerIsUp(ctx context.Context) bool {
	if !c.Connected {
		return false
	}
	_, up := c.connection.Transport.IdentifyIfUp(ctx)
	return up
}

// NeedPoints notes that the change has yet to read points of the store that an attribute names.
func (c *Change[M]) NeedPoints(attribute string, check PointsCheck) { c.needs[attribute] = check }

// Replace makes the change a replacement. The attribute's planned value must differ from its prior one.
func (c *Change[M]) Replace(attribute string) { c.replaced = append(c.replaced, attribute) }

// MayReplace notes an unknown attribute that is planned as an update, but replaces if it turns out to differ.
func (c *Change[M]) MayReplace(attribute string) { c.undecided = append(c.undecided, attribute) }

// DeleteFirst is for a replacement that cannot exist beside the object, although their keys differ.
func (c *Change[M]) DeleteFirst() { c.deleteFirst = true }

// SameMeaning notes that the Alternatives say what they did before, in whichever form.
func (c *Change[M]) SameMeaning() { c.sameMeaning = true }

// Retire notes that the update ends, or may end, one of the kind's Tokens.
func (c *Change[M]) Retire(id string) { c.retired = append(c.retired, id) }

// Known tells whether the program's values are all known.
func (c *Change[M]) Known() bool {
	for _, value := range c.config {
		if !value.IsFullyKnown() {
			return false
		}
	}
	return true
}

// Replacing tells whether the change is a replacement so far.
func (c *Change[M]) Replacing() bool { return len(c.replaced) > 0 }

// NeedsToCreate refuses to create or replace without a secret, in either its plain or its write-only form. Such an
// attribute is optional in the schema, because the server never returns it and an imported object lacks it.
func (c *Change[M]) NeedsToCreate(secret string) error {
	if c.config[secret].IsNull() && c.config[twinOf(secret)].IsNull() && (c.Creating || c.Replacing()) {
		return report.Invalid(secret, "is needed to create or replace the object: set it")
	}
	return nil
}

// adjust runs the Spec's Plan on the draft.
func (r *managed[C, M]) adjust(ctx context.Context, d draft, change *Change[M]) error {
	if r.Plan == nil {
		return nil
	}
	change.config, change.connection, change.needs = d.config, r.connection, map[string]PointsCheck{}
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
	for _, store := range r.references(ctx, d.plan) {
		if check := change.needs[store.Attribute]; check != nil {
			if err := reservePoints(ctx, scopeOf(ctx).ledger, store.Object, check); err != nil {
				return err
			}
		}
	}
	adjusted, err := r.encode(ctx, change.Plan)
	maps.Copy(d.plan, r.concealing(r.savedAs(d.prior, r.savedAs(d.plan, adjusted)), d.plan))
	return err
}

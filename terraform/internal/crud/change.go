package crud

import (
	"context"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Change is a create or an update being planned. Its methods record what it does, for the rules to judge.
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
	// Now is the moment by which a rotating token decides. It is zero in a plan that only shows what a refresh found.
	Now time.Time

	effects                  rules.Effects
	replaced                 []string
	deleteFirst, sameMeaning bool
	config                   object.Fields
	connection               *Connection
	links                    func(attribute string) []rules.Link
}

// ServerIsUp asks once, without retries, since the same run may yet create the server.
func (c *Change[M]) ServerIsUp(ctx context.Context) bool {
	if !c.Connected {
		return false
	}
	_, up := c.connection.Transport.IdentifyIfUp(ctx)
	return up
}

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

// Replace makes the change a replacement. The attribute's planned value must differ from its prior one.
func (c *Change[M]) Replace(attribute string) { c.replaced = append(c.replaced, attribute) }

// MayReplace records an unknown attribute that is planned as an update, but replaces if it turns out to differ.
func (c *Change[M]) MayReplace(attribute string) {
	c.effects.Undecided = append(c.effects.Undecided, attribute)
}

// DeleteFirst is for a replacement that cannot exist beside the object, although their keys differ.
func (c *Change[M]) DeleteFirst() { c.deleteFirst = true }

// SameMeaning records that the forms of a setting say what they did before, whichever are used.
func (c *Change[M]) SameMeaning() { c.sameMeaning = true }

// Retire records that the update ends, or may end, one of a rotating token's values.
func (c *Change[M]) Retire(id string) { c.effects.Retires = append(c.effects.Retires, id) }

// Drop records what the update does to the stores of other kinds that the object holds. Its Update must call Confirm.
func (c *Change[M]) Drop(deleted []rules.Store, shortened []rules.RetentionChange) {
	c.effects.Deletes, c.effects.Retentions = deleted, shortened
}

// Rename records that the update gives a new name to an object of another kind that it holds.
func (c *Change[M]) Rename(held rules.Object) { c.effects.Renames = append(c.effects.Renames, held) }

// NeedPoints records that the change has yet to read points of the store that an attribute names.
func (c *Change[M]) NeedPoints(attribute string, loses rules.Loses) {
	for _, store := range c.links(attribute) {
		c.effects.NeedsPoints = append(c.effects.NeedsPoints, rules.PointsNeed{Store: store.Target, Loses: loses})
	}
}

// NeedsToCreate refuses to create or replace without a secret, in either its plain or its write-only form. Such an
// attribute is optional in the schema, because the server never returns it and an imported object lacks it.
func (c *Change[M]) NeedsToCreate(secret string) error {
	if c.config[secret].IsNull() && c.config[writeOnlyOf(secret)].IsNull() && (c.Creating || c.Replacing()) {
		return report.Invalid(secret, "is needed to create or replace the object: set it")
	}
	return nil
}

// effectsOn adds the causes of a replacement to what the kind has recorded.
func (c *Change[M]) effectsOn(d draft) rules.Effects {
	effects := c.effects
	if c.Replacing() {
		effects.Undecided = nil
	}
	for _, name := range c.replaced {
		switch {
		case d.config[name].IsNull() && !d.plan[name].IsKnown():
			// An attribute that the program leaves out is unknown only as a result of the others.
		case d.config[name].IsFullyKnown():
			effects.Replaces = append(effects.Replaces, name)
		default:
			effects.Undecided = append(effects.Undecided, name)
		}
	}
	return effects
}

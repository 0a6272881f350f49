package crud

import (
	"context"
	"errors"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/object"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

func (ref Ref) in(f object.Fields) (references []Reference) {
	var under []string
	for _, name := range ref.Under {
		if !f.Given(name) {
			return nil
		}
		under = append(under, f.Text(name))
	}
	for _, value := range f.Strings(ref.Attribute) {
		references = append(references, Reference{ref, promise.Object{Kind: ref.Kind, ID: idOf(append(under, value))}})
	}
	return references
}

// references lists what the object is known to name.
func (k *kind[C, M]) references(ctx context.Context, f object.Fields) (references []Reference) {
	for _, ref := range k.Refers {
		references = append(references, ref.in(f)...)
	}
	if k.Mentions != nil && len(f) > 0 {
		m, _ := k.decode(ctx, f) // The operation itself reports a failure.
		references = append(references, k.Mentions(m)...)
	}
	return references
}

// parents lists the objects whose deletion takes this one along.
func (k *kind[C, M]) parents(f object.Fields) (parents []promise.Object) {
	for _, ref := range k.Refers {
		for _, reference := range ref.in(f) {
			if ref.Within {
				parents = append(parents, reference.Object)
			}
		}
	}
	return parents
}

// checkInputs runs before anything is sent. A server that names objects by ID accepts many IDs that it never gave; the
// others refuse an unknown name themselves.
func (o *operation[C, M]) checkInputs(ctx context.Context, prior, plan object.Fields) error {
	if err := o.checkNeeds(ctx, prior, plan); err != nil || !o.generation.GivesIDs {
		return err
	}
	return o.checkReferences(ctx, prior, plan, trustSeen)
}

const trustSeen, askAgain = true, false

// checkReferences refuses a new reference to an object that neither exists nor is planned. One that may not be read passes.
func (o *operation[C, M]) checkReferences(ctx context.Context, prior, plan object.Fields, trust bool) error {
	before := o.references(ctx, prior)
	for _, reference := range o.references(ctx, plan) {
		target := reference.Object
		if reference.Unchecked || o.ledger().Coming(target) || slices.ContainsFunc(before, func(r Reference) bool { return r.Object == target }) {
			continue
		}
		if o.connection.lacks(ctx, target, trust) {
			return report.Invalid(reference.Attribute, "names %q, which does not exist on this server: correct it, or create that `%s` first and make this resource depend on it; %s",
				target.ID, typePrefix+target.Kind, refreshIfDeleted)
		}
	}
	return nil
}

// lacks asks once for each object, however many resources name it at the same time.
func (c *Connection) lacks(ctx context.Context, target promise.Object, trust bool) bool {
	defer c.turns.Take(target.Kind + " " + target.ID)()
	if _, seen := c.seen.Load(target); seen && trust {
		return false
	}
	if _, err := c.fetch(ctx, target); errors.Is(err, influx.ErrNotFound) {
		return true
	}
	c.seen.Store(target, true)
	return false
}

func (c *Connection) fetch(ctx context.Context, target promise.Object) (object.Fields, error) {
	return c.kind(target.Kind).Reader(c, Probe).Fetch(deciding(ctx), target.ID)
}

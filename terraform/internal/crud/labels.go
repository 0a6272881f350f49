package crud

import (
	"context"
	"maps"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/object"
)

const labelIDs = "label_ids"

// hideUnmanagedLabels keeps `label_ids` null where the program does not manage labels, and on an import that finds
// none.
func (k *kind[C, M]) hideUnmanagedLabels(prior, current object.Fields, why Reason) {
	if k.spec.Labels.Labeller != nil && prior[labelIDs].IsNull() &&
		(why == Refresh || len(current.Strings(labelIDs)) == 0) {
		current.Clear(labelIDs)
	}
}

// keepPlannedLabels overrides the reply to a write, which may predate the labels or leave them out.
func (k *kind[C, M]) keepPlannedLabels(plan, written object.Fields) {
	if k.spec.Labels.Labeller != nil {
		written[labelIDs] = plan[labelIDs]
	}
}

func (o *operation[C, M]) labelNew(ctx context.Context, plan, made object.Fields) error {
	o.keepPlannedLabels(plan, made)
	wanted := plan.Strings(labelIDs)
	if o.spec.Labels.Labeller == nil || len(wanted) == 0 {
		return nil
	}
	err := o.withClient(ctx, o.connection, func(client C) error {
		return o.spec.Labels.Labeller(client).Change(ctx, made.Text("id"), nil, wanted)
	})
	if err != nil || !o.spec.Labels.Echoed {
		return err
	}
	current, err := o.read(ctx, o.connection, made, Refresh)
	maps.Copy(made, current)
	o.keepPlannedLabels(plan, made)
	return err
}

// relabel makes no request unless the program changed the set.
func (o *operation[C, M]) relabel(ctx context.Context, prior, plan object.Fields) error {
	if o.spec.Labels.Labeller == nil || object.Equal(plan[labelIDs], prior[labelIDs]) {
		return nil
	}
	return o.withClient(ctx, o.connection, func(client C) (err error) {
		labeller, id, from := o.spec.Labels.Labeller(client), prior.Text("id"), prior.Strings(labelIDs)
		if prior[labelIDs].IsNull() {
			from, err = labeller.Attached(ctx, id)
			if err != nil {
				return err
			}
			// State does not track these labels yet, so only undoing lets a reverted program leave them as they were.
			scopeOf(ctx).update.undo = func(ctx context.Context) error {
				return labeller.Change(ctx, id, plan.Strings(labelIDs), from)
			}
		}
		return labeller.Change(ctx, id, from, plan.Strings(labelIDs))
	})
}

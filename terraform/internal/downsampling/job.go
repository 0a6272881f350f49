package downsampling

import (
	"context"
	"errors"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// A Job is one downsampling on its server.
type Job struct {
	Traits
	Server Server
	// Model is the one within the generation's.
	Model          *Model
	Source, Target End
	// Within is what the stores' names are unique in, if anything. Its Attribute is empty otherwise.
	Within End
	kind   string
}

// work is a Job whose stores were read, with what one operation learns of them.
type work struct {
	Job
	source, target Store
	// neighbours are there once a Definition was admitted.
	neighbours []Neighbour
	heldTypes  map[shardOf]map[string]Type
	// leftOut has a sentence for each thing that cannot be written.
	leftOut map[string]bool
}

// missingError is no influx.ErrNotFound, which would be said of the downsampling itself.
type missingError struct{ error }

func (e missingError) Unwrap() error { return e.error }

func (j Job) open(ctx context.Context) (w work, err error) {
	w = work{Job: j, heldTypes: map[shardOf]map[string]Type{}, leftOut: map[string]bool{}}
	w.source, err = j.store(ctx, j.Source)
	if err != nil {
		return w, err
	}
	w.target, err = j.store(ctx, j.Target)
	return w, err
}

func (j Job) store(ctx context.Context, end End) (Store, error) {
	store, err := j.Server.Store(ctx, end)
	if errors.Is(err, influx.ErrNotFound) {
		err = missingError{
			report.Refuse(
				rules.MissingReference,
				end.Attribute,
				"names %s, which does not exist on this server: correct it, or create that first and make this "+
					"resource depend on it",
				end.Value,
			),
		}
	}
	return store, err
}

// declared is the Definition of the model's inputs, as if it began now.
func (j Job) declared(now time.Time) Definition {
	d := Definition{
		Rule:     j.Model.rule(),
		Source:   j.Source.Value.ValueString(),
		Target:   j.Target.Value.ValueString(),
		Backfill: j.Model.backfill(),
	}
	d.begin(now)
	return d
}

// begin gives the schedule the windows that are not yet settled, and covers none before them.
func (d *Definition) begin(now time.Time) {
	d.Made, d.Since = now.UTC(), d.unsettled(now)
	d.CoveredSince, d.CoveredUntil, d.WrittenSince = d.Since, d.Since, d.Since
}

// prepare reads the stores for a create or an update, and refuses those that keep points too briefly.
func (j Job) prepare(ctx context.Context) (work, Definition, error) {
	w, err := j.open(ctx)
	if err == nil {
		err = j.awaitFeeders(ctx)
	}
	d := j.declared(time.Now())
	if err != nil {
		return w, d, err
	}
	d.Room = w.room()
	if err := j.checkRoom(d.Rule, w.source.Retention, w.target.Retention); err != nil {
		return w, d, err
	}
	return w, d, j.Server.Prepare(ctx)
}

// admit refuses a Definition that the server would not run, or that clashes with one which it does run.
func (w work) admit(ctx context.Context, d Definition, ownID string) (_ work, err error) {
	if err := w.Server.Check(ctx, d); err != nil {
		return w, err
	}
	w.neighbours, err = w.Server.Neighbours(ctx)
	if err != nil {
		return w, err
	}
	return w, w.refuseNeighbours(ctx, d, ownID)
}

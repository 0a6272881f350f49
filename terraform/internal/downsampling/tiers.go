package downsampling

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// A downsampling may read what another one writes. It must not take that one's windows for done before they are
// written.

// writing is a create or an update that is under way in this run.
type writing struct {
	kind, within, source, target string
	done                         chan struct{}
}

// announce tells the run's other downsamplings that this one is writing its target, until the result is called.
func (j Job) announce(ctx context.Context) (done func()) {
	own := writing{
		j.kind,
		j.Within.Value.ValueString(),
		j.Source.Value.ValueString(),
		j.Target.Value.ValueString(),
		make(chan struct{}),
	}
	crud.Note(ctx, own)
	return func() { close(own.done) }
}

// awaitFeeders waits for those that are writing the source, unless one of them may be waiting for this one in turn.
func (j Job) awaitFeeders(ctx context.Context) error {
	others := slices.DeleteFunc(crud.Notes[writing](ctx), func(other writing) bool {
		return other.kind != j.kind || other.within != j.Within.Value.ValueString()
	})
	if !slices.ContainsFunc(others, func(other writing) bool { return other.target == j.Source.Value.ValueString() }) {
		return nil
	}
	fed := map[string]bool{j.Target.Value.ValueString(): true}
	for range others {
		for _, other := range others {
			fed[other.target] = fed[other.target] || fed[other.source]
		}
	}
	waiting := crud.Interruptible(ctx)
	for _, other := range others {
		if other.target != j.Source.Value.ValueString() || fed[other.source] {
			continue
		}
		select {
		case <-other.done:
		case <-waiting.Done():
			return waiting.Err()
		}
	}
	return nil
}

// feeding is a Definition's Feeding. It refuses a store that would expire a window before that is over.
func (w work) feeding(d Definition) (time.Duration, error) {
	feeding := feedingTime(w.neighbours, d.Source, map[string]bool{})
	if feeding <= d.Lateness {
		return feeding, nil
	}
	err := w.checkRoom(Rule{Every: d.Every, Lateness: feeding}, w.source.Retention, w.target.Retention)
	if err != nil {
		err = fmt.Errorf("%w. Here `lateness` counts as %s, since this downsampling must wait that long for the one "+
			"that writes its source",
			err, duration.Format(feeding))
	}
	return feeding, err
}

// refitReaders has those that read the target wait for this downsampling, although they were made before it.
func (w work) refitReaders(ctx context.Context, d Definition) {
	if slices.ContainsFunc(w.neighbours, func(n Neighbour) bool { return n.Source == d.Target }) {
		crud.RefitConsumers(ctx, w.Target.Attribute)
	}
}

// feedingTime is how long after a window's end other downsamplings may still write its points into a store.
func feedingTime(neighbours []Neighbour, store string, seen map[string]bool) (longest time.Duration) {
	if seen[store] {
		return 0
	}
	seen[store] = true
	defer delete(seen, store)
	for _, n := range neighbours {
		if n.Target == store {
			own := max(n.Lateness, feedingTime(neighbours, n.Source, seen))
			longest = max(longest, own+n.Every+2*min(n.Interval(), time.Minute))
		}
	}
	return longest
}

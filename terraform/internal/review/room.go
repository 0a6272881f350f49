package review

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/promise"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// checkRoom finds what needs a store's points for longer than the change keeps them, whether or not there are any yet.
// A kind that insists on them has the change refused instead.
func (r *review) checkRoom(ctx context.Context, it *item) {
	for _, change := range it.Shortened {
		if !duration.Shortens(change.Live, change.Wanted) {
			continue
		}
		var cramped []string
		for _, name := range slices.Sorted(maps.Keys(r.kinds)) {
			if kind := r.kinds[name]; kind.Facts().Tolerates && !kind.Facts().Insists && it.server.serves(kind) == nil {
				cramped = append(cramped, r.crampedBy(ctx, it, kind, change)...)
			}
		}
		if len(cramped) > 0 {
			it.find(BreaksDependents, "The retention of %q goes from %s to %s, which is too short for %s.",
				change.Name, duration.FormatRetention(change.Live), duration.FormatRetention(change.Wanted), strings.Join(cramped, "; and for "))
		}
	}
}

// crampedBy judges an object that the plan makes or changes by what it will be.
func (r *review) crampedBy(ctx context.Context, it *item, kind crud.Kind, change promise.Retention) (cramped []string) {
	store := change.Store
	index, err := it.visibleDependents(ctx, kind)
	if err != nil {
		it.doubt("whether any `"+kind.TypeName()+"` needs the longer retention", err)
	}
	judge := func(subject string, dependent crud.Profile) (found bool) {
		why := objection(dependent, store, change.Wanted)
		if why != nil {
			cramped = append(cramped, fmt.Sprintf("%s (%s)", subject, why))
		}
		return why != nil
	}
	for _, dependent := range index[store] {
		switch holder := r.holders[it.at(dependent.Object)]; {
		case holder == nil:
			judge(dependent.Subject, *dependent)
		case holder.Action == crud.Delete || judge(dependent.Subject, holder.planned):
		case holder.undecidedInput() != "" && objection(*dependent, store, change.Wanted) != nil:
			it.doubt(fmt.Sprintf("whether %s goes on needing the longer retention", dependent.Subject), errUndecided(holder.undecidedInput()))
		}
	}
	for _, made := range r.made[kind.Facts().Name] {
		if made.Action == crud.Create && made.server.address() == it.server.address() {
			judge(made.planned.Subject, made.planned)
		}
	}
	return cramped
}

func objection(dependent crud.Profile, store promise.Object, retention time.Duration) error {
	for _, reference := range dependent.References {
		if reference.Object == store && dependent.Tolerates != nil {
			if err := dependent.Tolerates(reference, retention); err != nil {
				return err
			}
		}
	}
	return nil
}

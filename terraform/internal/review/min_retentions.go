package review

import (
	"context"
	"fmt"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// checkMinRetentions finds the dependents that need a store's points for longer than the change keeps them, whether or
// not there are any yet. The rules have seen to those that consume them.
func (r *review) checkMinRetentions(ctx context.Context, it *item) {
	changes, _ := it.Step.Shortenings(ctx) // A rule has reported any failure.
	for _, change := range changes {
		var short []string
		for _, kind := range it.server.Kinds {
			if kind.Is(crud.HasMinRetention) && !kind.Is(crud.Consuming) && it.server.serves(kind) == nil {
				short = append(short, r.leftShort(ctx, it, kind, change)...)
			}
		}
		if len(short) > 0 {
			it.find(BreaksDependents, rules.RetentionTooShort, "%s, which is too short for %s.",
				change.Sentence(), strings.Join(short, "; and for "))
		}
	}
}

// leftShort judges an object that the plan makes or changes by what it will be.
func (r *review) leftShort(
	ctx context.Context, it *item, kind crud.Kind, change rules.RetentionChange,
) (short []string) {
	index, err := it.visibleDependents(ctx, kind)
	if err != nil {
		it.doubt("whether any `"+kind.TypeName()+"` needs the longer retention", rules.Inconclusive(err))
	}
	for _, d := range index[change.Store] {
		why := objection(d.Profile, change)
		if holder := r.holders[it.at(d.Object)]; holder != nil {
			planned, unseen := holder.Step.Plan.Partial()
			if why != nil && unseen != nil {
				it.doubt(fmt.Sprintf("whether %s goes on needing the longer retention", d.Subject), unseen)
			}
			why = objection(planned, change)
		}
		if why != nil {
			short = append(short, fmt.Sprintf("%s (%s)", d.Subject, why))
		}
	}
	for _, made := range r.newNamers[it.at(change.Store)] {
		if why := objection(made.planned, change); made.kind.Name() == kind.Name() && why != nil {
			short = append(short, fmt.Sprintf("%s (%s)", made.planned.Subject, why))
		}
	}
	return short
}

func objection(dependent rules.Profile, change rules.RetentionChange) error {
	for _, link := range dependent.Links {
		if link.Target != change.Store || dependent.MinRetention == nil {
			continue
		}
		if err := dependent.MinRetention(link, change.Wanted); err != nil {
			return err
		}
	}
	return nil
}

package rules

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

const (
	// HoldsPoints: the step would lose stored points, and nothing consents to that.
	HoldsPoints Code = "holds-points"
	// MayHoldPoints: the step may lose stored points, as the server did not say whether there are any.
	MayHoldPoints Code = "may-hold-points"
)

// guardPoints refuses to lose a point without consent. It returns influx.ErrNotFound if the object itself is gone.
func guardPoints(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if step.Incidental || !step.deletes() && len(step.Effects.Deletes) == 0 {
		return nil, nil
	}
	if whole, err := step.MayLose(step.Prior.Object); whole || err != nil {
		return nil, err
	}
	stores, err := storesAtStake(ctx, step, run)
	if err != nil {
		return nil, step.mayHoldPoints(step.answers.storesName, err)
	}
	guarded := slices.DeleteFunc(slices.Clone(stores), func(store Store) bool {
		consented, _ := step.MayLose(store.Object) // The error would be the one above.
		return consented
	})
	const atOnce = 8
	for batch := range slices.Chunk(guarded, atOnce) {
		refusals := make([]error, len(batch))
		var asking sync.WaitGroup
		for i, store := range batch {
			asking.Go(func() { refusals[i] = step.guard(ctx, store) })
		}
		asking.Wait()
		if err := cmp.Or(refusals...); err != nil {
			refusal := FindingOf(err)
			refusal.Stores = guarded
			return found(refusal)
		}
	}
	return nil, nil
}

func (s *Step) guard(ctx context.Context, store Store) error {
	holds, err := store.HoldsPoints(ctx)
	switch {
	case errors.Is(err, influx.ErrNotFound) && store.ID != s.Prior.ID:
		// A store that went meanwhile says nothing of the others.
	case err != nil:
		return s.mayHoldPoints(store.What, err)
	case holds:
		return &Finding{
			Code:    HoldsPoints,
			Message: store.What + " holds stored points, which would be lost",
			Remedy:  s.howToKeepOrDelete("the points"),
		}
	}
	return nil
}

// mayHoldPoints is the refusal when looking for points has failed.
func (s *Step) mayHoldPoints(what string, err error) error {
	if errors.Is(err, influx.ErrNotFound) || FindingOf(err).Severity == Unknown {
		return err
	}
	return &Finding{
		Code:       MayHoldPoints,
		Message:    fmt.Sprintf("%s may hold stored points, and the provider cannot rule that out: %s", what, err),
		Remedy:     s.howToKeepOrDelete("the points"),
		Unverified: true,
	}
}

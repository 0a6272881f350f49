package rules

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// BackfillPending: the run shortens a retention, and so expires points that one of its backfills has yet to read.
const BackfillPending Code = "backfill-pending"

// PointsNeed is a step's need for points that a store holds now.
type PointsNeed struct {
	Store Object
	Loses Loses
}

// Loses says which needed points a change would expire, in words that follow "but". It is empty for none.
type Loses func(ctx context.Context, change RetentionChange) (string, error)

// backfillComesFirst compares a run's shortenings with its needs. The engine plans the store first only if the program
// makes one resource depend on the other, so whichever step comes second finds the conflict.
func backfillComesFirst(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	for _, need := range step.Effects.NeedsPoints {
		for _, change := range run.shorteningsOf(need.Store) {
			if err := need.check(ctx, change); err != nil {
				return nil, err
			}
		}
	}
	changes, unknown := step.Shortenings(ctx)
	for _, change := range changes {
		entered := change
		entered.Applied = step.Due
		for _, need := range run.shorten(entered) {
			if err := need.check(ctx, change); err != nil {
				return nil, err
			}
		}
	}
	return nil, unknown
}

func (n PointsNeed) check(ctx context.Context, change RetentionChange) error {
	const order = "run once for the backfill, and shorten the retention in the next run"
	lost, err := n.Loses(ctx, change)
	if lost == "" {
		return err
	}
	before := duration.FormatRetention(change.Live)
	if change.Applied {
		return &Finding{
			Code: BackfillPending,
			Message: fmt.Sprintf("this run has just changed %s, but %s. "+
				"The server deletes them soon, usually within half an hour", change, lost),
			Remedy: fmt.Sprintf("To save them, set the retention back to %s at once, %s", before, order),
		}
	}
	return &Finding{
		Code:    BackfillPending,
		Message: fmt.Sprintf("this run changes %s, but %s", change, lost),
		Remedy:  fmt.Sprintf("Keep the retention at %s, %s", before, order),
	}
}

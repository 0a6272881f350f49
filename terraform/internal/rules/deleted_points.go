package rules

import (
	"context"
	"fmt"
	"slices"
)

// PointsDeleted: the step deletes stored points, with consent.
const PointsDeleted Code = "points-deleted"

// reportDeletedPoints says what is lost in the stores that the guard lets go, or may let go.
func reportDeletedPoints(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	stores, err := storesAtStake(ctx, step, run)
	if err != nil {
		return nil, err
	}
	stores = slices.DeleteFunc(slices.Clone(stores), func(store Store) bool {
		consented, unseen := step.MayLose(store.Object)
		return !consented && unseen == nil
	})
	points, err := DescribePoints(ctx, stores)
	if points == "" {
		return nil, err
	}
	return []Finding{{
		Code:     PointsDeleted,
		Severity: Warn,
		Harm:     DeletesPoints,
		Message:  fmt.Sprintf("Points of %s will be deleted for good: %s", step.Prior.Subject, points),
	}}, err
}

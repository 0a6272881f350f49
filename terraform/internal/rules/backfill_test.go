package rules

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// backfills is a step that has yet to read a store's points, back to an age.
func backfills(store Profile, age time.Duration) Step {
	loses := func(_ context.Context, change RetentionChange) (string, error) {
		if change.Wanted < age {
			return "the backfill needs older points", nil
		}
		return "", nil
	}
	return creates(database("rollup")).with(Effects{NeedsPoints: []PointsNeed{{store.Object, loses}}})
}

func TestAShorteningAfterABackfill(t *testing.T) {
	ruleCases{
		"points that the backfill needs": {
			step:   shortens(),
			server: thirtyDays,
			before: []Step{backfills(raw, 10*day)},
			want:   "refuse backfill-pending",
			says:   "Keep the retention at",
		},
		"a shorter backfill": {step: shortens(), server: thirtyDays, before: []Step{backfills(raw, day)}},
		"another store's backfill": {
			step:   shortens(),
			server: thirtyDays,
			before: []Step{backfills(database("other"), 10*day)},
		},
		"a secret retention": {step: updates(raw, raw, secret(RetentionPart)), want: "unknown value-unseen"},
	}.run(t, backfillComesFirst)
}

func TestABackfillAfterAShortening(t *testing.T) {
	for says, first := range map[string]Step{"this run changes": shortens(), "has just changed": shortens().due()} {
		earlier := ruleCase{step: first, server: thirtyDays}
		run := earlier.enter()
		_, err := backfillComesFirst(t.Context(), &earlier.step, run)
		require.NoError(t, err)
		_, err = backfillComesFirst(t.Context(), new(backfills(raw, 10*day)), run)
		require.ErrorContains(t, err, says)
		assert.Equal(t, BackfillPending, FindingOf(err).Code)
	}
}

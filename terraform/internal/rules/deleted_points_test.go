package rules

import (
	"testing"
)

func TestReportDeletedPoints(t *testing.T) {
	full, forced := holding(storeOf(raw, 3*day)), Consent{Stored: true}
	ruleCases{
		"points with consent": {
			step:   deletes(raw).given(forced),
			server: full,
			want:   "warn points-deleted",
			says:   "the newest is 3d old",
			harm:   DeletesPoints,
		},
		"consent that the plan hides": {
			step:   deletes(raw).given(Consent{Unseen: true}),
			server: full,
			want:   "warn points-deleted",
			harm:   DeletesPoints,
		},
		"points that the guard keeps": {step: deletes(raw), server: full},
		"an empty store": {
			step:   deletes(raw).given(forced),
			server: holding(storeOf(raw)),
		},
		"a store that another step answers for": {
			step:   deletes(database("outer")).given(forced),
			server: full,
			before: []Step{deletes(raw)},
		},
		"an update that drops nothing": {
			step:   updates(raw, raw).given(forced),
			server: full,
			silent: true,
		},
		"a failure after some points": {
			step:   deletes(raw).given(forced),
			server: holding(storeOf(raw, day), failingStore(database("other"), errDown)),
			want:   "warn points-deleted, refuse request-failed",
			harm:   DeletesPoints,
		},
	}.run(t, reportDeletedPoints)
}

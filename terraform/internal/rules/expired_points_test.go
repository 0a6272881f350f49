package rules

import (
	"testing"
)

func TestReportExpiredPoints(t *testing.T) {
	serverWith := func(store Store, backlogs ...Backlog) fakeServer {
		return fakeServer{live: thirtyDays.live, stores: []Store{store}, backlogs: backlogs}
	}
	old, stack := storeOf(raw, day, 10*day), named("stack", "8", "stack")
	inStack := RetentionChange{Store: raw.Object, Name: "raw", Wanted: 7 * day, Stores: []Store{old}}
	ruleCases{
		"only newer points": {step: shortens(), server: serverWith(storeOf(raw, day))},
		"older points": {
			step:   shortens(),
			server: serverWith(old),
			want:   "warn retention-shortens",
			says:   "No downsampling",
			harm:   ExpiresPoints,
		},
		"points that were rolled up": {
			step:   shortens(),
			server: serverWith(old, Backlog{Consumer: "rollup", Note: "has them all"}),
			want:   "warn retention-shortens",
			says:   "The rollup has them all",
			harm:   ExpiresPoints,
		},
		"a store that the object holds": {
			step: updates(stack, stack).with(Effects{Retentions: []RetentionChange{inStack}}),
			want: "warn retention-shortens",
			says: "from forever to ",
			harm: ExpiresPoints,
		},
		"a failed query": {
			step:   shortens(),
			server: serverWith(failingStore(raw, errDown)),
			want:   "refuse request-failed",
		},
		"a secret retention": {
			step: updates(raw, raw, secret(RetentionPart)),
			want: "unknown value-unseen",
		},
	}.run(t, reportExpiredPoints)
}

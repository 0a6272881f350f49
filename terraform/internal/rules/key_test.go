package rules

import (
	"testing"
)

func TestKeyIsFree(t *testing.T) {
	taken, yielding := fakeServer{holder: KeyHolder{ID: "1"}}, fakeServer{holder: KeyHolder{ID: "1", Yields: true}}
	namesake, other := bucket("", "raw"), bucket("2", "other")
	awaited := Unseen{Attribute: "org_id", Feeds: KeyPart | LinksPart, Ref: Ref{Kind: "database"}}
	ruleCases{
		"a free name":          {step: creates(namesake)},
		"a kind without a key": {step: creates(Profile{}), silent: true},
		"a taken name": {
			step:   creates(namesake),
			server: taken,
			want:   "refuse key-taken",
			says:   "terraform import influxdb_bucket.NAME 1",
		},
		"a rename to a taken name": {
			step:   updates(other, bucket("2", "raw")),
			server: taken,
			want:   "refuse key-taken",
			says:   "`name` is \"raw\", but that is taken",
		},
		"a name that stays": {
			step:   updates(raw, raw),
			server: taken,
			silent: true,
		},
		"a replacement that deletes first": {
			step:   replaces(raw, namesake),
			server: taken,
			silent: true,
		},
		"a replacement beside itself": {
			step: replaces(raw, namesake).creatingFirst().underPulumi(),
			want: "refuse key-taken",
			says: "deleteBeforeReplace",
		},
		"a rename that was made by hand already": {
			step:   updates(bucket("1", "old"), raw),
			server: taken,
		},
		"a holder that yields": {step: creates(namesake), server: yielding},
		"a holder that yields, but is kept": {
			step:   creates(namesake),
			server: yielding,
			before: []Step{keeps(raw)},
			want:   "refuse key-taken",
		},
		"a race with the holder's deletion": {
			step:   creates(namesake),
			server: taken,
			after:  []Step{deletes(raw)},
			want:   "unknown key-taken",
			harm:   MayBeRefused,
		},
		"a holder that Pulumi deletes last": {
			step:   creates(namesake).underPulumi(),
			server: taken,
			after:  []Step{deletes(raw)},
			want:   "refuse key-taken",
		},
		"a holder that is renamed": {
			step:   creates(namesake),
			server: taken,
			before: []Step{updates(raw, bucket("1", "new"))},
			want:   "unknown unanswered",
		},
		"a replacement does not count on a rename": {
			step:   replaces(other, namesake),
			server: taken,
			before: []Step{updates(raw, bucket("1", "new"))},
			want:   "refuse key-taken",
		},
		"a holder that is replaced under another name": {
			step:   creates(namesake),
			server: taken,
			before: []Step{replaces(raw, bucket("", "new"))},
			want:   "unknown unanswered",
		},
		"a holder that is replaced under its name": {
			step:   creates(namesake),
			server: taken,
			before: []Step{replaces(raw, namesake)},
			want:   "refuse key-taken",
		},
		"within a new container": {
			step:   creates(database("inner").within(database("outer"))),
			before: []Step{creates(database("outer"))},
			silent: true,
		},
		"within a container that has no ID yet": {
			step:   creates(namesake, awaited),
			before: []Step{creates(database("outer"))},
			silent: true,
		},
		"on a server that is yet to be set up": {
			step:   creates(namesake),
			before: []Step{creates(Profile{}).of(Kind{Bootstrap: true})},
			silent: true,
		},
		"a secret name": {
			step: creates(namesake, secret(KeyPart)),
			want: "unknown value-unseen",
		},
		"a failed listing": {
			step:   creates(namesake),
			server: failing("KeyHolder", errDown),
			want:   "unknown unanswered",
		},
	}.run(t, keyIsFree)
}

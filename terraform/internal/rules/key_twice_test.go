package rules

import "testing"

func TestKeyIsTakenOnce(t *testing.T) {
	fresh := bucket("", "fresh")
	ruleCases{
		"one create":         {step: creates(fresh), silent: true},
		"another name":       {step: creates(fresh), before: []Step{creates(bucket("", "other"))}},
		"another kind":       {step: creates(fresh), before: []Step{creates(database("fresh"))}},
		"the first of two":   {step: creates(fresh), after: []Step{creates(fresh)}},
		"a key that it kept": {step: updates(raw, raw), before: []Step{creates(bucket("", "raw"))}},
		"the second of two": {
			step:   creates(fresh),
			before: []Step{creates(fresh)},
			want:   "refuse key-taken",
			says:   `gives to "other"`,
		},
		"a rename and a create": {
			step:   updates(raw, bucket("1", "fresh")),
			before: []Step{creates(fresh)},
			want:   "refuse key-taken",
		},
		"a hidden name": {
			step: creates(Profile{}, Unseen{Attribute: "name", Feeds: KeyPart}),
			want: "unknown value-unseen",
		},
	}.run(t, keyIsTakenOnce)
}

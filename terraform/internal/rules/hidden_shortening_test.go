package rules

import (
	"testing"
)

func TestShorteningIsShown(t *testing.T) {
	ruleCases{
		"a shortening that the plan shows": {step: shortens(), server: thirtyDays},
		"a lengthening": {
			step:   updates(raw.keeping(day), raw.keeping(7*day)),
			server: fakeServer{live: raw.keeping(day)},
		},
		"a lengthening that is none on the server": {
			step:   updates(raw.keeping(day), raw.keeping(7*day)).underPulumi(),
			server: thirtyDays,
			want:   "refuse hidden-shortening",
			says:   "pulumi refresh",
		},
		"a failed read": {
			step:   shortens(),
			server: failing("Live", errDown),
			want:   "refuse request-failed",
		},
		"a secret retention": {
			step:   updates(raw, raw, secret(RetentionPart)),
			want:   "unknown value-unseen",
			silent: true,
		},
	}.run(t, shorteningIsShown)
}

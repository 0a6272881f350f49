package rules

import (
	"testing"
)

func TestNoLockout(t *testing.T) {
	own := fakeServer{role: "the provider's token"}
	ruleCases{
		"another's credential": {step: deletes(raw)},
		"a deletion": {
			step:   deletes(raw),
			server: own,
			want:   "refuse lockout",
			says:   "this is the provider's token",
		},
		"a replacement": {
			step:   replaces(raw, raw),
			server: own,
			want:   "refuse lockout",
		},
		"a deactivation": {
			step:   updates(raw, raw.inactive()),
			server: own,
			want:   "refuse lockout",
		},
		"an activation": {
			step:   updates(raw.inactive(), raw),
			server: own,
			silent: true,
		},
		"another update": {
			step:   updates(raw, raw),
			server: own,
			silent: true,
		},
		"a deletion that is left to the container": {
			step:   deletes(raw).incidental(),
			server: own,
			silent: true,
		},
		"a secret status": {
			step:   updates(raw, raw, secret(StatusPart)),
			server: own,
			want:   "unknown value-unseen",
		},
		"a failed request": {
			step:   deletes(raw),
			server: failing("Role", errDown),
			want:   "refuse request-failed",
		},
	}.run(t, noLockout)
}

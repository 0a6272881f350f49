package rules

import (
	"testing"
)

func TestAnnounceNewToken(t *testing.T) {
	token := Kind{IssuesToken: true}
	certain, undecided := Effects{Replaces: []string{"permissions"}}, Effects{Undecided: []string{"user_id"}}
	ruleCases{
		"a kind without a token": {step: replaces(raw, raw).with(certain)},
		"an update":              {step: updates(raw, raw).of(token)},
		"a changed input": {
			step: replaces(raw, raw).of(token).with(certain),
			want: "warn token-changes",
			says: "Changing `permissions` replaces",
		},
		"an unknown input": {
			step: updates(raw, raw).of(token).with(undecided),
			want: "warn token-changes",
			says: "`user_id` is not known yet",
		},
		"a forced replacement": {
			step: replaces(raw, raw).of(token),
			want: "warn token-changes",
			says: "is replaced",
		},
	}.run(t, announceNewToken)
}

package rules

import (
	"errors"
	"testing"
)

func TestConsumersAreDone(t *testing.T) {
	serverWith := func(backlogs ...Backlog) fakeServer { return fakeServer{live: thirtyDays.live, backlogs: backlogs} }
	done, behind := Backlog{Consumer: "hourly"}, Backlog{Consumer: "daily", Refusal: errors.New("it has a gap")}
	ruleCases{
		"a consumer that is done": {step: shortens(), server: serverWith(done)},
		"a consumer that is behind": {
			step:   shortens(),
			server: serverWith(done, behind),
			want:   "refuse points-still-needed",
			says:   "the daily still needs",
		},
		"a longer retention": {
			step:   updates(raw.keeping(30*day), raw),
			server: serverWith(behind),
		},
		"consumers that cannot be asked": {
			step:   shortens(),
			server: fakeServer{live: thirtyDays.live, fails: failures{"Backlogs": errDown}},
			want:   "refuse request-failed",
		},
		"a secret retention": {
			step: updates(raw, raw, secret(RetentionPart)),
			want: "unknown value-unseen",
		},
	}.run(t, consumersAreDone)
}

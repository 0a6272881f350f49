package rules

import (
	"testing"
	"time"
)

func TestAnnounceShortening(t *testing.T) {
	inheriting := raw
	inheriting.Retention.Parent = database("outer").Object
	containers := map[Object]time.Duration{inheriting.Retention.Parent: day}
	ruleCases{
		"a shorter retention": {
			step:   shortens(),
			server: thirtyDays,
			want:   "warn retention-shortens",
			says:   "Older points will be deleted",
		},
		"a first retention": {
			step:   updates(raw, raw.keeping(day)),
			server: fakeServer{live: raw},
			want:   "warn retention-shortens",
		},
		"a longer retention": {
			step:   updates(raw.keeping(30*day), raw),
			server: thirtyDays,
		},
		"the same retention": {
			step:   updates(raw.keeping(day), raw.keeping(day)),
			server: thirtyDays,
			silent: true,
		},
		"one that was shortened by hand already": {
			step:   shortens(),
			server: fakeServer{live: raw.keeping(7 * day)},
		},
		"a container's shorter retention": {
			step:   updates(raw.keeping(30*day), inheriting),
			server: fakeServer{live: thirtyDays.live, retentions: containers},
			want:   "warn retention-shortens",
		},
	}.run(t, announceShortening)
}

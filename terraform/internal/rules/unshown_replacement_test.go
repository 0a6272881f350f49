package rules

import (
	"testing"
	"time"
)

func TestLossIsShown(t *testing.T) {
	shown := replaces(plant, plant).of(guardedKind).given(Consent{Stored: true})
	unshown := shown
	unshown.ShownAsUpdate = true
	full := holding(storeOf(plant, time.Hour))
	withQuery := func(held map[Object]string) fakeServer { return fakeServer{contents: []Profile{query}, held: held} }
	const refused = "refuse replacement-not-shown"
	ruleCases{
		"a replacement in the plan": {step: shown, server: full, silent: true},
		"no consent, for the guard": {step: unshown.given(Consent{}), server: full, silent: true},
		"nothing to lose":           {step: unshown},
		"points":                    {step: unshown, server: full, want: refused, says: "holds stored points"},
		"consent for this one run":  {step: unshown.given(Consent{Stored: true, Named: "plant"}), server: full},
		"an object made by hand": {
			step: unshown, server: withQuery(map[Object]string{plant.Object: "own"}), want: refused, says: "hourly",
		},
		"an object of the stack": {
			step: unshown, server: withQuery(map[Object]string{plant.Object: "own", query.Object: "own"}),
		},
	}.run(t, lossIsShown)
}

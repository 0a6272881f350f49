package rules

import (
	"testing"
)

func TestServerAcceptsNew(t *testing.T) {
	outer := database("outer")
	refusing := failing("Precheck", Blame(InvalidInput, "query", "is bad").Err())
	ruleCases{
		"an accepted object": {step: replaces(raw, raw)},
		"a refused object": {
			step:   replaces(raw, raw),
			server: refusing,
			want:   "refuse invalid-input",
		},
		"one that names what is yet to be made": {
			step:   replaces(raw, raw.within(outer)),
			server: refusing,
			before: []Step{creates(outer)},
			silent: true,
		},
		"a secret link": {
			step: replaces(raw, raw, secret(LinksPart)),
			want: "unknown value-unseen",
		},
	}.run(t, serverAcceptsNew)
}

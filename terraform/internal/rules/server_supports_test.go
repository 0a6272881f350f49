package rules

import (
	"errors"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

func TestServerSupports(t *testing.T) {
	needing := func(attribute string) Step {
		step := creates(raw)
		step.Needs = []Need{{attribute, func(server influx.Server) error {
			if server.Build != "Enterprise" {
				return errors.New("needs Enterprise")
			}
			return nil
		}}}
		return step
	}
	core := fakeServer{identity: influx.Server{Build: "Core"}}
	ruleCases{
		"no needs": {step: creates(raw), silent: true},
		"a need that is met": {
			step:   needing(""),
			server: fakeServer{identity: influx.Server{Build: "Enterprise"}},
		},
		"the kind's need": {
			step:   needing(""),
			server: core,
			want:   "refuse unsupported",
		},
		"an attribute's need": {
			step:   needing("nodes"),
			server: core,
			want:   "refuse unsupported",
			says:   "`nodes` needs Enterprise",
		},
		"an edition that is not named yet": {step: needing("nodes")},
		"an edition that is never named": {
			step: needing("nodes").due(),
			want: "refuse unsupported",
		},
		"a server that is away": {
			step:   needing(""),
			server: failing("Identify", Inconclusive(errDown)),
			want:   "unknown unanswered",
		},
	}.run(t, serverSupports)
}

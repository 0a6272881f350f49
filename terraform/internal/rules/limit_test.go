package rules

import (
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

func TestWithinLimit(t *testing.T) {
	limited := databaseKind
	limited.AtMost = func(server influx.Server) int { return map[string]int{"Core": 2, "": 2}[server.Build] }
	having := func(build string, ids ...string) fakeServer {
		return fakeServer{identity: influx.Server{Major: 3, Build: build}, siblings: ids}
	}
	roomy, full := having("Core", "a"), having("Core", "a", "b")
	adds := func(name string) Step { return creates(database(name)).of(limited) }
	drops, renames := deletes(database("a")).of(limited), replaces(database("a"), database("z")).of(limited)
	setup := creates(Profile{}).of(Kind{Bootstrap: true})
	ruleCases{
		"a kind without a limit": {step: creates(raw), silent: true},
		"an edition without a limit": {
			step:   adds("x"),
			server: having("Enterprise", "a", "b"),
		},
		"the last place": {
			step:   adds("x"),
			server: roomy,
			after:  []Step{adds("y")},
		},
		"one too many": {
			step:   adds("x"),
			server: full,
			want:   "refuse limit-reached",
			says:   "first delete one in a run of its own",
		},
		"a place that the run takes first": {
			step:   adds("x"),
			server: roomy,
			before: []Step{adds("y")},
			want:   "refuse limit-reached",
		},
		"a name that is taken": {step: adds("a"), server: full},
		"after a name that is taken": {
			step:   adds("x"),
			server: roomy,
			before: []Step{adds("a")},
		},
		"a deletion that comes last": {
			step:   adds("x").underPulumi(),
			server: full,
			before: []Step{drops},
			want:   "refuse limit-reached",
		},
		"a race with a deletion": {
			step:   adds("x"),
			server: full,
			after:  []Step{drops},
			want:   "unknown limit-reached",
			harm:   MayBeRefused,
		},
		"a deletion whose place is taken": {
			step:   adds("x"),
			server: full,
			before: []Step{drops, adds("y")},
			want:   "refuse limit-reached",
		},
		"a deletion whose object is made again": {
			step:   adds("x"),
			server: full,
			before: []Step{drops, adds("a")},
			want:   "refuse limit-reached",
		},
		"a replacement that deletes first": {
			step:   renames,
			server: full,
			silent: true,
		},
		"a replacement that creates first": {
			step:   renames.creatingFirst(),
			server: full,
			want:   "refuse limit-reached",
			says:   "before the old one goes",
		},
		"a replacement's place under Pulumi": {
			step:   adds("x").underPulumi(),
			server: roomy,
			before: []Step{renames.creatingFirst()},
			want:   "refuse limit-reached",
		},
		"a replacement's place under Terraform": {
			step:   adds("x"),
			server: roomy,
			before: []Step{renames.creatingFirst()},
			want:   "unknown limit-reached",
			harm:   MayBeRefused,
		},
		"a new server that names no edition": {
			step:   adds("x"),
			server: failing("Siblings", errDown),
			before: []Step{setup, adds("y"), adds("z")},
			want:   "unknown limit-reached",
		},
		"a failed listing": {
			step:   adds("x"),
			server: failing("Siblings", errDown),
			want:   "unknown unanswered",
		},
	}.run(t, withinLimit)
}

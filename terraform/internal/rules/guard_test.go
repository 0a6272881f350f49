package rules

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

func TestGuardPoints(t *testing.T) {
	full, org := storeOf(raw, day), named("organization", "9", "home")
	stack := named("stack", "8", "stack")
	stack.DeletesWith = []Object{raw.Object}
	ruleCases{
		"an empty store": {step: deletes(raw), server: holding(storeOf(raw))},
		"a store with points": {
			step:   deletes(raw),
			server: holding(full),
			want:   "refuse holds-points",
			says:   settings.ForceDestroyVariable + "=1",
		},
		"a replacement": {
			step:   replaces(raw, raw),
			server: holding(full),
			want:   "refuse holds-points",
		},
		"consent": {
			step:   deletes(raw).given(Consent{Stored: true}),
			server: holding(full),
			silent: true,
		},
		"consent for the one store": {
			step:   deletes(org).given(Consent{Named: "1"}),
			server: holding(full),
		},
		"consent for another store": {
			step:   deletes(org).given(Consent{Named: "2"}),
			server: holding(storeOf(bucket("2", "other"), day), full),
			want:   "refuse holds-points",
			says:   `bucket "raw"`,
		},
		"consent that the plan hides": {
			step: deletes(raw).given(Consent{Unseen: true}),
			want: "unknown value-unseen",
		},
		"an update that drops nothing": {
			step:   updates(raw, raw),
			server: holding(full),
			silent: true,
		},
		"an update that drops a store": {
			step: updates(stack, stack).with(Effects{Deletes: []Store{full}}),
			want: "refuse holds-points",
		},
		"a deletion that is left to the container": {
			step:   deletes(raw).incidental(),
			server: holding(full),
			silent: true,
		},
		"a store that its own resource deletes first": {
			step:   deletes(org),
			server: holding(full),
			before: []Step{deletes(raw)},
		},
		"a store that its stack deletes first": {
			step:   deletes(org),
			server: holding(full),
			before: []Step{deletes(stack)},
		},
		"a store that two stacks own": {
			step:   deletes(stack),
			server: holding(full),
			before: []Step{deletes(stack)},
			want:   "refuse holds-points",
		},
		"a store whose resource leaves it to the container": {
			step:   deletes(org),
			server: holding(full),
			before: []Step{deletes(raw).incidental()},
			want:   "refuse holds-points",
		},
		"a store that should have gone by now": {
			step:   deletes(org).due(),
			server: holding(full),
			before: []Step{deletes(raw)},
			want:   "refuse holds-points",
		},
		"a store that went meanwhile": {
			step:   deletes(org),
			server: holding(failingStore(raw, influx.ErrNotFound)),
		},
		"a failed query": {
			step:   deletes(raw),
			server: holding(failingStore(raw, errDown)),
			want:   "refuse may-hold-points",
		},
		"a failed listing": {
			step:   deletes(org),
			server: failing("Stores", errDown),
			want:   "refuse may-hold-points",
			says:   "the object may hold",
		},
	}.run(t, guardPoints)
}

func TestGuardPointsTellsThatTheObjectIsGone(t *testing.T) {
	c := ruleCase{step: deletes(raw), server: holding(failingStore(raw, influx.ErrNotFound))}
	findings, _ := guardPoints(t.Context(), &c.step, c.enter())
	require.Len(t, findings, 1)
	assert.ErrorIs(t, &findings[0], influx.ErrNotFound)
}

package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func neverLocksItselfOut(t *testing.T, c *trial) {
	const refusal = "lock itself out"
	config := c.config(c.Own.Set)
	made := c.apply(nil, config).OK(t)
	state := c.forced(made.Held())
	c.restart(testserver.Pass, c.fill(c.Own.Settings, c.nameOf("self")).(values))

	assert.ErrorContains(t, c.provider.PlanDelete(c.Kind, state).Err, refusal, "a planned deletion")
	assert.ErrorContains(t, c.provider.Delete(c.Kind, state).Err, refusal, "a deletion")
	if change := c.replacement(); change != nil {
		assert.ErrorContains(t, c.provider.Apply(c.Kind, state, c.config(c.Own.Set, change)).Err, refusal, "a replacement")
	}
	if c.Own.Revoke != nil {
		assert.Regexp(t, "lock.* out", c.provider.Apply(c.Kind, state, c.config(c.Own.Set, c.Own.Revoke)).Err, "an update")
	}
	c.assertSettled(made, config)
	assert.NotNil(t, c.provider.Read(c.Kind, state).OK(t).State, "the provider's credentials still work")

	c.restart(testserver.Pass)
	c.provider.Delete(c.Kind, state).OK(t)
}

const newValue = `value (changes|may change)|This run (rotates|may rotate) a token`

// keepsCredential makes a harmless edit, and then plans with each attribute unknown in turn.
func keepsCredential(t *testing.T, c *trial) {
	made := c.create().OK(t)
	edited := c.apply(made.Held(), c.config(c.Edit)).OK(t)
	assert.NotRegexp(t, newValue, edited.Warnings)
	refreshed := c.provider.Read(c.Kind, stateAfter(edited, made)).OK(t)
	assert.Equal(t, made.State[c.spec.Attrs().Named(crud.Token)], refreshed.State[c.spec.Attrs().Named(crud.Token)])

	for name := range c.Config {
		if planned := c.provider.Plan(c.Kind, refreshed.Held(), c.config(c.Edit, values{name: acctest.Unknown})).OK(t); planned.Replaces {
			assert.Regexp(t, newValue, planned.Warnings, "%s is not known yet", name)
		}
	}
	if change := c.replacement(); change != nil && c.Config["org_id"] == nil {
		assert.Regexp(t, newValue, c.provider.Plan(c.Kind, refreshed.Held(), c.config(c.Edit, change)).OK(t).Warnings)
	}
}

// assertWarnedOfNewValue checks that the credential changed only with a warning, which an unknown input would have got too.
func (c *trial) assertWarnedOfNewValue(before, after acctest.Result, in input) {
	c.t.Helper()
	require.NotEmpty(c.t, after.State[c.spec.Attrs().Named(crud.Token)])
	if before.State[c.spec.Attrs().Named(crud.Token)] == after.State[c.spec.Attrs().Named(crud.Token)] {
		assert.NotRegexp(c.t, newValue, after.Warnings)
		return
	}
	assert.Regexp(c.t, newValue, after.Warnings)
	unknown := values{}
	for name := range in.Set {
		unknown[name] = acctest.Unknown
	}
	assert.Regexp(c.t, newValue, c.provider.Plan(c.Kind, after.Held(), c.config(unknown)).OK(c.t).Warnings, "with the input not known yet")
}

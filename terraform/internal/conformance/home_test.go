package conformance

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// staysWithItsServer points the settings at another server, where all the names are the same, and then at its own under a new URL.
func staysWithItsServer(t *testing.T, c *trial) {
	made := c.create().OK(t)
	state := c.forced(made.Held())
	there := c.newTrial(t, c.elsewhere, c.sample.Server)
	there.names = c.names
	namesake := there.create().OK(t)

	accepted := there.eavesdrop()
	assert.ErrorContains(t, there.provider.Read(c.Kind, state).Err, "another server", "a refresh")
	assert.ErrorContains(t, there.provider.Apply(c.Kind, state, c.config(c.Edit)).Err, "another server", "an update")
	assert.ErrorContains(t, there.provider.PlanDelete(c.Kind, state).Err, "another server", "a planned deletion")
	assert.ErrorContains(t, there.provider.Delete(c.Kind, state).Err, "another server", "a deletion")
	assert.NotRegexp(t, `(?m)^(PUT|PATCH|DELETE) |\b(ALTER|DROP|SET|GRANT|REVOKE) `, accepted())
	there.assertWhole(namesake, there.config())

	moved := c.stranger()
	refreshed := moved.Read(c.Kind, made.Held()).OK(t)
	edited := moved.Apply(c.Kind, refreshed.Held(), c.config(c.Edit)).OK(t)
	moved.Delete(c.Kind, c.forced(stateAfter(edited, refreshed))).OK(t)
	assert.Equal(t, c.Permanent, c.objects() > 0)
}

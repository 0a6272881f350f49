package conformance

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// survivesImport adopts the object by each form of its ID, with the program that an engine generates and with its own.
func survivesImport(t *testing.T, c *trial) {
	config := c.config(c.More)
	made := c.stranger().Create(c.Kind, config).OK(t)
	c.needed["self"] = made
	for _, form := range append(texts{"${id}"}, c.Imports...) {
		c.restart(testserver.Pass)
		imported := c.provider.Import(c.Kind, c.text(form)).OK(t)
		require.Equal(t, made.ID(), imported.ID(), "imported by %s", form)
		imported = c.provider.Read(c.Kind, imported.Held()).OK(t)
		assert.False(t, c.provider.Plan(c.Kind, imported.Held(), c.generated(imported.State)).OK(t).Changes, "the generated program changes %v", imported.State)

		adopted := c.apply(imported.Held(), config).OK(t)
		assert.False(t, adopted.Replaces, "the object's own program replaces it")
		assert.Equal(t, made.ID(), adopted.ID())
		assert.Equal(t, 1, c.objects())
	}
}

// generated is the program that an engine writes from an imported state.
func (s *subject) generated(state values) values {
	config := maps.Clone(state)
	maps.DeleteFunc(config, func(name string, _ any) bool {
		return !slices.ContainsFunc(inputsOf(s.schema()), func(path string) bool { return strings.HasPrefix(path+".", name+".") })
	})
	return config
}

// leavesUndeclaredAlone imports an object that has the input, into a program that has not. Once the program has
// declared the input, removing it counts.
func (c *trial) leavesUndeclaredAlone(in input, made acctest.Result) {
	t, edit := c.t, c.harmless(in)
	for name := range in.Set {
		if c.Config[name] != nil || slices.Contains(c.spec.Attrs().Forms(), name) && slices.ContainsFunc(c.spec.Attrs().Forms(), func(other string) bool { return c.Config[other] != nil }) {
			return
		}
	}
	c.restart(testserver.Pass)
	imported := c.provider.Import(c.Kind, made.ID()).OK(t)
	edited := c.apply(imported.Held(), c.config(edit))
	for name := range in.Set {
		if isBlock := c.attribute(name) == nil; isBlock {
			assertFails(t, edited.Err, "`"+name+"`", "copy it from the state")
			c.assertShows(in, nil)
			return
		}
	}
	require.NoError(t, edited.Err, "after an import")
	assert.False(t, edited.Replaces, "leaving it out replaces an imported object")
	c.assertShows(in, nil)
	if len(edit) == 0 || in.Stays || in.Refused != "" {
		return
	}
	// Terraform tells a provider what a program declares only with a change, which here is the end of the edit.
	declared := c.apply(stateAfter(edited, imported), c.config(in.Set)).OK(t)
	c.apply(stateAfter(declared, edited), c.config()).OK(t)
	c.assertLacks(in, "after an import, although the program declared it and then removed it")
}

// stateAfter is what the state file holds after an apply that may have changed nothing, or failed.
func stateAfter(applied, prior acctest.Result) values {
	if applied.Salvaged != nil || applied.Err == nil && applied.Changes {
		return applied.Held()
	}
	return prior.Held()
}

// sparesWhatAnotherHolds renames a resource by importing its object again, which leaves the old resource to be deleted.
func sparesWhatAnotherHolds(t *testing.T, c *trial) {
	made := c.create().OK(t)
	old := c.forced(made.Held())

	pulumi := c.provider.Run()
	imported := pulumi.Import(c.Kind, made.ID()).OK(t).Held()
	assert.Contains(t, pulumi.Delete(c.Kind, old).OK(t).Warnings, "Another resource manages")
	c.assertWhole(made, c.config())

	keepFirst, deleteFirst := c.provider.Run(), c.provider.Run()
	keepFirst.Plan(c.Kind, imported, c.config()).OK(t)
	assertFails(t, keepFirst.PlanDelete(c.Kind, old).Err, "two resources manage", "`moved`")
	deleteFirst.PlanDelete(c.Kind, old).OK(t)
	assertFails(t, deleteFirst.Plan(c.Kind, imported, c.config()).Err, "two resources manage", "`moved`")

	// Alone, it goes. To the other resource, that is a deletion by hand.
	c.provider.Delete(c.Kind, acctest.With(imported, c.consenting())).OK(t)
	if assert.Equal(t, c.Permanent, c.objects() > 0); !c.Permanent {
		c.assertGone(old)
	}
}

// assertGone checks that a refresh drops the object, and that deleting it once more does no harm.
func (c *trial) assertGone(state values) {
	c.t.Helper()
	c.restart(testserver.Pass)
	if !c.Unreadable {
		assert.Nil(c.t, c.provider.Read(c.Kind, state).OK(c.t).State, "a refresh keeps what is gone")
	}
	assert.NoError(c.t, c.provider.Delete(c.Kind, c.forced(state)).Err, "deleting what is gone")
}

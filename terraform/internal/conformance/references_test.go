package conformance

import (
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// references are the kind's, with its labels.
func (s *subject) references() []rules.Ref {
	if s.spec.Is(crud.HasLabels) {
		return append(slices.Clone(s.spec.Refs()), rules.Ref{Attribute: "label_ids", Kind: "label"})
	}
	return s.spec.Refs()
}

// refusesMissingReferences names what does not exist, first for a new object and then for one that must stay as it is.
func refusesMissingReferences(t *testing.T, c *trial) {
	const absent = "f0000000000000ff" // It passes for an ID and for a name.
	assertRefused := func(prior values) {
		for _, ref := range c.references() {
			change := values{ref.Attribute: absent}
			if !c.attribute(ref.Attribute).Type.Is(tftypes.String) {
				change[ref.Attribute] = []any{absent}
			}
			if !ref.Unchecked {
				assert.ErrorContains(t, c.apply(prior, c.config(c.consenting(), change)).Err, absent, ref.Attribute)
			}
		}
	}
	assertRefused(nil)
	assert.Zero(t, c.objects())
	made := c.create(c.consenting()).OK(t)
	assertRefused(made.Held())
	c.assertWhole(made, c.config(c.consenting()))
}

// goesWithItsContainers deletes each object that this one lies within.
func (s *subject) goesWithItsContainers(t *testing.T) {
	for _, ref := range s.spec.Refs() {
		// The fake of Cloud deletes no organization.
		if ref.Within && (s.Server != "cloud" || ref.Kind != "organization") {
			s.try(t, ref.Attribute, func(_ *testing.T, c *trial) { c.deleteContainer(ref) })
		}
	}
}

func (c *trial) deleteContainer(ref rules.Ref) {
	t, config := c.t, c.config()
	for _, in := range c.Inputs {
		if config[ref.Attribute] == nil && in.Set[ref.Attribute] != nil {
			config = c.config(in.Set)
		}
	}
	made := c.apply(nil, config).OK(t)
	id := made.Get(ref.Attribute).Str
	if len(ref.Under) > 0 {
		var key []string
		for _, name := range ref.Under {
			key = append(key, made.Get(name).Str)
		}
		id = crud.JoinID(append(key, id)...)
	}
	container := c.provider.Import(ref.Kind, id).OK(t).Held()
	if _, guarded := container["force_destroy"]; guarded {
		container["force_destroy"] = true
	}

	run := c.provider.Run()
	run.Plan(c.Kind, made.Held(), config).OK(t)
	assertFails(t, run.Delete(ref.Kind, container).Err, "a resource that stays still manages it")
	c.assertWhole(made, config)

	c.restart(testserver.Pass)
	c.provider.Delete(ref.Kind, container).OK(t)
	assert.Zero(t, c.objects(), "it outlives its container")
	c.assertGone(made.Held())
}

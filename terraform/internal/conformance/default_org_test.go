package conformance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func (s *subject) hasDefaultOrganization() bool {
	return s.Server == "v2" && s.Config["org_id"] == "${org}" && slices.ContainsFunc(s.spec.Refs(), func(ref rules.Ref) bool { return ref.DefaultOrg })
}

func takesDefaultOrganization(t *testing.T, c *trial) {
	config := c.config(values{"org_id": nil})
	assertFails(t, c.provider.Plan(c.Kind, nil, config).Err, "`org_id` is missing", "`org`")
	c.restart(testserver.Pass, values{"org": "nobody's"})
	assertFails(t, c.provider.Plan(c.Kind, nil, config).Err, "`org_id`", `"nobody's"`, "no organization of that name")

	c.restart(testserver.Pass, values{"org": c.OrgName})
	made := c.apply(nil, config)
	c.assertWhole(made, c.config())
	for _, org := range []string{c.OrgName, c.OrgID} {
		c.restart(testserver.Pass, values{"org": org})
		assert.False(t, c.provider.Plan(c.Kind, made.Held(), config).OK(t).Changes)
		assert.Empty(t, c.proxy.Requests(), "an unchanged plan made requests")
	}

	c.restart(testserver.Pass, values{"org": c.text("${organization.name}")})
	assert.False(t, c.provider.Plan(c.Kind, made.Held(), c.config()).OK(t).Changes, "the program's own org_id comes first")
	assertFails(t, c.provider.Plan(c.Kind, made.Held(), config).Err, "`org_id`", "To move it", c.text("${organization.id}"))
	if c.movesAlone() {
		c.restart(testserver.Pass, values{"org": c.text("${organization.id}")})
		moved := c.up(made.Held(), config).OK(t)
		assert.Contains(t, moved.Warnings, "to another organization")
		assert.Zero(t, c.objects(), "in the old organization")
		c.OrgID = c.text("${organization.id}")
		assert.Equal(t, 1, c.objects(), "in the new organization")
	}
}

package conformance

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// TestEveryKind holds each catalogued kind to the same rules.
func TestEveryKind(t *testing.T) {
	t.Parallel()
	samples, err := loadSamples()
	require.NoError(t, err)
	servers, catalog := newFleet(t), provider.Catalog()
	// The trials mostly wait between retries, so more of them run at once than t.Parallel would allow.
	running := make(chan struct{}, 12)
	inParallel(len(catalog), func(i int) {
		running <- struct{}{}
		defer func() { <-running }()
		facts := catalog[i].Facts()
		t.Run(facts.Name, func(t *testing.T) {
			require.Contains(t, slices.Collect(maps.Keys(samples)), facts.Name, "write the kind's sample, as NAME.sample.yaml beside its file")
			(&subject{sample: samples[facts.Name], facts: facts, samples: samples, fleet: servers}).run(t)
		})
	})
	assert.Len(t, samples, len(catalog), "each sample is of a catalogued kind")
}

// subject is a kind under test.
type subject struct {
	*sample
	facts   crud.Facts
	samples map[string]*sample
	fleet   *fleet
	// steps are the requests of an undisturbed create, and marksEach is how often one object shows in the listing.
	steps     []string
	marksEach int
}

func (s *subject) run(t *testing.T) {
	if s.try(t, "undisturbed", s.undisturbed); s.marksEach == 0 {
		return
	}
	s.try(t, "request counts", countRequests)
	t.Run("faults", s.faults)
}

func (s *subject) try(t *testing.T, name string, test func(*testing.T, *trial)) {
	t.Run(name, func(t *testing.T) { test(t, s.newTrial(t, s.Server)) })
}

func (s *subject) undisturbed(t *testing.T, c *trial) {
	made := c.create(s.More).OK(t)
	s.steps, s.marksEach = c.proxy.Requests(), c.marks()
	require.Positive(t, s.marksEach, "the sample's listing does not show the object")
	c.assertWhole(made, c.config(s.More))

	c.restart(testserver.Pass)
	assert.False(t, c.provider.Plan(s.Kind, made.State, c.config(s.More)).OK(t).Changes)
	assert.Empty(t, c.proxy.Requests(), "an unchanged plan made requests")
	onlyTheServerSaysGone(t, c, made)
}

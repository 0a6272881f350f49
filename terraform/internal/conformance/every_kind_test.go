package conformance

import (
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// TestEveryKind holds each catalogued kind to the same rules.
func TestEveryKind(t *testing.T) {
	t.Parallel()
	samples, err := loadSamples()
	require.NoError(t, err)
	servers, others, catalog := newFleet(t), newFleet(t), provider.Catalog()
	// The trials mostly wait between retries, so more of them run at once than t.Parallel would allow.
	running := make(chan struct{}, 12)
	inParallel(len(catalog), func(i int) {
		running <- struct{}{}
		defer func() { <-running }()
		kind := catalog[i]
		t.Run(kind.Name(), func(t *testing.T) {
			require.Contains(t, slices.Collect(maps.Keys(samples)), kind.Name(), "write the kind's sample, as NAME.sample.yaml beside its file")
			(&subject{sample: samples[kind.Name()], spec: kind, samples: samples, fleet: servers, elsewhere: others}).run(t)
		})
	})
	assert.Len(t, samples, len(catalog), "each sample is of a catalogued kind")
}

// subject is a kind under test.
type subject struct {
	*sample
	spec    crud.Kind
	samples map[string]*sample
	// elsewhere holds other servers of the same editions.
	fleet, elsewhere *fleet
	// steps are the requests of an undisturbed create, and marksEach is how often one object shows in the listing.
	steps     []string
	marksEach int
}

func (s *subject) run(t *testing.T) {
	t.Run("the sample is complete", s.isComplete)
	chosen := false
	t.Run("undisturbed", func(t *testing.T) {
		chosen = true
		s.undisturbed(t, s.newTrial(t, s.fleet, s.Server))
	})
	if !chosen {
		s.measure(t, s.newTrial(t, s.fleet, s.Server)) // -run has picked other trials, which need its figures.
	}
	if s.marksEach == 0 {
		return
	}
	keyed, made := len(s.spec.Key()) > 0, !s.spec.Is(crud.Bootstrapping)
	for _, rule := range []struct {
		name    string
		applies bool
		test    func(*testing.T, *trial)
	}{
		{"request counts", true, countRequests},
		{"import", made, survivesImport},
		{"two resources with one object", made, sparesWhatAnotherHolds},
		{"taken key", keyed && !s.Overwrites, refusesTakenKey},
		{"new key", keyed, takesNewKey},
		{"new organization", s.movesAlone(), movesToOrganization},
		{"default organization", s.hasDefaultOrganization(), takesDefaultOrganization},
		{"missing reference", len(s.spec.Refs()) > 0, refusesMissingReferences},
		{"guard", s.spec.Is(crud.HoldsPoints), guardsPoints},
		{"consent for one run", s.spec.Is(crud.HoldsPoints), takesConsentForOneRun},
		{"another server", made, staysWithItsServer},
		{"failed update", s.Edit != nil, revertsFailedUpdate},
		{"failed replacement", s.inPlace() != nil, survivesFailedReplacement},
		{"rejected replacement", s.Rejected != nil, survivesRejectedReplacement},
		{"lock-out", s.spec.Is(crud.HasRole), neverLocksItselfOut},
		{"credential", s.spec.Attrs().Named(crud.Token) != "", keepsCredential},
	} {
		if rule.applies {
			s.try(t, rule.name, rule.test)
		}
	}
	t.Run("inputs", s.inputsTakeEffect)
	t.Run("containers", s.goesWithItsContainers)
	t.Run("retention", s.comparesLiveRetention)
	t.Run("faults", s.faults)
}

func (s *subject) try(t *testing.T, name string, test func(*testing.T, *trial)) {
	s.tryOn(t, s.Server, name, test)
}

func (s *subject) tryOn(t *testing.T, edition, name string, test func(*testing.T, *trial)) {
	t.Run(name, func(t *testing.T) { test(t, s.newTrial(t, s.fleet, edition)) })
}

func (s *subject) measure(t *testing.T, c *trial) acctest.Result {
	made := c.create(s.More).OK(t)
	s.steps, s.marksEach = c.proxy.Requests(), c.marks()
	require.Positive(t, s.marksEach, "the sample's listing does not show the object")
	return made
}

func (s *subject) undisturbed(t *testing.T, c *trial) {
	made := s.measure(t, c)
	c.assertWhole(made, c.config(s.More))
	c.assertShowsFixedInputs()

	c.restart(testserver.Pass)
	assert.False(t, c.provider.Plan(s.Kind, made.State, c.config(s.More)).OK(t).Changes)
	assert.Empty(t, c.proxy.Requests(), "an unchanged plan made requests")
	for name := range c.config(s.More) {
		unknown := acctest.With(c.fill(acctest.With(s.Config, s.More), unique()).(values), values{name: acctest.Unknown})
		assert.NoError(t, c.provider.Plan(s.Kind, nil, unknown).Err, "%s is not known yet", name)
	}
	onlyTheServerSaysGone(t, c, made)
}

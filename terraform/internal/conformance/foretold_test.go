package conformance

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// TestEveryKindIsForetold has influxdb-check review a plan, applies the plan, and asks the server whether the check was
// right. The check searches a whole server for dependents, so each server has one kind at a time, and no other test.
func TestEveryKindIsForetold(t *testing.T) {
	t.Parallel()
	samples, err := loadSamples()
	require.NoError(t, err)
	servers, byMajor := newFleet(t), map[int][]*subject{}
	for _, kind := range provider.Catalog() {
		require.Contains(t, samples, kind.Name())
		s := &subject{sample: samples[kind.Name()], spec: kind, samples: samples, fleet: servers}
		byMajor[kind.Major()] = append(byMajor[kind.Major()], s)
	}
	queues := slices.Collect(maps.Values(byMajor))
	inParallel(len(queues), func(i int) {
		engines := []engine{startEngine(t, pulumiDialect{}), startEngine(t, dialect.Terraform{})}
		for _, s := range queues[i] {
			t.Run(s.Kind, func(t *testing.T) { s.isForetold(t, engines) })
		}
	})
}

// A scenario starts with an empty stack.
type scenario struct {
	name    string
	applies bool
	play    func(*stack)
	// edition is set if it needs another one than the sample's.
	edition string
}

func (s *subject) isForetold(t *testing.T, engines []engine) {
	assert.Equal(t, s.spec.Is(crud.HasPermits), s.Client.Asks != "", "`client` goes with Credential.Permits")
	for _, e := range engines {
		t.Run(e.Name(), func(t *testing.T) {
			// The scenarios share the objects that the sample needs.
			trials := map[string]*trial{}
			for _, sc := range s.scenarios(e) {
				if !sc.applies {
					continue
				}
				edition := cmp.Or(sc.edition, s.Server)
				if trials[edition] == nil {
					trials[edition] = s.newSharedTrial(t, edition)
				}
				t.Run(sc.name, func(t *testing.T) { sc.play(newStack(t, trials[edition], e)) })
			}
		})
	}
}

func (s *subject) scenarios(e engine) []scenario {
	// A server is set up only once, and this provider has no credentials for it afterwards.
	if s.spec.Is(crud.Bootstrapping) {
		return []scenario{{name: "create", applies: true, play: (*stack).isMade}}
	}
	keyed, holdsPoints := len(s.spec.Key()) > 0, s.spec.Is(crud.HoldsPoints)
	all := []scenario{
		{name: "create, edit and delete", applies: true, play: (*stack).livesAndGoes},
		{name: "taken key", applies: keyed && !s.Overwrites, play: (*stack).meetsTakenKey},
		{name: "missing reference", applies: len(s.references()) > 0, play: (*stack).namesWhatIsMissing},
		{name: "replacement", applies: s.replacement() != nil, play: (*stack).isReplaced},
		{name: "deletion with points", applies: holdsPoints, play: (*stack).goesWithPoints},
		{name: "import", applies: true, play: func(st *stack) { st.isAdopted(byImport) }},
		// A data source has no part in a plan of Terraform's.
		{name: "get", applies: !e.isTerraform(), play: func(st *stack) { st.isAdopted(byGet) }},
		{name: "rename", applies: true, play: (*stack).isRenamed},
	}
	for _, loss := range s.Loses {
		all = append(all, scenario{name: "loss", applies: true, play: func(st *stack) { st.loses(loss) }})
	}
	for _, in := range s.Inputs {
		// Any input of a credential may end it.
		isCredential := s.spec.Is(crud.HasPermits)
		all = append(all, scenario{"new " + in.String(), isCredential, func(st *stack) { st.takes(in) }, in.Server})
		if in.Set[s.spec.Attrs().Named(crud.Retention)] != nil {
			all = append(all, scenario{"shorter retention", true, (*stack).keepsLess, in.Server})
		}
	}
	return all
}

func (st *stack) isMade() { st.expect(outcome{}, st.foretell(declaring(st.config(st.More)))) }

func (st *stack) livesAndGoes() {
	st.isMade()
	if st.Edit != nil {
		st.expectAccepted(st.foretell(declaring(st.config(st.More, st.Edit))))
	}
	st.varyAllIfAtStake()
	st.foretell(nil)
}

// takes varies only the attributes that change, since the other scenarios vary the rest.
func (st *stack) takes(in input) {
	st.settle(declaring(st.config(st.consenting())))
	st.only = slices.Sorted(maps.Keys(in.Set))
	st.expectAccepted(st.foretell(declaring(st.config(st.consenting(), in.Set))))
}

func (st *stack) meetsTakenKey() {
	first := declaration{name: own, config: st.config(st.consenting())}
	twin := declaration{name: another, config: first.config}
	st.settle(program{first})
	st.only = st.spec.Key()
	st.expect(outcome{refusal: rules.KeyTaken}, st.foretell(program{first, twin}))
	if st.Unreadable {
		return // Only the create can tell, and by then Terraform has deleted the old object.
	}
	if st.spec.Is(crud.Consuming) {
		return // Two that differ only in their keys would write the same points.
	}
	attribute, change := st.rekeyed()
	st.only = []string{attribute}
	st.settle(program{first, {name: another, config: st.config(st.consenting(), change)}})
	st.expect(outcome{refusal: rules.KeyTaken}, st.foretell(program{first, twin}))
}

// namesWhatIsMissing is for a new object, and then for one that exists.
func (st *stack) namesWhatIsMissing() {
	const absent = "f0000000000000ff" // It passes for an ID and for a name.
	nameEach := func() {
		for _, ref := range st.references() {
			if ref.Unchecked {
				continue
			}
			change := values{ref.Attribute: absent}
			if !st.attribute(ref.Attribute).Type.Is(tftypes.String) {
				change[ref.Attribute] = []any{absent}
			}
			st.only = []string{ref.Attribute}
			got := st.foretell(declaring(st.config(st.consenting(), change)))
			assert.NotEmpty(st.t, got.refusal, ref.Attribute)
		}
	}
	nameEach()
	st.settle(declaring(st.config(st.consenting())))
	nameEach()
}

// varyAllIfAtStake varies only some inputs of an object whose loss costs neither points nor access.
func (st *stack) varyAllIfAtStake(otherwise ...string) {
	if !st.spec.Is(crud.HoldsPoints) && !st.spec.Is(crud.HasPermits) {
		st.only = append([]string{}, otherwise...)
	}
}

func (st *stack) isReplaced() {
	st.varyAllIfAtStake(slices.Collect(maps.Keys(st.replacement()))...)
	st.settleWithPoint(st.config())
	if st.spec.Is(crud.HoldsPoints) {
		st.expect(outcome{refusal: st.guardCode()}, st.foretell(declaring(st.config(st.replacement()))))
		st.settle(declaring(st.config(forceDestroy)))
	}
	got := st.foretell(declaring(st.forced(st.config(st.replacement()))))
	// What the object names may be bound to stay in the old organization.
	if got.refusal != rules.OtherOrg {
		st.expectAccepted(got)
	}
	assert.Equal(st.t, st.spec.Is(crud.HoldsPoints), got.deletesPoints)
}

func (st *stack) goesWithPoints() {
	st.settleWithPoint(st.config())
	st.expect(outcome{refusal: st.guardCode()}, st.foretell(nil))
	st.settle(declaring(st.config(forceDestroy)))
	st.expect(outcome{deletesPoints: true}, st.foretell(nil))
}

func (st *stack) guardCode() rules.Code {
	if st.isBlind() {
		return rules.MayHoldPoints
	}
	return rules.HoldsPoints
}

// keepsLess first spares the point, and then expires it.
func (st *stack) keepsLess() {
	st.settleWithPoint(st.config(st.keeping(4 * pointAge)))
	st.expect(outcome{}, st.foretell(declaring(st.config(st.keeping(2*pointAge)))))
	st.expect(outcome{expiresPoints: true}, st.foretell(declaring(st.config(st.keeping(tooShort)))))
}

// loses makes an update without consent and, if that is refused, with it.
func (st *stack) loses(change values) {
	st.settleWithPoint(st.config())
	got := st.foretell(declaring(st.config(change)))
	if got.refusal != "" {
		st.settle(declaring(st.config(forceDestroy)))
		got = st.foretell(declaring(st.config(forceDestroy, change)))
	}
	assert.True(st.t, got.deletesPoints || got.expiresPoints, "the apply: %s", got)
}

// isAdopted has another resource take up the object, while the old one goes and may take its points along.
func (st *stack) isAdopted(how adoption) {
	st.varyAllIfAtStake()
	st.settleWithPoint(st.forced(st.config()))
	id := st.records[own].ID()
	config := st.generated(st.provider.Import(st.Kind, id).OK(st.t).State)
	got := st.foretell(program{{name: another, config: config, adopts: id, how: how}})
	if st.isTerraform() {
		st.expect(outcome{refusal: rules.HeldTwice}, got)
	} else {
		st.expect(outcome{}, got)
	}
}

// isRenamed gives the resource a new name and no alias: with points and no consent, and then with consent.
func (st *stack) isRenamed() {
	st.renaming = true
	st.varyAllIfAtStake()
	rename := func(config values) {
		renamed := program{{name: another, config: config}}
		if steps := st.show(renamed); st.reviewable(steps) {
			st.assertOneRename(st.review(st.shown(steps)))
		}
		st.foretell(renamed)
	}
	st.settleWithPoint(st.config())
	rename(st.config())
	if st.spec.Is(crud.HoldsPoints) {
		st.settle(declaring(st.config(forceDestroy)))
		rename(st.config(forceDestroy))
	}
}

func (st *stack) assertOneRename(findings verdict) {
	findings = slices.DeleteFunc(findings, st.cannotLook)
	require.Len(st.t, findings, 1)
	assert.Equal(st.t, review.LooksLikeARename, findings[0].Kind, findings[0].Message)
	assert.Contains(st.t, findings[0].Paste, own)
	assert.NotRegexp(st.t, `(?i)force_?destroy|To delete|delete (it|that)`, findings[0].Message)
}

// expect keeps a scenario from passing because its apply does something else than it is there for.
func (st *stack) expect(wanted, got outcome) {
	st.t.Helper()
	wanted.message = got.message
	assert.Equal(st.t, wanted, got, "the apply")
}

func (st *stack) expectAccepted(got outcome) {
	st.t.Helper()
	assert.Empty(st.t, got.refusal, got.message)
}

package rules

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// doomed is a deletion that three rules refuse.
func doomed() ruleCase {
	step := writtenFor("there").due()
	step.Action = Delete
	server := fakeServer{address: "here", match: Other, role: "its token", stores: []Store{storeOf(raw, day)}}
	return ruleCase{step: step, server: server}
}

func (c *ruleCase) check(t *testing.T, phase Phase) []Finding {
	t.Helper()
	findings := slices.Collect(Check(t.Context(), phase, &c.step, c.enter()))
	c.verify(t, findings)
	return findings
}

func TestCheckRunsAPhasesRulesInOrder(t *testing.T) {
	for phase, want := range map[Phase]string{
		Apply:   "refuse other-server, refuse lockout, refuse holds-points",
		Review:  "refuse lockout, refuse holds-points",
		Undo:    "refuse holds-points",
		Connect: "",
	} {
		c := doomed()
		c.want = want
		c.check(t, phase)
	}
}

func TestCheckAsksNoMoreOnceItsCallerStops(t *testing.T) {
	c := doomed()
	for range Check(t.Context(), Apply, &c.step, c.enter()) {
		break
	}
	assert.Equal(t, []string{"Match"}, c.server.asked)
}

func TestCheckMakesAFindingOfAFailure(t *testing.T) {
	c := ruleCase{step: deletes(raw), server: failing("Role", errDown), want: "refuse request-failed"}
	findings := c.check(t, Apply)
	require.Len(t, findings, 1)
	assert.True(t, findings[0].Unverified)
	assert.ErrorIs(t, &findings[0], errDown)
	assert.Equal(t, "whether it locks out the provider or a client", findings[0].Question)
}

func TestCheckIsNeverCleanAboutAnUnseenValue(t *testing.T) {
	kind := bucketKind
	kind.HoldsOthers, kind.Consumes = true, true
	consumer := raw.within(database("outer"))
	consumer.MinRetention = func(Link, time.Duration) error { return nil }
	for part := KeyPart; part <= EffectsPart; part <<= 1 {
		c := ruleCase{step: updates(consumer, consumer, secret(part)).of(kind)}
		findings := slices.Collect(Check(t.Context(), Review, &c.step, c.enter()))
		assert.NotEmpty(t, findings, "part %d", part)
		for _, finding := range findings {
			assert.Equal(t, Unknown, finding.Severity)
			assert.Equal(t, ValueUnseen, finding.Code)
			assert.Equal(t, "hidden", finding.Attribute)
		}
	}
}

func TestAnUnchangedStepAsksTheServerNothing(t *testing.T) {
	object := raw.within(database("outer")).keeping(day)
	// Connect comes before a plan knows that nothing changes.
	steps := map[Phase]Step{Connect: updates(object, object), Preview: keeps(object), Review: keeps(object)}
	for phase, step := range steps {
		step.Kind.Consumes, step.Kind.IssuesToken, step.Identity = true, true, writtenFor("here").Identity
		c := ruleCase{step: step.in(DefaultOrg{Stored: "a", Planned: "a", Remembered: true}), silent: true}
		c.server = matching(Same)
		c.check(t, phase)
	}
}

func TestRulesShareTheServersAnswers(t *testing.T) {
	c := ruleCase{step: shortens(), want: "warn retention-shortens", harm: ExpiresPoints}
	c.server = fakeServer{live: thirtyDays.live, stores: []Store{storeOf(raw, 10*day)}}
	c.check(t, Review)
	assert.ElementsMatch(t, []string{"Live", "Backlogs", "Stores"}, c.server.asked)
}

func TestARefreshOnlyWarnsOfARenamedOrganization(t *testing.T) {
	c := ruleCase{step: keeps(raw).in(DefaultOrg{Stored: "a", Remembered: true}), want: "warn organization-renamed"}
	c.server = withOlderOrg("b")
	c.check(t, AfterRefresh)
}

func TestEachRuleOfTheCheckHasItsQuestion(t *testing.T) {
	for i, row := range table {
		assert.False(t, len(row.when[Review]) > 0 && row.question == "", "row %d", i)
	}
}

func TestFindingOfKeepsTheCodeOfAWrappedFinding(t *testing.T) {
	inner := Blame(KeyTaken, "name", "is taken").withRemedy("choose another")
	finding := FindingOf(fmt.Errorf("%w; nothing was left behind", inner.Err()))
	assert.Equal(t, KeyTaken, finding.Code)
	assert.Equal(t, "`name` is taken: choose another; nothing was left behind", finding.Error())
}

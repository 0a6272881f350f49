// Package rules decides whether a step may go ahead. A plan, an apply and influxdb-check each describe their steps,
// call Check, and only present what it finds. Each rule is one file, and the table here says when it runs.
package rules

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// A Rule judges one step. It returns an error if it cannot tell, and Check makes a finding of that.
type Rule func(ctx context.Context, step *Step, run *Run) ([]Finding, error)

// Phase is a moment at which steps are judged.
type Phase int

const (
	// Connect is the start of a plan, before the kind's own Plan makes a request.
	Connect Phase = iota
	// Preview is the end of a plan. Pulumi plans no deletions.
	Preview
	// Foretell is the first deletion of a run that no plan has shown, which judges all the others.
	Foretell
	// Apply comes before the first request of a create, an update or a delete.
	Apply
	// Explain follows a create that the server has answered with "not found".
	Explain
	// Confirm is the middle of an update that has found out what it deletes or shortens.
	Confirm
	// Undo comes before a half-made object is deleted.
	Undo
	// BeforeRefresh and AfterRefresh surround the read of a stored object.
	BeforeRefresh
	AfterRefresh
	// Review is influxdb-check, which sees the whole run before any of it happens.
	Review
	// Health is influxdb-check with --health. Each step keeps an object that has just been read.
	Health
)

// when lists the actions for which a rule runs in each phase.
type when map[Phase][]Action

var (
	deletions = []Action{Replace, Delete}
	writes    = []Action{Create, Update, Replace}
	changes   = []Action{Update, Replace, Delete}
)

// table has the rules in the order in which they run. A question follows "Cannot tell" if its rule finds no answer.
var table = []struct {
	rule     Rule
	question string
	when     when
}{
	{orgStays, "which organization it belongs to", when{Preview: {Update, Replace}}},
	{orgIsOne, "which organization it belongs to", when{Preview: {Keep, Create, Update, Replace}}},
	{notHeldByAnother, "whether another resource manages it", when{
		Preview: {Keep, Update, Replace, Delete}, Foretell: deletions, Apply: deletions, Review: deletions,
	}},
	{notMovedAway, "whether this is its server", when{Connect: {Update}}},
	{notAnotherServer, "whether this is its server", when{BeforeRefresh: {Keep}}},
	{sameServer, "whether this is its server", when{Preview: deletions, Foretell: deletions, Apply: changes}},
	{serverSupports, "whether the server supports it", when{
		Connect: {Create, Update}, Apply: {Create, Update}, Review: writes,
	}},
	{where(serverGivesID, linksExist), "whether what it names exists", when{Apply: {Create, Update}}},
	{noLockout, "whether it locks out the provider or a client", when{
		Preview: changes, Foretell: deletions, Apply: changes, Review: changes,
	}},
	{ifCertain(guardPoints), "whether it loses points", when{
		Preview: changes, Foretell: deletions, Apply: deletions, Confirm: {Update}, Undo: {Delete}, Review: changes,
	}},
	{lossIsShown, "whether it loses what the plan did not show", when{Preview: {Replace}, Apply: {Replace}}},
	{foreseeContents, "what is deleted with it", when{Preview: deletions}},
	{ifCertain(guardContents), "what is deleted with it", when{
		Foretell: deletions, Apply: deletions, Review: deletions,
	}},
	{foreseeUse, "whether something uses it", when{Preview: deletions, Foretell: {Replace}, Apply: deletions}},
	{ifCertain(notInUse), "whether something uses it", when{Foretell: {Delete}, Review: deletions}},
	{announceNewToken, "whether a token changes", when{Preview: {Update, Replace}}},
	{orgKeepsName, "which organization it belongs to", when{Preview: {Replace}}},
	{asWarning("Check the provider's `org`", orgKeepsName), "", when{AfterRefresh: {Keep}}},
	{linksExist, "whether what it names exists", when{Preview: {Replace}, Explain: {Create}, Review: writes}},
	{keyIsFree, "whether its name is free", when{Preview: {Replace}, Review: writes}},
	{keyIsTakenOnce, "whether its name is free", when{Review: writes}},
	{withinLimit, "whether the server has room for it", when{Review: {Create, Replace}}},
	{warnOfShortRetention, "", when{Preview: {Create, Update}}},
	{retentionSuffices, "whether points are kept long enough for it", when{Preview: {Replace}, Review: writes}},
	{serverAcceptsNew, "whether the server accepts the new object", when{
		Preview: {Replace}, Review: {Create, Replace},
	}},
	{shorteningIsShown, "whether it expires points", when{
		Preview: {Update}, Apply: {Update}, Confirm: {Update}, Review: {Update},
	}},
	{consumersAreDone, "whether the points were rolled up", when{
		Preview: {Update}, Apply: {Update}, Confirm: {Update}, Review: {Update},
	}},
	{backfillComesFirst, "whether a backfill still needs the points", when{
		Preview: writes, Apply: {Update}, Confirm: {Update}, Review: {Update},
	}},
	{announceShortening, "whether it expires points", when{Preview: {Update}}},
	{effectsAreSeen, "what this change does", when{Review: {Update}}},
	{reportDeletedPoints, "whether it loses points", when{Review: changes}},
	{reportExpiredPoints, "whether it expires points", when{Review: {Update}}},
	{reportBrokenCredential, "whether clients keep their access", when{Review: changes}},
	{reportFailingWork, "whether its last run failed", when{Health: {Keep}}},
}

// Check runs a phase's rules on a step that the run has entered. A rule runs only when the caller asks for more, so a
// caller that stops at a refusal makes no further request.
func Check(ctx context.Context, phase Phase, step *Step, run *Run) iter.Seq[Finding] {
	return func(yield func(Finding) bool) {
		for _, row := range table {
			if !slices.Contains(row.when[phase], step.Action) {
				continue
			}
			findings, err := row.rule(ctx, step, run)
			if err != nil {
				findings = append(findings, FindingOf(err))
			}
			for _, finding := range findings {
				finding.Question = row.question
				if !yield(finding) {
					return
				}
			}
		}
	}
}

// where runs a rule only on some steps.
func where(applies func(*Step) bool, rule Rule) Rule {
	return func(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
		if !applies(step) {
			return nil, nil
		}
		return rule(ctx, step, run)
	}
}

// asWarning lets a step go ahead that a rule refuses, or fails to judge.
func asWarning(title string, rule Rule) Rule {
	return func(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
		findings, err := rule(ctx, step, run)
		if err != nil {
			findings = append(findings, FindingOf(err))
		}
		for i, finding := range findings {
			if finding.Severity == Refuse {
				findings[i].Severity, findings[i].Title = Warn, title
			}
		}
		return findings, nil
	}
}

// FindingOf is the finding that an error holds, or that of a client's refusal. Any other error is a request that
// failed, which stops the step.
func FindingOf(err error) Finding {
	inner, isFinding := errors.AsType[*Finding](err)
	if refusal, refused := errors.AsType[*influx.Refusal](err); refused && !isFinding {
		return refusalFinding(refusal.Reason, err)
	}
	if !isFinding {
		return Finding{Code: RequestFailed, Message: err.Error(), Unverified: true, Cause: err}
	}
	finding := *inner
	if inner.Error() != err.Error() {
		finding.Message, finding.Remedy, finding.Cause = err.Error(), "", err
	}
	return finding
}

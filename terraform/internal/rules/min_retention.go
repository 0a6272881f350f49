package rules

import (
	"cmp"
	"context"
	"errors"
	"time"
)

// RetentionTooShort: a store does not keep points for as long as an object that works through them needs.
const RetentionTooShort Code = "retention-too-short"

// retentionSuffices refuses a consumer whose stores will not keep points for long enough, once the run has set their
// retentions.
func retentionSuffices(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if !step.Kind.Consumes {
		return nil, nil
	}
	links, unknown := step.Plan.Links(run)
	for _, store := range links {
		err := suffices(ctx, step, run, store)
		if err != nil && FindingOf(err).Severity == Refuse {
			return nil, err
		}
		unknown = cmp.Or(unknown, err)
	}
	for _, ref := range step.Plan.awaitedLinks(run) {
		unknown = cmp.Or(unknown, sufficesIfNew(step, run, ref))
	}
	return nil, unknown
}

// warnOfShortRetention does not refuse, since a store that the object does not depend on may be planned after it.
func warnOfShortRetention(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	return asWarning(step.Plan.profile.Subject+" will be refused", retentionSuffices)(ctx, step, run)
}

func suffices(ctx context.Context, step *Step, run *Run, store Link) error {
	planned, isSet := run.retentionOf(store.Target)
	switch {
	case planned.unseen != nil:
		return planned.unseen
	case !isSet && run.isComing(store.Target):
		return nil
	case !isSet:
		planned.Parent = store.Target
	}
	if planned.Parent != (Object{}) {
		if _, err := step.Server.Identify(ctx); err != nil {
			return Inconclusive(err)
		}
	}
	retention, err := step.resolve(ctx, planned.Retention)
	if err != nil {
		return Inconclusive(err)
	}
	err = step.Plan.Tolerates(store, retention)
	if err != nil && !isSet && run.mayLengthen(store.Target) {
		return Inconclusive(errors.New("the retention is too short now, but the plan changes the resource that sets it"))
	}
	return err
}

// sufficesIfNew is for a store without an ID yet, which may be any of the run's new ones.
func sufficesIfNew(step *Step, run *Run, ref Ref) error {
	shortest := run.shortestNewRetention(ref.Kind)
	if shortest.unseen != nil {
		return shortest.unseen
	}
	if step.Plan.Tolerates(Link{Ref: ref}, shortest.Duration) != nil {
		return NotShown(ref.Attribute)
	}
	return nil
}

// resolve asks the server only for a retention that is another object's.
func (s *Step) resolve(ctx context.Context, retention Retention) (time.Duration, error) {
	if retention.Parent == (Object{}) {
		return retention.Duration, nil
	}
	return s.Server.Retention(ctx, retention.Parent)
}

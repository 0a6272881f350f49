package rotation

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// The plan decides, and the update only follows it: an unknown `token_id` means a rotation, and an older token that
// the plan lacks is to be deleted.

func (s *Series[C, T, M]) validate(ctx context.Context, config M) error {
	if s.Plain.Validate != nil {
		if err := s.Plain.Validate(ctx, s.plainOf(config)); err != nil {
			return err
		}
	}
	return s.check(config)
}

func (s *Series[C, T, M]) check(config M) error {
	if s.Check == nil {
		return nil
	}
	return s.Check(s.plainOf(config), s.scheduleOf(config))
}

func (s *Series[C, T, M]) plan(ctx context.Context, client C, change *crud.Change[M]) error {
	// Unlike validation, this sees what an import brought.
	if err := s.check(change.Config); err != nil {
		return err
	}
	token, schedule := s.Parts(&change.Plan)
	plain := &crud.Change[T]{
		Config: s.plainOf(
			change.Config,
		),
		Prior:     s.plainOf(change.Prior),
		Plan:      *token,
		Creating:  change.Creating,
		Connected: change.Connected,
		Now:       change.Now,
	}
	if err := s.Plain.Plan(ctx, client, plain); err != nil {
		return err
	}
	*token = plain.Plan
	if change.Creating || change.Replacing() {
		return nil
	}
	prior := s.scheduleOf(change.Prior)
	schedule.setRotatesAt()
	current := s.describe(change.Prior, prior.TokenID.ValueString())
	cause, certain := s.cause(plain, prior, *schedule, change.Known())
	switch {
	case cause == "" && schedule.aged(crud.Now(ctx)) && !change.Now.IsZero():
		report.Warn(ctx, "rotation-overdue", "A rotation has become due",
			"This plan does not rotate %s, because it became due only at %s, after the time that the plan is based on. "+
				"The next run that refreshes will rotate it.", current, schedule.RotatesAt.ValueString())
	case cause != "":
		announce(ctx, current, prior, *schedule, cause, certain)
		_, value := s.Fields(token)
		unknown := types.StringUnknown()
		*value, schedule.TokenID, schedule.IssuedAt = unknown, unknown, unknown
		schedule.setRotatesAt()
		s.Renew(plain.Config, token)
	}
	if err := s.planOlder(ctx, client, change, cause != "" && !certain); err != nil {
		return err
	}
	return s.planStatuses(ctx, client, change)
}

func (s Schedule) aged(now time.Time) bool {
	return s.RotatesAt.ValueString() != "" && !now.Before(timeOf(s.RotatesAt.ValueString()))
}

// cause says why the token rotates, or is empty. A cause that rests on unknown values may yet turn out to be none.
func (s *Series[C, T, M]) cause(plain *crud.Change[T], prior, plan Schedule, known bool) (cause string, certain bool) {
	switch outdated := s.Outdated(plain); {
	case prior.TokenID.Equal(none):
		return "the current one was deleted by hand", true
	case plan.aged(plain.Now):
		return "the current one has reached the age of `rotate_after`", true
	case attrs.Known(plan.Keepers) && !maps.Equal(attrs.Entries(plan.Keepers), attrs.Entries(prior.Keepers)):
		return "`keepers` changes", true
	case outdated != "":
		return outdated, known
	case plain.Replacing():
		return "its permissions or its owner change", known
	case !attrs.Known(plan.Keepers, plan.RotateAfter):
		return "`keepers` or `rotate_after` calls for it", false
	}
	return "", true
}

// announce tells of a rotation. The token is the current one, as describe names it.
func announce(ctx context.Context, token string, prior, plan Schedule, cause string, certain bool) {
	var effect string
	switch {
	case prior.TokenID.Equal(none):
	case plan.Overlap.IsUnknown():
		effect = " The old one keeps working for the `overlap`, so that clients can switch."
	case attrs.DurationOf(plan.Overlap) > 0:
		effect = " The old one keeps working for another " + plan.Overlap.ValueString() + ", so that clients can switch."
	}
	if certain {
		report.Inform(ctx, "rotation-due", "This run rotates a token",
			"A new token takes the place of %s, because %s.%s", token, cause, effect)
	} else {
		report.Inform(ctx, "rotation-may-be-due", "This run may rotate a token",
			"Some inputs are not known yet. A new token takes the place of %s if %s.%s", token, cause, effect)
	}
}

// announceDeletion tells of an older token's end. It warns only if clients may not have had the overlap to switch.
func announceDeletion(ctx context.Context, token string, prior, plan Schedule, certain bool) {
	const effect = "Any client that still uses it will be refused."
	overlap := attrs.DurationOf(plan.Overlap)
	switch {
	case !certain:
		report.Warn(ctx, "token-may-retire", "This run may delete an old token",
			"Some inputs are not known yet, so this run may delete %s. %s", token, effect)
	case overlap == 0 || overlap < attrs.DurationOf(prior.Overlap):
		report.Warn(ctx, rules.TokenRetires, "This run deletes an old token",
			"With an `overlap` of %s, %s is deleted now. %s", plan.Overlap.ValueString(), token, effect)
	default:
		report.Inform(ctx, rules.TokenRetires, "This run deletes an old token",
			"The `overlap` of %s has ended, so it is deleted. %s", token, effect)
	}
}

// planOlder decides which tokens stay beside the current one.
func (s *Series[C, T, M]) planOlder(ctx context.Context, client C, change *crud.Change[M], undecided bool) error {
	_, schedule := s.Parts(&change.Plan)
	prior := s.scheduleOf(change.Prior)
	older := prior.olderUnder(schedule.Overlap)
	delete(older, s.nextKey(change.Prior))
	if id := prior.TokenID.ValueString(); id != "" && schedule.TokenID.IsUnknown() {
		older[id] = olderToken{fingerprint: s.fingerprints(change.Prior)[id]}
	}
	undecided = undecided || schedule.Overlap.IsUnknown()
	for _, id := range slices.Sorted(maps.Keys(older)) {
		until := older[id].until
		if attrs.DurationOf(schedule.Overlap) > 0 && (until.IsZero() || change.Now.Before(until)) {
			continue
		}
		own := false
		undecided = undecided || !change.Connected
		if change.Connected {
			var err error
			own, err = s.runsWith(ctx, client, id, older[id].fingerprint)
			if err != nil {
				return err
			}
		}
		if own {
			report.Warn(ctx, "token-outlives-overlap", "An old token is kept past its overlap",
				"The provider itself runs with %s, or cannot rule that out, so it does not delete it. "+
					"Give the provider the current `token`, and the next run deletes the old one.",
				s.describe(change.Prior, id))
			continue
		}
		delete(older, id)
		uncertain := schedule.Overlap.IsUnknown() || undecided && (until.IsZero() || !change.Connected)
		announceDeletion(ctx, s.describe(change.Prior, id), prior, *schedule, !uncertain)
		change.Retire(id)
	}
	schedule.setOlder(older)
	if undecided {
		schedule.OlderTokens, schedule.OlderFingerprints = types.MapUnknown(
			types.StringType,
		), types.MapUnknown(
			types.StringType,
		)
	}
	return nil
}

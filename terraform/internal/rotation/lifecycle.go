package rotation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

func (s *Series[C, T, M]) create(ctx context.Context, client C, m *M) error {
	token, schedule := s.Parts(m)
	err := s.Plain.Create(ctx, client, token)
	s.hold(m, s.idOf(*token), *token)
	schedule.issue(crud.Now(ctx), none)
	schedule.setOlder(nil)
	return cmp.Or(err, s.readStatuses(ctx, client, m))
}

func (s *Series[C, T, M]) read(ctx context.Context, client C, m *M, why crud.Reason) error {
	token, schedule := s.Parts(m)
	if err := s.readStatuses(ctx, client, m); err != nil {
		return err
	}
	if schedule.TokenID.IsNull() {
		return s.adopt(ctx, client, m, why)
	}
	current, err := s.current(*m), influx.ErrNotFound
	if !schedule.TokenID.Equal(none) {
		err = s.Plain.Read(ctx, client, &current, why)
	}
	switch _, value := s.Fields(token); {
	case errors.Is(err, influx.ErrNotFound):
		schedule.TokenID, *value = none, none
	case err != nil:
		return err
	default:
		s.hold(m, s.idOf(*token), current)
	}
	older := schedule.older()
	for key := range older {
		if ids, err := s.Find(ctx, client, *token, key); err != nil {
			return err
		} else if len(ids) == 0 {
			delete(older, key)
		}
	}
	// Without its current token the resource stays as long as it has another to delete.
	schedule.setOlder(older)
	if len(older) == 0 {
		return err
	}
	return nil
}

// adopt starts a series with a token that exists, at the age that it has.
func (s *Series[C, T, M]) adopt(ctx context.Context, client C, m *M, why crud.Reason) error {
	token, schedule := s.Parts(m)
	if err := s.Plain.Read(ctx, client, token, why); err != nil {
		return err
	}
	s.hold(m, s.idOf(*token), *token)
	schedule.Overlap, schedule.IssuedAt, schedule.RotatesAt = types.StringValue(defaultOverlap), s.CreatedAt(*token), none
	schedule.setOlder(nil)
	if _, value := s.Fields(token); value.Equal(none) {
		report.Inform(ctx, "token-value-unknown", "The imported token's value is not known",
			"The token works, but the server does not show it, so `token` is empty until the first rotation. "+
				"A run with new `keepers` rotates, even the run that imports.")
	}
	return nil
}

// update deletes nothing before it holds a current token that the server has just confirmed.
func (s *Series[C, T, M]) update(ctx context.Context, client C, prior M, m *M) error {
	_, schedule := s.Parts(m)
	before, wanted := s.scheduleOf(prior), s.plainOf(*m)
	staying, older := attrs.Entries(schedule.OlderTokens), before.olderUnder(schedule.Overlap)
	rotating := schedule.TokenID.IsUnknown()
	if err := s.switchOlder(ctx, client, prior, m, slices.Sorted(maps.Keys(staying)), rotating); err != nil {
		return err
	}
	var err error
	if rotating {
		// A request that is cut off may still make a token, whose value nothing would record.
		err = s.rotate(context.WithoutCancel(ctx), client, prior, m, older)
	} else {
		err = s.amend(ctx, client, prior, wanted, m)
	}
	if err != nil {
		return err
	}
	crud.Applied(ctx, slices.Collect(maps.Keys(s.schema().Attributes))...)
	for _, key := range slices.Sorted(maps.Keys(older)) {
		if _, stays := staying[key]; !stays && err == nil {
			err = s.revoke(ctx, client, *m, key)
			if err == nil {
				delete(older, key)
			}
		}
	}
	// The mark goes last, since a run that is killed before it stores state leaves nothing else to know the token by.
	schedule.setOlder(older)
	if rotating && s.Plain.Update != nil {
		made := s.plainOf(*m)
		s.Unmark(&made, wanted)
		err = cmp.Or(err, s.amend(ctx, client, *m, made, m))
	}
	return err
}

// rotate makes the next token, and adds the current one to the older.
func (s *Series[C, T, M]) rotate(ctx context.Context, client C, prior M, m *M, older map[string]olderToken) error {
	_, schedule := s.Parts(m)
	before, key := s.scheduleOf(prior), s.nextKey(prior)
	if err := s.revoke(ctx, client, prior, key); err != nil {
		return err
	}
	delete(older, key)
	next := s.plainOf(*m)
	s.Mark(&next, key)
	if err := s.Plain.Create(ctx, client, &next); err != nil {
		// The token may exist all the same. The read that follows drops this entry if it does not.
		suspected := before.older()
		suspected[key] = olderToken{until: crud.Now(ctx)}
		schedule.setOlder(suspected)
		crud.Applied(ctx, "older_tokens", "older_fingerprints")
		return fmt.Errorf("making the next token: %w", err)
	}
	s.hold(m, s.idOf(s.plainOf(prior)), next)
	schedule.issue(crud.Now(ctx), before.IssuedAt)
	if id := before.TokenID.ValueString(); id != "" {
		older[id] = olderToken{
			timeOf(schedule.IssuedAt.ValueString()).Add(attrs.DurationOf(schedule.Overlap)),
			s.fingerprints(prior)[id],
		}
	}
	return nil
}

// amend gives the current token what can change in place, or else only asks whether it is there.
func (s *Series[C, T, M]) amend(ctx context.Context, client C, prior M, wanted T, m *M) (err error) {
	if s.scheduleOf(prior).TokenID.Equal(none) {
		return influx.ErrNotFound
	}
	current := s.current(prior)
	if s.Plain.Update == nil {
		wanted = s.token(*m, s.idOf(current))
		err = s.Plain.Read(report.Muted(ctx), client, &wanted, crud.Refresh)
	} else {
		s.Point(&wanted, s.idOf(current))
		err = s.Plain.Update(ctx, client, current, &wanted)
	}
	if err == nil {
		s.hold(m, s.idOf(s.plainOf(prior)), wanted)
	}
	return err
}

func (s *Series[C, T, M]) revoke(ctx context.Context, client C, m M, key string) error {
	ids, err := s.Find(ctx, client, s.plainOf(m), key)
	for _, id := range ids {
		err = cmp.Or(err, unlessGone(s.Plain.Delete(ctx, client, s.token(m, id))))
	}
	if err != nil {
		return fmt.Errorf("deleting %s: %w", s.describe(m, key), err)
	}
	return nil
}

// delete takes the current token last, so that state holds a working one after a failure.
func (s *Series[C, T, M]) delete(ctx context.Context, client C, m M) error {
	schedule := s.scheduleOf(m)
	older := schedule.older()
	older[s.nextKey(m)] = olderToken{}
	for _, key := range slices.Sorted(maps.Keys(older)) {
		if err := s.revoke(ctx, client, m, key); err != nil {
			return err
		}
	}
	if schedule.TokenID.Equal(none) {
		return nil
	}
	// Looking keeps a delete from taking another token that has the name by now.
	current := s.current(m)
	if err := s.Plain.Read(report.Muted(ctx), client, &current, crud.Refresh); err != nil {
		return err
	}
	return s.Plain.Delete(ctx, client, current)
}

package rotation

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// Each token of a series has the declared status. The exception is one that is off when a rotation comes: it may have
// leaked, so it stays off for good.

const active, inactive = "active", "inactive"

// Statuses holds the attributes that a rotating token has if its tokens can be switched off.
type Statuses struct {
	OlderStatuses types.Map  `tfsdk:"older_statuses"`
	KeptInactive  types.List `tfsdk:"kept_inactive_ids"`
}

// Switch says how the tokens of a Series are switched on and off.
type Switch[C, M any] struct {
	// Parts finds the declared status, which in state is the current token's, and those of the older ones.
	Parts func(m *M) (status types.String, older *Statuses)
	// Get and Set return influx.ErrNotFound for a token that is gone.
	Get func(ctx context.Context, client C, id string) (status string, err error)
	Set func(ctx context.Context, client C, id, status string) error
}

func withStatuses(s schema.Schema) schema.Schema {
	s.Attributes["older_statuses"] = schema.MapAttribute{
		Computed:    true,
		ElementType: types.StringType,
		MarkdownDescription: "The status of each older token, under its former `token_id`. " +
			"One that was changed by hand shows as drift.",
	}
	s.Attributes["kept_inactive_ids"] = schema.ListAttribute{
		Computed:    true,
		ElementType: types.StringType,
		MarkdownDescription: "The older tokens that were inactive at a rotation. They stay inactive, " +
			"whatever `status` says.",
	}
	return s
}

// set leaves out of the kept tokens those that have no status, and so are gone.
func (s *Statuses) set(statuses map[string]string, kept []string) {
	kept = slices.DeleteFunc(slices.Clone(kept), func(id string) bool { return statuses[id] == "" })
	slices.Sort(kept)
	s.OlderStatuses, s.KeptInactive = attrs.StringMap(statuses), attrs.StringList(slices.Compact(kept))
}

// dueStatuses gives each of some older tokens the status that it should have.
func dueStatuses(ids []string, declared types.String, kept []string) map[string]string {
	due := map[string]string{}
	for _, id := range ids {
		due[id] = declared.ValueString()
		if slices.Contains(kept, id) {
			due[id] = inactive
		}
	}
	return due
}

// olderIDs are those of the older tokens that clients may hold.
func (s *Series[C, T, M]) olderIDs(m M) []string {
	older := s.scheduleOf(m).older()
	delete(older, s.nextKey(m))
	return slices.Sorted(maps.Keys(older))
}

// storedStatus is an older token's. State from before `older_statuses` has one status for all.
func (w *Switch[C, M]) storedStatus(m M, id string) string {
	status, older := w.Parts(&m)
	if stored, known := attrs.Entries(older.OlderStatuses)[id]; known {
		return stored
	}
	return status.ValueString()
}

// readStatuses comes before the current token is read, while the model still has the stored status.
func (s *Series[C, T, M]) readStatuses(ctx context.Context, client C, m *M) error {
	if s.Switch == nil {
		return nil
	}
	status, older := s.Switch.Parts(m)
	statuses, kept := map[string]string{}, attrs.Strings(older.KeptInactive)
	for _, id := range s.olderIDs(*m) {
		live, err := s.Switch.Get(ctx, client, id)
		if errors.Is(err, influx.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		statuses[id] = live
		// State from before these attributes cannot tell since when a token is off, and an upgrade switches none on.
		if older.KeptInactive.IsNull() && live == inactive && status.ValueString() != inactive {
			kept = append(kept, id)
		}
	}
	older.set(statuses, kept)
	return nil
}

// planStatuses follows planOlder. A rotation leaves them unknown, since only the server can say which tokens are off.
func (s *Series[C, T, M]) planStatuses(ctx context.Context, client C, change *crud.Change[M]) error {
	if s.Switch == nil {
		return nil
	}
	declared, planned := s.Switch.Parts(&change.Plan)
	_, stored := s.Switch.Parts(&change.Prior)
	schedule, kept := s.scheduleOf(change.Plan), attrs.Strings(stored.KeptInactive)
	due := dueStatuses(s.olderIDs(change.Plan), declared, kept)
	planned.set(due, kept)
	if !attrs.Known(declared, schedule.TokenID, schedule.OlderTokens) {
		planned.OlderStatuses, planned.KeptInactive = types.MapUnknown(types.StringType), types.ListUnknown(types.StringType)
	}
	for _, id := range slices.Sorted(maps.Keys(due)) {
		if !change.Connected || due[id] != inactive || s.Switch.storedStatus(change.Prior, id) == inactive {
			continue
		}
		own, err := s.runsWith(ctx, client, id, s.fingerprints(change.Prior)[id])
		if err != nil {
			return err
		}
		if own {
			return report.Refuse(rules.Lockout, "status",
				"would switch off %s, which the provider runs with, and it would lock itself out: "+
					"first give the provider other credentials", s.describe(change.Prior, id))
		}
	}
	return nil
}

// switchOlder gives the tokens that stay beside the current one their statuses, and records them in the model. It
// switches one on only where the plan has shown that, and never in a rotation.
func (s *Series[C, T, M]) switchOlder(
	ctx context.Context, client C, prior M, m *M, staying []string, rotating bool,
) error {
	if s.Switch == nil {
		return nil
	}
	declared, older := s.Switch.Parts(m)
	_, stored := s.Switch.Parts(&prior)
	kept := attrs.Strings(stored.KeptInactive)
	due := dueStatuses(staying, declared, kept)
	for _, id := range staying {
		live, err := s.Switch.Get(ctx, client, id)
		if rotating && (live == inactive || due[id] == inactive) {
			due[id], kept = inactive, append(kept, id)
		}
		shown := s.Switch.storedStatus(prior, id) != due[id]
		if err == nil && live != due[id] && (shown || live == active) {
			err = s.Switch.Set(ctx, client, id, due[id])
		}
		if err := unlessGone(err); err != nil {
			return fmt.Errorf("setting the status of %s: %w", s.describe(prior, id), err)
		}
	}
	older.set(due, kept)
	return nil
}

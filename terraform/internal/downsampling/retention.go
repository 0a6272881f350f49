package downsampling

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// room is the shorter of the stores' retentions.
func (w work) room() time.Duration {
	if duration.Shortens(w.source.Retention, w.target.Retention) {
		return w.target.Retention
	}
	return w.source.Retention
}

// horizon is the start of the oldest window that a retention keeps whole, with time for a request to spare.
func (d Definition) horizon(retention time.Duration) time.Time {
	if retention == duration.Forever {
		return d.ceil(earliest)
	}
	return d.ceil(time.Now().Add(min(time.Minute, retention/10) - retention))
}

// checkRoom refuses a source that would lose points of a window before its last run, and a target that would refuse the
// result.
func (j Job) checkRoom(rule Rule, source, target time.Duration) error {
	reach, why := rule.Every+rule.Lateness, "`every` plus `lateness`"
	if j.RunsAtWindowEnds {
		reach, why = rule.WholeWindows(), why+", rounded up to whole windows"
	}
	tooShort := func(store End, retention time.Duration) error {
		return report.Refuse(rules.RetentionTooShort, store.Attribute,
			"keeps points for only %s, but a window is last computed %s after its start (%s), and would have begun "+
				"to expire by then. Lengthen that retention, or shorten `every` or `lateness`",
			duration.Format(retention), duration.Format(reach), why)
	}
	switch {
	// Runs at a window's end read nothing older than the reach, and that server expires only whole shards.
	case source != duration.Forever && (source < reach || source == reach && !j.RunsAtWindowEnds):
		return tooShort(j.Source, source)
	case target != duration.Forever && target <= reach:
		return tooShort(j.Target, target)
	}
	return nil
}

// tolerates makes no request.
func (j Job) tolerates(attribute string, retention time.Duration) error {
	switch {
	case !attrs.Known(j.Model.Every, j.Model.Lateness):
		return nil
	case attribute == j.Source.Attribute:
		return j.checkRoom(j.Model.rule(), retention, duration.Forever)
	case attribute == j.Target.Attribute:
		return j.checkRoom(j.Model.rule(), duration.Forever, retention)
	}
	return nil
}

// expiring are the windows that a shorter retention of the source takes points from.
func (d Definition) expiring(change rules.RetentionChange) Span {
	return Span{d.horizon(change.Live), sooner(d.horizon(change.Wanted), d.unsettled(time.Now()))}
}

// affectedBy narrows a Definition to the one measurement whose retention changes, if it is only one's.
func (d Definition) affectedBy(change rules.RetentionChange) (narrowed Definition, isAffected bool) {
	if change.Consumed() == change.Store {
		return d, true
	}
	isAffected = d.Reads(change.Name)
	d.Measurements = []string{change.Name}
	return d, isAffected
}

// backlog tells how far the installed downsampling is with the points that a shorter retention of a store would expire.
func (j Job) backlog(
	ctx context.Context,
	attribute string,
	change rules.RetentionChange,
) (backlog rules.Backlog, err error) {
	whole, recorded, err := j.Server.Installed(ctx)
	d, isAffected := whole.affectedBy(change)
	if err != nil || !recorded || !isAffected {
		return backlog, err
	}
	isSource := attribute == j.Source.Attribute
	backlog.Refusal = j.tolerates(attribute, change.Wanted)
	if backlog.Refusal == nil && isSource {
		backlog.Refusal = j.checkSchedule(d, change.Wanted)
	}
	if backlog.Refusal != nil || !isSource {
		return backlog, nil //nolint:nilerr // The refusal is the answer, and no failure to find one.
	}
	w, err := j.open(ctx)
	if err != nil {
		return backlog, err
	}
	expiring := d.expiring(change)
	missing, err := w.newestGap(crud.Interruptible(ctx), d, expiring, expiring.Start)
	switch {
	case errors.Is(err, ErrUnprepared):
		backlog.Refusal = fmt.Errorf("the provider cannot tell which points it has rolled up, since %w: refresh and "+
			"update the downsampling", err)
	case err != nil:
		return backlog, err
	case missing != nil && !missing.Start.Before(d.owedSince()):
		backlog.Refusal = fmt.Errorf("%s: refresh and update the downsampling, which fills that window", missing)
	case len(w.leftOut) > 0:
		backlog.Refusal = fmt.Errorf("some values are not rolled up, as %s: give them another name or aggregate "+
			"with `fields`, or choose another target", w.someLeftOut())
	case missing != nil:
		backlog.Note = fmt.Sprintf(
			"has rolled up only those since %s; a longer `backfill` would roll up the older ones too",
			format(missing.Stop),
		)
	case d.horizon(w.target.Retention).After(expiring.Start):
		backlog.Note = fmt.Sprintf(
			"has rolled them up, but its target keeps only the last %s",
			duration.Format(w.target.Retention),
		)
	case len(whole.Measurements) > 0 || len(d.Fields) > 0:
		backlog.Note = "has rolled up only those that its `measurements` and `fields` select"
	default:
		backlog.Note = "has rolled them all up"
	}
	if backlog.Note != "" && d.takesOnlyNumbers() {
		backlog.Note += ", apart from any strings and booleans, which its `aggregates` do not take"
	}
	if backlog.Note != "" {
		backlog.Note += ". A point that was written more than " + duration.Format(d.Lateness) +
			" after its window may be missing from the results"
	}
	return backlog, nil
}

// checkSchedule is checkRoom for what the server runs. That may still include an earlier length of window, or wait for
// the downsampling that writes its source.
func (j Job) checkSchedule(d Definition, source time.Duration) error {
	for _, period := range d.Schedule() {
		if !period.Stop.IsZero() && !period.Stop.After(d.unsettled(time.Now())) {
			continue
		}
		if err := j.checkRoom(Rule{Every: period.Every, Lateness: d.Settling()}, source, duration.Forever); err != nil {
			return err
		}
	}
	return nil
}

// refit fits the schedule to the stores' retentions, and to what writes its source. It must not reach back to the
// windows that the old retentions have taken points from.
func (j Job) refit(ctx context.Context) error {
	d, recorded, err := j.Server.Installed(ctx)
	if err != nil || !recorded || d.Outdated() {
		return err
	}
	w, err := j.open(ctx)
	if err == nil {
		w.neighbours, err = j.Server.Neighbours(ctx)
	}
	feeding := feedingTime(w.neighbours, d.Source, map[string]bool{})
	if err != nil || w.room() == d.Room && feeding <= d.Feeding {
		return err
	}
	d.Since = later(d.Since, sooner(d.horizon(d.Room), d.unsettled(time.Now())))
	d.Room = w.room()
	d.Feeding, err = w.feeding(d)
	if err != nil {
		return err
	}
	return j.Server.Refit(ctx, d)
}

func (r Rule) takesOnlyNumbers() bool {
	takesAny := func(aggregate string) bool { return !NeedsNumbers(aggregate) }
	return len(r.Fields) == 0 && !r.KeepFieldNames && !slices.ContainsFunc(r.Aggregates, takesAny)
}

// refuseExpired refuses a backfill whose oldest points a shorter retention has just expired, as on the retry of a run
// that failed for that. A server with shards shows such points until it deletes them, so they can still be saved.
func (w work) refuseExpired(ctx context.Context, d Definition, start time.Time) error {
	// A shard that expires in the usual way is gone well within this time.
	const sweep = 2 * time.Hour
	if d.Backfill == 0 || w.source.Shard == 0 || w.source.Retention == duration.Forever {
		return nil
	}
	overdue := w.source.ShardAt(time.Now().Add(-w.source.Retention - sweep)).Start
	expired := Span{later(start, d.horizon(w.target.Retention)), d.floor(overdue)}
	if expired.empty() {
		return nil
	}
	newest, found, err := w.Server.Newest(ctx, d, expired)
	if err != nil || !found {
		return err
	}
	return report.Refuse(rules.BackfillPending, "backfill",
		"includes points that have expired and that the server will soon delete: those up to %s are past the %s for "+
			"which `%s` now keeps points. To save them, lengthen that retention at once, let one run finish the "+
			"backfill, and shorten it again in the next run. To give them up, shorten `backfill` to that retention",
		format(newest), duration.Format(w.source.Retention), w.Source.Attribute)
}

// outreachesTarget tells whether a backfill from that time on may meet points that are too old for the target to keep.
func (w work) outreachesTarget(ctx context.Context, d Definition, start time.Time) bool {
	if !duration.Shortens(w.source.Retention, w.target.Retention) || w.target.Retention >= d.Backfill {
		return false
	}
	tooOld := Span{later(start, d.horizon(w.source.Retention)), d.horizon(w.target.Retention)}
	if tooOld.empty() {
		return false
	}
	_, found, err := w.Server.Newest(ctx, d, tooOld)
	return found || err != nil
}

// backfillToCome is the time whose points a plan has yet to roll up. Prior is nil for a new object.
func backfillToCome(prior *Model, d Definition) Span {
	if d.Backfill == 0 {
		return Span{}
	}
	history := Span{d.backfillStart(time.Now()), d.floor(time.Now())}
	switch {
	case prior == nil || d.addsTo(prior.rule()):
		return history
	case d.Backfill > prior.backfill() || d.Every != prior.rule().Every:
		covered, _ := prior.covered()
		return Span{history.Start, sooner(history.Stop, covered.Start)}
	}
	return Span{}
}

// needsHistory is the check that keeps a run from expiring points of the source before its backfill has rolled them up.
func (j Job) needsHistory(whole Definition, history Span) rules.Loses {
	return func(ctx context.Context, change rules.RetentionChange) (string, error) {
		d, isAffected := whole.affectedBy(change)
		if !isAffected {
			return "", nil
		}
		source, err := j.store(ctx, j.Source)
		if err != nil {
			return "", err
		}
		expiring := d.expiring(change)
		expiring = Span{later(expiring.Start, history.Start), sooner(expiring.Stop, history.Stop)}
		if expiring.empty() {
			return "", nil
		}
		// A server without shards hides the points as soon as it has the shorter retention.
		if !change.Applied || source.Shard != 0 {
			_, found, err := j.Server.Newest(ctx, d, expiring)
			if err != nil || !found {
				return "", err
			}
		}
		return fmt.Sprintf("the `backfill` of the downsampling %s has yet to roll up the points before %s",
			j.Model.Name, format(expiring.Stop)), nil
	}
}

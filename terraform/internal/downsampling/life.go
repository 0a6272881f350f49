package downsampling

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// create backfills first, and then makes what the server runs. So a run that fails or is killed in the backfill leaves
// only correct points behind, and the next one is a plain create.
func (j Job) create(ctx context.Context) error {
	defer j.announce(ctx)()
	w, d, err := j.prepare(ctx)
	if err == nil {
		w, err = w.admit(ctx, d, "")
	}
	if err != nil {
		return err
	}
	d.Key = rand.Text()
	d.Feeding, err = w.feeding(d)
	if err != nil {
		return err
	}
	d.begin(d.Made)
	// Only one that is put back after a failed replacement has a past. It must run again, even after an interrupt.
	_, putBack := j.Model.covered()
	if err := w.takeUp(crud.Interruptible(ctx), &d); err != nil && !putBack {
		return err
	}
	if err := j.Server.Install(ctx, d); err != nil {
		return err
	}
	w.refitReaders(ctx, d)
	j.Model.Show(d, nil)
	w.warnOfLeftOut(ctx)
	return nil
}

// takeUp writes the past of a new downsampling: its backfill, and all since the last window of a rollup before it.
func (w work) takeUp(ctx context.Context, d *Definition) error {
	own := w.succeed(ctx, d)
	start := d.Since
	if d.Backfill > 0 {
		start = sooner(start, d.backfillStart(d.Made))
	}
	if err := w.refuseExpired(ctx, *d, start); err != nil {
		return err
	}
	last, continues, err := w.newestHeld(ctx, *d, Span{d.horizon(w.target.Retention), d.ceil(d.Made)})
	if err != nil {
		return err
	}
	if continues {
		if err := w.refuseForeign(ctx, *d, start, own); err != nil {
			return err
		}
		if err := w.finishRemoved(ctx, *d); err != nil {
			return err
		}
		start = sooner(start, last.Start)
	}
	if start.Equal(d.Since) && d.Backfill == 0 {
		return nil
	}
	return w.backfill(ctx, d, start)
}

// backfill moves CoveredSince back as far as it gets.
func (w work) backfill(ctx context.Context, d *Definition, start time.Time) error {
	history := Span{start, d.CoveredSince}
	// The windows that have ended need not wait for the schedule, where it can write them again.
	if history.Stop.Equal(d.Since) && !w.WritesOnce {
		history.Stop = d.floor(time.Now())
	}
	if w.outreachesTarget(ctx, *d, start) {
		report.Warn(ctx, "backfill-capped", "The backfill leaves out the oldest points",
			"`%s` keeps points for only %s, so the source's older points are not rolled up. If you want them rolled "+
				"up too, lengthen that retention and then replace this resource.",
			w.Target.Attribute, duration.Format(w.target.Retention))
	}
	reached, err := w.fill(ctx, "The backfill", *d, history)
	d.CoveredSince, d.WrittenSince = sooner(d.CoveredSince, reached), sooner(d.WrittenSince, reached)
	if err != nil {
		// The cause is given as text, because a store that is missing must not pass for the downsampling.
		return fmt.Errorf(
			"the backfill, which works from %s backwards, stopped at %s, and the next run finishes it. The cause: %s",
			format(history.Stop),
			format(reached),
			err.Error(),
		)
	}
	return nil
}

// update first brings the old rule's windows up to date, then hands the later ones to the new schedule, and backfills
// last. It records how far a backfill came, so that the next run goes on from there.
func (j Job) update(ctx context.Context, prior Job) error {
	defer j.announce(ctx)()
	w, d, err := j.prepare(ctx)
	if err != nil {
		return err
	}
	now, waiting := d.Made, crud.Interruptible(ctx)
	old, err := prior.installed(ctx, now)
	switch {
	case err != nil:
	case d.reachesBeyond(old.Rule):
		w, err = w.admit(ctx, d, prior.id())
	default:
		w.neighbours, err = j.Server.Neighbours(ctx)
	}
	if err == nil {
		old.Feeding, err = w.feeding(d)
	}
	if err != nil {
		return err
	}
	d.History = old.History
	d.Made = now.UTC()
	if settled := old.unsettled(now); settled.After(old.Since) && !w.awaitsClients(ctx, old, 0) {
		d.Since = settled
	}
	if err := w.refuseEdit(waiting, old, d, backfillToCome(prior.Model, d)); err != nil {
		return err
	}
	if err := w.closeGaps(waiting, old, &d, *prior.Model); err != nil {
		return crud.Unfinished(
			fmt.Errorf("not all missing windows could be filled, and the next run finishes that. The cause: %s",
				err.Error()),
		)
	}
	if d.Every != old.Every {
		if err := w.changeLength(ctx, old, &d); err != nil {
			return err
		}
	}
	declared := d.Backfill
	pending := declared > old.Backfill || d.Every != old.Every
	if d.addsTo(old.Rule) {
		d.CoveredSince, old.Backfill, pending = d.Since, 0, true
	}
	if pending && declared > 0 {
		d.Backfill = min(old.Backfill, declared-time.Second)
	}
	// Installing may take the old schedule away before it makes the new one.
	ctx = context.WithoutCancel(ctx)
	if err := j.Server.Install(ctx, d); err != nil {
		return err
	}
	w.refitReaders(ctx, d)
	if d.Backfill != declared {
		done := d.Backfill
		d.Backfill = declared
		stopped := w.backfill(waiting, &d, d.backfillStart(now))
		if stopped != nil {
			d.Backfill = done
		}
		if err := errors.Join(stopped, j.Server.Install(ctx, d)); err != nil {
			return err
		}
	}
	j.Model.Show(d, nil)
	w.warnOfLeftOut(ctx)
	return nil
}

// installed is the Definition that the server has. If its Record is gone, nothing tells what lies before the windows
// that were last found complete, so those are left alone.
func (j Job) installed(ctx context.Context, now time.Time) (Definition, error) {
	d, recorded, err := j.Server.Installed(ctx)
	if err != nil && !errors.Is(err, influx.ErrNotFound) {
		return d, err
	}
	if !recorded {
		d = j.declared(now)
		if covered, known := j.Model.covered(); known {
			since := d.ceil(covered.Stop)
			d.History = History{
				Made:         d.Made,
				Since:        since,
				CoveredSince: since,
				CoveredUntil: since,
				WrittenSince: covered.Start,
			}
		}
	}
	if d.Key == "" {
		d.Key = rand.Text()
	}
	return d, nil
}

// refuseEdit refuses a new rule whose results would not fit among the target's values.
func (w work) refuseEdit(ctx context.Context, old, d Definition, backfill Span) error {
	if d.StampAtEnd != old.StampAtEnd {
		_, found, err := w.newestHeld(ctx, d, Span{d.ceil(earliest), d.ceil(time.Now()).Add(d.Every)})
		if err == nil && found {
			err = report.Refuse(
				rules.CannotChange,
				"stamp_at",
				"cannot change, since the target already has these fields with timestamps at the other end of each "+
					"window, and one series would mix the two. Keep the old value, or also choose another target, or "+
					"other names with `fields`",
			)
		}
		return err
	}
	if !d.addsTo(old.Rule) && backfill.empty() {
		return nil
	}
	since := d.Since
	if !backfill.empty() {
		since = backfill.Start
	}
	// The time that the old rule has written keeps its length of window.
	if d.Every != old.Every {
		d.Earlier, _ = old.closedAt(time.Now(), d.Every)
	}
	return w.refuseForeign(ctx, d, since, old.wrote(d.Rule))
}

// closeGaps completes the old rule's windows up to the new schedule's first. Unless a refresh has found something
// amiss, it trusts those that were found complete.
func (w work) closeGaps(ctx context.Context, old Definition, d *Definition, prior Model) (err error) {
	covered := prior.coveredAfter(old)
	d.CoveredSince, err = w.withoutLost(ctx, old, covered)
	if err != nil {
		return err
	}
	if err := w.finish(ctx, old, d.Since); err != nil {
		return err
	}
	unseen := Span{covered.Stop, d.Since}
	if len(prior.Drifts.Elements()) > 0 {
		unseen.Start = sooner(old.owedSince(), d.CoveredSince)
	}
	_, err = w.fill(ctx, "Filling missing windows", old, unseen)
	// A longer retention may have brought more of the backfill within reach.
	if err == nil && unseen.Start.Before(old.CoveredSince) && !d.CoveredSince.After(old.CoveredSince) {
		d.CoveredSince = sooner(d.CoveredSince, later(unseen.Start, old.horizon(w.room())))
		d.WrittenSince = sooner(d.WrittenSince, d.CoveredSince)
	}
	d.CoveredUntil = d.Since
	return err
}

// changeLength keeps the old length for the time that has such windows, so that no point is counted in two.
func (w work) changeLength(ctx context.Context, old Definition, d *Definition) error {
	// The old schedule goes on until the new one is installed.
	const handover = 10 * time.Second
	soon := time.Now().Add(handover)
	_, written, err := w.newestHeld(ctx, old, Span{old.WrittenSince, old.ceil(soon)})
	if due := (Span{d.Since, old.floor(soon)}); err == nil && !written && !due.empty() {
		narrowed, _ := old.during(due.Start)
		_, written, err = w.Server.Newest(ctx, narrowed, due)
	}
	if err != nil {
		return err
	}
	if !written {
		d.Earlier = nil
		d.Since = d.floor(d.Since)
		d.CoveredSince, d.CoveredUntil, d.WrittenSince = d.Since, d.Since, d.Since
		return nil
	}
	periods, fits := old.closedAt(soon, d.Every)
	if !fits {
		return errSeldom(old.Every, d.Every)
	}
	d.Earlier = periods
	report.Warn(ctx, "mixed-window-lengths", "The target holds windows of two lengths",
		"`every` has changed. The windows %s are already rolled up, and keep their length. All others are %s long.",
		Span{periods[0].Start, periods[len(periods)-1].Stop}, duration.Format(d.Every))
	return nil
}

func errSeldom(from, to time.Duration) error {
	return report.Refuse(
		rules.CannotChange,
		"every",
		"cannot go from %s to %s, since windows of these two lengths seldom start together, and switching at any "+
			"other moment would count points twice. Choose a multiple or a divisor of the old length, or also choose "+
			"another target",
		duration.Format(from),
		duration.Format(to),
	)
}

// delete first completes the windows whose late points are in, since a successor changes no value that it finds.
// A downsampling that cannot run any more must still go.
func (j Job) delete(ctx context.Context) error {
	d, recorded, err := j.Server.Installed(ctx)
	if err != nil || !recorded {
		return j.Server.Remove(ctx, Definition{})
	}
	settled := d.unsettled(time.Now())
	crud.Note(ctx, removed{d, j.kind, j.Within.Value.ValueString(), later(settled, d.Since)})
	if !j.WritesOnce {
		if w, err := j.open(ctx); err == nil {
			_ = w.finish(crud.Interruptible(ctx), d, settled)
		}
	}
	return j.Server.Remove(ctx, d)
}

package downsampling

import (
	"context"
	"fmt"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// A gap is a window for which the source gives a value that the target lacks and would take.
type gap struct {
	Column
	Span
}

func (g gap) String() string {
	return fmt.Sprintf("the target lacks %q of %q in the window %s", g.Field, g.Measurement, g.Span)
}

// newestGap is nil if a span has none. It looks at the windows before optional only for a few seconds.
func (w work) newestGap(ctx context.Context, d Definition, span Span, optional time.Time) (newest *gap, err error) {
	const patience = 3 * time.Second
	began := time.Now()
	steps := w.throughSource(ctx, "The search for missing windows", d, span.Start)
	steps.visit = func(d Definition, step Span) (float64, error) {
		if !step.Stop.After(optional) && time.Since(began) > patience {
			return 0, errEnough
		}
		results, err := w.results(ctx, d, step)
		if err != nil {
			return 0, err
		}
		held, err := w.Server.Held(ctx, d, d.stamps(step))
		if err != nil {
			return 0, err
		}
		newest, err = w.newestOf(ctx, d, d.missing(results.Values, held))
		if err == nil && newest != nil {
			err = errEnough
		}
		return results.Load, err
	}
	_, err = steps.from(ctx, d, span.Stop)
	return newest, err
}

func (w work) newestOf(ctx context.Context, d Definition, missing Values) (newest *gap, err error) {
	for cell, value := range missing {
		found := gap{cell.Column, d.windowOf(cell.stamp())}
		if newest != nil && !found.after(*newest) {
			continue
		}
		taken, err := w.takenAs(ctx, d, cell, value)
		if err != nil {
			return nil, err
		}
		if taken != nil {
			newest = &found
		}
	}
	return newest, nil
}

// after goes by name among the gaps of one window, so that two refreshes name the same one.
func (g gap) after(other gap) bool {
	if !g.Start.Equal(other.Start) {
		return g.Start.After(other.Start)
	}
	return g.Measurement+"\x00"+g.Field < other.Measurement+"\x00"+other.Field
}

// slack is for a run's own time, and for others before it in the server's queue.
const slack = 5 * time.Second

// due is the end of the newest window that the schedule must have written by now.
func (w work) due(d Definition) time.Time {
	wait := d.Lookback() + min(d.Interval(), 10*time.Minute)
	if w.RunsAtWindowEnds {
		wait = d.WholeWindows()
	}
	due := time.Now().Add(-wait - d.Feeding - slack)
	// A task works on one length of window at a time, and takes up the next once the last is done for good.
	if periods := d.Schedule(); !w.RunsAtWindowEnds && !w.WritesOnce && len(periods) > 1 {
		change := periods[len(periods)-1].Start
		if due.Before(change.Add(d.Settling() + 2*d.Interval())) {
			due = sooner(due, change)
		}
	}
	return later(d.Since, d.floor(due))
}

// owedSince is the start of the oldest window that must be there. A retention may have kept the backfill from some,
// which are owed if the source shows their points again.
func (d Definition) owedSince() time.Time {
	if d.Backfill == 0 {
		return d.CoveredSince
	}
	return sooner(d.CoveredSince, d.ceil(d.backfillStart(time.Now()).Add(1)))
}

// awaitsClients tells whether the server has restarted so lately that clients may still send what they buffered.
func (w work) awaitsClients(ctx context.Context, d Definition, more time.Duration) bool {
	started := w.Server.Started(ctx)
	return !d.Outdated() && started.After(d.Made) && time.Since(started) < d.Lateness+more
}

// withoutLost narrows the covered windows to those after the newest one that nobody can vouch for: no refresh has
// seen it, the target has no value in it, and the source no longer holds it.
func (w work) withoutLost(ctx context.Context, d Definition, covered Span) (since time.Time, err error) {
	since = later(covered.Start, d.horizon(w.target.Retention))
	unseen := Span{later(covered.Stop, since), sooner(d.horizon(w.source.Retention), d.unsettled(time.Now()))}
	if w.source.Retention == duration.Forever || unseen.empty() {
		return since, nil
	}
	lost := Span{Stop: unseen.Stop}
	steps := walk{
		doing: "The search for lost windows", start: func() time.Time { return unseen.Start },
		newest: func(_ context.Context, _ Definition, in Span) (time.Time, bool, error) {
			return in.Stop.Add(-1), true, nil
		},
		visit: func(d Definition, step Span) (float64, error) {
			held, err := w.Server.Held(ctx, d, d.stamps(step))
			if err != nil {
				return 0, err
			}
			ends := map[int64]bool{}
			for cell := range held {
				ends[d.windowOf(cell.stamp()).Stop.Unix()] = true
			}
			for lost.Stop.After(step.Start) && ends[lost.Stop.Unix()] {
				lost.Stop = lost.Stop.Add(-d.Every)
			}
			if lost.Stop.After(step.Start) {
				return 0, errEnough
			}
			return float64(len(held)) / mostValues, nil
		},
	}
	if _, err := steps.from(ctx, d, unseen.Stop); err != nil || !lost.Stop.After(unseen.Start) {
		return since, err
	}
	before, _, err := w.newestHeld(ctx, d, Span{unseen.Start, lost.Stop})
	lost.Start = later(unseen.Start, before.Stop)
	report.Warn(ctx, "windows-lost", "Some windows can no longer be filled",
		"The target has no value %s, and the source's points of that time have expired. If there were any, they were "+
			"never rolled up. `covered_since` is now %s.", lost, format(lost.Stop))
	return lost.Stop, err
}

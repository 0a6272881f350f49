package downsampling

import (
	"context"
	"errors"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// A step's length follows from the last one's cost, since nothing tells beforehand how many points a span holds.
const (
	firstStep   = time.Hour
	stepTime    = 5 * time.Second
	stepLoad    = 0.6
	mostGrowth  = 48
	shrinkage   = 4
	mostWindows = 10_000
	longestStep = 10 * 365 * duration.Day
	// mostValues is a full load for a step whose values pass through the provider.
	mostValues = 200_000
)

// errEnough ends a walk without a failure.
var errEnough = errors.New("enough")

// A walk goes through a span in steps, newest first, and skips the time without points.
type walk struct {
	// doing starts the line that shows its progress.
	doing string
	// shards, if set, is the store whose shards the steps stay within, so that each step sees one type of a field.
	shards func() Store
	// start is asked before each step, since points expire while the walk goes on.
	start func() time.Time
	// newest finds a time in the newest window that has points.
	newest func(ctx context.Context, d Definition, in Span) (time.Time, bool, error)
	visit  func(d Definition, step Span) (load float64, err error)
}

// from returns the time from which on the walk is done.
func (w walk) from(ctx context.Context, d Definition, stop time.Time) (reached time.Time, err error) {
	length, longest := firstStep, longestStep
	for reached = stop; ; {
		step, found, err := w.next(ctx, d, reached, length, reached.Before(stop))
		if err != nil || !found {
			return reached, err
		}
		narrowed, _ := d.during(step.Start)
		taken, began := step.Stop.Sub(step.Start), time.Now()
		load, err := w.visit(narrowed, step)
		switch {
		case errors.Is(err, errEnough):
			return step.Start, nil
		case taken > narrowed.Every && (errors.Is(err, ErrTooMuch) || influx.Overwhelmed(err)):
			length, longest = taken/shrinkage, min(longest, max(taken/2, longest/shrinkage))
			continue
		case err != nil:
			return reached, err
		}
		reached = step.Start
		report.Progress(ctx, "%s has reached %s", w.doing, format(reached))
		growth := min(mostGrowth, stepTime.Seconds()/time.Since(began).Seconds(), stepLoad/load)
		length = time.Duration(min(float64(longest), float64(taken)*growth))
	}
}

// next is the step of about that length which ends with the newest window that has points.
func (w walk) next(
	ctx context.Context,
	d Definition,
	stop time.Time,
	length time.Duration,
	underWay bool,
) (step Span, found bool, err error) {
	start := w.start()
	for stop.After(start) {
		narrowed, since := d.during(stop.Add(-1))
		rest := Span{later(start, since), stop}
		// Asking about all the rest costs as much as it has shards, so a walk that is under way tries the next step first.
		step = rest
		if underWay {
			step = w.fitted(rest, narrowed.Every, length)
		}
		newest, found, err := w.newest(ctx, narrowed, step)
		if err == nil && !found && step.Start.After(rest.Start) {
			newest, found, err = w.newest(ctx, narrowed, Span{rest.Start, step.Start})
		}
		if err != nil {
			return step, false, err
		}
		if found {
			rest.Stop = narrowed.floor(newest).Add(narrowed.Every)
			return w.fitted(rest, narrowed.Every, length), true, nil
		}
		stop = rest.Start
	}
	return step, false, nil
}

// fitted is the end of a span, in whole windows.
func (w walk) fitted(span Span, every, length time.Duration) Span {
	windows := int64(max(1, min(mostWindows, length/every)))
	lastWindow := span.Stop.Add(-every)
	span.Start = later(span.Start, span.Stop.Add(-time.Duration(windows)*every))
	if w.shards != nil && span.Start.Before(lastWindow) {
		shard := w.shards().ShardAt(span.Stop.Add(-1))
		span.Start = later(span.Start, sooner(lastWindow, ceil(shard.Start, every)))
	}
	return span
}

// throughSource is a walk over the windows that the source holds whole and the target still takes.
func (w work) throughSource(ctx context.Context, doing string, d Definition, start time.Time) walk {
	return walk{
		doing: doing, newest: w.Server.Newest,
		shards: func() Store {
			if w.source.Shard == 0 || w.Server.KeepsTypes(ctx, d) {
				return Store{}
			}
			return w.source
		},
		start: func() time.Time { return later(start, d.horizon(w.room())) },
	}
}

// newestHeld is the newest of a span's windows in which the target has a value.
func (w work) newestHeld(ctx context.Context, d Definition, in Span) (window Span, found bool, err error) {
	if in.empty() {
		return window, false, nil
	}
	stamp, found, err := w.Server.NewestHeld(ctx, d, d.stamps(in))
	return d.windowOf(stamp), found, err
}

package rollup

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hashicorp/terraform-plugin-log/tflog"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// ErrTooMuch is a server's refusal of a span that is too long for one query.
var ErrTooMuch = errors.New("too much for one query")

// A step's length follows from the last one's cost, since nothing tells beforehand how many points a span holds.
const (
	firstStep   = time.Hour
	stepTime    = 10 * time.Second
	stepLoad    = 0.6
	mostGrowth  = 16
	shrinkage   = 4
	mostWindows = 10_000
	longestStep = 10 * 365 * duration.Day
)

// backfill moves CoveredSince back as far as it gets.
func (j Job) backfill(ctx context.Context, d *Definition, kept retentions) error {
	now := time.Now()
	history := Span{d.ceil(earliest), d.CoveredSince}
	if d.Backfill != allHistory {
		history.Start = d.floor(now.Add(-d.Backfill))
	}
	// The schedule may not have written its first windows yet.
	if !history.Stop.Before(d.unsettled(now).Add(-d.Every)) {
		history.Stop = d.floor(now)
	}
	if duration.Shortens(kept.source, kept.target) && kept.target < d.Backfill {
		report.Warn(ctx, "The target would expire part of the backfill", "`%s` keeps points for only %s, so `backfill` goes no further back. "+
			"For older windows, lengthen that retention and replace this resource.", j.Target.Attribute, duration.Format(kept.target))
	}
	reached, err := j.fill(ctx, *d, kept, history)
	if reached.Before(d.CoveredSince) {
		d.CoveredSince = reached
	}
	if err != nil {
		// The cause is given as text, because a store that is missing must not pass for the downsampling.
		return fmt.Errorf("the backfill, which works from %s backwards, stopped at %s, and the next run finishes it: %s",
			attrs.Time(history.Stop).ValueString(), attrs.Time(reached).ValueString(), err.Error())
	}
	return nil
}

// fill writes a span's windows, newest first, and returns the time from which on it is done.
func (j Job) fill(ctx context.Context, d Definition, kept retentions, span Span) (reached time.Time, err error) {
	most := min(mostWindows, int64(longestStep/d.Every))
	windows := max(1, int64(firstStep/d.Every))
	for reached = span.Stop; ; {
		rest := Span{latest(span.Start, kept.horizon(d.Rule)), reached}
		if !rest.Start.Before(rest.Stop) {
			return reached, nil
		}
		// Skipping empty time keeps one stray point of 1970 from costing thousands of steps.
		newest, found, err := j.Server.Newest(ctx, d, rest)
		if err != nil || !found {
			return reached, err
		}
		step := Span{Stop: d.floor(newest).Add(d.Every)}
		step.Start = latest(rest.Start, step.Stop.Add(-time.Duration(windows)*d.Every))
		windows = int64(step.Stop.Sub(step.Start) / d.Every)
		began := time.Now()
		switch load, err := j.Server.Roll(ctx, d, step); {
		case windows > 1 && (errors.Is(err, ErrTooMuch) || influx.Overwhelmed(err)):
			windows, most = max(1, windows/shrinkage), max(1, windows/2)
		case err != nil:
			return reached, err
		default:
			reached = step.Start
			tflog.Info(ctx, "The backfill has reached "+attrs.Time(reached).ValueString())
			growth := min(mostGrowth, stepTime.Seconds()/time.Since(began).Seconds(), stepLoad/load)
			windows = max(1, min(most, int64(float64(windows)*growth)))
		}
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

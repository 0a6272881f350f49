package downsampling

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// fill writes the values that the target lacks in a span, and returns the time from which on that is done.
func (w work) fill(ctx context.Context, doing string, d Definition, span Span) (reached time.Time, err error) {
	if span.empty() {
		return span.Stop, nil
	}
	newestHeld, holdsAny, err := w.newestHeld(ctx, d, span)
	if err != nil {
		return span.Stop, err
	}
	steps := w.throughSource(ctx, doing, d, span.Start)
	steps.visit = func(d Definition, step Span) (float64, error) {
		if !holdsAny || !step.Start.Before(newestHeld.Stop) {
			return w.write(ctx, d, step, nil)
		}
		held, err := w.Server.Held(ctx, d, d.stamps(step))
		if err != nil {
			return 0, err
		}
		return w.write(ctx, d, step, held)
	}
	return steps.from(ctx, d, span.Stop)
}

// finish writes a span's windows over what the schedule wrote before their late points were in.
func (w work) finish(ctx context.Context, d Definition, until time.Time) error {
	if w.WritesOnce || !until.After(d.Since) {
		return nil
	}
	since, err := w.Server.Provisional(ctx, d)
	if err != nil {
		return err
	}
	steps := w.throughSource(ctx, "Counting late points", d, d.floor(later(since, d.Since)))
	steps.visit = func(d Definition, step Span) (float64, error) { return w.write(ctx, d, step, nil) }
	_, err = steps.from(ctx, d, until)
	return err
}

// write writes a step's results, except where a value is to be kept.
func (w work) write(ctx context.Context, d Definition, step Span, kept Values) (load float64, err error) {
	if len(kept) == 0 {
		load, err := w.Server.Roll(ctx, d, step)
		if !errors.Is(err, ErrRefused) {
			return load, err
		}
	}
	results, err := w.results(ctx, d, step)
	if err != nil {
		return 0, err
	}
	missing := d.missing(results.Values, kept)
	refusal := w.Server.Write(ctx, d, missing)
	if !errors.Is(refusal, ErrRefused) {
		return results.Load, refusal
	}
	// The values that went in may have given a field its type.
	clear(w.heldTypes)
	converted, explained := Values{}, false
	for cell, value := range missing {
		taken, err := w.takenAs(ctx, d, cell, value)
		if err != nil {
			return 0, err
		}
		explained = explained || taken != value
		if taken != nil && taken != value {
			converted[cell] = taken
		}
	}
	if !explained {
		w.leftOut[refusal.Error()] = true
	}
	return results.Load, w.Server.Write(ctx, d, converted)
}

func (w work) results(ctx context.Context, d Definition, step Span) (Results, error) {
	results, err := w.Server.Results(ctx, d, step)
	for _, what := range results.LeftOut {
		w.leftOut[what] = true
	}
	results.Load = max(results.Load, float64(len(results.Values))/mostValues)
	return results, err
}

// missing are the results in whose window the target has no value of that field and series. A value at any time in the
// window counts, since shorter windows have counted its points already.
func (d Definition) missing(results, held Values) Values {
	missing := maps.Clone(results)
	for cell := range held {
		delete(missing, cell.at(d.stampOf(d.windowOf(cell.stamp()))))
	}
	return missing
}

type shardOf struct {
	measurement string
	start       time.Time
}

// takenAs is the value in the form that the target takes. It is nil if there is none, which is noted as left out.
// An integer goes into a shard that has its field as a float, if that keeps its value.
func (w work) takenAs(ctx context.Context, d Definition, cell Cell, value any) (taken any, err error) {
	shard := w.target.ShardAt(cell.stamp())
	key := shardOf{cell.Measurement, shard.Start}
	types, known := w.heldTypes[key]
	if !known {
		types, err = w.Server.HeldTypes(ctx, d, cell.Measurement, shard)
		if err != nil {
			return nil, err
		}
		w.heldTypes[key] = types
	}
	const exactFloats = 1 << 53
	number, isNumber := asFloat(value)
	switch held := types[cell.Field]; {
	case held == "" || held == TypeOf(value):
		return value, nil
	case held == Float && w.target.Shard != 0 && isNumber && -exactFloats < number && number < exactFloats:
		return number, nil
	default:
		conflict := Conflict(cell.Column, held, TypeOf(value))
		if w.target.Shard != 0 {
			conflict += ", " + shard.String()
		}
		w.leftOut[conflict] = true
		return nil, nil
	}
}

// Conflict words a result that the target has with another type.
func Conflict(column Column, held, wanted Type) string {
	return fmt.Sprintf("the target has %q of %q as %s, not %s", column.Field, column.Measurement, held, wanted)
}

// TooLarge words a result that its type cannot hold.
func TooLarge(column Column) string {
	return fmt.Sprintf("%q of %q is too large for its type", column.Field, column.Measurement)
}

// warnOfLeftOut names what the operation has found that no run can write.
func (w work) warnOfLeftOut(ctx context.Context) {
	WarnOfLeftOut(ctx, slices.Sorted(maps.Keys(w.leftOut)))
}

// WarnOfLeftOut takes a sentence for each thing that no run can write.
func WarnOfLeftOut(ctx context.Context, findings []string) {
	if len(findings) > 0 {
		report.Warn(ctx, "values-left-out", "Some values cannot be rolled up",
			"Some results are left out, because %s. All other fields are rolled up. To roll these up too, give them "+
				"another name or aggregate with `fields`, or choose another target.", Some(findings))
	}
}

func (w work) someLeftOut() string { return Some(slices.Sorted(maps.Keys(w.leftOut))) }

// Some joins the first few of a list of findings.
func Some(findings []string) string {
	const mostShown = 5
	if len(findings) > mostShown {
		findings = append(slices.Clone(findings[:mostShown]), fmt.Sprintf("and %d more", len(findings)-mostShown))
	}
	return strings.Join(findings, "; ")
}

package downsampling

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// glanceWindows is how many of the target's newest windows are compared where the whole backfill is not.
const glanceWindows = 8

// A comparison holds the target's values against a Definition's results, to tell whether another rollup wrote them.
// Single values that differ prove nothing: the source may have lost or gained points since they were written.
type comparison map[Column]*tally

// A tally counts one column's values, in the series that the source has too.
type tally struct {
	offGrid, compared, differing int
	// inTheWay tells that one of those off the grid lies in a window that the schedule would write.
	inTheWay bool
	// spacing is the greatest length that divides the distances of all stamps from the first.
	spacing time.Duration
	first   int64
	// Of the values that differ, stampedLater are the result of the window before, and stampedSooner of the window after.
	stampedLater, stampedSooner int
	// settled are the stamps of the values that differ although no late point can explain it.
	settled map[int64]bool
}

// add takes results that reach one window beyond the held values on both sides.
func (c comparison) add(d Definition, results, held Values) {
	series := map[Cell]bool{}
	for cell := range results {
		series[cell.series()] = true
	}
	for cell, value := range held {
		if !series[cell.series()] {
			continue
		}
		if c[cell.Column] == nil {
			c[cell.Column] = &tally{first: cell.At, settled: map[int64]bool{}}
		}
		c[cell.Column].count(d, cell, value, results)
	}
}

func (t *tally) count(d Definition, cell Cell, value any, results Values) {
	t.spacing = divisor(t.spacing, time.Duration(cell.At-t.first).Abs())
	window := d.windowOf(cell.stamp())
	if !d.stampOf(window).Equal(cell.stamp()) {
		t.offGrid++
		t.inTheWay = t.inTheWay || !window.Start.Before(d.Since)
		return
	}
	if results[cell] == nil {
		return
	}
	t.compared++
	if alike(value, results[cell]) {
		return
	}
	t.differing++
	if window.Start.Before(d.Since) {
		t.settled[cell.At] = true
	}
	if alike(value, results[cell.at(cell.stamp().Add(-d.Every))]) {
		t.stampedLater++
	}
	if alike(value, results[cell.at(cell.stamp().Add(d.Every))]) {
		t.stampedSooner++
	}
}

// verdict says how a column's values were made and how to match that, or nothing if they may be the Definition's.
func (t *tally) verdict(d Definition, traits Traits) (finding, remedy string) {
	mostly := func(count, of int) bool { return 2*count > of }
	differs := mostly(t.differing, t.compared)
	otherLength := t.inTheWay || t.offGrid > 1 && t.offGrid >= t.compared ||
		differs && len(t.settled) > 1 && t.spacing > d.Every
	switch {
	case differs && !d.StampAtEnd && mostly(t.stampedLater, t.differing) && traits.StampsOnlyAtStart:
		return "stamped with the end of each window, which this server cannot do", ""
	case differs && !d.StampAtEnd && mostly(t.stampedLater, t.differing):
		return "stamped with the end of each window", "set `stamp_at` to \"end\""
	case differs && d.StampAtEnd && mostly(t.stampedSooner, t.differing):
		return "stamped with the start of each window", "set `stamp_at` to \"start\""
	case otherLength && t.spacing >= time.Second && t.spacing != d.Every:
		return "in windows of another length", fmt.Sprintf(
			"set `every` to the length of its windows, which seems to be %s; you can change it in a later run",
			duration.Format(t.spacing),
		)
	case otherLength:
		return "in windows that start at other times", ""
	case d.Backfill > 0 && differs && len(t.settled) > 1:
		return "with other values", "describe what it computed with `aggregates`, `keep_field_names` or `fields`, or " +
			"leave out `backfill` to continue after its last window"
	}
	return "", ""
}

// refuseForeign refuses a Definition whose results would stand among those of another rollup. It looks at the target's
// newest windows, and at all since the given time. It passes over the values that own recognises.
func (w work) refuseForeign(ctx context.Context, d Definition, since time.Time, own func(Cell) bool) error {
	c, stamps := comparison{}, map[int64]bool{}
	steps := w.throughSource(ctx, "Comparing with the target's values", d, d.ceil(earliest))
	steps.newest = func(ctx context.Context, d Definition, in Span) (time.Time, bool, error) {
		window, found, err := w.newestHeld(ctx, d, in)
		return window.Start, found, err
	}
	steps.visit = func(d Definition, step Span) (float64, error) {
		held, err := w.Server.Held(ctx, d, d.stamps(step))
		if err != nil {
			return 0, err
		}
		load := float64(len(held)) / mostValues
		for cell := range held {
			stamps[cell.At] = true
		}
		maps.DeleteFunc(held, func(cell Cell, _ any) bool { return own(cell) })
		if len(held) > 0 {
			results, err := w.resultsAround(ctx, d, step, held)
			if err != nil {
				return 0, err
			}
			c.add(d, results.Values, held)
			load = max(load, results.Load)
		}
		if len(stamps) >= glanceWindows && !step.Start.After(since) {
			return 0, errEnough
		}
		return load, nil
	}
	if _, err := steps.from(ctx, d, d.ceil(time.Now())); err != nil {
		return fmt.Errorf("comparing the target's values with what this downsampling gives: %s", err.Error())
	}
	return w.verdict(c, d)
}

// resultsAround are a step's results and, if those are not the held values, the ones of the windows next to it.
func (w work) resultsAround(ctx context.Context, d Definition, step Span, held Values) (Results, error) {
	results, err := w.results(ctx, d, step)
	same := true
	for cell, value := range held {
		same = same && alike(value, results.Values[cell])
	}
	for _, start := range []time.Time{step.Start.Add(-d.Every), step.Stop} {
		if err == nil && !same {
			var more Results
			more, err = w.Server.Results(ctx, d, Span{start, start.Add(d.Every)})
			maps.Copy(results.Values, more.Values)
		}
	}
	return results, err
}

func (w work) verdict(c comparison, d Definition) error {
	byName := func(a, b Column) int {
		return strings.Compare(a.Measurement+"\x00"+a.Field, b.Measurement+"\x00"+b.Field)
	}
	for _, column := range slices.SortedFunc(maps.Keys(c), byName) {
		finding, remedy := c[column].verdict(d, w.Traits)
		if finding == "" {
			continue
		}
		if remedy != "" {
			remedy = "To take that rollup over, " + remedy + ". "
		}
		return report.Refuse(
			rules.TakesOver,
			w.Target.Attribute,
			"already holds the field %q of %q from another rollup, %s. Nothing was changed. %sTo keep the two apart, "+
				"choose another target, or other names with `fields`",
			column.Field,
			column.Measurement,
			finding,
			remedy,
		)
	}
	return nil
}

// wrote returns the function that recognises the values that a Definition has written in the way of a later one.
func (d Definition) wrote(successor Rule) func(Cell) bool {
	before, after := d.Origins(), successor.Origins()
	return func(cell Cell) bool {
		was, written := before(cell.Field)
		is, _ := after(cell.Field)
		return written && was == is && d.Reads(cell.Measurement) && !cell.stamp().Before(d.WrittenSince)
	}
}

// A removed is a downsampling that this run has deleted.
type removed struct {
	Definition
	kind, within string
	// finished is the start of its oldest window that could still get late points.
	finished time.Time
}

// finishRemoved writes the windows that have settled since the deletion of the downsampling that a new one replaces.
// They may hold values from before their late points, which a backfill would leave.
func (w work) finishRemoved(ctx context.Context, d Definition) error {
	for _, gone := range crud.Notes[removed](ctx) {
		if w.WritesOnce || !w.replaces(gone, d) {
			continue
		}
		steps := w.throughSource(ctx, "Counting late points", gone.Definition, gone.finished)
		steps.visit = func(d Definition, step Span) (float64, error) { return w.write(ctx, d, step, nil) }
		if _, err := steps.from(ctx, gone.Definition, d.Since); err != nil {
			return err
		}
	}
	return nil
}

func (w work) replaces(gone removed, d Definition) bool {
	return gone.kind == w.kind && gone.within == w.Within.Value.ValueString() && gone.agreesWith(d)
}

// succeed gives a new Definition the past of the one that it replaces, if that wrote the same windows. It returns the
// function that recognises that one's values.
func (w work) succeed(ctx context.Context, d *Definition) (own func(Cell) bool) {
	var candidates []Definition
	for _, n := range w.neighbours {
		candidates = append(candidates, n.Definition)
	}
	for _, gone := range crud.Notes[removed](ctx) {
		if w.replaces(gone, *d) {
			candidates = append(candidates, gone.Definition)
		}
	}
	for _, old := range candidates {
		if old.agreesWith(*d) && shareNames(old.Rule, d.Rule) {
			d.Earlier = old.Earlier
			d.begin(d.Made)
			d.WrittenSince = sooner(d.WrittenSince, old.WrittenSince)
			return old.wrote(d.Rule)
		}
	}
	return func(Cell) bool { return false }
}

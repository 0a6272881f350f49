package alerting

import (
	"context"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

func planCheck(ctx context.Context, c *influxv2.Client, change *crud.Change[checkModel]) error {
	change.Plan.Drifts = attrs.StringList(nil)
	// A check that was made by hand without a condition may stay so.
	if !change.Config.hasCondition() && (change.Creating || change.Replacing() || change.Prior.hasCondition()) {
		return report.Invalid("thresholds", "or `deadman` is needed: set one of the two")
	}
	if err := refuseFlaws(ctx, change, checkFlaws...); err != nil {
		return err
	}
	if err := planCheckRhythm(ctx, c, change); err != nil {
		return err
	}
	return planTrial(ctx, c, change)
}

// checkFlaws find what the inputs alone show.
var checkFlaws = []func(checkModel) error{flawOfQuery, flawOfThresholds, flawOfDeadman, flawOfCheckMessage}

func flawOfThresholds(m checkModel) error {
	for i, t := range attrs.Structs[thresholdModel](m.Thresholds) {
		if t.Within.ValueBool() && attrs.Given(t.Min) && t.Min.Equal(t.Max) {
			return report.Refuse(CheckNeverFires, "thresholds",
				"has an entry, number %d, whose `min` is its `max`. Neither end matches, so no value is within it: "+
					"move them apart, as 0.5 and 1.5 match the value 1", i+1)
		}
	}
	return nil
}

// flawOfDeadman goes by the server's script: a run reads the last `stale_time`, and gives the level to each series
// whose newest point there is older than `time_since`. So a run must fall between the two.
func flawOfDeadman(m checkModel) error {
	deadman := attrs.Struct[deadmanModel](m.Deadman)
	since, stale := attrs.DurationOf(deadman.TimeSince), attrs.DurationOf(deadman.StaleTime)
	enough := since + attrs.DurationOf(m.Every)
	switch {
	case since == 0 || stale == 0:
		return nil
	case stale <= since:
		return report.Refuse(CheckNeverFires, "deadman",
			"can never fire, as it forgets a series before that counts as silent: "+
				"make `stale_time` at least %q, which is `time_since` and `every` together", duration.Format(enough))
	case stale < enough:
		return report.Refuse(CheckNeverFires, "deadman",
			"can miss a silent series, which it forgets between two runs: "+
				"make `stale_time` at least %q, which is `time_since` and `every` together, or shorten `every`",
			duration.Format(enough))
	}
	return nil
}

// timeless are the aggregates whose result has no `_time`, by which the server joins a check's fields.
var timeless = []string{"count", "integral", "mean", "median", "quantile", "skew", "spread", "stddev", "sum"}

func flawOfQuery(m checkModel) error {
	query := m.Query.ValueString()
	if len(m.Thresholds.Elements()) > 0 && excludesField(query) {
		return report.Refuse(CheckNeverFires, "query",
			"leaves out the one field that it names, to which the server applies `thresholds`: "+
				`select the field with ==, as in r._field == "temperature"`)
	}
	stages := slices.DeleteFunc(flux.PipelineOf(query), func(s flux.Stage) bool { return s.Name == "yield" })
	if len(stages) == 0 || stages[0].Name != "from" {
		return nil
	}
	mayBeRange := func(s flux.Stage) bool { return s.Name == "range" || strings.Contains(s.Name, ".") }
	if !slices.ContainsFunc(stages, mayBeRange) {
		return report.Refuse(CheckNeverFires, "query",
			"has no range, so every run would fail: add |> range(start: -1m) after from. "+
				"The server puts the check's own span in its place")
	}
	last, earlier := stages[len(stages)-1], stages[:len(stages)-1]
	mayGroupByTime := func(s flux.Stage) bool { return !slices.Contains(keepingColumns, s.Name) }
	dropsTime := slices.Contains(timeless, last.Name) && !strings.Contains(last.Source, "exact_selector")
	if dropsTime && !slices.ContainsFunc(earlier, mayGroupByTime) {
		return report.Refuse(CheckNeverFires, "query",
			"ends in %s(), whose result has no time, so every run would fail: "+
				"write aggregateWindow(every: 1m, fn: %[1]s) in its place. The server makes the window the check's own",
			last.Name)
	}
	return nil
}

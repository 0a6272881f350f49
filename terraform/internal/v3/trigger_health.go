package v3

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// The server logs the start of each run, and its end if that is good. It logs a failure only for a request, or under
// the error behaviour "log". Under the others, a failure is a start without an end.

// lastTriggerFailure is a Spec's LastFailure.
func lastTriggerFailure(ctx context.Context, c client, m triggerModel) (string, error) {
	if m.Disabled.ValueBool() {
		return "", nil
	}
	live, err := c.Trigger(ctx, m.Database.ValueString(), m.Name.ValueString())
	if err != nil {
		return "", err
	}
	live = m.completed(live)
	if live.Disabled && live.ErrorBehavior == "disable" {
		return "it is disabled, either by hand or by its `error_behavior` after a failure", nil
	}
	if lacksTable(ctx, c, live) {
		return fmt.Sprintf("its table %q is missing, which makes the server stop the trigger", tableNeededBy(live)), nil
	}
	failure, err := failureInLog(ctx, c, live)
	if failure != "" || err != nil || live.Disabled {
		return failure, err
	}
	return "", checkLogSuffices(ctx, c, live)
}

// completed adds to a trigger what the server does not report.
func (m *triggerModel) completed(live influxv3.Trigger) influxv3.Trigger {
	live.RunAsync, live.ErrorBehavior = m.RunAsync.ValueBool(), m.ErrorBehavior.ValueString()
	return live
}

func kindOf(t influxv3.Trigger) string { return influxv3.EntryPointOf(t.Specification).Kind }

// failsInSilence tells that a failure shows only as a run without an end.
func failsInSilence(ctx context.Context, c client, t influxv3.Trigger) bool {
	const marksDisabledSince = 11
	server, _ := c.Server(ctx) // The trigger has just been read from it.
	stopsUnseen := t.ErrorBehavior == "disable" && server.Minor < marksDisabledSince
	return kindOf(t) != "request" && (stopsUnseen || t.ErrorBehavior == "retry")
}

// failureInLog says why the trigger's last run failed. Its error is inconclusive if the log may mean either.
func failureInLog(ctx context.Context, c client, t influxv3.Trigger) (string, error) {
	logged, err := c.LastError(ctx, t)
	if err != nil || logged.Text == "" && !failsInSilence(ctx, c, t) {
		return "", err
	}
	namesakes, err := c.Namesakes(ctx, t)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(namesakes, isLike(t)); i >= 0 {
		if logged.Text == "" {
			return "", nil
		}
		return "", sharedLog(namesakes[i], fmt.Sprintf("one of them failed at %s (%s)", logged.Time(), logged.Text))
	}
	runs, err := c.Runs(ctx, t)
	if err != nil {
		return "", err
	}
	stands, err := failureStands(ctx, c, t, logged, runs)
	switch {
	case err != nil:
		return "", err
	case stands:
		return logged.Text, nil
	case len(namesakes) > 0 && logged.After(runs.StartBefore):
		return "", sharedLog(namesakes[0], "it has begun only one run since it failed, whose end may be the other's")
	case failsInSilence(ctx, c, t) && runs.Start.After(runs.Finish):
		return silentFailure(ctx, c, t, runs)
	}
	return "", nil
}

// isLike recognises the namesakes whose lines have the same words as a trigger's.
func isLike(t influxv3.Trigger) func(influxv3.Trigger) bool {
	return func(other influxv3.Trigger) bool { return kindOf(other) == kindOf(t) }
}

func sharedLog(namesake influxv3.Trigger, finding string) error {
	return rules.Inconclusive(fmt.Errorf("the server keeps one log for it and the trigger %s, and %s. Give the two "+
		"different names, so that their runs can be told apart", namesake, finding))
}

// failureStands tells whether no later run has made up for a logged failure. A trigger on one table also runs, with no
// points, for each write to another. Such a run is logged like any, so the table must have got a point too.
func failureStands(
	ctx context.Context, c client, t influxv3.Trigger, failure influxv3.LogLine, runs influxv3.Runs,
) (bool, error) {
	if failure.Text == "" {
		return false, nil
	}
	if !runs.SucceededSince(failure) {
		return true, nil
	}
	table, watches := influxv3.WatchedTable(t.Specification)
	if !watches {
		return false, nil
	}
	worked, err := c.HasPointsBetween(ctx, t.Database, table, failure.At(), runs.Finish.At())
	return !worked, err
}

// silentFailure is for a trigger whose last run has no end in the log.
func silentFailure(ctx context.Context, c client, t influxv3.Trigger, runs influxv3.Runs) (string, error) {
	const untold = "The server logs the cause only if `error_behavior` is \"log\""
	if t.ErrorBehavior == "retry" {
		if t.RunAsync || !runs.StartBefore.After(runs.Finish) {
			return "", nil
		}
		return "the server repeats it, and no attempt comes to an end. " + untold, nil
	}
	ended, err := hasEnded(ctx, c, t, runs)
	if !ended {
		return "", err
	}
	return fmt.Sprintf("it began at %s and never finished, so the server has stopped the trigger, although it still "+
		"shows as enabled. %s. Fix the plugin, and set `disabled` for one run to start it again",
		runs.Start.Time(), untold), nil
}

// hasEnded tells a run that has failed from one that takes long, by asking the server's Python what it is running.
func hasEnded(ctx context.Context, c client, t influxv3.Trigger, runs influxv3.Runs) (bool, error) {
	// A run is logged a moment before Python begins it, and again a moment after it has ended.
	const moment = time.Second
	var found inspected
	for range 2 {
		var err error
		found, err = inspection{Path: path.Clean(t.PluginFile), Watch: true}.read(ctx, c)
		if err != nil || found.Running {
			return false, err
		}
		if err := influx.Sleep(ctx, moment/2); err != nil {
			return false, err
		}
		later, err := c.Runs(ctx, t)
		if err != nil || later != runs {
			return false, err
		}
	}
	// In a cluster the run may be another node's.
	nodes, err := c.Nodes(ctx)
	if err == nil && (!found.Seen || len(enginesOf(nodes)) > 1) {
		err = rules.Inconclusive(fmt.Errorf("its run of %s has not finished: either that takes long, or it has failed "+
			"and the server has stopped the trigger", runs.Start.Time()))
	}
	return err == nil, err
}

// checkLogSuffices is for a trigger of which failureInLog has found nothing. It fails if the log could hide a failure.
func checkLogSuffices(ctx context.Context, c client, t influxv3.Trigger) error {
	// A request tells its caller of a failure, and may rightly not have come for long.
	if kindOf(t) == "request" {
		return nil
	}
	full, err := c.LogIsFull(ctx, t.Database)
	if err != nil {
		return err
	}
	if full {
		runs, err := c.Runs(ctx, t)
		if err != nil {
			return err
		}
		if runs.Start.Text == "" {
			return rules.Inconclusive(errors.New("the server keeps only the last 10,000 lines of all triggers, " +
				"and none of them is this one's"))
		}
	}
	if !failsInSilence(ctx, c, t) {
		return nil
	}
	return checkOverlaps(ctx, c, t)
}

// checkOverlaps is for a trigger that fails in silence. An overlapping run, or a namesake's, may hide that.
func checkOverlaps(ctx context.Context, c client, t influxv3.Trigger) error {
	const finding = "a run has not finished, which is all that the server tells of a failure with this `error_behavior`"
	namesakes, err := c.Namesakes(ctx, t)
	if err != nil || len(namesakes) == 0 && !t.RunAsync {
		return err
	}
	finished, err := c.AllRunsFinished(ctx, t)
	switch {
	case err != nil || finished:
		return rules.Inconclusive(err)
	case len(namesakes) > 0:
		return sharedLog(namesakes[0], finding)
	}
	return rules.Inconclusive(errors.New("its runs may overlap, and " + finding))
}

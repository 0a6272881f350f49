package downsampling

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// Refresh is Show for the Spec's Read. It also compares the target with the source.
func (j Job) Refresh(ctx context.Context, d Definition, drifts []string) error {
	covered := j.Model.coveredAfter(d)
	j.Model.Show(d, drifts)
	j.Model.showCovered(covered)
	// A read that only serves another decision need not look at any point.
	if influx.NeedsFresh(ctx) {
		return nil
	}
	w, err := j.open(ctx)
	if _, missing := errors.AsType[missingError](err); err != nil && !missing {
		return err
	}
	if err == nil {
		err = j.checkRoom(d.Rule, w.source.Retention, w.target.Retention)
	}
	if err != nil {
		report.Warn(ctx, "downsampling-cannot-work", "This downsampling cannot work as it is",
			"%s.", err)
		return nil
	}
	if w.room() != d.Room {
		j.Model.addDrift("the retention of the source or the target has changed")
	}
	err = w.inspect(crud.Interruptible(ctx), d, covered)
	// Credentials that may only read the configuration, as a pull request's do, must still get their plan.
	if failure, refused := influx.HasStatus(
		err,
		http.StatusUnauthorized,
		http.StatusForbidden,
		http.StatusNotFound,
	); refused {
		report.Warn(ctx, "target-not-compared", "The target was not compared with the source",
			"Missing windows would go unnoticed, since the provider's credentials may not read the points of both "+
				"the source and the target: %s.", failure)
		return nil
	}
	// A plugin that is missing shows as drift already.
	if err != nil && !errors.Is(err, ErrUnprepared) {
		return fmt.Errorf("comparing the target with the source: %s", err.Error())
	}
	return nil
}

func (w work) inspect(ctx context.Context, d Definition, covered Span) error {
	since, err := w.withoutLost(ctx, d, covered)
	if err != nil {
		return err
	}
	due := w.due(d)
	missing, err := w.newestGap(ctx, d, Span{d.owedSince(), due}, covered.Stop)
	// After a restart the schedule takes its time on purpose.
	if missing != nil && !missing.Start.Before(d.Since) && w.awaitsClients(ctx, d, 2*d.Interval()+slack) {
		due = d.Since
		missing, err = w.newestGap(ctx, d, Span{d.owedSince(), due}, covered.Stop)
	}
	if err != nil {
		return err
	}
	w.warnOfLeftOut(ctx)
	if missing != nil {
		w.Model.addDrift(gapPrefix + missing.String())
		since = later(since, missing.Stop)
	}
	w.Model.showCovered(Span{since, later(since, later(covered.Stop, due))})
	return nil
}

// gapPrefix starts the drift of a missing window.
const gapPrefix = "a window is missing: "

func (m *Model) addDrift(drift string) {
	m.Drifts = attrs.StringList(slices.Concat(attrs.Strings(m.Drifts), []string{drift}))
}

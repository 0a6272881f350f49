package v3

import (
	"context"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// keptHistory is a database that is planned to keep points.
type keptHistory struct {
	database  string
	retention time.Duration
	// interval is the time between a table's points, or zero if they may come all the time.
	interval time.Duration
}

// warnOfShortHistory says, once in a run, that Core does not answer for all that a database keeps. No plan knows of
// those that follow it, so the flags that it names suffice for any database.
func warnOfShortHistory(ctx context.Context, c client, resource string, kept keptHistory) {
	history, err := c.History(ctx)
	if err != nil {
		return // The credentials may not exist yet, and the apply plans again.
	}
	bounds := kept.shortfalls(history)
	if len(bounds) == 0 || !isFirstToSay(ctx, "short history", resource) {
		return
	}
	keeps := "forever"
	if kept.retention != duration.Forever {
		keeps = "for " + duration.Format(kept.retention)
	}
	server := "this server"
	if !history.Told {
		server = "unless its flags were changed, this server"
	}
	report.Warn(ctx, "history-out-of-reach", "InfluxDB 3 Core cannot query all the points that it will keep",
		"The database %q keeps points %s, but %s %s. The points themselves stay on disk. To query up to ten years of "+
			"any database, start the server with %s, or use Enterprise. With these flags, starts and long queries "+
			"take more time and memory as the data grows.",
		kept.database, keeps, server, strings.Join(bounds, ", and "), strings.Join(history.FlagsToRaise(), " "))
}

// shortfalls has a clause for each bound that is below the retention.
func (k keptHistory) shortfalls(history influxv3.History) (bounds []string) {
	covered := k.retention
	if duration.Shortens(covered, influxv3.LongHistory) {
		covered = influxv3.LongHistory
	}
	if reach := history.OneQuery(k.interval); reach < covered {
		bounds = append(bounds, "refuses a query that spans more than about "+duration.Roughly(reach)+" of a table")
	}
	if reach := history.Lookback(); reach < covered.Truncate(history.FileSpan) {
		bounds = append(bounds, "after a restart may show only what was written in about the last "+duration.Roughly(reach))
	}
	return bounds
}

package influxv3

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// The server keeps one log for all triggers, by their names alone, whatever the database.
const logTable = "system.processing_engine_logs"

// LogLine is a row of the log. The zero value stands for none.
type LogLine struct {
	// EventTime is called Stamp from 3.11.
	EventTime string `json:"event_time"`
	Stamp     string `json:"time"`
	Level     string `json:"log_level"`
	Text      string `json:"log_text"`
}

// At is the line's time. The server gives UTC without saying so.
func (l LogLine) At() time.Time {
	at, _ := time.Parse(time.RFC3339, strings.TrimSuffix(cmp.Or(l.EventTime, l.Stamp), "Z")+"Z") // No line is zero.
	return at
}

// Time is in RFC 3339 form, in whole seconds.
func (l LogLine) Time() string { return l.At().Format(time.RFC3339) }

// After tells whether the line is there, and is later than another or that one is missing.
func (l LogLine) After(other LogLine) bool { return l.At().After(other.At()) }

// logFilter selects the lines of a trigger's name that start with one of the prefixes.
func logFilter(t Trigger, prefixes []string) (where string, parameters map[string]string) {
	parameters = map[string]string{"a": t.Name}
	conditions := make([]string, len(prefixes))
	for i, prefix := range prefixes {
		name := string(rune('b' + i))
		parameters[name] = prefix
		conditions[i] = "starts_with(log_text, $" + name + ")"
	}
	return " WHERE trigger_name = $a AND (" + strings.Join(conditions, " OR ") + ")", parameters
}

// lastLines are the latest of a logFilter, newest first, filled up with zero values.
func (c *Client) lastLines(ctx context.Context, t Trigger, count int, prefixes ...string) ([]LogLine, error) {
	const (
		during = " AND time >= to_timestamp_nanos(%d) AND time < to_timestamp_nanos(%d)"
		// longestLog is well beyond the retention of the server's own database.
		longestLog = 32 * duration.Day
	)
	var lines []LogLine
	where, parameters := logFilter(t, prefixes)
	ask := func(where string) (enough bool, err error) {
		sql := fmt.Sprintf("SELECT * FROM %s%s ORDER BY event_time DESC LIMIT %d", logTable, where, count)
		rows, err := query[LogLine](ctx, c, t.Database, sql, parameters)
		lines = append(lines, rows...)
		return len(lines) >= count, err
	}
	_, err := ask(where)
	// From 3.11 the log is stored like any table, and a few days of it are too many files for one query.
	if exceedsFileLimit(err) {
		now := time.Now()
		err = inParts(now.Add(-longestLog), now.Add(time.Hour), func(from, until time.Time) (bool, error) {
			return ask(where + fmt.Sprintf(during, from.UnixNano(), until.UnixNano()))
		})
	}
	// A stored log does not exist before its first line.
	if says(err, unknownTable) {
		err = nil
	}
	return append(lines, make([]LogLine, count)...)[:count], err
}

// LastLogged is the latest line of the trigger's name that starts with one of the prefixes.
func (c *Client) LastLogged(ctx context.Context, t Trigger, prefixes ...string) (LogLine, error) {
	lines, err := c.lastLines(ctx, t, 1, prefixes...)
	return lines[0], err
}

// FailurePrefixes start the lines in which the server tells that a run of this kind of trigger has failed.
func FailurePrefixes(t Trigger) []string {
	return runWords[EntryPointOf(t.Specification).Kind].failures
}

// LastError is the server's latest line about a failed run of the trigger's name and kind, without its arguments.
func (c *Client) LastError(ctx context.Context, t Trigger) (LogLine, error) {
	line, err := c.LastLogged(ctx, t, FailurePrefixes(t)...)
	line.Text = influx.Redact(line.Text, slices.Collect(maps.Values(t.Arguments)))
	return line, err
}

// Runs are the latest starts of a trigger's name and kind, and the latest good end of its name.
type Runs struct{ Start, StartBefore, Finish LogLine }

// Runs reads the end first, so that a run in between counts as unfinished, and not as a success.
func (c *Client) Runs(ctx context.Context, t Trigger) (Runs, error) {
	finish, err := c.LastLogged(ctx, t, runFinished)
	if err != nil {
		return Runs{}, err
	}
	starts, err := c.lastLines(ctx, t, 2, runWords[EntryPointOf(t.Specification).Kind].start)
	return Runs{Start: starts[0], StartBefore: starts[1], Finish: finish}, err
}

// SucceededSince tells whether a run that began after a line has come to a good end.
func (r Runs) SucceededSince(line LogLine) bool {
	return r.Start.After(line) && r.Finish.After(r.Start) || r.StartBefore.After(line) && r.Finish.After(r.StartBefore)
}

func (c *Client) countLines(ctx context.Context, database, where string, parameters map[string]string) (int64, error) {
	sql := "SELECT count(*) AS n FROM " + logTable + where
	row, err := first(query[struct{ N int64 }](ctx, c, database, sql, parameters))
	return row.N, err
}

// AllRunsFinished tells whether the log has a good end for each start of the trigger's name.
func (c *Client) AllRunsFinished(ctx context.Context, t Trigger) (bool, error) {
	count := func(prefix string) (int64, error) {
		where, parameters := logFilter(t, []string{prefix})
		return c.countLines(ctx, t.Database, where, parameters)
	}
	finished, err := count(runFinished)
	if err != nil {
		return false, err
	}
	started, err := count(runStarted)
	return started <= finished, err
}

// LogIsFull tells whether the server has begun to drop lines, as it does before 3.11.
func (c *Client) LogIsFull(ctx context.Context, database string) (bool, error) {
	const capacity, storedSince = 10_000, 11
	server, err := c.Server(ctx)
	if err != nil || server.Minor >= storedSince {
		return false, err
	}
	lines, err := c.countLines(ctx, database, "", nil)
	return lines >= capacity, err
}

// Namesakes are the triggers of other databases that share the trigger's log, without their arguments.
func (c *Client) Namesakes(ctx context.Context, t Trigger) ([]Trigger, error) {
	all, err := c.AllTriggers(ctx)
	isOther := func(other Trigger) bool { return other.Name != t.Name || other.Database == t.Database }
	return slices.DeleteFunc(all, isOther), err
}

// HasPointsBetween tells whether a table has a point that is stamped between two times. Too many files count as one.
func (c *Client) HasPointsBetween(ctx context.Context, database, table string, after, before time.Time) (bool, error) {
	span, err := c.spanBetween(ctx, database, table, after.UnixNano(), before.UnixNano())
	if exceedsFileLimit(err) {
		return true, nil
	}
	if namesUnknown(err) {
		return false, nil
	}
	return !span.Empty(), err
}

package influxv3

import (
	"context"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// TableSpan finds the oldest and the newest of a table's points before a time.
func (c *Client) TableSpan(ctx context.Context, database, table string, before time.Time) (influx.Span, error) {
	span, err := c.spanBetween(ctx, database, table, math.MinInt64, before.UnixNano())
	if !exceedsFileLimit(err) {
		return span, err
	}
	// No query may read a long history, but its files say what they cover. Only what is newer than all of them is read.
	const ofFiles = "SELECT min(min_time) AS oldest, max(max_time) AS newest FROM system.parquet_files WHERE table_name = $name AND min_time < %d"
	if span, err = c.selectSpan(ctx, database, fmt.Sprintf(ofFiles, before.UnixNano()), map[string]string{"name": table}); err != nil {
		return span, err
	}
	if !span.Last.Before(before) {
		return influx.Span{First: span.First, Last: before}, nil
	}
	recent, err := c.spanBetween(ctx, database, table, span.Last.UnixNano(), before.UnixNano())
	return span.With(recent.Last), err
}

func (c *Client) spanBetween(ctx context.Context, database, table string, after, before int64) (influx.Span, error) {
	sql := fmt.Sprintf("SELECT CAST(min(time) AS BIGINT) AS oldest, CAST(max(time) AS BIGINT) AS newest FROM %s WHERE time < to_timestamp_nanos(%d)", quote(table), before)
	if after != math.MinInt64 {
		sql += fmt.Sprintf(" AND time > to_timestamp_nanos(%d)", after)
	}
	return c.selectSpan(ctx, database, sql, nil)
}

func (c *Client) selectSpan(ctx context.Context, database, sql string, parameters map[string]string) (influx.Span, error) {
	rows, err := query[struct{ Oldest, Newest *int64 }](ctx, c, database, sql, parameters)
	if len(rows) == 0 || rows[0].Oldest == nil || rows[0].Newest == nil {
		return influx.Span{}, err
	}
	return influx.Span{First: time.Unix(0, *rows[0].Oldest), Last: time.Unix(0, *rows[0].Newest)}, err
}

// Newest is the time of the newest point from start until before stop, or a later time in that range. It looks first
// at the last stretch, where one row is answer enough, and reads no more than one query may.
func (c *Client) Newest(ctx context.Context, database string, tables []string, start, stop time.Time, stretch time.Duration) (newest time.Time, found bool, err error) {
	const probe = "SELECT 1 AS present FROM %s WHERE time < to_timestamp_nanos(%d) AND time > to_timestamp_nanos(%d) LIMIT 1"
	end := stop.Add(-1)
	for _, table := range tables {
		rows, err := query[struct{}](ctx, c, database, fmt.Sprintf(probe, quote(table), stop.UnixNano(), end.Add(-stretch).UnixNano()), nil)
		if len(rows) > 0 || exceedsFileLimit(err) {
			return end, true, nil
		} else if err != nil {
			return newest, false, err
		}
	}
	var all influx.Span
	for _, table := range tables {
		switch span, err := c.spanBetween(ctx, database, table, start.UnixNano()-1, stop.UnixNano()); {
		case exceedsFileLimit(err):
			return end, true, nil
		case err != nil:
			return newest, false, err
		case !span.Empty():
			all = all.With(span.Last)
		}
	}
	return all.Last, !all.Empty(), nil
}

func exceedsFileLimit(err error) bool {
	return err != nil && strings.Contains(err.Error(), "exceed file limit")
}

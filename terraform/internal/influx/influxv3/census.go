package influxv3

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// A Census looks for the points in the tables of one database, those that no query shows included: the ones past their
// retention, which a longer one brings back until they are purged, and the ones that Core's last start did not load.
// It serves one decision, and asks once what its tables share.
type Census struct {
	client   *Client
	database string

	retention      func() (time.Duration, error)
	metrics        func() metrics
	loadedAll      func() error
	showsAllWrites func() (bool, error)
}

// Census makes no request. The context is that of the shared ones.
func (c *Client) Census(ctx context.Context, database string) *Census {
	s := &Census{client: c, database: database}
	s.retention = sync.OnceValues(func() (time.Duration, error) {
		d, err := c.Database(ctx, database)
		return d.Retention(), err
	})
	s.metrics = sync.OnceValue(func() metrics { return c.metrics(ctx) })
	s.loadedAll = sync.OnceValue(func() error { return c.checkLoaded(ctx, s.metrics()) })
	s.showsAllWrites = sync.OnceValues(func() (bool, error) { return s.countWrites(ctx) })
	return s
}

// HoldsPoints returns an error if a table looks empty, and may not be.
func (s *Census) HoldsPoints(ctx context.Context, table string) (bool, error) {
	sql := fmt.Sprintf("SELECT 1 AS found FROM %s LIMIT 1", quote(table))
	rows, err := query[struct{}](ctx, s.client, s.database, sql, nil)
	// A table with very many files cannot be queried at all, whatever the limit.
	if len(rows) > 0 || exceedsFileLimit(err) {
		return true, nil
	}
	if err != nil && !namesUnknown(err) {
		return false, err
	}
	hidden, doubt := s.hidden(ctx, table, err)
	return !hidden.Empty(), doubt
}

// Span finds the oldest and the newest of a table's points before a time. Where that is in the future, and no query
// shows any, it answers for the hidden ones.
func (s *Census) Span(ctx context.Context, table string, before time.Time) (influx.Span, error) {
	span, err := s.client.tableSpan(ctx, s.database, table, before)
	if err != nil || !span.Empty() || before.Before(time.Now()) {
		return span, err
	}
	return s.hidden(ctx, table, nil)
}

// hidden is for a table in which a query has found nothing, or has failed. Unless it finds points, or can rule them
// out, it returns an error.
func (s *Census) hidden(ctx context.Context, table string, failure error) (influx.Span, error) {
	t, err := s.client.Table(ctx, s.database, table)
	switch {
	case errors.Is(err, influx.ErrNotFound):
		return influx.Span{}, nil
	case err != nil:
		return influx.Span{}, err
	case len(t.Fields) == 0:
		// Each point has a field, and no column ever goes.
		return influx.Span{}, nil
	case failure != nil:
		return influx.Span{}, failure
	}
	retention, err := s.retention()
	if t.Retention != nil {
		retention = *t.Retention
	}
	if err != nil {
		return influx.Span{}, err
	}
	if retention != duration.Forever {
		expired, err := s.expired(ctx, table, retention)
		if err != nil || !expired.Empty() {
			return expired, err
		}
	}
	if doubt := s.loadedAll(); doubt != nil {
		return influx.Span{}, fmt.Errorf("no points show, but %w", doubt)
	}
	return influx.Span{}, nil
}

// expired finds the points that are in files. Nothing shows those that are still in the server's memory.
func (s *Census) expired(ctx context.Context, table string, retention time.Duration) (influx.Span, error) {
	span, err := s.client.spanOfFiles(ctx, s.database, table, time.Unix(0, math.MaxInt64))
	// Enterprise's newer storage engine has no such files.
	if err != nil && !namesUnknown(err) || !span.Empty() {
		return span, err
	}
	showsAll, err := s.showsAllWrites()
	if err != nil || showsAll {
		return span, err
	}
	return span, fmt.Errorf("the table %q shows no points, but the server hides any that are older than %s "+
		"until it purges them. To show those, set `retention` to forever for one run", table, duration.Format(retention))
}

// countWrites tells whether queries show all that was ever written to the database. That can be known only of a single
// node that started with no points stored.
func (s *Census) countWrites(ctx context.Context) (bool, error) {
	// Counting more could take long, and so many are seldom all different.
	const mostLines = 100_000
	written, told := s.metrics().linesWritten(s.database)
	if !told || !s.metrics().startedEmpty() || written > mostLines {
		return false, nil
	}
	nodes, err := s.client.Nodes(ctx)
	if err != nil || len(nodes) > 1 {
		return false, err
	}
	tables, err := s.client.TableNames(ctx, s.database)
	var shown int64
	for _, table := range tables {
		sql := "SELECT count(*) AS n FROM " + quote(table)
		count, err := first(query[struct{ N int64 }](ctx, s.client, s.database, sql, nil))
		if err != nil {
			return false, err
		}
		shown += count.N
	}
	// Points that came meanwhile must not stand in for hidden ones.
	written, told = s.client.metrics(ctx).linesWritten(s.database)
	return told && shown == written, err
}

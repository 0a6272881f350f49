package influxv1

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Freshness is how old an answer may be. The server can only list whole collections, so without some allowance a
// refresh would list a collection once for each of its members.
type Freshness time.Duration

const (
	// Current is for decisions: the server is asked after the call begins.
	Current Freshness = 0
	// Recent is for refreshes. It never predates a write of this client, and never declares an object gone.
	Recent = Freshness(5 * time.Second)
)

type listings struct {
	byStatement sync.Map
	lastWrite   atomic.Pointer[time.Time]
}

func (l *listings) invalidate() { l.lastWrite.Store(new(time.Now())) }

// listing is the latest answer to one SHOW statement, whose rows decode into T by their column names.
type listing[T any] struct {
	mutex sync.Mutex
	asked time.Time
	rows  []T
	err   error
}

// showSince returns an answer that was asked for after the given time. Callers that wait together share one request,
// and its rows, which they must not change.
func showSince[T any](ctx context.Context, c *Client, statement string, since time.Time) ([]T, error) {
	l := entry[listing[T]](&c.listings.byStatement, statement)
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if !l.asked.After(since) {
		l.asked, l.rows = time.Now(), nil
		var all []series
		if all, l.err = c.query(ctx, queryRequest(statement)); l.err == nil {
			l.rows, l.err = decodeRows[T](all)
		}
	}
	return l.rows, l.err
}

func show[T any](ctx context.Context, c *Client, statement string) ([]T, error) {
	return showSince[T](ctx, c, statement, time.Now())
}

// find returns influx.ErrNotFound if no row matches. The statement must be one that the server refuses, rather than
// filters, for a user who may not see everything.
func find[T any](ctx context.Context, c *Client, statement string, freshness Freshness, matches func(T) bool) (found T, err error) {
	if influx.NeedsFresh(ctx) {
		freshness = Current
	}
	now := time.Now()
	oldest := now.Add(-time.Duration(freshness))
	if wrote := c.listings.lastWrite.Load(); wrote != nil && wrote.After(oldest) {
		oldest = *wrote
	}
	for _, since := range []time.Time{oldest, now} {
		var rows []T
		rows, err = showSince[T](ctx, c, statement, since)
		if at := slices.IndexFunc(rows, matches); at >= 0 {
			return rows[at], nil
		}
	}
	if err == nil {
		err = influx.ErrNotFound
	}
	return found, err
}

// decodeRows goes by column names, since 1.12 inserts columns. The name and tags of a row's series become the columns "series" and "tags".
func decodeRows[T any](all []series) ([]T, error) {
	var objects []map[string]any
	for _, s := range all {
		for _, values := range s.Values {
			object := map[string]any{"series": s.Name, "tags": s.Tags}
			for i, value := range values[:min(len(values), len(s.Columns))] {
				object[s.Columns[i]] = value
			}
			objects = append(objects, object)
		}
	}
	var rows []T
	text, err := json.Marshal(objects)
	if err == nil {
		err = json.Unmarshal(text, &rows)
	}
	if err != nil {
		return nil, fmt.Errorf("the server's listing has an unexpected form: %w", err)
	}
	return rows, nil
}

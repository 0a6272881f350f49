package influx

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Freshness is how old an answer may be. Where the server can only list a whole collection, a refresh without some
// allowance would list it once for each of its members.
type Freshness time.Duration

const (
	// Current is for decisions: the server is asked after the call begins.
	Current Freshness = 0
	// Recent is for refreshes. It never predates the run or a write of the client, and never declares an object gone.
	Recent = Freshness(5 * time.Second)
)

type runKey struct{}

// InRun keeps apart the listings of runs that use one client. The run is any comparable value.
func InRun(ctx context.Context, run any) context.Context {
	return context.WithValue(ctx, runKey{}, run)
}

// Listings are a client's latest answers. The zero value is ready.
type Listings struct {
	answers   sync.Map
	lastWrite atomic.Pointer[time.Time]
}

// Invalidate is called after each write.
func (l *Listings) Invalidate() { l.lastWrite.Store(new(time.Now())) }

// Listing is one question, whose answer is shared by all who give the same name. They must not change its rows.
type Listing[T any] struct {
	Among *Listings
	Name  string
	Ask   func(context.Context) ([]T, error)
}

type answer[T any] struct {
	mutex sync.Mutex
	asked time.Time
	rows  []T
	err   error
}

// since returns an answer that was asked for after the given time. Callers that wait together share one request.
func (l Listing[T]) since(ctx context.Context, oldest time.Time) ([]T, error) {
	stored, _ := l.Among.answers.LoadOrStore([2]any{ctx.Value(runKey{}), l.Name}, new(answer[T]))
	a := stored.(*answer[T]) // Each name always holds the same type.
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if !a.asked.After(oldest) {
		a.asked = time.Now()
		a.rows, a.err = l.Ask(ctx)
	}
	return a.rows, a.err
}

// Rows returns a current answer.
func (l Listing[T]) Rows(ctx context.Context) ([]T, error) { return l.since(ctx, time.Now()) }

// Lately returns a Recent answer, for rows that only inform.
func (l Listing[T]) Lately(ctx context.Context) ([]T, error) {
	return l.since(ctx, time.Now().Add(-time.Duration(Recent)))
}

// Find returns ErrNotFound if no row of a current answer matches.
func (l Listing[T]) Find(ctx context.Context, freshness Freshness, matches func(T) bool) (T, error) {
	row, found, err := l.search(ctx, freshness, matches)
	if err == nil && !found {
		err = ErrNotFound
	}
	return row, err
}

// Has is Find for callers who must tell a missing row from a missing collection.
func (l Listing[T]) Has(ctx context.Context, freshness Freshness, matches func(T) bool) (bool, error) {
	_, found, err := l.search(ctx, freshness, matches)
	return found, err
}

func (l Listing[T]) search(ctx context.Context, freshness Freshness, matches func(T) bool) (row T, found bool, err error) {
	if NeedsFresh(ctx) {
		freshness = Current
	}
	now := time.Now()
	oldest := now.Add(-time.Duration(freshness))
	if wrote := l.Among.lastWrite.Load(); wrote != nil && wrote.After(oldest) {
		oldest = *wrote
	}
	for _, since := range []time.Time{oldest, now} {
		var rows []T
		rows, err = l.since(ctx, since)
		if at := slices.IndexFunc(rows, matches); at >= 0 {
			return rows[at], true, nil
		}
	}
	return row, false, err
}

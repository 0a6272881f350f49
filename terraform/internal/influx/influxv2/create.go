package influxv2

import (
	"context"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Creation is a new object, and how to recognise it if the server's reply is lost or names a conflict.
type Creation[T Object] struct {
	Body any
	// Among filters the listing that would hold the object.
	Among url.Values
	// Same recognises the object: by name where names are unique, otherwise by everything in Body.
	Same func(T) bool
	// Spoiled, if set, recognises an object that is useless without the lost reply. It is deleted and made again.
	Spoiled func(T) bool
}

// creations keeps one create from claiming another's object. Sending holds the lock shared; looking for a lost object
// holds it alone, so every object that was answered for is in made by then.
type creations struct {
	sync.RWMutex
	made sync.Map
}

// Create makes the object with one request. It returns *influx.ExistsError if the name is taken.
func (c Collection[T]) Create(ctx context.Context, creation Creation[T]) (T, error) {
	var object T
	ledger := &c.client.creations
	send := func() (err error) {
		ledger.RLock()
		defer ledger.RUnlock()
		if object, err = c.callForObject(ctx, influx.Request{Method: http.MethodPost, Path: c.path, JSON: creation.Body}); err == nil {
			ledger.made.Store(object.meta().ID, true)
		}
		return err
	}
	landed := func(sentAt time.Time) (found bool, err error) {
		ledger.Lock()
		defer ledger.Unlock()
		if object, found, err = c.claim(ctx, creation, sentAt); found && creation.Spoiled != nil && creation.Spoiled(object) {
			return false, c.Delete(ctx, object.meta().ID)
		}
		return found, err
	}
	err := c.client.transport.CreateOnce(ctx, send, landed)
	if isConflict(err) {
		others, _ := c.named(ctx, creation.Among) // Without the listing, the server's own message still stands.
		for _, other := range others {
			if creation.Same(other) {
				return object, &influx.ExistsError{ID: other.meta().ID}
			}
		}
	}
	return object, err
}

// claim finds a matching object that is younger than the request and that no other create has answered for.
func (c Collection[T]) claim(ctx context.Context, creation Creation[T], sentAt time.Time) (object T, found bool, err error) {
	earliest, err := c.client.onServerClock(ctx, sentAt)
	if err != nil {
		return object, false, err
	}
	candidates, err := c.named(ctx, creation.Among)
	for _, candidate := range candidates {
		if !creation.Same(candidate) || candidate.meta().born().Before(earliest.Truncate(time.Millisecond)) {
			continue
		}
		if _, taken := c.client.creations.made.LoadOrStore(candidate.meta().ID, true); !taken {
			return candidate, true, nil
		}
	}
	return object, false, err
}

// isConflict covers the kinds that report a duplicate as a 500 too.
func isConflict(err error) bool {
	failure, ok := influx.HasStatus(err, http.StatusUnprocessableEntity, http.StatusConflict, http.StatusInternalServerError, http.StatusBadRequest)
	return ok && (failure.Code == "conflict" || strings.Contains(failure.Message, "already exists") || strings.Contains(failure.Message, "UNIQUE constraint"))
}

// born is when the server made the object. Most kinds have no createdAt or round it, but their IDs start with the
// milliseconds since 9 April 2017. Organizations and buckets have random IDs and an exact createdAt.
func (m Meta) born() time.Time {
	const epochMilliseconds, lowBits = 1491696000000, 22
	id, _ := strconv.ParseUint(m.ID, 16, 64)
	fromID := time.UnixMilli(int64(id>>lowBits) + epochMilliseconds) //nolint:gosec // 42 bits remain.
	if m.CreatedAt.IsZero() || fromID.Sub(m.CreatedAt).Abs() < 2*time.Second {
		return fromID
	}
	return m.CreatedAt
}

// onServerClock converts a moment of our clock to the server's, which may differ by any amount.
func (c *Client) onServerClock(ctx context.Context, moment time.Time) (time.Time, error) {
	reply, err := c.transport.Do(ctx, influx.Request{Method: http.MethodGet, Path: "/ready"})
	answered := time.Now()
	if failure, ok := influx.HasStatus(err, http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden); ok {
		reply, err = &failure.Reply, nil
	}
	if err != nil {
		return moment, err
	}
	var ready struct {
		Started time.Time
		Up      string
	}
	_ = reply.Decode(&ready) // Cloud has no such page, which leaves the Date header.
	if up, err := time.ParseDuration(ready.Up); err == nil {
		// The reading is a little old when it arrives. If the clocks agree that closely, ours is the better one.
		if skew := ready.Started.Add(up).Sub(answered); skew > 0 || -skew > reply.Took {
			return moment.Add(skew), nil
		}
	} else if date, err := http.ParseTime(reply.Header.Get("Date")); err == nil && date.Sub(answered).Abs() > time.Second+reply.Took {
		return moment.Add(date.Sub(answered)), nil
	}
	return moment, nil
}

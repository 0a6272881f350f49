package influxv2

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// born is when the server made the object. Most kinds have no createdAt or round it, but their IDs start with the
// milliseconds since 9 April 2017. Organizations and buckets have random IDs and an exact createdAt.
func (m Meta) born() time.Time {
	const epochMilliseconds, lowBits = 1491696000000, 22
	id, _ := strconv.ParseUint(m.ID, 16, 64)
	fromID := time.UnixMilli(int64(id>>lowBits) + epochMilliseconds) // 42 bits remain.
	if m.CreatedAt.IsZero() || fromID.Sub(m.CreatedAt).Abs() < 2*time.Second {
		return fromID
	}
	return m.CreatedAt
}

// clockSkew is how far the server's clock is ahead of ours, which may be any amount. Each reading bounds it from both
// sides; readings in whole seconds become exact enough once they have seen a second turn.
func (c *Client) clockSkew(ctx context.Context) (time.Duration, error) {
	const mostReadings, pause, exactEnough = 12, 100 * time.Millisecond, 200 * time.Millisecond
	least, most := time.Duration(math.MinInt64), time.Duration(math.MaxInt64)
	for range mostReadings {
		asked := time.Now()
		reading, resolution, err := c.readClock(ctx)
		if err != nil || reading.IsZero() {
			return 0, err
		}
		least, most = max(least, time.Until(reading)), min(most, reading.Add(resolution).Sub(asked))
		if most-least <= exactEnough || influx.Sleep(ctx, pause) != nil {
			break
		}
	}
	if least <= 0 && most >= 0 {
		// Clocks that may agree usually do.
		return 0, nil
	}
	return least, nil
}

// readClock returns the zero time if the server does not tell.
func (c *Client) readClock(ctx context.Context) (reading time.Time, resolution time.Duration, err error) {
	reply, err := c.transport.Do(ctx, influx.Request{Method: http.MethodGet, Path: "/ready"})
	// Cloud has no such page, and a gateway may keep it to itself. That leaves the Date header.
	if failure, ok := errors.AsType[*influx.StatusError](err); ok && failure.Status < http.StatusTooManyRequests {
		reply, err = &failure.Reply, nil
	}
	if err != nil {
		return reading, 0, err
	}
	var ready struct {
		Started time.Time
		Up      string
	}
	_ = reply.Decode(&ready)
	if up, err := time.ParseDuration(ready.Up); err == nil {
		return ready.Started.Add(up), 0, nil
	}
	reading, _ = http.ParseTime(reply.Header.Get("Date"))
	return reading, time.Second, nil
}

// Started is when the server last started, or zero if it does not tell.
func (c *Client) Started(ctx context.Context) time.Time {
	var ready struct{ Started time.Time }
	if reply, err := c.transport.Do(ctx, influx.Request{Method: http.MethodGet, Path: "/ready", Once: true}); err == nil {
		_ = reply.Decode(&ready)
	}
	return ready.Started
}

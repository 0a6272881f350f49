package influxv2

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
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
// holds it alone, so every object that was answered for is in made by then. Objects of two kinds can have one ID.
type creations struct {
	sync.RWMutex
	made sync.Map
}

// Create makes the object with one request. It returns *influx.ExistsError if the name is taken.
func (c Collection[T]) Create(ctx context.Context, creation Creation[T]) (T, error) {
	if matchedByName(c.path) {
		c.client.names.RLock()
		defer c.client.names.RUnlock()
	}
	attempt := &creating[T]{Collection: c, Creation: creation}
	err := c.client.transport.CreateOnce(ctx, attempt.send, func(sentAt time.Time) (bool, error) { return attempt.landed(ctx, sentAt) })
	switch {
	case err == nil && attempt.answered && !attempt.lostAt.IsZero():
		err = attempt.removeLateTwins(ctx)
	case isConflict(err):
		err = attempt.nameConflict(ctx, err)
	}
	return attempt.object, err
}

// creating is one Create in progress.
type creating[T Object] struct {
	Collection[T]
	Creation[T]
	object T
	// answered tells that the object came from a reply, not from a listing.
	answered bool
	// lostAt is when the first request was sent, if any reply was lost. earliest is that moment on the server's clock.
	lostAt, earliest time.Time
}

func (c *creating[T]) send(ctx context.Context) error {
	err := c.post(ctx)
	if isConflict(err) && !c.lostAt.IsZero() {
		// The name may have been taken by the earlier request, landing late.
		if found, _ := c.landed(ctx, c.lostAt); found {
			return nil
		}
	}
	return err
}

func (c *creating[T]) post(ctx context.Context) (err error) {
	ledger := &c.client.creations
	ledger.RLock()
	defer ledger.RUnlock()
	c.object, err = c.callForObject(ctx, influx.Request{Method: http.MethodPost, Path: c.path, Query: c.query, JSON: c.Body})
	c.answered = err == nil
	if c.answered {
		ledger.made.Store(c.path+c.object.meta().ID, true)
	}
	return err
}

func (c *creating[T]) landed(ctx context.Context, sentAt time.Time) (found bool, err error) {
	c.lostAt = sentAt
	c.object, found, err = c.claim(ctx)
	if found && c.Spoiled != nil && c.Spoiled(c.object) {
		return false, c.remove(ctx, c.object)
	}
	return found, err
}

// removeLateTwins covers a request that a gateway gave up on, and that the server finished only after the look.
func (c *creating[T]) removeLateTwins(ctx context.Context) error {
	for {
		twin, found, _ := c.claim(ctx) // A failed look is no reason to give up the object that is in hand.
		if !found {
			return nil
		}
		if err := c.remove(ctx, twin); err != nil {
			return fmt.Errorf("the object was created twice, so import the one with the ID %s and delete the other: "+
				"%w", c.object.meta().ID, err)
		}
	}
}

func (c *creating[T]) remove(ctx context.Context, object T) error {
	if err := c.Delete(ctx, object.meta().ID); err != nil && !errors.Is(err, influx.ErrNotFound) {
		return fmt.Errorf("the one with the ID %s is left behind: %w", object.meta().ID, err)
	}
	return nil
}

// claim takes the oldest matching object that is younger than the request and that no other create has answered for.
// A younger one may be all that a later create of the same object can take.
func (c *creating[T]) claim(ctx context.Context) (object T, found bool, err error) {
	ledger := &c.client.creations
	ledger.Lock()
	defer ledger.Unlock()
	candidates, err := c.named(ctx, c.Among)
	candidates = slices.DeleteFunc(candidates, func(candidate T) bool { return !c.Same(candidate) })
	if err != nil || len(candidates) == 0 {
		return object, false, err
	}
	if c.earliest.IsZero() {
		skew, err := c.client.clockSkew(ctx)
		if err != nil {
			return object, false, err
		}
		c.earliest = c.lostAt.Add(skew).Truncate(time.Millisecond)
	}
	slices.SortFunc(candidates, func(a, b T) int { return a.meta().born().Compare(b.meta().born()) })
	for _, candidate := range candidates {
		if candidate.meta().born().Before(c.earliest) {
			continue
		}
		if _, taken := ledger.made.LoadOrStore(c.path+candidate.meta().ID, true); !taken {
			return candidate, true, nil
		}
	}
	return object, false, nil
}

func (c *creating[T]) nameConflict(ctx context.Context, conflict error) error {
	others, _ := c.named(ctx, c.Among) // Without the listing, the server's own message still stands.
	if at := slices.IndexFunc(others, c.Same); at >= 0 {
		return &influx.ExistsError{ID: others[at].meta().ID}
	}
	return conflict
}

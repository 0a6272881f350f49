package influx

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"
)

// Named is a new object that has a unique name but no time of creation.
type Named struct {

	// Find returns ErrNotFound if the name is free.
	Find func() error
	Send func(context.Context) error
	// Discard, if set, deletes an object that is useless without the lost reply, so that it can be made again.
	Discard func() error
}

// Turns lets the holders of one key run one at a time.
type Turns struct{ locks sync.Map }

// Take waits for the key's turn.
func (t *Turns) Take(key string) (release func()) {
	stored, _ := t.locks.LoadOrStore(key, new(sync.Mutex))
	lock := stored.(*sync.Mutex) // Stored just above.
	lock.Lock()
	return lock.Unlock
}

// CreateNamed looks before it sends: after a lost reply, nothing else tells the new object from one that was there before.
func (t *Transport) CreateNamed(ctx context.Context, object Named) error {
	if err := object.Find(); err == nil {
		return ErrTaken
	} else if !errors.Is(err, ErrNotFound) {
		return err
	}
	err := t.CreateOnce(ctx, object.Send, func(time.Time) (bool, error) {
		switch err := object.Find(); {
		case errors.Is(err, ErrNotFound):
			return false, nil
		case err == nil && object.Discard != nil:
			return false, object.Discard()
		default:
			return err == nil, err
		}
	})
	if _, conflict := HasStatus(err, http.StatusConflict); conflict && object.Find() == nil {
		return ErrTaken
	}
	return err
}

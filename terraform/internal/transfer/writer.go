package transfer

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// A writer gathers lines into batches, and sends several at once. It is safe for concurrent use. A refusal does not
// stop it: the proof finds what is missing.
type writer struct {
	target *store
	// slots is shared by all writers of a run, and bounds their memory.
	slots   chan struct{}
	sending *errgroup.Group
	// ctx ends when a batch has failed.
	ctx context.Context

	filling sync.Mutex
	batch   batch

	refused sync.Mutex
	refusal string
}

type batch struct {
	lines []byte
	// ends has the position after each line, since a string may hold a line break.
	ends []int
}

func newWriter(ctx context.Context, target *store, slots chan struct{}) *writer {
	sending, ctx := errgroup.WithContext(ctx)
	return &writer{target: target, slots: slots, sending: sending, ctx: ctx}
}

func (w *writer) add(line []byte) error {
	w.filling.Lock()
	defer w.filling.Unlock()
	if len(w.batch.lines)+len(line) > w.target.batchBytes {
		if err := w.dispatch(); err != nil {
			return err
		}
		w.batch.lines = make([]byte, 0, w.target.batchBytes)
	}
	w.batch.lines = append(w.batch.lines, line...)
	w.batch.ends = append(w.batch.ends, len(w.batch.lines))
	return nil
}

func (w *writer) dispatch() error {
	full := w.batch
	w.batch = batch{}
	if len(full.ends) == 0 {
		return nil
	}
	select {
	case w.slots <- struct{}{}:
	case <-w.ctx.Done():
		return context.Cause(w.ctx)
	}
	w.sending.Go(func() error {
		defer func() { <-w.slots }()
		if err := w.send(full.lines, 0, full.ends); err != nil {
			return Target.blame(fmt.Errorf("writing to %q: %w. What was written stays, but was not verified. Run the "+
				"same command again to continue", w.target.name, err))
		}
		return nil
	})
	return nil
}

// send halves a batch that is too large for the server, or for a proxy in front of it.
func (w *writer) send(lines []byte, start int, ends []int) error {
	refusal, err := w.sendPatiently(lines[start:ends[len(ends)-1]])
	_, tooLarge := influx.HasStatus(err, http.StatusRequestEntityTooLarge)
	if tooLarge && len(ends) > 1 {
		half := len(ends) / 2
		if err := w.send(lines, start, ends[:half]); err != nil {
			return err
		}
		return w.send(lines, ends[half-1], ends[half:])
	}
	if tooLarge {
		refusal, err = err.Error(), nil
	}
	w.refused.Lock()
	defer w.refused.Unlock()
	w.refusal = cmp.Or(w.refusal, refusal)
	return err
}

// sendPatiently repeats a write after a 500, which the transport never does. That is how InfluxDB 1 and 2 say that they
// cannot keep up, and that their cache is full.
func (w *writer) sendPatiently(lines []byte) (refusal string, err error) {
	const longestPause = 10 * time.Second
	pause := 200 * time.Millisecond
	for try := 0; ; try++ {
		refusal, err = w.target.write(w.ctx, lines)
		_, failed := influx.HasStatus(err, http.StatusInternalServerError)
		if !failed || try == w.target.retries {
			return refusal, err
		}
		if err := influx.Sleep(w.ctx, pause); err != nil {
			return "", err
		}
		pause = min(2*pause, longestPause)
	}
}

// close returns once the server has answered for every line. The refusal is its first.
func (w *writer) close() (refusal string, err error) {
	stopped := w.dispatch()
	err = cmp.Or(w.sending.Wait(), stopped)
	return w.refusal, err
}

package transfer

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A piece is what is known of one slice, once it has been read.
type piece struct {
	slice                            scan.Slice
	points, values, written, skipped int64
	// difference is that of the last comparison.
	difference Difference
	// unproven is set from a write until the target has been read. expected is then the digest of the span.
	unproven bool
	expected digest
	span     scan.Range
	// sourceFiles and targetFiles are from before the reads.
	sourceFiles, targetFiles int64
}

// A worker compares one slice at a time.
type worker struct {
	*run
	block block
}

// blockRoom is a block's memory, as a multiple of what a slice is meant to hold.
const blockRoom = 2

// sync makes a slice of the target equal to the source's. With a writer it only hands over what is missing, and leaves
// the proof for later. A slice that turns out too large is cut up.
func (w *worker) sync(ctx context.Context, m *measurement, slice scan.Slice, later *writer) ([]*piece, error) {
	p, err := w.syncWhole(ctx, m, slice, later)
	if err == nil {
		return []*piece{p}, nil
	}
	if !isTooLarge(err) || ctx.Err() != nil {
		return nil, err
	}
	found, failure := m.pair.source.survey(ctx, slice, m.pair.target.dialect)
	if failure != nil {
		return nil, Source.blame(failure)
	}
	size := max(1, min(found.values(), cmp.Or(w.block.read, w.sliceValues), 2*w.sliceValues)/2)
	smaller := divide(slice, found, size)
	if len(smaller) == 1 {
		return nil, err
	}
	var pieces []*piece
	for _, slice := range smaller {
		more, err := w.sync(ctx, m, slice, later)
		pieces = append(pieces, more...)
		if err != nil {
			return pieces, err
		}
	}
	return pieces, nil
}

// isTooLarge tells whether a smaller slice may succeed.
func isTooLarge(err error) bool {
	tooMuchForServer := errors.Is(err, influx.ErrCutShort) || influx.Overwhelmed(err) || influxv1.IsOverLimit(err)
	return tooMuchForServer || errors.Is(err, errFull)
}

func (w *worker) syncWhole(ctx context.Context, m *measurement, slice scan.Slice, later *writer) (*piece, error) {
	p, err := w.load(ctx, m, slice)
	if err != nil || p.span.Empty() {
		return p, Source.blame(err)
	}
	// A server can acknowledge a write and lose it, and InfluxDB 3 can prefer the older of two.
	const (
		mostWrites = 3
		pause      = 300 * time.Millisecond
	)
	refusal := ""
	for writes := 0; ; writes++ {
		v, err := w.compare(ctx, m, p)
		if err != nil {
			return nil, Target.blame(err)
		}
		p.difference.Reason = cmp.Or(refusal, p.difference.Reason)
		if w.Verify || writes == mostWrites || refusal != "" {
			return p, nil
		}
		var written int64
		written, refusal, err = w.write(ctx, v, later)
		p.written += written
		if err != nil || written == 0 {
			return p, err
		}
		if later != nil {
			p.unproven, p.expected = true, w.block.digest()
			return p, nil
		}
		if err := influx.Sleep(ctx, time.Duration(writes)*pause); err != nil {
			return nil, err
		}
	}
}

// load fills the block.
func (w *worker) load(ctx context.Context, m *measurement, slice scan.Slice) (*piece, error) {
	source, b := m.pair.source, &w.block
	files, err := source.files(ctx, slice)
	if err != nil {
		return nil, err
	}
	err = influx.Persist(ctx, func() error {
		b.reset(m, max(smallestRoom, blockRoom*cellBytes*w.sliceValues))
		return cmp.Or(source.Read(ctx, slice, b), w.pace(ctx, b.read))
	})
	if err != nil {
		return nil, err
	}
	b.sort()
	return &piece{
		slice: slice, points: b.points(), values: b.read, skipped: b.skipped, span: b.span(), sourceFiles: files,
	}, nil
}

// smallestRoom holds one of the longest strings.
const smallestRoom = 2 << 20

// compare reads the target, and records in the piece what it lacks.
func (w *worker) compare(ctx context.Context, m *measurement, p *piece) (v verdict, err error) {
	target := m.pair.target
	p.targetFiles, err = target.files(ctx, p.slice)
	if err != nil {
		return v, err
	}
	v = verdict{target: target, overwrite: w.Overwrite}
	err = influx.Persist(ctx, func() error {
		v.matcher = newMatcher(&w.block)
		return target.Read(ctx, m.layout.sliceInTarget(p.slice.During(p.span)), v.matcher)
	})
	if err != nil {
		return v, err
	}
	v.oldestKept = oldestKept(target.retentionOf(m.name), m.layout.skipsExpired)
	p.difference, p.skipped = v.difference()
	p.skipped += w.block.skipped
	return v, nil
}

// A writeError ends the run, where a failed read only leaves a measurement uncompared.
type writeError struct{ error }

func (e writeError) Unwrap() error { return e.error }

func (w *worker) write(ctx context.Context, v verdict, later *writer) (values int64, refusal string, err error) {
	if later != nil {
		values, err = v.eachLine(later.add)
	} else {
		now := newWriter(ctx, v.target, w.slots)
		var stopped error
		values, stopped = v.eachLine(now.add)
		refusal, err = now.close()
		err = cmp.Or(err, stopped)
	}
	if err != nil {
		return values, "", writeError{err}
	}
	return values, refusal, nil
}

// holdsExpected tells whether the target has just what the source had when the piece was read. If it has more, or the
// read fails, only a comparison can tell.
func holdsExpected(ctx context.Context, m *measurement, p *piece) bool {
	target := m.pair.target
	found := &digester{measurement: m.name, dialect: target.dialect}
	err := target.Read(ctx, m.layout.sliceInTarget(p.slice.During(p.span)), found)
	return err == nil && found.digest == p.expected
}

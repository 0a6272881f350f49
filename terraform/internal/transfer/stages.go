package transfer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// survey plans every measurement of every pair, so that all obstacles are known before the first write.
func (r *run) survey(ctx context.Context) error {
	var tasks []task
	for _, p := range r.pairs {
		if err := cmp.Or(r.list(ctx, p), Source.blame(p.source.checkLoaded(ctx))); err != nil {
			p.Unread = append(p.Unread, Unread{Err: err})
		}
		for _, m := range p.measurements {
			tasks = append(tasks, task{m, func(ctx context.Context, _ *worker) error {
				defer r.Progress.advance(1)
				return r.plan(ctx, m)
			}})
		}
	}
	r.Progress.begin(Surveying, int64(len(tasks)))
	if err := cmp.Or(ctx.Err(), r.perform(ctx, tasks)); err != nil {
		return err
	}
	for _, p := range r.pairs {
		if note := historyNote(ctx, p); note != "" {
			p.Notes = append(p.Notes, note)
		}
		for _, note := range p.Notes {
			if r.Notify != nil {
				r.Notify(p.Source + ": " + note)
			}
		}
	}
	return checkLimits(ctx, r.pairs)
}

// copy compares each slice, and writes what is missing.
func (r *run) copy(ctx context.Context) error {
	var total int64
	for _, m := range r.measurements() {
		total += m.values
	}
	r.Progress.begin(Copying, total)
	for _, p := range r.pairs {
		// One writer for all slices fills the batches of small measurements too.
		later := newWriter(ctx, p.target, r.slots)
		var tasks []task
		for _, m := range p.measurements {
			for _, slice := range m.slices {
				tasks = append(tasks, task{m, func(ctx context.Context, w *worker) error {
					pieces, err := w.sync(ctx, m, slice, later)
					r.Progress.advance(m.record(pieces))
					return err
				}})
			}
		}
		stopped := r.perform(ctx, tasks)
		_, err := later.close()
		if err := cmp.Or(err, stopped); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) measurements() (all []*measurement) {
	for _, p := range r.pairs {
		all = append(all, p.measurements...)
	}
	return all
}

func (m *measurement) record(pieces []*piece) (values int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.done = append(m.done, pieces...)
	for _, p := range pieces {
		values += p.values
	}
	return values
}

// prove reads the target wherever something was written.
func (r *run) prove(ctx context.Context) error {
	var tasks []task
	var total int64
	for _, m := range r.measurements() {
		for _, p := range m.done {
			if !p.unproven {
				continue
			}
			total += p.values
			tasks = append(tasks, task{m, func(ctx context.Context, w *worker) error {
				defer r.Progress.advance(p.values)
				if holdsExpected(ctx, m, p) {
					p.unproven, p.difference = false, Difference{}
					return nil
				}
				return w.redo(ctx, m, p)
			}})
		}
	}
	r.Progress.begin(Proving, total)
	return r.perform(ctx, tasks)
}

// redo compares a piece again, and proves at once whatever it writes.
func (w *worker) redo(ctx context.Context, m *measurement, old *piece) error {
	pieces, err := w.sync(ctx, m, old.slice, nil)
	if err != nil {
		return err
	}
	m.record(pieces)
	*old = piece{written: old.written, slice: old.slice.During(scan.Never)}
	return nil
}

// recheck does those pieces again that a server may have been moving into files while it was read.
func (r *run) recheck(ctx context.Context) error {
	var tasks []task
	for _, p := range r.pairs {
		sourceMoves, sourceErr := p.source.awaitCalm(ctx, p.measurements)
		differing := slices.DeleteFunc(slices.Clone(p.measurements), func(m *measurement) bool {
			return !slices.ContainsFunc(m.done, (*piece).lacksValues)
		})
		targetMoves, targetErr := p.target.awaitCalm(ctx, differing)
		if err := cmp.Or(Source.blame(sourceErr), Target.blame(targetErr)); err != nil {
			p.Unread = append(p.Unread, Unread{Err: err})
			continue
		}
		for _, m := range p.measurements {
			for _, done := range m.done {
				if !done.slice.Time.Empty() && (sourceMoves || targetMoves && done.lacksValues()) {
					redo := func(ctx context.Context, w *worker) error { return w.redoIfMoved(ctx, m, done) }
					tasks = append(tasks, task{m, redo})
				}
			}
		}
	}
	return cmp.Or(ctx.Err(), r.perform(ctx, tasks))
}

func (p *piece) lacksValues() bool { return p.difference.Missing > 0 }

func (w *worker) redoIfMoved(ctx context.Context, m *measurement, p *piece) error {
	sourceFiles, sourceErr := m.pair.source.files(ctx, p.slice)
	targetFiles, targetErr := m.pair.target.files(ctx, p.slice)
	err := cmp.Or(Source.blame(sourceErr), Target.blame(targetErr))
	if err != nil || sourceFiles == p.sourceFiles && (targetFiles == p.targetFiles || !p.lacksValues()) {
		return err
	}
	return w.redo(ctx, m, p)
}

// recount makes sure that the reads gave no fewer values than the source counts, whatever may have hidden some.
func (r *run) recount(ctx context.Context) error {
	var tasks []task
	for _, m := range r.measurements() {
		var read int64
		for _, p := range m.done {
			read += p.values
		}
		if read < m.counted {
			tasks = append(tasks, task{m, func(ctx context.Context, _ *worker) error {
				return Source.blame(r.checkCount(ctx, m, read))
			}})
		}
	}
	return r.perform(ctx, tasks)
}

// checkCount counts anew, since points may have expired. It leaves out the time of those that have come since.
func (r *run) checkCount(ctx context.Context, m *measurement, read int64) error {
	surveyed := scan.Range{First: r.time().First, Last: m.span.Last}
	found, err := m.pair.source.survey(ctx, scan.Slice{Measurement: m.name, Time: surveyed}, m.pair.target.dialect)
	if err == nil && read < found.counted() {
		return fmt.Errorf("it counts %d values, and gave only %d; if a second run says so too, its answers are incomplete",
			found.counted(), read)
	}
	return err
}

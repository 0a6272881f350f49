package transfer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/time/rate"
)

// usualWorkers keep both servers busy: one reads the source, one the target, and one hands over lines.
const usualWorkers = 3

type run struct {
	Request
	pairs []*pair
	// workers holds those that are idle.
	workers chan *worker
	slots   chan struct{}
	limiter *rate.Limiter
	// outage is the error of a server that has gone away, after which nothing more is asked.
	outage atomic.Pointer[error]
}

// Run copies and proves, or only compares. An error means that it could not start, that a write failed, or that it was
// interrupted. Anything that it could not read is in the results.
func Run(ctx context.Context, request Request) ([]Result, error) {
	r := newRun(request)
	steps := []func(context.Context) error{r.open, r.survey}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	if !r.Verify && slices.ContainsFunc(r.pairs, (*pair).isHindered) {
		return r.results(), nil
	}
	for _, p := range r.pairs {
		p.Started = true
	}
	for _, step := range []func(context.Context) error{r.copy, r.prove, r.recheck, r.recount} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return r.results(), nil
}

func newRun(request Request) *run {
	r := &run{Request: request, limiter: rate.NewLimiter(rate.Inf, 0)}
	r.sliceValues = cmp.Or(r.sliceValues, usualSliceValues)
	if r.Progress == nil {
		r.Progress = &Progress{}
	}
	workers := usualWorkers
	if r.Rate > 0 {
		workers, r.sliceValues = 1, min(r.sliceValues, int64(r.Rate))
		r.limiter = rate.NewLimiter(rate.Limit(r.Rate), int(r.sliceValues))
		// Larger batches would take long to fill, and an interrupt would lose that work.
		const valueBytes = 16
		r.batchBytes = min(olderBatchBytes, int(r.sliceValues)*valueBytes)
	}
	r.workers = make(chan *worker, workers)
	for range workers {
		r.workers <- &worker{run: r}
	}
	return r
}

// pace waits until the rate allows for values that have been read.
func (r *run) pace(ctx context.Context, values int64) error {
	for ; values > 0 && r.Rate > 0; values -= r.sliceValues {
		if err := r.limiter.WaitN(ctx, int(min(values, r.sliceValues))); err != nil {
			return err
		}
	}
	return nil
}

// open finds both ends of every pair.
func (r *run) open(ctx context.Context) error {
	from, fromErr := resolve(Source, r.From)
	to, toErr := resolve(Target, r.To)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return err
	}
	openSource, err := connect(ctx, from, r.UserAgent)
	if err != nil {
		return Source.blame(err)
	}
	openTarget, err := connect(ctx, to, r.UserAgent)
	if err != nil {
		return Target.blame(err)
	}
	for _, names := range r.Pairs {
		p := &pair{Result: Result{Pair: names}}
		p.source, err = openSource(ctx, names.Source)
		if err != nil {
			return Source.blame(err)
		}
		p.target, err = openTarget(ctx, names.Target)
		if err != nil {
			return Target.blame(err)
		}
		p.target.batchBytes = cmp.Or(r.batchBytes, p.target.batchBytes)
		r.pairs = append(r.pairs, p)
		r.slots = make(chan struct{}, p.target.writers)
	}
	return r.checkPairs()
}

// checkPairs refuses pairs of which one could undo another's proof, or prove nothing.
func (r *run) checkPairs() error {
	sources, targets := map[string]*store{}, map[string]bool{}
	for _, p := range r.pairs {
		sources[p.source.id] = p.source
	}
	for _, p := range r.pairs {
		switch {
		case sources[p.target.id] != nil && sources[p.target.id].is(p.target):
			return &RequestError{fmt.Errorf("%q is both a target and a source, on the same server", p.Target)}
		case targets[p.target.id] && !r.Verify:
			return &RequestError{fmt.Errorf("%q is the target of two pairs: copy into it with one run for each", p.Target)}
		}
		targets[p.target.id] = true
	}
	return nil
}

// A task is some work on one measurement.
type task struct {
	measurement *measurement
	do          func(context.Context, *worker) error
}

// perform runs tasks side by side. A failed read gives up its measurement, and anything else the run.
func (r *run) perform(ctx context.Context, tasks []task) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(r.workers))
	for _, t := range tasks {
		group.Go(func() error {
			w := <-r.workers
			defer func() { r.workers <- w }()
			return r.attempt(ctx, t, w)
		})
	}
	return group.Wait()
}

func (r *run) attempt(ctx context.Context, t task, w *worker) error {
	if outage := r.outage.Load(); outage != nil {
		t.measurement.giveUp(*outage)
	}
	if ctx.Err() != nil || t.measurement.failure() != nil {
		return ctx.Err()
	}
	err := t.do(ctx, w)
	_, isWrite := errors.AsType[writeError](err)
	if isWrite || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	if isOutage(err) {
		r.outage.Store(&err)
	}
	t.measurement.giveUp(err)
	return nil
}

func (m *measurement) giveUp(err error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.err = cmp.Or(m.err, err)
}

func (m *measurement) failure() error {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.err
}

func (p *pair) isHindered() bool {
	hasObstacles := func(m *measurement) bool { return len(m.obstacles) > 0 }
	return len(p.Obstacles) > 0 || slices.ContainsFunc(p.measurements, hasObstacles)
}

func (r *run) results() (results []Result) {
	for _, p := range r.pairs {
		result := p.Result
		for _, m := range p.measurements {
			m.addTo(&result)
		}
		// What is there already needs no room.
		if result.Started && len(result.Differences) == 0 {
			result.Obstacles = nil
		}
		results = append(results, result)
	}
	return results
}

func (m *measurement) addTo(result *Result) {
	var difference Difference
	for _, p := range m.done {
		result.Points += p.points
		result.Values += p.values
		result.Written += p.written
		result.Skipped += p.skipped
		if !p.unproven {
			difference = difference.with(p.difference)
		}
	}
	if difference.Missing+difference.Changed > 0 {
		result.Differences = append(result.Differences, difference)
	}
	if m.err != nil {
		result.Unread = append(result.Unread, Unread{m.name, m.err})
	}
	result.Obstacles = append(result.Obstacles, m.obstacles...)
}

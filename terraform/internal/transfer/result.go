package transfer

import (
	"sync/atomic"
	"time"
)

// A Result is what became of one pair. It counts values, of which a point has one for each field.
type Result struct {
	Pair
	// Points and Values are those that were read from the source.
	Points, Values int64
	Written        int64
	// Skipped were left out by the user's Choices, and so are not on the target.
	Skipped int64
	// Started is false if an obstacle, of any pair, has stopped the run before this one was compared.
	Started     bool
	Obstacles   []Obstacle
	Differences []Difference
	Unread      []Unread
	Notes       []string
}

// An Outcome is worse than those before it.
type Outcome int

const (
	Equal Outcome = iota
	NotCompared
	Differs
	CannotHold
)

// Outcome is Equal only if each value that was not skipped has been read from the target.
func (r Result) Outcome() Outcome {
	switch {
	case len(r.Obstacles) > 0:
		return CannotHold
	case len(r.Differences) > 0:
		return Differs
	case len(r.Unread) > 0 || !r.Started:
		return NotCompared
	}
	return Equal
}

// An Obstacle is something that the target cannot hold. Remedy names the options that get past it.
type Obstacle struct {
	// Measurement is empty if it is about all of them.
	Measurement     string
	Problem, Remedy string
}

// A Difference is all that the target lacks of one measurement.
type Difference struct {
	Measurement string
	// Changed are the values in whose place the target has another.
	Missing, Changed int64
	// First and Last are the times of the oldest and the newest of them.
	First, Last time.Time
	// Point is the oldest as a line, with that one field, and Found is the target's value there, if it has one.
	Point, Found string
	// Reason says why they are not there, where that is known.
	Reason string
}

func (d Difference) with(other Difference) Difference {
	if d.Missing+d.Changed == 0 {
		return other
	}
	if other.Missing+other.Changed == 0 {
		return d
	}
	if other.First.Before(d.First) {
		d, other = other, d
	}
	d.Missing += other.Missing
	d.Changed += other.Changed
	if other.Last.After(d.Last) {
		d.Last = other.Last
	}
	if d.Reason == "" {
		d.Reason = other.Reason
	}
	return d
}

// Unread is a measurement, or with an empty name the whole pair, that could not be compared.
type Unread struct {
	Measurement string
	Err         error
}

// Progress may be read while a run goes on.
type Progress struct {
	state atomic.Pointer[stageState]
}

// A Stage is one of a run's, in their order.
type Stage int

const (
	// Surveying counts measurements, and the others values.
	Surveying Stage = iota
	Copying
	Proving
)

type stageState struct {
	stage Stage
	began time.Time
	total int64
	done  atomic.Int64
}

// Now says how far the present stage is.
func (p *Progress) Now() (stage Stage, done, total int64, began time.Time) {
	state := p.state.Load()
	if state == nil {
		return Surveying, 0, 0, time.Now()
	}
	return state.stage, state.done.Load(), state.total, state.began
}

func (p *Progress) begin(stage Stage, total int64) {
	p.state.Store(&stageState{stage: stage, began: time.Now(), total: total})
}

func (p *Progress) advance(done int64) { p.state.Load().done.Add(done) }

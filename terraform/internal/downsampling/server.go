package downsampling

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"
)

// A Server is a generation's part of one downsampling, for one operation.
type Server interface {
	Points
	Scheduler
}

// Points reads and writes the source and the target. Each Definition that it gets has one length of window.
type Points interface {
	// Store returns influx.ErrNotFound if there is no such store.
	Store(ctx context.Context, end End) (Store, error)
	// Newest is the time of the newest point to roll up, or a later time in its window.
	Newest(ctx context.Context, d Definition, in Span) (newest time.Time, found bool, err error)
	// KeepsTypes tells whether each field of the source is known to have one type in all shards.
	KeepsTypes(ctx context.Context, d Definition) bool
	// Results computes the span's windows, and writes nothing.
	Results(ctx context.Context, d Definition, in Span) (Results, error)
	// Roll writes the span's windows in the fastest way. The load is the share that it used of what one call can hold, or
	// zero if nothing limits that. It returns ErrRefused if the values have to be written one by one.
	Roll(ctx context.Context, d Definition, in Span) (load float64, err error)

	// NewestHeld and Held look at the target's values under the Definition's names.
	NewestHeld(ctx context.Context, d Definition, stamps Span) (newest time.Time, found bool, err error)
	Held(ctx context.Context, d Definition, stamps Span) (Values, error)
	// HeldTypes are the types of a measurement's fields in one shard of the target.
	HeldTypes(ctx context.Context, d Definition, measurement string, shard Span) (map[string]Type, error)
	// Write returns ErrRefused if the target has taken only some of the values.
	Write(ctx context.Context, d Definition, values Values) error
}

// Scheduler looks after what the server runs.
type Scheduler interface {
	// Check refuses a Definition that the server would never run.
	Check(ctx context.Context, d Definition) error
	// Prepare comes first in a create or an update. Nothing else but Install, Refit and Remove changes what the server
	// runs.
	Prepare(ctx context.Context) error
	// Installed returns influx.ErrNotFound if nothing is there, and false if what is there holds no Record.
	Installed(ctx context.Context) (d Definition, recorded bool, err error)
	// Install makes, or brings up to date, what the server runs. Refit does so for another Room, and undoes no pause.
	Install(ctx context.Context, d Definition) error
	Refit(ctx context.Context, d Definition) error
	// Remove leaves the target's points. The Definition is the zero value if none was recorded.
	Remove(ctx context.Context, d Definition) error
	// Provisional is the start of the oldest window that the schedule has yet to write for the last time.
	Provisional(ctx context.Context, d Definition) (time.Time, error)
	// Started is when the server last started, or zero if it does not tell.
	Started(ctx context.Context) time.Time
	// Neighbours are all the downsamplings that could share a store with this one.
	Neighbours(ctx context.Context) ([]Neighbour, error)
}

var (
	// ErrTooMuch is a server's refusal of a span that is too long for one query.
	ErrTooMuch = errors.New("too much for one query")
	// ErrUnprepared tells that the server computes no Results until a create or an update has prepared it.
	ErrUnprepared = errors.New("the server does not have this provider version's downsampling plugin")
	// ErrRefused is the refusal of some values, usually because the target has their field with another type.
	ErrRefused = errors.New("some values were refused")
)

// A Store is the source or the target as the server has it. A field has one type within a Shard, or everywhere if that
// is zero.
type Store struct{ Retention, Shard time.Duration }

// ShardAt is the time of the shard that holds the moment. Shards count from the year 1.
func (s Store) ShardAt(moment time.Time) Span {
	if s.Shard == 0 {
		return Span{earliest, time.Date(2262, time.January, 1, 0, 0, 0, 0, time.UTC)}
	}
	start := moment.Truncate(s.Shard).UTC()
	return Span{start, start.Add(s.Shard)}
}

// Shards splits a span where shards end.
func (s Store) Shards(span Span) (parts []Span) {
	for start := span.Start; start.Before(span.Stop); {
		part := Span{start, sooner(span.Stop, s.ShardAt(start).Stop)}
		parts, start = append(parts, part), part.Stop
	}
	return parts
}

// Results are the values of some windows. LeftOut says what has none, and why.
type Results struct {
	Values  Values
	LeftOut []string
	// Load is as for Roll.
	Load float64
}

// A Neighbour is a downsampling that the server has.
type Neighbour struct {
	ID, Name string
	Definition
}

// An End is the source or the target, as the program names it.
type End struct {
	Attribute string
	Value     types.String
}

// Traits are the ways in which the generations' schedules differ.
type Traits struct {
	// WritesOnce is set where a later value may not replace an earlier one. A window is then written when its late
	// points are in. Elsewhere it is written when it ends, and again until then.
	WritesOnce bool
	// RunsAtWindowEnds is set where runs can only fall there, and not at a Definition's Interval.
	RunsAtWindowEnds bool
	// StampsOnlyAtStart is set where results cannot be stamped with the end of their window.
	StampsOnlyAtStart bool
}

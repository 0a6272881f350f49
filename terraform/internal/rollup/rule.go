// Package rollup is what downsampling is on every generation: its inputs, its windows, its backfill and its life. A
// generation adds a Server, and the queries, task or trigger that does the work.
package rollup

import (
	"slices"
	"time"
)

// Aggregates are all that a Rule may ask for.
var Aggregates = []string{"mean", "min", "max", "sum", "count", "first", "last"}

// NeedsNumbers tells whether an aggregate leaves out strings and booleans.
func NeedsNumbers(aggregate string) bool {
	return aggregate != "count" && aggregate != "first" && aggregate != "last"
}

// A Rule says what is written. Its lists are sorted, and no Measurements mean all.
type Rule struct {
	Every, Lateness          time.Duration
	Aggregates, Measurements []string
}

func (r Rule) writesTheSameAs(other Rule) bool {
	return r.Every == other.Every && slices.Equal(r.Aggregates, other.Aggregates) && slices.Equal(r.Measurements, other.Measurements)
}

// floor is the start of the window that holds the moment. The time package would count from the year 1.
func (r Rule) floor(moment time.Time) time.Time {
	seconds, length := moment.Unix(), int64(r.Every/time.Second)
	return time.Unix(seconds-(seconds%length+length)%length, 0).UTC()
}

func (r Rule) ceil(moment time.Time) time.Time { return r.floor(moment.Add(r.Every - 1)) }

// unsettled is the start of the oldest window that a late point may still join.
func (r Rule) unsettled(now time.Time) time.Time { return r.floor(now.Add(-r.Lateness)) }

// WholeWindows is the span of a window and of as many more as it takes to cover the lateness.
func (r Rule) WholeWindows() time.Duration {
	return r.Every + (r.Lateness + r.Every - 1).Truncate(r.Every)
}

// A Span is a run of whole windows. Stop is not part of it.
type Span struct{ Start, Stop time.Time }

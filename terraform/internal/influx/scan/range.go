package scan

import (
	"math"
	"time"
)

// A Range is the nanoseconds from First to Last, both included.
type Range struct{ First, Last int64 }

var (
	// Always is every time that a point can have.
	Always = Range{math.MinInt64 + 2, math.MaxInt64 - 1}
	// Never is the empty Range from which With starts.
	Never = Range{math.MaxInt64, math.MinInt64}
)

// At is one nanosecond.
func At(moment int64) Range { return Range{moment, moment} }

func (r Range) Empty() bool { return r.First > r.Last }

func (r Range) Holds(moment int64) bool { return r.First <= moment && moment <= r.Last }

// With is the smallest range that covers both.
func (r Range) With(other Range) Range {
	return Range{min(r.First, other.First), max(r.Last, other.Last)}
}

// Within is what both cover.
func (r Range) Within(other Range) Range {
	return Range{max(r.First, other.First), min(r.Last, other.Last)}
}

// Width is unsigned, since that of Always is twice what a time.Duration holds.
func (r Range) Width() uint64 { return uint64(r.Last) - uint64(r.First) }

// Middle lies after First, unless the range is one nanosecond.
func (r Range) Middle() int64 { return r.Last - int64(r.Width()/2) }

// Cut gives the time before a moment, and the rest.
func (r Range) Cut(moment int64) (before, after Range) {
	return Range{r.First, moment - 1}, Range{moment, r.Last}
}

// Seam finds a moment near the middle at which a shard of that duration would start, after First.
func (r Range) Seam(shard time.Duration) (moment int64, found bool) {
	around := Shard(r.Middle(), shard)
	if around.First > r.First {
		return around.First, true
	}
	return around.Last + 1, around.Last < r.Last
}

// Shard is the time that InfluxDB 1 and 2 give to a new shard with a point at that moment.
func Shard(moment int64, duration time.Duration) Range {
	start := time.Unix(0, moment).Truncate(duration)
	return Range{Nanoseconds(start), Nanoseconds(start.Add(duration - 1))}
}

// Nanoseconds is the time within Always that is nearest to t.
func Nanoseconds(t time.Time) int64 {
	// Sub saturates where UnixNano overflows.
	return min(max(int64(t.Sub(time.Unix(0, 0))), Always.First), Always.Last)
}

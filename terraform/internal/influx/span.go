package influx

import "time"

// Span is from the oldest to the newest of some points. The zero value is that of no points.
type Span struct{ First, Last time.Time }

// Empty tells that there are no points.
func (s Span) Empty() bool { return s.First.IsZero() }

// With widens the span to hold some times, of which the zero ones count for nothing.
func (s Span) With(times ...time.Time) Span {
	for _, t := range times {
		if t.IsZero() {
			continue
		}
		if s.Empty() || t.Before(s.First) {
			s.First = t
		}
		if s.Last.IsZero() || t.After(s.Last) {
			s.Last = t
		}
	}
	return s
}

package downsampling

import (
	"slices"
	"time"
)

// A Span is a stretch of time, usually of whole windows. Stop is not part of it.
type Span struct {
	Start time.Time `json:"start"`
	Stop  time.Time `json:"stop"`
}

func (s Span) empty() bool { return !s.Start.Before(s.Stop) }

func (s Span) holds(moment time.Time) bool { return !moment.Before(s.Start) && moment.Before(s.Stop) }

// String leaves out a start that only stands for "since ever".
func (s Span) String() string {
	if s.Start.Before(earliest.AddDate(1, 0, 0)) {
		return "up to " + format(s.Stop)
	}
	return "from " + format(s.Start) + " to " + format(s.Stop)
}

func format(moment time.Time) string { return moment.UTC().Format(time.RFC3339) }

// earliest is near the first time that a point can have, and leaves room for a window before it.
var earliest = time.Date(1679, time.January, 1, 0, 0, 0, 0, time.UTC)

// floor is the start of the window that holds the moment. The time package would count from the year 1.
func floor(moment time.Time, every time.Duration) time.Time {
	seconds, length := moment.Unix(), int64(every/time.Second)
	return time.Unix(seconds-(seconds%length+length)%length, 0).UTC()
}

func ceil(moment time.Time, every time.Duration) time.Time { return floor(moment.Add(every-1), every) }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

func sooner(a, b time.Time) time.Time {
	if a.Before(b) {
		return a
	}
	return b
}

// A Period is a time whose windows have the length of an earlier `every`. Both of its ends are also ends of the windows
// next to it, so that each point lies in one window.
type Period struct {
	Span
	Every time.Duration `json:"every"`
}

// everyAt is the length of the window that holds the moment.
func (d Definition) everyAt(moment time.Time) time.Duration {
	for _, period := range d.Earlier {
		if period.holds(moment) {
			return period.Every
		}
	}
	return d.Every
}

func (d Definition) floor(moment time.Time) time.Time { return floor(moment, d.everyAt(moment)) }

func (d Definition) ceil(moment time.Time) time.Time { return ceil(moment, d.everyAt(moment)) }

// unsettled is the start of the oldest window that a late point may still join.
func (d Definition) unsettled(now time.Time) time.Time {
	return d.floor(now.Add(-d.Settling()))
}

// during narrows the Definition to the one length of window that holds the moment, and says since when that applies.
func (d Definition) during(moment time.Time) (narrowed Definition, since time.Time) {
	since = earliest
	for _, period := range d.Earlier {
		for _, boundary := range []time.Time{period.Start, period.Stop} {
			if !boundary.After(moment) {
				since = boundary
			}
		}
	}
	d.Every, d.Earlier = d.everyAt(moment), nil
	return d, since
}

// Schedule is what the server has to write, oldest first. The last Period has no Stop.
func (d Definition) Schedule() (periods []Period) {
	start := d.Since
	for _, period := range d.Earlier {
		if period.Stop.After(start) {
			periods = append(periods, Period{Span{start, period.Stop}, period.Every})
			start = period.Stop
		}
	}
	return append(periods, Period{Span{Start: start}, d.Every})
}

// stamps is the time in which the results of a span's windows stand.
func (d Definition) stamps(windows Span) Span {
	if d.StampAtEnd {
		return Span{windows.Start.Add(1), windows.Stop.Add(1)}
	}
	return windows
}

// windowOf is the window that a result with this stamp stands for.
func (d Definition) windowOf(stamp time.Time) Span {
	if d.StampAtEnd {
		stamp = stamp.Add(-1)
	}
	start := d.floor(stamp)
	return Span{start, start.Add(d.everyAt(start))}
}

func (d Definition) stampOf(window Span) time.Time {
	if d.StampAtEnd {
		return window.Stop
	}
	return window.Start
}

// closedAt returns the Periods for a change to another length. They keep the windows that are written, or will be until
// the given moment, and reach outwards to where the new windows fit. It fails if they fit too seldom.
func (d Definition) closedAt(moment time.Time, every time.Duration) (periods []Period, fits bool) {
	written := Span{d.floor(d.WrittenSince), d.ceil(moment)}
	for stop := written.Stop; stop.After(written.Start); {
		narrowed, since := d.during(stop.Add(-1))
		periods = append(periods, Period{Span{later(since, written.Start), stop}, narrowed.Every})
		stop = since
	}
	if len(periods) == 0 {
		return nil, true
	}
	slices.Reverse(periods)
	first, last := &periods[0], &periods[len(periods)-1]
	before, fitsBefore := commonLength(first.Every, every)
	after, fitsAfter := commonLength(last.Every, every)
	if !fitsBefore || !fitsAfter {
		return nil, false
	}
	first.Start, last.Stop = floor(first.Start, before), ceil(last.Stop, after)
	return periods, true
}

// commonLength is the time between the moments at which windows of both lengths start. It fails if a change from one to
// the other would have to wait unreasonably long for such a moment.
func commonLength(a, b time.Duration) (time.Duration, bool) {
	const mostWindows = 30
	patience := max(24*time.Hour, mostWindows*min(a, b), max(a, b))
	factor := int64(a / divisor(a, b))
	return time.Duration(factor) * b, factor <= int64(patience/b)
}

// divisor is the greatest common one.
func divisor(a, b time.Duration) time.Duration {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

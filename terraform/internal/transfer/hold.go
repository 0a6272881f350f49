package transfer

import (
	"regexp"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A Hold skips a rollup's last windows in a pair's source. They lack the points of clients that have moved, and the
// target's own rollup computes them.
type Hold struct {
	Pair
	// From is the first time that is skipped. Only multiples of Every are, at which a rollup stamps its windows, so
	// that what a client writes under the same names is copied.
	From                 time.Time
	Every                time.Duration
	Measurements, Fields Names
}

// Names are those that match the pattern, or with Negated all others.
type Names struct {
	Pattern *regexp.Regexp
	Negated bool
}

func (n Names) include(name string) bool { return n.Pattern.MatchString(name) != n.Negated }

// holdsOf are those that are about a measurement of a pair.
func (r Request) holdsOf(pair Pair, measurement string) (holds []Hold) {
	for _, hold := range r.Holds {
		if hold.Pair == pair && hold.Measurements.include(measurement) {
			holds = append(holds, hold)
		}
	}
	return holds
}

// heldTimes are those of a Hold.
type heldTimes struct{ from, every int64 }

// heldTimesOf are the times at which a field of the source is skipped.
func (l *layout) heldTimesOf(field string) (all []heldTimes) {
	for _, hold := range l.holds {
		if hold.Fields.include(field) {
			all = append(all, heldTimes{scan.Nanoseconds(hold.From), int64(hold.Every)})
		}
	}
	return all
}

func isHeld(at int64, all []heldTimes) bool {
	return slices.ContainsFunc(all, func(held heldTimes) bool { return at >= held.from && at%held.every == 0 })
}

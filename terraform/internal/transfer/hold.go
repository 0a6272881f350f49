package transfer

import (
	"math"
	"regexp"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A Hold skips a rollup's last windows in a pair's source. They lack the points of clients that have moved, and the
// target's own rollup computes them.
type Hold struct {
	Pair
	// From is the first time that is skipped.
	From                 time.Time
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

// heldFrom is the first time at which a field of the source is skipped. Without a hold no point has so late a time.
func (l *layout) heldFrom(field string) int64 {
	first := int64(math.MaxInt64)
	for _, hold := range l.holds {
		if hold.Fields.include(field) {
			first = min(first, scan.Nanoseconds(hold.From))
		}
	}
	return first
}

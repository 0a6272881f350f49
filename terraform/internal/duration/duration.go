// Package duration reads and writes the durations that users put in programs, such as "7d" and "forever".
package duration

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// Forever is the retention that expires nothing. InfluxDB 1 and 2 spell it as zero too.
	Forever time.Duration = 0
	// Day is always 24 hours, as it is to InfluxDB.
	Day = 24 * time.Hour
)

var (
	leadingTerm = regexp.MustCompile(`^([0-9]+)([a-zµ]+) *`)
	units       = map[string]time.Duration{
		"w": 7 * Day, "d": Day, "h": time.Hour, "m": time.Minute, "s": time.Second,
		"ms": time.Millisecond, "us": time.Microsecond, "µs": time.Microsecond, "ns": time.Nanosecond,
	}
)

// Parse reads whole numbers with units, such as "90s" or "1d12h". Months and years are refused, because the server
// generations disagree on their length.
func Parse(text string) (time.Duration, error) {
	rest := strings.TrimSpace(text)
	if rest == "0" {
		return 0, nil
	}
	var total time.Duration
	for first := true; first || rest != ""; first = false {
		term := leadingTerm.FindStringSubmatch(rest)
		if term == nil || units[term[2]] == 0 {
			return 0, fmt.Errorf(
				`%q is not a duration: write whole numbers with the units s, m, h, d or w, such as "90m" or "365d"`,
				text,
			)
		}
		unit := units[term[2]]
		count, err := strconv.ParseInt(term[1], 10, 64)
		if err != nil || time.Duration(count) > (math.MaxInt64-total)/unit {
			return 0, fmt.Errorf("%q is too long: the limit is 292 years", text)
		}
		total += time.Duration(count) * unit
		rest = rest[len(term[0]):]
	}
	return total, nil
}

// ParseRetention is Parse that also reads "forever" and InfluxQL's "INF", both as Forever.
func ParseRetention(text string) (time.Duration, error) {
	switch strings.ToLower(strings.TrimSpace(text)) {
	case "forever", "inf":
		return Forever, nil
	}
	value, err := Parse(text)
	if days := InDays(text); err != nil && days != "" {
		return 0, fmt.Errorf("%q is not a duration, since months differ in length: write days, such as %q", text, days)
	}
	if err != nil {
		return 0, fmt.Errorf(`%w; "forever" expires nothing`, err)
	}
	return value, nil
}

// Format writes a duration in the largest unit, up to days, that keeps it exact.
func Format(value time.Duration) string {
	if value == 0 {
		return "0s"
	}
	for _, name := range []string{"d", "h", "m", "s", "ms", "us"} {
		if value%units[name] == 0 {
			return fmt.Sprintf("%d%s", value/units[name], name)
		}
	}
	return fmt.Sprintf("%dns", value)
}

// FormatRetention is Format that writes Forever as "forever", and nothing that ReadsLikeMonths.
func FormatRetention(value time.Duration) string {
	if value == Forever {
		return "forever"
	}
	if ReadsLikeMonths(Format(value)) {
		return withoutBareMinutes(value)
	}
	return Format(value)
}

// Shortens tells whether the second retention expires points that the first one keeps.
func Shortens(from, to time.Duration) bool {
	return to != Forever && (from == Forever || to < from)
}

// DefaultShard is the shard group duration that InfluxDB 1 and 2 choose for a retention.
func DefaultShard(retention time.Duration) time.Duration {
	switch {
	case retention == Forever || retention >= 180*Day:
		return 7 * Day
	case retention >= 2*Day:
		return Day
	default:
		return time.Hour
	}
}

// Roughly rounds down to the largest unit of which there are two.
func Roughly(span time.Duration) string {
	for _, unit := range []time.Duration{Day, time.Hour, time.Minute, time.Second} {
		if span >= 2*unit {
			return Format(span.Truncate(unit))
		}
	}
	return Format(span)
}

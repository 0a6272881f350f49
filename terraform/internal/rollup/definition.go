package rollup

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// allHistory is the Backfill of "forever". Zero is none.
const allHistory time.Duration = math.MaxInt64

// A Definition is all that a generation needs to write its queries, task or trigger. Those carry it as a Record, from
// which a read learns the inputs and what the server ought to hold.
type Definition struct {
	Rule
	Source, Target string
	Backfill       time.Duration
	// CoveredSince is the start of the oldest window that the Rule has been applied to.
	CoveredSince time.Time
	// Room is the shorter of the source's and the target's retention when the Definition was made.
	Room time.Duration
}

// Interval is the time between runs where a schedule is free. It is short enough that a window's last run ends well
// before its first points expire.
func (d Definition) Interval() time.Duration {
	interval := min(d.Every, time.Hour)
	if d.Room != duration.Forever {
		interval = min(interval, (d.Room-d.Every-d.Lateness)/2)
	}
	return max(interval.Truncate(time.Second), time.Second)
}

// Lookback is how long after its end a window is still computed on such a schedule. So each window has a run once its
// late points are in, wherever the runs fall.
func (d Definition) Lookback() time.Duration { return d.Lateness + d.Interval() }

// RecordPrefix starts every Record.
const RecordPrefix = "downsampling "

type record struct {
	Source       string    `json:"source"`
	Target       string    `json:"target"`
	Every        string    `json:"every"`
	Lateness     string    `json:"lateness"`
	Aggregates   []string  `json:"aggregates"`
	Measurements []string  `json:"measurements,omitempty"`
	Backfill     string    `json:"backfill,omitempty"`
	CoveredSince time.Time `json:"coveredSince"`
	Room         string    `json:"room"`
}

// Record is the Definition as one line of text.
func (d Definition) Record() string {
	text, _ := json.Marshal(record{ // Plain data always encodes.
		Source: d.Source, Target: d.Target, Every: duration.Format(d.Every), Lateness: duration.Format(d.Lateness),
		Aggregates: d.Aggregates, Measurements: d.Measurements,
		Backfill: formatBackfill(d.Backfill), CoveredSince: d.CoveredSince, Room: duration.FormatRetention(d.Room),
	})
	return RecordPrefix + string(text)
}

// ParseRecord undoes Record. It refuses any other text, a Record that was edited out of shape included.
func ParseRecord(text string) (Definition, bool) {
	var r record
	if body, marked := strings.CutPrefix(text, RecordPrefix); !marked || json.Unmarshal([]byte(body), &r) != nil {
		return Definition{}, false
	}
	d := Definition{Source: r.Source, Target: r.Target, CoveredSince: r.CoveredSince.UTC()}
	d.Aggregates, d.Measurements = sortedSet(r.Aggregates), sortedSet(r.Measurements)
	var errs [4]error
	d.Every, errs[0] = duration.Parse(r.Every)
	d.Lateness, errs[1] = duration.Parse(r.Lateness)
	d.Room, errs[2] = duration.ParseRetention(r.Room)
	if r.Backfill != "" {
		d.Backfill, errs[3] = parseBackfill(r.Backfill)
	}
	return d, errors.Join(errs[:]...) == nil && d.Every >= time.Second && d.Source != "" && d.Target != "" && len(d.Aggregates) > 0
}

func sortedSet(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func parseBackfill(text string) (time.Duration, error) {
	if strings.EqualFold(strings.TrimSpace(text), "forever") {
		return allHistory, nil
	}
	return duration.Parse(text)
}

func formatBackfill(backfill time.Duration) string {
	switch backfill {
	case 0:
		return ""
	case allHistory:
		return "forever"
	}
	return duration.Format(backfill)
}

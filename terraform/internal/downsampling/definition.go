package downsampling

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
	// Room is the shorter of the source's and the target's retention, as the provider last saw them.
	Room time.Duration
	History
}

// History is what a Definition knows beyond its inputs.
type History struct {
	// Key tells the downsampling from all others. Made is when it was last created or updated.
	Key  string    `json:"key,omitempty"`
	Made time.Time `json:"made,omitzero"`
	// Since is the start of the oldest window that the schedule may write.
	Since time.Time `json:"since,omitzero"`
	// CoveredSince and CoveredUntil bound the windows that the provider then knew to be complete.
	CoveredSince time.Time `json:"coveredSince"`
	CoveredUntil time.Time `json:"coveredUntil,omitzero"`
	// WrittenSince is the start of the oldest window that any of the downsampling's rules was applied to.
	WrittenSince time.Time `json:"writtenSince,omitzero"`
	// Earlier are the times with windows of another length than Every. Each begins where the last one ends.
	Earlier []Period `json:"earlier,omitempty"`
	// Feeding is how long after its end other downsamplings may still write into a window of the source.
	Feeding time.Duration `json:"feeding,omitempty"`
	// Schema is what the generation knew of the stores' fields, if its queries depend on that.
	Schema json.RawMessage `json:"schema,omitempty"`
}

// Outdated tells that the Record is of version 2.0, whose schedule makes up no missed windows.
func (d Definition) Outdated() bool { return d.Made.IsZero() }

// Settling is how long after its end a window may still get points: late ones, or another downsampling's results.
func (d Definition) Settling() time.Duration { return max(d.Lateness, d.Feeding) }

// Interval is the time between runs where a schedule is free. It is short enough that a window has a run after its
// late points are in, and well before its first points expire.
func (d Definition) Interval() time.Duration {
	interval := time.Hour
	for _, period := range d.Schedule() {
		interval = min(interval, period.Every)
		if d.Room != duration.Forever {
			interval = min(interval, (d.Room-period.Every-d.Settling())/2)
		}
	}
	return max(interval.Truncate(time.Second), time.Second)
}

// Lookback is how long after its end a window has had that run, wherever the runs fall.
func (d Definition) Lookback() time.Duration { return d.Lateness + d.Interval() }

const recordPrefix = "downsampling "

type record struct {
	Source         string   `json:"source"`
	Target         string   `json:"target"`
	Every          string   `json:"every"`
	Lateness       string   `json:"lateness"`
	Aggregates     []string `json:"aggregates,omitempty"`
	Fields         []Field  `json:"fields,omitempty"`
	KeepFieldNames bool     `json:"keepFieldNames,omitempty"`
	StampAtEnd     bool     `json:"stampAtEnd,omitempty"`
	Measurements   []string `json:"measurements,omitempty"`
	Backfill       string   `json:"backfill,omitempty"`
	Room           string   `json:"room"`
	History
}

// Record is the Definition as one line of text.
func (d Definition) Record() string {
	text, _ := json.Marshal(record{ // Plain data always encodes.
		Source:         d.Source,
		Target:         d.Target,
		Every:          duration.Format(d.Every),
		Lateness:       duration.Format(d.Lateness),
		Aggregates:     d.Aggregates,
		Fields:         d.Fields,
		KeepFieldNames: d.KeepFieldNames,
		StampAtEnd:     d.StampAtEnd,
		Measurements:   d.Measurements,
		Backfill:       formatBackfill(d.Backfill),
		Room:           duration.FormatRetention(d.Room),
		History:        d.History,
	})
	return recordPrefix + string(text)
}

// ParseRecord undoes Record. It refuses any other text, a Record that was edited out of shape included.
func ParseRecord(text string) (Definition, bool) {
	var r record
	body, marked := strings.CutPrefix(text, recordPrefix)
	if !marked || json.Unmarshal([]byte(body), &r) != nil {
		return Definition{}, false
	}
	d := Definition{Source: r.Source, Target: r.Target, History: r.History}
	d.Aggregates, d.Measurements = sortedSet(r.Aggregates), sortedSet(r.Measurements)
	d.Fields, d.KeepFieldNames, d.StampAtEnd = r.Fields, r.KeepFieldNames, r.StampAtEnd
	var errs [4]error
	d.Every, errs[0] = duration.Parse(r.Every)
	d.Lateness, errs[1] = duration.Parse(r.Lateness)
	d.Room, errs[2] = duration.ParseRetention(r.Room)
	if r.Backfill != "" {
		d.Backfill, errs[3] = parseBackfill(r.Backfill)
	}
	if d.Outdated() {
		d.Since, d.CoveredUntil, d.WrittenSince = d.CoveredSince, d.CoveredSince, d.CoveredSince
	}
	windowsFit := FitsWindow(d.Every) && !slices.ContainsFunc(d.Earlier, func(p Period) bool {
		return !FitsWindow(p.Every)
	})
	oneForm := len(d.Aggregates) > 0 != (len(d.Fields) > 0)
	return d, errors.Join(errs[:]...) == nil && windowsFit && oneForm && d.Source != "" && d.Target != ""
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

// backfillStart is the start of the oldest window that the Backfill asks for.
func (d Definition) backfillStart(now time.Time) time.Time {
	if d.Backfill == allHistory {
		return d.ceil(earliest)
	}
	return d.floor(now.Add(-d.Backfill))
}

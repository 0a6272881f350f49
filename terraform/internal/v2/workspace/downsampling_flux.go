package workspace

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
)

//go:embed downsampling.flux.tmpl
var downsamplingFlux string

var downsamplingScripts = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"string": flux.String, "duration": duration.Format, "nanoseconds": time.Duration.Nanoseconds,
		"time": func(moment time.Time) string { return moment.UTC().Format(time.RFC3339Nano) },
		// A chain of comparisons would pass Flux's limit on nesting.
		"anyOf": downsampling.AnyOf,
	}).Parse(downsamplingFlux))
})

// A task keeps its progress in one point of a bucket that every organization has. Stamped so far ahead, the point
// outlasts that bucket's retention, and stays out of people's queries.
const progressBucket, progressMeasurement = "_monitoring", "downsampling"

var progressAt = time.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC)

// leftOutPrefix starts the error of a run that has written all but some values.
const leftOutPrefix = "all was rolled up, except that "

// downsamplingScript is what the templates draw on. Only a task has a Name, and only a query a Span.
type downsamplingScript struct {
	downsampling.Definition
	OrgID, Name string
	Span        downsampling.Span
	// FieldPattern, if set, chooses the fields to read. Excluded are the measurements to leave unread.
	FieldPattern string
	Excluded     []string
	// OneType tells that each field has one in all shards. Otherwise NewestShard is when the last shard of the Span
	// starts.
	OneType     bool
	NewestShard time.Time
	// Shards, if set, are the parts of the Span, whose numbers are all read as floats.
	Shards []downsampling.Span
}

func scriptOf(d downsampling.Definition, orgID string) downsamplingScript {
	script := downsamplingScript{Definition: d, OrgID: orgID}
	if len(d.Fields) > 0 {
		var sources []string
		for _, f := range d.Fields {
			sources = append(sources, f.Source)
		}
		script.FieldPattern = downsampling.AnyOf(sources)
	}
	return script
}

func (s downsamplingScript) write(template string) string {
	var script strings.Builder
	if err := downsamplingScripts().ExecuteTemplate(&script, template, s); err != nil {
		panic(err) // No input can make a template fail.
	}
	return script.String()
}

func (downsamplingScript) ProgressBucket() string      { return progressBucket }
func (downsamplingScript) ProgressMeasurement() string { return progressMeasurement }
func (downsamplingScript) ProgressAt() time.Time       { return progressAt }
func (downsamplingScript) LeftOut() string             { return leftOutPrefix }

// Margin is the time that a run may take to read the oldest window before it expires.
func (s downsamplingScript) Margin() time.Duration { return min(time.Minute, s.Interval()/2) }

// LatenessInRuns is the lateness, rounded up to whole intervals.
func (s downsamplingScript) LatenessInRuns() time.Duration {
	return (s.Settling() + s.Interval() - 1).Truncate(s.Interval())
}

// shardLengths are the Schema of a Definition. A field keeps its type within a shard.
type shardLengths struct {
	Source time.Duration `json:"source"`
	Target time.Duration `json:"target"`
}

// A shardGrid has a shard that starts Offset before the Unix epoch.
type shardGrid struct{ Length, Offset time.Duration }

// gridOf takes a server without shards to have long ones.
func gridOf(length time.Duration) shardGrid {
	epoch, store := time.Unix(0, 0), downsampling.Store{Shard: cmp.Or(length, 365*duration.Day)}
	return shardGrid{store.Shard, epoch.Sub(store.ShardAt(epoch).Start)}
}

func (s downsamplingScript) shardLengths() (lengths shardLengths) {
	_ = json.Unmarshal(s.Schema, &lengths) // One that was edited out of shape gives another script, which is drift.
	return lengths
}

func (s downsamplingScript) SourceShard() shardGrid { return gridOf(s.shardLengths().Source) }
func (s downsamplingScript) TargetShard() shardGrid { return gridOf(s.shardLengths().Target) }

// SplitsWindows tells whether the script is a task's in whose windows a shard of the source can end.
func (s downsamplingScript) SplitsWindows() bool {
	shards := s.SourceShard()
	return s.Name != "" && slices.ContainsFunc(s.Schedule(), func(p downsampling.Period) bool {
		return shards.Length%p.Every != 0 || shards.Offset%p.Every != 0
	})
}

// AnyNeedsNumbers tells whether the script must tell the fields' types apart.
func (s downsamplingScript) AnyNeedsNumbers() bool {
	return slices.ContainsFunc(downsampling.Aggregates, func(aggregate string) bool {
		return s.Uses(aggregate) && downsampling.NeedsNumbers(aggregate)
	})
}

// Sums tells whether the server adds values up for the script.
func (s downsamplingScript) Sums() bool { return s.Uses("sum") || s.Uses("mean") }

// A stream is one aggregate of some of the source's series, under its names in the target.
type stream struct {
	Name, Aggregate string
	// Input is the script's function that reads the series, and Needed its condition for there being any.
	Input, Needed string
	// A field's name gets the Prefix, or is looked up in Targets.
	Prefix  string
	Targets map[string]string
}

// SourcePattern matches the fields that have Targets.
func (s stream) SourcePattern() string {
	return downsampling.AnyOf(slices.Sorted(maps.Keys(s.Targets)))
}

// Streams are all that the script writes.
func (s downsamplingScript) Streams() (streams []stream) {
	add := func(like stream, input, needed string) {
		like.Name, like.Input, like.Needed = fmt.Sprint(like.Aggregate, len(streams)), input, needed
		streams = append(streams, like)
	}
	for _, like := range s.aggregations() {
		if !downsampling.NeedsNumbers(like.Aggregate) {
			add(like, "source", "true")
			continue
		}
		add(like, "plainNumbers", "length(arr: plain) > 0")
		add(like, "specialNumbers", "length(arr: special) > 0")
		if s.KeepFieldNames {
			add(stream{Aggregate: "last"}, "notNumbers", "length(arr: others) > 0")
		}
	}
	return streams
}

// aggregations has one stream for each aggregate, and another wherever a field has that aggregate under a further name.
func (s downsamplingScript) aggregations() (streams []stream) {
	for _, aggregate := range s.Aggregates {
		if s.KeepFieldNames {
			return []stream{{Aggregate: aggregate}}
		}
		streams = append(streams, stream{Aggregate: aggregate, Prefix: aggregate + "_"})
	}
	for _, f := range s.Fields {
		at := slices.IndexFunc(streams, func(other stream) bool {
			return other.Aggregate == f.Aggregate && other.Targets[f.Source] == ""
		})
		if at < 0 {
			at, streams = len(streams), append(streams, stream{Aggregate: f.Aggregate, Targets: map[string]string{}})
		}
		streams[at].Targets[f.Source] = f.Target
	}
	return streams
}

// recordIn finds the Definition in a task's script.
func recordIn(script string) (downsampling.Definition, bool) {
	for line := range strings.Lines(script) {
		if d, found := downsampling.ParseRecord(strings.TrimPrefix(line, "// ")); found {
			return d, true
		}
	}
	return downsampling.Definition{}, false
}

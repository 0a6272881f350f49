// Package downsampling is what downsampling is on every generation: its inputs, its windows, its backfill and its life.
// A generation adds a Server, which has the queries, task or trigger that does the work.
//
// The windows before a Definition's Since belong to the provider, which only adds the values that the target lacks. The
// later ones belong to the server's schedule, which finds its own way back to Since after an outage:
//
//   - InfluxDB 1 cannot know where to go on. Further queries reach ever further back and run ever more seldom, and all of
//     them run when the server starts.
//   - InfluxDB 2 goes by a point that each run leaves in the bucket _monitoring.
//   - InfluxDB 3 goes by the plugin's cache, and after a restart by the target's newest window.
//
// A long read takes its context from crud.Interruptible, since Pulumi ends no other on Ctrl-C, and calls
// report.Progress.
package downsampling

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// Aggregates are all that a Rule may ask for.
var Aggregates = []string{"mean", "min", "max", "sum", "count", "first", "last"}

// NeedsNumbers tells whether an aggregate leaves out strings and booleans.
func NeedsNumbers(aggregate string) bool {
	return aggregate != "count" && aggregate != "first" && aggregate != "last"
}

// A Field is one aggregate of a field of the source, and its name in the target.
type Field struct {
	Source    string `json:"source"`
	Aggregate string `json:"aggregate"`
	Target    string `json:"target"`
}

// A Rule says what is written. It has Aggregates or Fields. Aggregates and Measurements are sorted, and no Measurements
// mean all.
type Rule struct {
	Every, Lateness          time.Duration
	Aggregates, Measurements []string
	Fields                   []Field
	KeepFieldNames           bool
	StampAtEnd               bool
}

// Uses tells whether the Rule computes the aggregate of any field.
func (r Rule) Uses(aggregate string) bool {
	return slices.Contains(r.Aggregates, aggregate) || slices.ContainsFunc(r.Fields, func(f Field) bool {
		return f.Aggregate == aggregate
	})
}

// Reads tells whether a measurement is among the Rule's.
func (r Rule) Reads(measurement string) bool {
	_, listed := slices.BinarySearch(r.Measurements, measurement)
	return listed || len(r.Measurements) == 0
}

// Outputs returns the function that lists what a field of the source gives.
func (r Rule) Outputs() func(source string, kind Type) []Field {
	listed := map[string][]Field{}
	for _, f := range r.Fields {
		listed[f.Source] = append(listed[f.Source], f)
	}
	return func(source string, kind Type) []Field {
		outputs := slices.Clone(listed[source])
		for _, aggregate := range r.Aggregates {
			switch {
			case !r.KeepFieldNames:
				outputs = append(outputs, Field{source, aggregate, aggregate + "_" + source})
			case NeedsNumbers(aggregate) && !kind.IsNumber():
				outputs = append(outputs, Field{source, "last", source})
			default:
				outputs = append(outputs, Field{source, aggregate, source})
			}
		}
		return slices.DeleteFunc(outputs, func(f Field) bool { return NeedsNumbers(f.Aggregate) && !kind.IsNumber() })
	}
}

// Origins returns the function that tells what the Rule writes under a name, if anything.
func (r Rule) Origins() func(target string) (Field, bool) {
	listed := map[string]Field{}
	for _, f := range r.Fields {
		listed[f.Target] = f
	}
	return func(target string) (Field, bool) {
		if len(r.Fields) > 0 {
			f, found := listed[target]
			return f, found
		}
		if r.KeepFieldNames {
			return Field{target, r.Aggregates[0], target}, true
		}
		aggregate, source, prefixed := strings.Cut(target, "_")
		return Field{source, aggregate, target}, prefixed && slices.Contains(r.Aggregates, aggregate)
	}
}

// TargetPattern is a regular expression for the names that the Rule writes.
func (r Rule) TargetPattern() string {
	switch {
	case len(r.Fields) > 0:
		var targets []string
		for _, f := range r.Fields {
			targets = append(targets, f.Target)
		}
		return AnyOf(targets)
	case r.KeepFieldNames:
		return "."
	}
	return "^(?:" + strings.Join(r.Aggregates, "|") + ")_"
}

// AnyOf is a regular expression for just these names.
func AnyOf(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	return "^(?:" + strings.Join(quoted, "|") + ")$"
}

// addsTo tells whether the Rule writes a field or a measurement that an earlier one did not.
func (r Rule) addsTo(earlier Rule) bool {
	newMeasurement := slices.ContainsFunc(r.Measurements, func(name string) bool { return !earlier.Reads(name) })
	if newMeasurement || len(r.Measurements) == 0 && len(earlier.Measurements) > 0 {
		return true
	}
	if len(r.Fields) == 0 {
		newAggregate := slices.ContainsFunc(r.Aggregates, func(name string) bool {
			return !slices.Contains(earlier.Aggregates, name)
		})
		return newAggregate || r.KeepFieldNames != earlier.KeepFieldNames
	}
	origin := earlier.Origins()
	return slices.ContainsFunc(r.Fields, func(f Field) bool {
		before, written := origin(f.Target)
		return !written || before != f
	})
}

// reachesBeyond tells whether the Rule could meet an obstacle that an earlier one did not.
func (r Rule) reachesBeyond(earlier Rule) bool {
	return r.addsTo(earlier) || r.Every != earlier.Every || r.StampAtEnd != earlier.StampAtEnd
}

func (r Rule) equal(other Rule) bool {
	return r.Every == other.Every && r.Lateness == other.Lateness && r.KeepFieldNames == other.KeepFieldNames && r.StampAtEnd == other.StampAtEnd &&
		slices.Equal(r.Aggregates, other.Aggregates) && slices.Equal(r.Measurements, other.Measurements) &&
		slices.Equal(r.Fields, other.Fields)
}

// WholeWindows is the span of a window and of as many more as it takes to cover the lateness.
func (r Rule) WholeWindows() time.Duration {
	return r.Every + (r.Lateness + r.Every - 1).Truncate(r.Every)
}

package downsampling_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A point has one field. Its value is a float64, an int64, a uint64, a string or a bool.
type point struct {
	measurement string
	tags        map[string]string
	field       string
	value       any
	at          time.Time
}

// A cell is where a result stands.
type cell struct {
	measurement, tags, field string
	at                       int64
}

func cellOf(measurement string, tags map[string]string, field string, at time.Time) cell {
	tags = maps.Clone(tags)
	maps.DeleteFunc(tags, func(_, value string) bool { return value == "" })
	return cell{measurement, fmt.Sprintf("%q", tags), field, at.UnixNano()}
}

type results map[cell]any

// typed reads a value as a server prints it.
func typed(kind, text string) (value any) {
	switch kind {
	case "float", "double":
		value, _ = strconv.ParseFloat(text, 64)
	case "integer", "long":
		value, _ = strconv.ParseInt(text, 10, 64)
	case "uinteger", "unsignedLong":
		value, _ = strconv.ParseUint(text, 10, 64)
	case "boolean":
		value = text == "true"
	default:
		value = text
	}
	return value
}

func lineProtocol(points []point) string {
	measurement, key, text := strings.NewReplacer(",", `\,`, " ", `\ `), strings.NewReplacer(",", `\,`, " ", `\ `, "=", `\=`), strings.NewReplacer(`"`, `\"`, `\`, `\\`)
	var lines strings.Builder
	for _, p := range points {
		lines.WriteString(measurement.Replace(p.measurement))
		for _, tag := range slices.Sorted(maps.Keys(p.tags)) {
			fmt.Fprintf(&lines, ",%s=%s", key.Replace(tag), key.Replace(p.tags[tag]))
		}
		value := fmt.Sprint(p.value)
		switch p.value.(type) {
		case int64:
			value += "i"
		case uint64:
			value += "u"
		case string:
			value = `"` + text.Replace(value) + `"`
		}
		fmt.Fprintf(&lines, " %s=%s %d\n", key.Replace(p.field), value, p.at.UnixNano())
	}
	return lines.String()
}

func windowOf(at time.Time, every time.Duration) time.Time {
	return time.Unix(0, at.UnixNano()/int64(every)*int64(every))
}

// renamed applies a function to each result's place. It leaves out those that get no name.
func (all results) renamed(place func(at cell, value any) cell) results {
	moved := results{}
	for at, value := range all {
		if at = place(at, value); at.field != "" {
			moved[at] = value
		}
	}
	return moved
}

func (all results) stampedAtEnd(every time.Duration) results {
	return all.renamed(func(at cell, _ any) cell {
		at.at += int64(every)
		return at
	})
}

// underOwnNames is what keep_field_names promises.
func underOwnNames(points []point, every time.Duration, aggregate string) results {
	return rolledUp(points, every, aggregate, "last").renamed(func(at cell, value any) cell {
		_, isText := value.(string)
		_, isTruth := value.(bool)
		from, name, _ := strings.Cut(at.field, "_")
		wanted := aggregate
		if (isText || isTruth) && aggregate != "count" && aggregate != "first" {
			wanted = "last"
		}
		if at.field = ""; from == wanted {
			at.field = name
		}
		return at
	})
}

// listedFields is what the input fields promises.
func listedFields(points []point, every time.Duration, fields []values) results {
	want := results{}
	for _, f := range fields {
		maps.Copy(want, rolledUp(points, every, f["aggregate"].(string)).renamed(func(at cell, _ any) cell {
			wanted := at.field == fmt.Sprint(f["aggregate"], "_", f["source"])
			if at.field = ""; wanted {
				at.field = f["target"].(string)
			}
			return at
		}))
	}
	return want
}

// lines are for results without tags.
func (all results) lines() string {
	var points []point
	for at, value := range all {
		points = append(points, point{at.measurement, nil, at.field, value, time.Unix(0, at.at)})
	}
	return lineProtocol(points)
}

// rolledUp is what the manual promises for the points.
func rolledUp(points []point, every time.Duration, aggregates ...string) results {
	windows := map[cell][]any{}
	for _, p := range slices.SortedFunc(slices.Values(points), func(a, b point) int { return a.at.Compare(b.at) }) {
		window := cellOf(p.measurement, p.tags, p.field, windowOf(p.at, every))
		windows[window] = append(windows[window], p.value)
	}
	want := results{}
	for window, values := range windows {
		all := map[string]any{"count": int64(len(values)), "first": values[0], "last": values[len(values)-1]}
		switch values[0].(type) {
		case float64:
			maps.Copy(all, ofNumbers[float64](values))
		case int64:
			maps.Copy(all, ofNumbers[int64](values))
		case uint64:
			maps.Copy(all, ofNumbers[uint64](values))
		}
		for _, aggregate := range aggregates {
			if value, applies := all[aggregate]; applies {
				result := window
				result.field = aggregate + "_" + window.field
				want[result] = value
			}
		}
	}
	return want
}

func ofNumbers[T float64 | int64 | uint64](values []any) map[string]any {
	least, most, sum, rough := values[0].(T), values[0].(T), T(0), 0.0
	for _, value := range values {
		least, most, sum, rough = min(least, value.(T)), max(most, value.(T)), sum+value.(T), rough+float64(value.(T))
	}
	all := map[string]any{"min": least, "max": most, "mean": rough / float64(len(values))}
	if wrapped := math.Abs(rough-float64(sum)) > 1<<62; !wrapped {
		all["sum"] = sum
	}
	return all
}

// differences compares types exactly, and floats as closely as the order of a sum allows.
func (g generation) differences(want, got results) (found []string) {
	for at, value := range want {
		a, isFloat := value.(float64)
		b, bothFloats := got[at].(float64)
		if got[at] != value && (!isFloat || !bothFloats || math.Abs(a-b) > 1e-12*math.Abs(a)) {
			found = append(found, fmt.Sprintf("%v is %T(%[2]v), want %T(%[3]v)", at, got[at], value))
		}
	}
	for at, value := range got {
		_, isBoolean := value.(bool)
		allowed := g.booleanExtremes && isBoolean && (strings.HasPrefix(at.field, "min_") || strings.HasPrefix(at.field, "max_"))
		if want[at] == nil && !allowed {
			found = append(found, fmt.Sprintf("%v is %T(%[2]v), want nothing", at, value))
		}
	}
	slices.Sort(found)
	const mostShown = 12
	if len(found) > mostShown {
		found = append(found[:mostShown], fmt.Sprintf("and %d more", len(found)-mostShown))
	}
	return found
}

// The third measurement would match the second if that were taken for a pattern. The last holds no number.
var measurements = []string{`a b,"c'`, `re.*/${x}\é`, `regular/${x}\é`, "Notes"}

// randomPoints spreads points of every type over the windows, leaving some series, fields and windows out.
func (g generation) randomPoints(random *rand.Rand, windows []time.Time, every time.Duration, mixedTypes bool) (points []point) {
	tagSets := []map[string]string{nil, {"Host": "a"}, {"Host": `b, c="d"\e`, "the, site=": "é"}}
	fields := []struct {
		name string
		draw func() any
	}{
		{"state", func() any { return []string{"on", `say "off", \ then`, "two\nlines"}[random.IntN(3)] }},
		{"Is Open", func() any { return random.IntN(2) == 0 }},
		{`t,"(°C)=`, func() any { return float64(random.IntN(800)-400) / 4 }},
		{"extreme", func() any { return math.Pow(10, float64(random.IntN(60)-30)) }},
		{"select", func() any { return random.Int64N(1<<56) - 1<<50 }},
		{"unsigned", func() any { return random.Uint64N(1 << 56) }},
	}
	if !g.unsigned {
		fields = fields[:len(fields)-1]
	}
	for _, window := range windows {
		for _, offset := range []time.Duration{0, 1 + time.Duration(random.Int64N(int64(every-2))), every - 1} {
			for m, measurement := range measurements {
				for _, tags := range tagSets {
					add := func(field string, draw func() any) {
						if random.IntN(3) == 0 {
							points = append(points, point{measurement, tags, field, draw(), window.Add(offset)})
						}
					}
					own := fields
					if measurement == "Notes" {
						own = fields[:2]
					}
					for _, field := range own {
						add(field.name, field.draw)
					}
					if mixedTypes {
						add("mixed", fields[[]int{2, 4, 1, 0}[m]].draw)
					}
				}
			}
		}
	}
	return points
}

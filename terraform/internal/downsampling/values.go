package downsampling

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
)

// A Type is that of a field, by its name in InfluxQL.
type Type string

// These are the types of fields. On InfluxDB 3 a name in the target may also be taken by a Tag.
const (
	Float    Type = "float"
	Integer  Type = "integer"
	Unsigned Type = "unsigned"
	String   Type = "string"
	Boolean  Type = "boolean"
	Tag      Type = "tag"
)

// IsNumber tells whether every aggregate takes the type.
func (t Type) IsNumber() bool { return t == Float || t == Integer || t == Unsigned }

// Aggregated is the type of the aggregate's result.
func (t Type) Aggregated(aggregate string) Type {
	switch aggregate {
	case "mean":
		return Float
	case "count":
		return Integer
	}
	return t
}

// TypeOf takes a float64, an int64, a uint64, a bool or a string.
func TypeOf(value any) Type {
	switch value.(type) {
	case float64:
		return Float
	case int64:
		return Integer
	case uint64:
		return Unsigned
	case bool:
		return Boolean
	}
	return String
}

// A Column is a field of a measurement.
type Column struct{ Measurement, Field string }

// A Cell is the place of one value.
type Cell struct {
	Column
	// Tags are the keys and values in turn, by key, each followed by a NUL.
	Tags string
	// At is the stamp in nanoseconds.
	At int64
}

func (c Cell) stamp() time.Time { return time.Unix(0, c.At).UTC() }

// at is the same series and field at another time.
func (c Cell) at(stamp time.Time) Cell {
	c.At = stamp.UnixNano()
	return c
}

func (c Cell) series() Cell {
	c.At = 0
	return c
}

// Values are those of TypeOf.
type Values map[Cell]any

// ValuesOf leaves out empty tags, as the servers do.
func ValuesOf(points []lineprotocol.Point) Values {
	values := Values{}
	for _, p := range points {
		var tags strings.Builder
		for _, key := range slices.Sorted(maps.Keys(p.Tags)) {
			if p.Tags[key] != "" {
				tags.WriteString(key + "\x00" + p.Tags[key] + "\x00")
			}
		}
		for field, value := range p.Fields {
			values[Cell{Column{p.Measurement, field}, tags.String(), p.At}] = value
		}
	}
	return values
}

// Write sends every batch, also after one that was refused in part. Each value has its own line, so that a server which
// refuses one takes the others.
func (v Values) Write(dialect lineprotocol.Dialect, send func(batch []byte) error) (refusal error) {
	for _, batch := range lineprotocol.Batches(v.lines(dialect)) {
		err := send(batch)
		if err != nil && !errors.Is(err, ErrRefused) {
			return err
		}
		refusal = cmp.Or(refusal, err)
	}
	return refusal
}

func (v Values) lines(dialect lineprotocol.Dialect) (lines []string) {
	for cell, value := range v {
		tags, parts := map[string]string{}, strings.Split(cell.Tags, "\x00")
		for i := 1; i < len(parts); i += 2 {
			tags[parts[i-1]] = parts[i]
		}
		lines = append(
			lines,
			dialect.Line(
				lineprotocol.Point{
					Measurement: cell.Measurement,
					Tags:        tags,
					Fields:      map[string]any{cell.Field: value},
					At:          cell.At,
				},
			),
		)
	}
	return lines
}

// Types are those of the values' fields.
func (v Values) Types() map[string]Type {
	types := map[string]Type{}
	for cell, value := range v {
		types[cell.Field] = TypeOf(value)
	}
	return types
}

func asFloat(value any) (number float64, isNumber bool) {
	switch value := value.(type) {
	case float64:
		return value, true
	case int64:
		return float64(value), true
	case uint64:
		return float64(value), true
	}
	return 0, false
}

// alike allows for another order of summing, and for another type of number.
func alike(a, b any) bool {
	const tolerance = 1e-9
	x, firstIsNumber := asFloat(a)
	y, secondIsNumber := asFloat(b)
	return a == b || firstIsNumber && secondIsNumber && math.Abs(x-y) <= tolerance*math.Abs(x)
}

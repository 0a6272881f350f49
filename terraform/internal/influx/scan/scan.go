// Package scan is how the clients read stored points in bulk, whatever the generation: exactly, and as a stream.
package scan

import (
	"context"
	"math"
)

// A Reader reads one retention policy, bucket or database. It is safe for concurrent use. Unless a method returns an
// error, it has seen all that it was asked for. All but Read ask again if a reply is cut short.
type Reader interface {
	Measurements(ctx context.Context) ([]string, error)
	// Columns are empty for a measurement that does not exist.
	Columns(ctx context.Context, measurement string) (Columns, error)
	// Survey counts a slice, in parts that follow each other and cover its time. It shows each series whose values
	// it counts, at least once.
	Survey(ctx context.Context, slice Slice, see func([]Tag)) ([]Part, error)
	// Read gives each value once, in any order.
	Read(ctx context.Context, slice Slice, into Sink) error
}

// A Sink takes values, each of which belongs to the series named last. It must not keep the slice of tags.
type Sink interface {
	Series(tags []Tag) error
	Value(field string, at int64, value Value) error
}

// A Tag has a value that is not empty. A series has its tags in the order of their keys.
type Tag struct{ Key, Value string }

// Columns are what a server lists of a measurement, which may outlast the points.
type Columns struct {
	// Fields have several types where shards differ.
	Fields map[string][]Type
	// Tags are only listed by a server on which they can be in a field's way.
	Tags []string
}

// A Slice is some of a measurement's points.
type Slice struct {
	Measurement string
	Time        Range
	Tags        []TagRange
	// Rows is about how many each series has, if that is known. A Reader may choose its way by it.
	Rows int64
}

// During is the same series at another time.
func (s Slice) During(time Range) Slice {
	s.Time = time
	return s
}

// A Part is what a survey has counted in some time.
type Part struct {
	Time   Range
	Series int64
	// Fields are those that have values. One with several types may be there for each.
	Fields []FieldCount
	// TagKeys are set if some fields are estimated, since their series may not have been shown.
	TagKeys []string
}

// FieldCount is the values of one field and type.
type FieldCount struct {
	Field  string
	Type   Type
	Values int64
	// Span is from the first value to the last. For a field that has only one type it may be an estimate.
	Span Range
	// Estimated tells that the values were not counted, because there are so many. The field may even have none.
	Estimated bool
}

// Values is the sum of all fields.
func (p Part) Values() (sum int64) {
	for _, field := range p.Fields {
		sum += field.Values
	}
	return sum
}

// Span covers those of all fields.
func (p Part) Span() Range {
	span := Never
	for _, field := range p.Fields {
		span = span.With(field.Span)
	}
	return span
}

// Type is a field's.
type Type uint8

const (
	Float Type = iota + 1
	Integer
	Unsigned
	String
	Boolean
)

var typeNames = [...]string{"", "float", "integer", "unsigned", "string", "boolean"}

// String is the name that InfluxQL uses.
func (t Type) String() string { return typeNames[t] }

// TypeNamed is zero for an unknown name.
func TypeNamed(name string) Type {
	for t := Float; t <= Boolean; t++ {
		if t.String() == name {
			return t
		}
	}
	return 0
}

// A Value equals another under == only if its type and all its bits do. The zero value is a null.
type Value struct {
	Type Type
	// Bits hold a number, or 1 for true.
	Bits uint64
	Text string
}

func FloatValue(f float64) Value   { return Value{Type: Float, Bits: math.Float64bits(f)} }
func IntegerValue(i int64) Value   { return Value{Type: Integer, Bits: uint64(i)} }
func UnsignedValue(u uint64) Value { return Value{Type: Unsigned, Bits: u} }
func StringValue(s string) Value   { return Value{Type: String, Text: s} }

func BooleanValue(b bool) Value {
	if b {
		return Value{Type: Boolean, Bits: 1}
	}
	return Value{Type: Boolean}
}

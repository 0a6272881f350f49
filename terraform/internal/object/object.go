// Package object holds a resource's attributes apart from any model, for the code that serves every kind alike.
package object

import (
	"maps"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Fields are the top-level attributes and blocks of an object.
type Fields map[string]tftypes.Value

// Of returns a copy, which is empty for a null object.
func Of(object tftypes.Value) Fields {
	var shared map[string]tftypes.Value
	_ = object.As(&shared) // Only objects come here.
	copied := make(Fields, len(shared))
	maps.Copy(copied, shared)
	return copied
}

func (f Fields) Text(name string) string { return TextOf(f[name]) }

func TextOf(value tftypes.Value) string {
	var text string
	if value.Type() != nil && value.IsKnown() {
		_ = value.As(&text) // Anything but a string reads as empty.
	}
	return text
}

// As builds an object of the type, with null for what is missing and without what the type lacks.
func (f Fields) As(objectType tftypes.Type) tftypes.Value {
	attributeTypes := objectType.(tftypes.Object).AttributeTypes // Only objects come here.
	values := make(map[string]tftypes.Value, len(attributeTypes))
	for name, attributeType := range attributeTypes {
		values[name] = Project(f[name], attributeType)
	}
	return tftypes.NewValue(objectType, values)
}

// Project converts a value to a type that differs only in which object attributes it has, at any depth.
func Project(value tftypes.Value, to tftypes.Type) tftypes.Value {
	switch {
	case value.Type() == nil || value.IsNull():
		return tftypes.NewValue(to, nil)
	case value.Type().Equal(to):
		return value
	case !value.IsKnown():
		return tftypes.NewValue(to, tftypes.UnknownValue)
	}
	switch to := to.(type) {
	case tftypes.List:
		return tftypes.NewValue(to, projectEach(value, to.ElementType))
	case tftypes.Set:
		return tftypes.NewValue(to, projectEach(value, to.ElementType))
	case tftypes.Map:
		entries := Of(value)
		for key, entry := range entries {
			entries[key] = Project(entry, to.ElementType)
		}
		return tftypes.NewValue(to, map[string]tftypes.Value(entries))
	}
	return Of(value).As(to)
}

func projectEach(collection tftypes.Value, to tftypes.Type) []tftypes.Value {
	var elements []tftypes.Value
	_ = collection.As(&elements) // Only lists and sets come here.
	projected := make([]tftypes.Value, len(elements))
	for i, element := range elements {
		projected[i] = Project(element, to)
	}
	return projected
}

func OfTexts(texts map[string]string) Fields {
	f := make(Fields, len(texts))
	for name, text := range texts {
		f[name] = tftypes.NewValue(tftypes.String, text)
	}
	return f
}

// Strings reads a string, or a list or set of them, without the null and unknown ones.
func (f Fields) Strings(name string) (texts []string) {
	elements := []tftypes.Value{f[name]}
	if f.Given(name) {
		_ = f[name].As(&elements) // A single string stays.
	}
	for _, element := range elements {
		if text := TextOf(element); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Given tells whether the attribute is neither null nor unknown.
func (f Fields) Given(name string) bool { return f[name].IsKnown() && !f[name].IsNull() }

// FullyGiven is Given for a value of which no part is unknown.
func (f Fields) FullyGiven(name string) bool { return f[name].IsFullyKnown() && !f[name].IsNull() }

// True is false for null and unknown too.
func (f Fields) True(name string) bool {
	return f.Given(name) && f[name].Equal(tftypes.NewValue(tftypes.Bool, true))
}

// Clear makes an attribute null.
func (f Fields) Clear(name string) { f[name] = tftypes.NewValue(f[name].Type(), nil) }

// Matches tells whether each string attribute of the filter has its value.
func (f Fields) Matches(filter map[string]string) bool {
	for name, wanted := range filter {
		if f.Text(name) != wanted {
			return false
		}
	}
	return true
}

// Same compares numbers as float64. Terraform sends a configuration's 0.1 with more digits than an import's.
func Same(a, b tftypes.Value) bool { return Equal(a, b) || Equal(rounded(a), rounded(b)) }

func rounded(value tftypes.Value) tftypes.Value {
	if value.Type() == nil {
		return value
	}
	result, _ := tftypes.Transform(
		value,
		func(_ *tftypes.AttributePath, part tftypes.Value) (tftypes.Value, error) { // It never fails.
			var number big.Float
			if !part.Type().Is(tftypes.Number) || !part.IsKnown() || part.IsNull() {
				return part, nil
			}
			if err := part.As(&number); err != nil || number.IsInt() {
				return part, err
			}
			nearest, _ := number.Float64()
			return tftypes.NewValue(tftypes.Number, nearest), nil
		},
	)
	return result
}

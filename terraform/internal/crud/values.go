package crud

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
)

// fields are the top-level attributes and blocks of an object.
type fields map[string]tftypes.Value

// fieldsOf returns a copy, which is empty for a null object.
func fieldsOf(object tftypes.Value) fields {
	var shared map[string]tftypes.Value
	_ = object.As(&shared) // Only objects come here.
	copied := make(fields, len(shared))
	maps.Copy(copied, shared)
	return copied
}

func (f fields) text(name string) string { return textOf(f[name]) }

func textOf(value tftypes.Value) string {
	var text string
	if value.Type() != nil && value.IsKnown() {
		_ = value.As(&text) // Anything but a string reads as empty.
	}
	return text
}

// as builds an object of the type, with null for what is missing and without what the type lacks.
func (f fields) as(objectType tftypes.Type) tftypes.Value {
	attributeTypes := objectType.(tftypes.Object).AttributeTypes // Only objects come here.
	values := make(map[string]tftypes.Value, len(attributeTypes))
	for name, attributeType := range attributeTypes {
		values[name] = project(f[name], attributeType)
	}
	return tftypes.NewValue(objectType, values)
}

// project converts a value to a type that differs only in which object attributes it has, at any depth.
func project(value tftypes.Value, to tftypes.Type) tftypes.Value {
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
		entries := fieldsOf(value)
		for key, entry := range entries {
			entries[key] = project(entry, to.ElementType)
		}
		return tftypes.NewValue(to, map[string]tftypes.Value(entries))
	}
	return fieldsOf(value).as(to)
}

func projectEach(collection tftypes.Value, to tftypes.Type) []tftypes.Value {
	var elements []tftypes.Value
	_ = collection.As(&elements) // Only lists and sets come here.
	projected := make([]tftypes.Value, len(elements))
	for i, element := range elements {
		projected[i] = project(element, to)
	}
	return projected
}

// decode reads a model. Missing fields are null, with their types.
func (k *kind[C, M]) decode(ctx context.Context, f fields) (M, error) {
	attributes := make(map[string]attr.Value, len(k.attributeTypes()))
	for name, attributeType := range k.attributeTypes() {
		value, err := attributeType.ValueFromTerraform(ctx, project(f[name], k.rawTypeOf(name)))
		if err != nil {
			return *new(M), fmt.Errorf("reading `%s`: %w", name, err)
		}
		attributes[name] = value
	}
	return attrs.Model[M](attributes), nil
}

func (k *kind[C, M]) encode(ctx context.Context, m M) (fields, error) {
	f := make(fields, len(k.attributeTypes()))
	for name, value := range attrs.Attributes(m, k.attributeTypes()) {
		raw, err := value.ToTerraformValue(ctx)
		if err != nil {
			return nil, fmt.Errorf("writing `%s`: %w", name, err)
		}
		f[name] = project(raw, k.rawTypeOf(name))
	}
	return f, nil
}

func (k *kind[C, M]) rawTypeOf(attribute string) tftypes.Type {
	return k.objectType().(tftypes.Object).AttributeTypes[attribute]
}

// settled encodes a model for state, which holds no unknown values.
func (k *kind[C, M]) settled(ctx context.Context, m M) (fields, error) {
	f, err := k.encode(ctx, m)
	for name, value := range f {
		if !value.IsFullyKnown() {
			f[name], _ = tftypes.Transform(value, func(_ *tftypes.AttributePath, v tftypes.Value) (tftypes.Value, error) {
				if !v.IsKnown() {
					return tftypes.NewValue(v.Type(), nil), nil
				}
				return v, nil
			})
		}
	}
	return f, err
}

// secretsIn collects the strings under sensitive attributes.
func (k *kind[C, M]) secretsIn(ctx context.Context, f fields) []string {
	var secrets []string
	_ = tftypes.Walk(f.as(k.objectType()), func(at *tftypes.AttributePath, value tftypes.Value) (bool, error) {
		text := textOf(value)
		for ; text != "" && at != nil && len(at.Steps()) > 0; at = at.WithoutLastStep() {
			if attribute, err := k.schema().AttributeAtTerraformPath(ctx, at); err == nil && attribute.IsSensitive() {
				secrets = append(secrets, text)
			}
		}
		return true, nil
	})
	return secrets
}

// subject names an object in a message: `influxdb_bucket` "signals" (ID 0123456789abcdef).
func (k *kind[C, M]) subject(f fields) string {
	words := []string{"`" + k.TypeName() + "`"}
	if name := f.text("name"); name != "" {
		words = append(words, fmt.Sprintf("%q", name))
	}
	if id := f.text("id"); id != "" && id != f.text("name") {
		words = append(words, "(ID "+id+")")
	}
	return strings.Join(words, " ")
}

func textFields(texts map[string]string) fields {
	f := make(fields, len(texts))
	for name, text := range texts {
		f[name] = tftypes.NewValue(tftypes.String, text)
	}
	return f
}

package schemagen

import (
	"context"
	"slices"

	framework "github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"github.com/seriesops/pulumi-influxdb/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// A choice is an input with fixed values.
type choice struct {
	// path is the resource's type name, and then the attributes that lead to the input.
	path   []string
	values []string
}

// choicesOf asks the validators of every resource.
func choicesOf(ctx context.Context, p framework.Provider) (choices []choice) {
	for _, newResource := range p.Resources(ctx) {
		var metadata resource.MetadataResponse
		var described resource.SchemaResponse
		r := newResource()
		r.Metadata(ctx, resource.MetadataRequest{ProviderTypeName: provider.Name}, &metadata)
		r.Schema(ctx, resource.SchemaRequest{}, &described)
		found := choicesAmong([]string{metadata.TypeName}, described.Schema.Attributes, described.Schema.Blocks)
		choices = append(choices, found...)
	}
	return choices
}

func choicesAmong(
	path []string, attributes map[string]schema.Attribute, blocks map[string]schema.Block,
) (choices []choice) {
	for name, attribute := range attributes {
		choices = append(choices, choicesIn(append(slices.Clone(path), name), attribute)...)
	}
	for name, block := range blocks {
		choices = append(choices, choicesIn(append(slices.Clone(path), name), block)...)
	}
	return choices
}

func choicesIn(path []string, attributeOrBlock any) []choice {
	switch a := attributeOrBlock.(type) {
	case schema.StringAttribute:
		return validatedBy(path, a.Validators)
	case schema.SetAttribute:
		return validatedBy(path, a.Validators)
	case schema.MapAttribute:
		return validatedBy(path, a.Validators)
	case schema.SingleNestedAttribute:
		return choicesAmong(path, a.Attributes, nil)
	case schema.ListNestedAttribute:
		return choicesAmong(path, a.NestedObject.Attributes, nil)
	case schema.SetNestedAttribute:
		return choicesAmong(path, a.NestedObject.Attributes, nil)
	case schema.MapNestedAttribute:
		return choicesAmong(path, a.NestedObject.Attributes, nil)
	case schema.SingleNestedBlock:
		return choicesAmong(path, a.Attributes, a.Blocks)
	case schema.ListNestedBlock:
		return choicesAmong(path, a.NestedObject.Attributes, a.NestedObject.Blocks)
	case schema.SetNestedBlock:
		return choicesAmong(path, a.NestedObject.Attributes, a.NestedObject.Blocks)
	}
	return nil
}

func validatedBy[V any](path []string, validators []V) []choice {
	for _, validator := range validators {
		if fixed, is := any(validator).(shim.Choice); is {
			return []choice{{path, fixed.Values}}
		}
	}
	return nil
}

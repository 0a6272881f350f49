package provider

import (
	"context"
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// dropRepeats lets a program repeat an element of a set, as Terraform does. Pulumi has only lists, and the framework
// refuses a set with a repeat.
func dropRepeats(attributes tfshim.SchemaMap) info.PreCheckCallback {
	return func(_ context.Context, inputs, _ resource.PropertyMap) (resource.PropertyMap, error) {
		for name, attribute := range attributes.Range {
			if attribute.Type() != tfshim.TypeSet {
				continue
			}
			if key := resource.PropertyKey(names.Property(name)); inputs.HasValue(key) {
				inputs[key] = distinct(inputs[key])
			}
		}
		return inputs, nil
	}
}

func distinct(list resource.PropertyValue) resource.PropertyValue {
	if list.IsSecret() {
		return resource.MakeSecret(distinct(list.SecretValue().Element))
	}
	if !list.IsArray() {
		return list
	}
	kept := []resource.PropertyValue{}
	for _, element := range list.ArrayValue() {
		at := slices.IndexFunc(kept, func(other resource.PropertyValue) bool { return bare(other).DeepEquals(bare(element)) })
		if at < 0 || element.ContainsUnknowns() {
			kept = append(kept, element)
		} else if element.IsSecret() {
			kept[at] = element
		}
	}
	return resource.NewProperty(kept)
}

func bare(value resource.PropertyValue) resource.PropertyValue {
	if value.IsSecret() {
		return bare(value.SecretValue().Element)
	}
	return value
}

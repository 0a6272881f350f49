package provider

import (
	"context"
	"slices"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"
	tfshim "github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfshim"
	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// dropRepeats lets a program repeat an element of a set, as Terraform does. Pulumi has only lists, and the framework
// refuses a set with a repeat.
func dropRepeats(carrier *shim.Carrier, typeName string, attributes tfshim.SchemaMap) info.PreCheckCallback {
	return func(_ context.Context, inputs, _ resource.PropertyMap) (resource.PropertyMap, error) {
		for name, attribute := range attributes.Range {
			if attribute.Type() != tfshim.TypeSet && !carrier.Carries(typeName, name) {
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
	// places holds the indexes in kept by text, so that a string is compared with its repeats alone.
	places := map[string][]int{}
	for _, element := range list.ArrayValue() {
		if element.ContainsUnknowns() {
			kept = append(kept, element)
			continue
		}
		text, _ := bare(element).V.(string)
		alike := places[text]
		at := slices.IndexFunc(alike, func(place int) bool { return bare(kept[place]).DeepEquals(bare(element)) })
		if at < 0 {
			places[text] = append(alike, len(kept))
			kept = append(kept, element)
		} else if element.IsSecret() {
			kept[alike[at]] = element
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

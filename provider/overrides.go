package provider

import (
	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
)

// An override holds what Pulumi must know of a resource and the framework's schema cannot say.
type override struct {
	// autoName makes `name` optional: it defaults to the logical name with a random suffix.
	autoName bool
	// deleteBeforeReplace is for objects that cannot exist beside their replacement, as when both have one unique name.
	deleteBeforeReplace bool
	// importZero lists the attributes whose zero value differs from their default. Import would leave a 0, false or
	// "" out of the generated program, and the next update would then apply the default.
	importZero []string
	// importNestedZero is importZero for the attributes of the objects in a list, by the list's name.
	importNestedZero map[string][]string
}

// overrides are keyed by the framework's type name.
type overrides map[string]override

var overridesByModule = map[string]overrides{"v1": overridesV1, names.IndexModule: overridesV2, "v3": overridesV3}

func overrideOf(typeName string) override {
	module, _ := names.SplitModule(typeName)
	return overridesByModule[module][typeName]
}

func (o override) applyTo(resource *info.Resource) {
	resource.DeleteBeforeReplace = o.deleteBeforeReplace
	if o.autoName {
		// The archived provider's length and separator.
		resource.Fields["name"] = info.AutoName("name", 255, "-")
	}
	for _, attribute := range o.importZero {
		field(resource.Fields, attribute).XAlwaysIncludeInImport = true
	}
}

// KeepNestedZeros applies the overrides' importNestedZero. Only the plugin calls it: the bridge's import looks for these
// settings in a place that its schema generator rejects.
func KeepNestedZeros(provider info.Provider) {
	for typeName, resource := range provider.Resources {
		for list, attributes := range overrideOf(typeName).importNestedZero {
			element := &info.Schema{Fields: map[string]*info.Schema{}}
			if existing := field(resource.Fields, list).Elem; existing != nil {
				element.Elem = existing.Elem
			}
			for _, attribute := range attributes {
				field(element.Fields, attribute).XAlwaysIncludeInImport = true
			}
			resource.Fields[list].Elem = element
		}
	}
}

// field finds the mapping of an attribute, or adds it.
func field(fields map[string]*info.Schema, attribute string) *info.Schema {
	if fields[attribute] == nil {
		fields[attribute] = &info.Schema{}
	}
	return fields[attribute]
}

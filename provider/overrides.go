package provider

import (
	"strings"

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
	// "" out of the generated program, and the next update would then apply the default. A nested
	// attribute is named by its path, such as "thresholds.value".
	importZero []string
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
	for _, path := range o.importZero {
		fieldAt(resource.Fields, strings.Split(path, ".")).XAlwaysIncludeInImport = true
	}
}

// fieldAt finds the mapping of an attribute, or adds it. Each step but the last names a list or set of objects.
func fieldAt(fields map[string]*info.Schema, path []string) *info.Schema {
	if fields[path[0]] == nil {
		fields[path[0]] = &info.Schema{}
	}
	field := fields[path[0]]
	if len(path) == 1 {
		return field
	}
	if field.Elem == nil {
		// To the bridge, the element is an object whose own Elem holds the fields.
		field.Elem = &info.Schema{Elem: &info.Schema{Fields: map[string]*info.Schema{}}}
	}
	return fieldAt(field.Elem.Elem.Fields, path[1:])
}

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
		if resource.Fields[attribute] == nil {
			resource.Fields[attribute] = &info.Schema{}
		}
		resource.Fields[attribute].XAlwaysIncludeInImport = true
	}
}

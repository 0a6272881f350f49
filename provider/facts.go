package provider

import (
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// applyFacts tells the bridge what a kind states and the framework's schema cannot say.
func applyFacts(resource *info.Resource, facts shim.Facts) {
	if facts.AutoNamed {
		// The archived provider's length and separator.
		resource.Fields["name"] = info.AutoName("name", 255, "-")
	}
	for _, attribute := range facts.ZeroMatters {
		if !strings.Contains(attribute, ".") {
			// Import would leave a 0, false or "" out of the generated program.
			field(resource.Fields, attribute).XAlwaysIncludeInImport = true
		}
	}
}

// KeepNestedZeros applies ZeroMatters to the objects in a list. Only the plugin calls it: the bridge's import looks for
// these settings in a place that its schema generator rejects.
func KeepNestedZeros(provider info.Provider) {
	for typeName, facts := range shim.Catalog() {
		for _, path := range facts.ZeroMatters {
			name, attribute, nested := strings.Cut(path, ".")
			if !nested {
				continue
			}
			list := field(provider.Resources[typeName].Fields, name)
			if list.Elem == nil {
				list.Elem = &info.Schema{}
			}
			if list.Elem.Fields == nil {
				list.Elem.Fields = map[string]*info.Schema{}
			}
			field(list.Elem.Fields, attribute).XAlwaysIncludeInImport = true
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

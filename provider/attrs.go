package provider

import (
	"strings"

	"github.com/pulumi/pulumi-terraform-bridge/v3/pkg/tfbridge/info"

	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// applyAttrs tells the bridge what a kind's table of attributes says, and the framework's schema cannot.
func applyAttrs(resource *info.Resource, attrs shim.Attrs) {
	for attribute, attr := range attrs {
		if attr.AutoName {
			// The archived provider's length and separator.
			resource.Fields[attribute] = info.AutoName(attribute, 255, "-")
		}
		if attr.KeepZero && !strings.Contains(attribute, ".") {
			// Import would leave a 0, false or "" out of the generated program.
			field(resource.Fields, attribute).XAlwaysIncludeInImport = true
		}
	}
}

// KeepNestedZeros applies KeepZero to the objects in a list. Only the plugin calls it: the bridge's import looks for
// these settings in a place that its schema generator rejects.
func KeepNestedZeros(provider info.Provider) {
	for typeName, kind := range shim.Catalog() {
		for path, attr := range kind.Attrs() {
			name, attribute, nested := strings.Cut(path, ".")
			if !nested || !attr.KeepZero {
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

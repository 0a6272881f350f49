package templates

import (
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// exclusiveKinds have names that are unique in an organization, and that no stack shares as it does a label's.
var exclusiveKinds = []string{influxv2.BucketKind, influxv2.CheckKind, influxv2.EndpointKind}

// keysOf lists the names that a stack's objects take from everything else.
func keysOf(m stackModel) (keys []rules.Keyed) {
	if !attrs.Given(m.OrgID) || !attrs.Known(m.Parameters) {
		return nil
	}
	entries, _ := parseTemplate(m.Template.ValueString()) // One that is hidden or broken shows no names.
	parameters := attrs.Entries(m.Parameters)
	for _, e := range entries {
		object := e.object(parameters)
		if !slices.Contains(exclusiveKinds, object.Family()) {
			continue
		}
		key := []string{m.OrgID.ValueString(), e.name(parameters)}
		keys = append(keys, rules.Keyed{Kind: ResourceOf(object), Attribute: "template", Key: key})
	}
	return keys
}

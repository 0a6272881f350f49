package common

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// LabelIDs is the "label_ids" attribute.
func LabelIDs() schema.SetAttribute {
	return IDs("The IDs of the labels attached to the object. When given, labels attached by hand count as drift; when never given, they are left alone.")
}

// LabelIDsValue is the server's labels for state. It stays null where the program does not manage labels, unless the
// object is fresh, that is, being imported or looked up.
func LabelIDsValue(current types.Set, attached influxv2.Labels, fresh bool) types.Set {
	if current.IsNull() && (!fresh || len(attached) == 0) {
		return current
	}
	return attrs.StringSet(attached.IDs())
}

// ApplyLabels is the label part of an update. It makes no request unless the program changed the set.
func ApplyLabels(ctx context.Context, labeller influxv2.Labeller, id string, prior, wanted types.Set) error {
	from := attrs.Strings(prior)
	if prior.IsNull() && !wanted.IsNull() {
		// State has not tracked the labels so far.
		attached, err := labeller.Of(ctx, id)
		if err != nil {
			return err
		}
		from = attached.IDs()
	}
	return labeller.Change(ctx, id, from, attrs.Strings(wanted))
}

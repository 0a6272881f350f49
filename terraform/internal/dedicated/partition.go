package dedicated

import (
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/management"
)

const templateBlock = "partition_template"

type partModel struct {
	Type    types.String `tfsdk:"type"`
	Value   types.String `tfsdk:"value"`
	Buckets types.Int64  `tfsdk:"buckets"`
}

func partitionTemplate(otherwise string) map[string]schema.Block {
	return map[string]schema.Block{templateBlock: schema.ListNestedBlock{
		MarkdownDescription: "How points are split into partitions, as up to eight parts in order. Exactly one is a `time` part. Left out, " + otherwise + ".",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"type":  attrs.Required("What the part splits by: `time`, each value of a `tag`, or a fixed number of groups of a tag's values (`bucket`).", attrs.OneOf("tag", "bucket", "time")),
			"value": attrs.Required("The tag's name, or for `time` one of `%Y-%m-%d`, `%Y-%m` and `%Y`.", attrs.NotBlank),
			"buckets": schema.Int64Attribute{
				Optional: true, Validators: []validator.Int64{int64validator.Between(1, 100_000)},
				MarkdownDescription: "How many groups a `bucket` part makes, from 1 to 100000. Other parts have none.",
			},
		}},
	}}
}

func validateTemplate(template types.List) error {
	const mostParts = 8
	if !attrs.Known(template) || len(template.Elements()) == 0 {
		return nil
	}
	parts, timeParts := templateToAPI(template), 0
	for i, part := range parts {
		switch {
		case (part.Type == "bucket") != (part.Buckets != 0):
			return report.Invalid(templateBlock, "needs `buckets` in each bucket part and in no other: mend the part for %q", part.Value)
		case slices.Contains(parts[:i], part):
			return report.Invalid(templateBlock, "has the part for %q twice: remove one", part.Value)
		case part.Type == "time":
			if err := attrs.OneOf("%Y-%m-%d", "%Y-%m", "%Y")(part.Value); err != nil {
				return report.Invalid(templateBlock, "has a bad time format: %w", err)
			}
			timeParts++
		}
	}
	if timeParts != 1 || len(parts) > mostParts {
		return report.Invalid(templateBlock, "has %d parts, %d of them of the type time: use at most %d, with exactly one time part", len(parts), timeParts, mostParts)
	}
	return nil
}

func templateToAPI(template types.List) (parts []management.Part) {
	for _, part := range attrs.Structs[partModel](template) {
		parts = append(parts, management.Part{Type: part.Type.ValueString(), Value: part.Value.ValueString(), Buckets: part.Buckets.ValueInt64()})
	}
	return parts
}

func templateFromAPI(like types.List, parts []management.Part) types.List {
	// Spelling out the default where the program has none must not read as drift, which would replace the database.
	if len(like.Elements()) == 0 && slices.Equal(parts, []management.Part{{Type: "time", Value: "%Y-%m-%d"}}) {
		parts = nil
	}
	models := make([]partModel, len(parts))
	for i, part := range parts {
		models[i] = partModel{Type: types.StringValue(part.Type), Value: types.StringValue(part.Value)}
		if part.Buckets != 0 {
			models[i].Buckets = types.Int64Value(part.Buckets)
		}
	}
	return attrs.ObjectList(like, models)
}

package dedicated

import (
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/management"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

const templateBlock = "partition_template"

type partModel struct {
	Type    types.String `tfsdk:"type"`
	Value   types.String `tfsdk:"value"`
	Buckets types.Int64  `tfsdk:"buckets"`
}

func partitionTemplate(otherwise string) map[string]schema.Block {
	return map[string]schema.Block{templateBlock: schema.ListNestedBlock{
		MarkdownDescription: "How points are split into partitions, as up to eight parts in order. " +
			"Exactly one is a `time` part. Left out, " + otherwise + ".",
		NestedObject: schema.NestedBlockObject{Attributes: map[string]schema.Attribute{
			"type": attrs.Required(
				"What the part splits by: `time`, each value of a `tag`, or a fixed number of groups of a tag's values (`bucket`).",
				attrs.OneOf("tag", "bucket", "time"),
			),
			"value": attrs.Required("The tag's name, or for `time` one of `%Y-%m-%d`, `%Y-%m` and `%Y`.", attrs.NotBlank),
			"buckets": schema.Int64Attribute{
				Optional:   true,
				Validators: []validator.Int64{int64validator.Between(1, 100_000)},
				MarkdownDescription: "How many groups a `bucket` part makes, from 1 to 100000. InfluxData's " +
					"documentation supports up to 1000. Leave it out of other parts.",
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
			return report.Invalid(
				templateBlock,
				"needs `buckets` in each bucket part and in no other: fix the part for %q",
				part.Value,
			)
		case slices.ContainsFunc(parts[:i], func(earlier management.Part) bool { return earlier.Value == part.Value }):
			return report.Invalid(templateBlock, "has the part for %q twice: remove one", part.Value)
		case part.Type != "time" && part.Value == "time":
			return report.Invalid(
				templateBlock,
				"has a %s part for time, which is not a tag: give that part the type time",
				part.Type,
			)
		case part.Type == "time":
			if err := attrs.OneOf("%Y-%m-%d", "%Y-%m", "%Y").Check(part.Value); err != nil {
				return report.Invalid(templateBlock, "has a bad time format: %w", err)
			}
			timeParts++
		}
	}
	if timeParts != 1 || len(parts) > mostParts {
		return report.Invalid(
			templateBlock,
			"has %d parts, %d of them of the type time: use at most %d, with exactly one time part",
			len(parts),
			timeParts,
			mostParts,
		)
	}
	return nil
}

// warnOfManualLimit warns rather than refuses, as the API's specification allows more than InfluxData's manual.
func warnOfManualLimit(ctx context.Context, attribute, limit string) {
	report.Warn(ctx, "beyond-documented-limit", "Beyond the documented limit",
		"InfluxData's documented limit for `%s` is %s, so the cluster may refuse this value or adjust it.",
		attribute, limit)
}

// planStore is for a database or a table, whose template only a replacement changes.
func planStore[M any](ctx context.Context, change *crud.Change[M], template types.List, keepsName bool) {
	const mostBuckets = 1000
	if (change.Creating || change.Replacing()) &&
		slices.ContainsFunc(templateToAPI(template), func(part management.Part) bool {
			return part.Buckets > mostBuckets
		}) {
		warnOfManualLimit(ctx, templateBlock, "at most 1000 buckets")
	}
	if change.Replacing() && keepsName {
		report.Warn(
			ctx,
			"writers-must-pause",
			"Pause the writers",
			"The replacement has the old name, and the cluster needs two to three minutes before it takes writes under "+
				"a reused name.",
		)
	}
}

func templateToAPI(template types.List) (parts []management.Part) {
	for _, part := range attrs.Structs[partModel](template) {
		parts = append(
			parts,
			management.Part{Type: part.Type.ValueString(), Value: part.Value.ValueString(), Buckets: part.Buckets.ValueInt64()},
		)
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

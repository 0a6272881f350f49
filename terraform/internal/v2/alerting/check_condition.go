package alerting

import (
	"context"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/listvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

type thresholdModel struct {
	Level  types.String  `tfsdk:"level"`
	Type   types.String  `tfsdk:"type"`
	Value  types.Float64 `tfsdk:"value"`
	Min    types.Float64 `tfsdk:"min"`
	Max    types.Float64 `tfsdk:"max"`
	Within types.Bool    `tfsdk:"within"`
}

type deadmanModel struct {
	Level     types.String `tfsdk:"level"`
	TimeSince types.String `tfsdk:"time_since"`
	StaleTime types.String `tfsdk:"stale_time"`
}

func thresholdsAttribute() schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		Optional:   true,
		Validators: []validator.List{listvalidator.NoNullValues()},
		MarkdownDescription: "The values that get each level, with at most one entry for a level. " +
			"The most severe match wins, and a value that matches none is `OK`, or `UNKNOWN` if `OK` has an entry. " +
			"Conflicts with `deadman`.",
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"level": level(attrs.Required("The level of a matching value: `CRIT`, `WARN`, `INFO` or `OK`."), checkLevels...),
			"type": attrs.Required(
				"How a value is compared: `greater` or `lesser` than `value`, or against a `range`.",
				attrs.OneOf("greater", "lesser", "range"),
			),
			"value": schema.Float64Attribute{
				Optional:            true,
				MarkdownDescription: "The limit for `greater` and `lesser`, which itself does not match.",
			},
			"min": schema.Float64Attribute{
				Optional:            true,
				MarkdownDescription: "The lower end of a `range`, which itself does not match.",
			},
			"max": schema.Float64Attribute{
				Optional:            true,
				MarkdownDescription: "The upper end of a `range`, which itself does not match.",
			},
			"within": schema.BoolAttribute{
				Optional:            true,
				MarkdownDescription: "Whether the values inside a `range` match, or else those outside it. A `range` needs it.",
			},
		}},
	}
}

func deadmanAttribute() schema.SingleNestedAttribute {
	return schema.SingleNestedAttribute{
		Optional:            true,
		MarkdownDescription: "Gives a level to each series that has stopped reporting. Conflicts with `thresholds`.",
		Attributes: map[string]schema.Attribute{
			"level": level(attrs.Required("The level of a silent series: `CRIT`, `WARN`, `INFO` or `OK`."), checkLevels...),
			"time_since": attrs.Duration(
				attrs.Required("How long a series may be silent before it gets the level, such as `90s`."),
				time.Second,
			),
			"stale_time": attrs.Duration(
				attrs.Required(
					"How long a series may be silent before the check forgets it, such as `10m`. "+
						"At least `time_since` and the check's `every` together, so that a run falls between the two.",
				),
				time.Second,
			),
		},
	}
}

func (m *checkModel) hasCondition() bool {
	return m.Thresholds.IsUnknown() || len(m.Thresholds.Elements()) > 0 || !m.Deadman.IsNull()
}

func (m *checkModel) validateCondition() error {
	thresholds := attrs.Structs[thresholdModel](m.Thresholds)
	if len(thresholds) > 0 && attrs.Given(m.Deadman) {
		return report.Invalid("deadman", "conflicts with `thresholds`: keep one, and make a second check for the other")
	}
	if fields := countFields(m.Query.ValueString()); len(thresholds) > 0 && attrs.Given(m.Query) && fields != 1 {
		return report.Invalid(
			"query",
			`names %d fields, but `+"`thresholds`"+` apply to exactly one: use a single filter such as r._field == "temperature"`,
			fields,
		)
	}
	seen := map[string]bool{}
	for i, threshold := range thresholds {
		name := levelOf(threshold.Level)
		if name != "" && seen[name] {
			return report.Invalid(
				"thresholds",
				"has the level %s twice, which the server cannot run: merge the two into one range, or use a second check",
				name,
			)
		}
		seen[name] = true
		if problem := threshold.problem(); problem != "" {
			return report.Invalid(
				"thresholds",
				"has an entry, number %d, of the type %s, which %s",
				i+1,
				threshold.Type,
				problem,
			)
		}
	}
	return nil
}

func (t thresholdModel) problem() string {
	isRange := t.Type.ValueString() == "range"
	switch {
	case !attrs.Given(t.Type):
		return ""
	case !isRange && (t.Value.IsNull() || attrs.Given(t.Min) || attrs.Given(t.Max) || attrs.Given(t.Within)):
		return "needs `value`, and takes no `min`, `max` or `within`"
	case isRange && (t.Min.IsNull() || t.Max.IsNull() || t.Within.IsNull() || attrs.Given(t.Value)):
		return "needs `min`, `max` and `within`, and takes no `value`"
	case attrs.Given(t.Min) && attrs.Given(t.Max) && t.Min.ValueFloat64() > t.Max.ValueFloat64():
		return "has a `min` above its `max`: swap them"
	}
	return ""
}

func (m *checkModel) writeCondition(body *influxv2.CheckBody) {
	if attrs.Given(m.Deadman) {
		deadman := attrs.Struct[deadmanModel](m.Deadman)
		body.Type, body.Level = "deadman", levelOf(deadman.Level)
		body.TimeSince, body.StaleTime = fluxDuration(deadman.TimeSince), fluxDuration(deadman.StaleTime)
	}
	for _, t := range attrs.Structs[thresholdModel](m.Thresholds) {
		body.Thresholds = append(body.Thresholds, influxv2.Threshold{
			Level: levelOf(t.Level), Type: t.Type.ValueString(),
			Value: t.Value.ValueFloat64(), Min: t.Min.ValueFloat64(), Max: t.Max.ValueFloat64(), Within: t.Within.ValueBool(),
		})
	}
}

func (m *checkModel) readCondition(body influxv2.CheckBody) {
	deadman := attrs.Struct[deadmanModel](m.Deadman)
	m.Deadman = nullLike(m.Deadman)
	if body.Type == "deadman" {
		m.Deadman = attrs.Object(m.Deadman, deadmanModel{
			Level:     sameLevel.Value(deadman.Level, body.Level),
			TimeSince: attrs.SameDuration.Value(deadman.TimeSince, body.TimeSince),
			StaleTime: attrs.SameDuration.Value(deadman.StaleTime, body.StaleTime),
		})
	}
	thresholds := resized[thresholdModel](m.Thresholds, len(body.Thresholds))
	for i, t := range body.Thresholds {
		read := thresholdModel{Level: sameLevel.Value(thresholds[i].Level, t.Level), Type: types.StringValue(t.Type)}
		if t.Type == "range" {
			read.Min, read.Max, read.Within = types.Float64Value(t.Min), types.Float64Value(t.Max), types.BoolValue(t.Within)
		} else {
			read.Value = types.Float64Value(t.Value)
		}
		thresholds[i] = read
	}
	if len(thresholds) > 0 || !m.Thresholds.IsNull() {
		m.Thresholds = attrs.ObjectList(m.Thresholds, thresholds)
	}
}

func nullLike(object types.Object) types.Object {
	return types.ObjectNull(object.AttributeTypes(context.Background()))
}

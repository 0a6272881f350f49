package cloud

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type columnModel struct {
	Name     types.String `tfsdk:"name"`
	Type     types.String `tfsdk:"type"`
	DataType types.String `tfsdk:"data_type"`
}

const (
	timestampColumn = "timestamp"
	fieldColumn     = "field"
)

const nameRules = " It has at most 128 characters and no quotes, and starts with neither a digit nor `_`."

var (
	schemaNamePattern = regexp.MustCompile(`^[^0-9_'"][^'"]{0,127}$`)
	isSchemaName      = attrs.Check(func(text string) error {
		if !schemaNamePattern.MatchString(text) {
			return fmt.Errorf(
				"%q is not a name that Cloud takes in a schema: use at most 128 characters, no quotes, "+
					"and no digit or _ at the start",
				text,
			)
		}
		return nil
	})
)

func columnsAttribute() schema.SetNestedAttribute {
	return schema.SetNestedAttribute{
		Required: true,
		MarkdownDescription: "The measurement's columns, in any order. It needs the timestamp `time` and at least one " +
			"field. Columns can be added, but never changed or removed.",
		NestedObject: schema.NestedAttributeObject{Attributes: map[string]schema.Attribute{
			"name": attrs.Required("The column's name."+nameRules, attrs.NotBlank, isSchemaName),
			"type": attrs.Required("One of `timestamp`, `tag` and `field`.", attrs.OneOf(timestampColumn, "tag", fieldColumn)),
			"data_type": attrs.Optional(
				"For a field, one of `float`, `integer`, `unsigned`, `boolean` and `string`. Other columns have none.",
				attrs.OneOf("float", "integer", "unsigned", "boolean", "string"),
			),
		}},
	}
}

func columnsOf(set types.Set) []influxv2.SchemaColumn {
	var columns []influxv2.SchemaColumn
	for _, m := range attrs.Structs[columnModel](set) {
		columns = append(
			columns,
			influxv2.SchemaColumn{Name: m.Name.ValueString(), Type: m.Type.ValueString(), DataType: m.DataType.ValueString()},
		)
	}
	return columns
}

// essence drops the data type of a column that is no field, which the specification allows the server to report.
func essence(column influxv2.SchemaColumn) influxv2.SchemaColumn {
	if column.Type != fieldColumn {
		column.DataType = ""
	}
	return column
}

func columnsFromAPI(columns []influxv2.SchemaColumn) []columnModel {
	models := make([]columnModel, len(columns))
	for i, column := range columns {
		models[i] = columnModel{
			types.StringValue(column.Name),
			types.StringValue(column.Type),
			attrs.OrNull(essence(column).DataType),
		}
	}
	return models
}

func validateColumns(set types.Set) error {
	if !attrs.Known(set) {
		return nil
	}
	named, typed := map[string]bool{}, map[string]bool{}
	for _, column := range columnsOf(set) {
		switch {
		case named[column.Name]:
			return report.Invalid("columns", "names %q twice: keep one", column.Name)
		case (column.Type == fieldColumn) != (column.DataType != ""):
			return report.Invalid(
				"columns",
				"has the %s %q: give a `data_type` for each field, and for nothing else",
				column.Type,
				column.Name,
			)
		case (column.Type == timestampColumn) != (column.Name == "time"):
			return report.Invalid(
				"columns",
				"has the %s %q: the timestamp, and nothing else, must be named time",
				column.Type,
				column.Name,
			)
		}
		named[column.Name], typed[column.Type] = true, true
	}
	if !typed[timestampColumn] || !typed[fieldColumn] {
		return report.Invalid("columns", "needs the timestamp time and at least one field: add what is missing")
	}
	return nil
}

// extendColumns appends the new ones of the wanted columns to those that the server holds, none of which may be
// missing.
func extendColumns(held, wanted []influxv2.SchemaColumn) ([]influxv2.SchemaColumn, error) {
	added := slices.Clone(wanted)
	for _, column := range held {
		at := slices.Index(added, essence(column))
		if at < 0 {
			return nil, report.Refuse(rules.CannotChange, "columns",
				"drops or changes the %s %q, but the server can only add columns: list it as the server has it",
				column.Type, column.Name)
		}
		added = slices.Delete(added, at, at+1)
	}
	return slices.Concat(held, added), nil
}

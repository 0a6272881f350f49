package v3

import (
	"context"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const cacheIDForm = "database/table/name"

// cacheAddress is the part of the model that both kinds of cache have.
type cacheAddress struct {
	ID       types.String `tfsdk:"id"`
	Database types.String `tfsdk:"database"`
	Table    types.String `tfsdk:"table"`
	Name     types.String `tfsdk:"name"`
}

func cacheAt(database, table, name string) cacheAddress {
	return cacheAddress{
		types.StringValue(crud.JoinID(database, table, name)),
		types.StringValue(database),
		types.StringValue(table),
		types.StringValue(name),
	}
}

func (a *cacheAddress) identify() {
	*a = cacheAt(a.Database.ValueString(), a.Table.ValueString(), a.Name.ValueString())
}

var (
	cacheKey = []string{"database", "table", "name"}
	inTable  = crud.Attr{Ref: rules.Ref{Kind: "v3_table", Under: []string{"database"}, Within: true}, Replace: true}
)

// checkColumns refuses a column that the cached table lacks, or a field whose type is not among the usable ones, if any
// are given.
func (a *cacheAddress) checkColumns(
	ctx context.Context,
	c client,
	attribute string,
	columns types.List,
	usable ...string,
) error {
	if !attrs.Known(a.Database, a.Table, columns) || columns.IsNull() {
		return nil
	}
	t, err := c.Table(ctx, a.Database.ValueString(), a.Table.ValueString())
	if err != nil {
		return err
	}
	if planned, found := plannedColumns(ctx, a.Database.ValueString(), a.Table.ValueString()); found {
		t = joined(t, lackingIn(t, planned))
	}
	for _, column := range attrs.Strings(columns) {
		switch kind, isField := t.Fields[column]; {
		case slices.Contains(t.Tags, column) || column == "time" && len(usable) == 0:
		case !isField:
			return report.Refuse(rules.MissingReference, attribute,
				"names %q, which is not a column of the table %s (%s): correct it, or write a point that has the "+
					"column first", column, a.Table, describeColumns(t))
		case len(usable) > 0 && !slices.Contains(usable, kind):
			return report.Invalid(
				attribute,
				"names %q, a field of the type %s: use a tag, or a field of the type %s",
				column,
				kind,
				strings.Join(usable, ", "),
			)
		}
	}
	return nil
}

// explainRefusal gives the server's refusal of a cache the finding that a preview and influxdb-check have for it.
func explainRefusal(err error, precheck func() error) error {
	if _, refused := influx.HasStatus(err, http.StatusBadRequest, http.StatusInternalServerError); !refused {
		return err
	}
	if finding := precheck(); report.IsInvalid(finding) {
		return finding
	}
	return err
}

func cacheSchema(description string, own map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"id":       attrs.Computed("The database, the table and the name, as `" + cacheIDForm + "`."),
		"database": ownerDatabase("table"),
		"table":    attrs.Required("The name of the cached table. It must have the cache's columns already.", attrs.NotBlank),
		"name":     attrs.Required("The cache's name, unique among the table's caches of this type.", attrs.NotBlank),
		"nodes":    nodesAttribute("The nodes of an Enterprise cluster that load stored points into the cache."),
	}
	maps.Copy(attributes, own)
	return schema.Schema{
		MarkdownDescription: description + " Replacing or deleting it loses no stored point.\n\nImport by `" + cacheIDForm + "`." + escapes,
		Attributes:          attributes,
	}
}

// cacheLimit stays within 32 bits, which is all that some SDKs' integers hold.
func cacheLimit(byDefault int64, description string) schema.Int64Attribute {
	return schema.Int64Attribute{
		Optional: true, Computed: true, Default: int64default.StaticInt64(byDefault), MarkdownDescription: description,
		Validators: []validator.Int64{int64validator.Between(1, math.MaxInt32)},
	}
}

func cacheLookup(plural, what string) lookup.Spec {
	return lookup.Spec{
		Plural: plural, Required: []string{"database", "table", "name"}, Filters: []string{"database", "table"},
		Omit: []string{"nodes"},
		One:  "Finds a " + what + " of InfluxDB 3 Core or Enterprise.",
		All:  "Lists the " + what + "s of InfluxDB 3 Core or Enterprise.",
	}
}

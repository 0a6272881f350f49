package v3

import (
	"errors"
	"maps"
	"math"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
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
	return cacheAddress{types.StringValue(crud.JoinID(database, table, name)), types.StringValue(database), types.StringValue(table), types.StringValue(name)}
}

// created sets the ID, and words the failure of the create.
func (a *cacheAddress) created(err error) error {
	*a = cacheAt(a.Database.ValueString(), a.Table.ValueString(), a.Name.ValueString())
	if errors.Is(err, influx.ErrNotFound) {
		return crud.Invalid("table", "names %s, which does not exist in the database %s: create it first, as an `influxdb_v3_table` with the cache's columns", a.Table, a.Database)
	}
	return influx.ExistsAs(a.ID.ValueString(), err)
}

func cacheSchema(description string, own map[string]schema.Attribute) schema.Schema {
	attributes := map[string]schema.Attribute{
		"id":       attrs.Computed("The database, the table and the name, as `" + cacheIDForm + "`."),
		"database": ownerDatabase("table"),
		"table":    attrs.Required("The name of the cached table. It must have the cache's columns already.", attrs.NotBlank),
		"name":     attrs.Required("The cache's name, unique among the table's caches of its kind.", attrs.NotBlank),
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

func cacheLookup(plural, what string) crud.Lookup {
	return crud.Lookup{
		Plural: plural, Required: []string{"database", "table", "name"}, Filters: []string{"database", "table"},
		One: "Finds a " + what + " of InfluxDB 3 Core or Enterprise.",
		All: "Lists the " + what + "s of InfluxDB 3 Core or Enterprise.",
	}
}

package v1

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type databaseModel struct {
	ID   types.String `tfsdk:"id"`
	Name types.String `tfsdk:"name"`
}

func databaseSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A database of InfluxDB 1. The server gives it the default retention policy `autogen`, " +
			"which keeps points forever; declare that or another `influxdb_v1_retention_policy` to expire them. " +
			"Deleting or replacing it is refused while any of its policies holds a point, or it has a policy, " +
			"continuous query or subscription that the same run does not delete, unless you set `force_destroy` " +
			"first. Its grants are deleted with it.\n\nImport by name.",
		Attributes: map[string]schema.Attribute{
			"id":   attrs.Computed("The database's name, which is all that identifies it."),
			"name": attrs.Required("The database's name. At most 255 bytes, without a slash or a backslash.", isStorageName),
		},
	}
}

func database() crud.Kind {
	return crud.Define(generation, crud.Spec[*influxv1.Client, databaseModel]{
		Name:   "v1_database",
		Schema: databaseSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			"name": {Replace: true},
		},
		Links: crud.Links[*influxv1.Client, databaseModel]{
			CreatesWith: func(m databaseModel) []rules.Object {
				return []rules.Object{{Kind: "v1_retention_policy", ID: crud.JoinID(m.Name.ValueString(), influxv1.FallbackPolicy)}}
			},
		},
		Data:     crud.Data[*influxv1.Client, databaseModel]{What: "the database", Stores: databaseStores},
		FastPath: true,
		Create: func(ctx context.Context, c *influxv1.Client, m *databaseModel) error {
			m.ID = m.Name
			return c.CreateDatabase(ctx, m.Name.ValueString())
		},
		Read: func(ctx context.Context, c *influxv1.Client, m *databaseModel, _ crud.Reason) error {
			m.Name = m.ID
			return c.CheckDatabase(ctx, m.Name.ValueString())
		},
		Delete: func(ctx context.Context, c *influxv1.Client, m databaseModel) error {
			return c.DropDatabase(ctx, m.Name.ValueString())
		},
		List: func(ctx context.Context, c *influxv1.Client, l *crud.Listing[databaseModel]) error {
			names, err := databaseNames(ctx, c, l)
			for _, name := range names {
				item := l.Add(name)
				item.Model.ID, item.Model.Name = types.StringValue(name), types.StringValue(name)
				skipIfMonitoring(item, name)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "v1_databases", Required: []string{"name"},
			One: "Finds a database of InfluxDB 1 by its name.",
			All: "Lists the databases of InfluxDB 1, the server's own `_internal` included.",
		},
	})
}

func databaseStores(ctx context.Context, c *influxv1.Client, m databaseModel) (stores []rules.Store, err error) {
	policies, err := c.Policies(ctx, m.Name.ValueString())
	for _, p := range policies {
		stores = append(stores, policyStore(c, "the database", m.Name.ValueString(), p.Name))
	}
	return stores, err
}

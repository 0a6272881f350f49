package dedicated

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type tableModel struct {
	ID       types.String `tfsdk:"id"`
	Database types.String `tfsdk:"database"`
	Name     types.String `tfsdk:"name"`
	Template types.List   `tfsdk:"partition_template"`
}

func tableSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A table of InfluxDB Cloud Dedicated, made before its first write so that it can have its " +
			"own partition template." + needsCluster +
			" The management API cannot read tables or look for points. So a refresh notices only a missing " +
			"database, and deleting or replacing the table always needs `force_destroy`.\n\nImport by " +
			"`database/name`. Within a part, write `/` as `%2F` and `%` as `%25`. Leave `partition_template` out " +
			"of an imported table, as adding it is a replacement.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The database and the name, as `database/name`."),
			"database": attrs.Required("The name of the database that holds the table. "+
				"Changing it replaces the table, unless the database itself is renamed.", isDatabaseName),
			"name": attrs.Required("The table's name, which line protocol calls the measurement. Changing it renames "+
				"the table, which keeps its points.", attrs.NotBlank),
		},
		Blocks: partitionTemplate("the database's template applies"),
	}
}

func table() crud.Kind {
	return define(crud.Spec[client, tableModel]{
		Name:   "v3_dedicated_table",
		Schema: tableSchema,
		Key:    []string{"database", "name"},
		Attrs: crud.Attrs{
			"database":    {Ref: rules.Ref{Kind: "v3_dedicated_database", Within: true}},
			templateBlock: {Replace: true},
		},
		Data: crud.Data[client, tableModel]{
			What: "the table",
			Stores: func(ctx context.Context, c client, m tableModel) ([]rules.Store, error) {
				return nil, cannotSeePoints(ctx, c, m.Database)
			},
		},
		Validate: func(_ context.Context, config tableModel) error { return validateTemplate(config.Template) },
		Plan:     planTable,
		Update:   updateTable,
		Create: func(ctx context.Context, c client, m *tableModel) error {
			m.ID = m.id()
			return c.CreateTable(ctx, m.Database.ValueString(), m.Name.ValueString(), templateToAPI(m.Template))
		},
		Read: func(ctx context.Context, c client, m *tableModel, why crud.Reason) error {
			id, err := crud.SplitID(m.ID.ValueString(), "database/name")
			if err != nil {
				return err
			}
			if why != crud.Refresh {
				m.Database, m.Name, m.Template = types.StringValue(
					id[0],
				), types.StringValue(
					id[1],
				), templateFromAPI(
					m.Template,
					nil,
				)
				report.Warn(ctx, "existence-unverified", "The table may not exist",
					"The management API cannot read tables, so only the database of %s was checked.", m.Name)
			}
			_, err = c.Database(ctx, id[0])
			return err
		},
		Delete: func(ctx context.Context, c client, m tableModel) error {
			return c.DeleteTable(ctx, m.Database.ValueString(), m.Name.ValueString())
		},
	})
}

func planTable(ctx context.Context, c client, change *crud.Change[tableModel]) error {
	prior, plan := change.Prior, &change.Plan
	keepsDatabase := plan.Database.Equal(prior.Database)
	keepsName := keepsDatabase && plan.Name.Equal(prior.Name)
	if !change.Creating && !keepsDatabase {
		follows, err := followsRename(ctx, c, change)
		if err != nil {
			return err
		}
		if !follows {
			change.Replace("database")
		}
	}
	if !change.Creating && !change.Replacing() && !keepsName {
		plan.ID = types.StringUnknown()
		if attrs.Known(plan.Database, plan.Name) {
			plan.ID = plan.id()
		}
	}
	planStore(ctx, change, plan.Template, keepsName)
	return nil
}

func (m *tableModel) id() types.String {
	return types.StringValue(crud.JoinID(m.Database.ValueString(), m.Name.ValueString()))
}

func updateTable(ctx context.Context, c client, prior tableModel, m *tableModel) error {
	m.ID = m.id()
	database, name := m.Database.ValueString(), m.Name.ValueString()
	if !m.Name.Equal(prior.Name) {
		err := c.RenameTable(ctx, database, prior.Name.ValueString(), name)
		if !errors.Is(err, influx.ErrNotFound) {
			return err
		}
	} else if m.Database.Equal(prior.Database) {
		return nil
	}
	// The table has come along with its database, or has its new name from a request whose reply was lost, or is gone.
	// Only an attempt to make it can tell.
	err := c.CreateTable(ctx, database, name, templateToAPI(m.Template))
	if errors.Is(err, influx.ErrTaken) {
		return nil
	}
	return err
}

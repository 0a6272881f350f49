package dedicated

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/management"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type databaseModel struct {
	ID         types.String `tfsdk:"id"`
	Name       types.String `tfsdk:"name"`
	Retention  types.String `tfsdk:"retention"`
	MaxTables  types.Int64  `tfsdk:"max_tables"`
	MaxColumns types.Int64  `tfsdk:"max_columns_per_table"`
	Template   types.List   `tfsdk:"partition_template"`
}

func (m *databaseModel) fromAPI(d management.Database) {
	m.ID, m.Name, m.Template = types.StringValue(
		d.Name,
	), types.StringValue(
		d.Name,
	), templateFromAPI(
		m.Template,
		d.Template,
	)
	m.setLimits(d.Limits)
}

func (m *databaseModel) setLimits(limits management.Limits) {
	var retention time.Duration
	if limits.Retention != nil {
		retention = *limits.Retention
	}
	m.Retention = attrs.RetentionValue(m.Retention, retention)
	m.MaxTables, m.MaxColumns = types.Int64PointerValue(limits.MaxTables), types.Int64PointerValue(limits.MaxColumns)
}

// limitsChangedFrom leaves out the rest, so that an update never undoes a longer retention that state has not seen.
func (m *databaseModel) limitsChangedFrom(prior databaseModel) (limits management.Limits) {
	if !m.Retention.Equal(prior.Retention) {
		limits.Retention = new(attrs.DurationOf(m.Retention))
	}
	if attrs.Given(m.MaxTables) && !m.MaxTables.Equal(prior.MaxTables) {
		limits.MaxTables = m.MaxTables.ValueInt64Pointer()
	}
	if attrs.Given(m.MaxColumns) && !m.MaxColumns.Equal(prior.MaxColumns) {
		limits.MaxColumns = m.MaxColumns.ValueInt64Pointer()
	}
	return limits
}

func databaseSchema() schema.Schema {
	limit := func(description string) schema.Int64Attribute {
		return schema.Int64Attribute{
			Optional: true, Computed: true, Validators: []validator.Int64{int64validator.Between(1, math.MaxInt32)},
			MarkdownDescription: description + " Left out, it starts as the cluster's default and then stays as it is.",
		}
	}
	return schema.Schema{
		MarkdownDescription: "A database of InfluxDB Cloud Dedicated." + needsCluster +
			" That token cannot look for points, so deleting or replacing the database always needs " +
			"`force_destroy`.\n\nImport by name.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The same as the name."),
			"name": attrs.Required(
				"The database's name, of up to 64 ASCII letters, digits, `_`, `-` or `/`. Changing it renames the "+
					"database, which keeps its points.",
				isDatabaseName,
			),
			"retention": attrs.Retention(
				attrs.Defaulted(
					"forever",
					"How long points are kept, such as `7d` or `forever`. InfluxData's documentation asks for at "+
						"least `1h`."+
						attrs.RetentionLeftOut,
				),
				time.Second,
			),
			"max_tables":            limit("The most tables that the database may have."),
			"max_columns_per_table": limit("The most columns that each table may have."),
		},
		Blocks: partitionTemplate("they are split by day"),
	}
}

func database() crud.Kind {
	return define(crud.Spec[client, databaseModel]{
		Name:   "v3_dedicated_database",
		Schema: databaseSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			templateBlock: {Replace: true},
			"retention":   {Is: crud.Retention},
		},
		Data: crud.Data[client, databaseModel]{
			What: "the database",
			Stores: func(ctx context.Context, c client, m databaseModel) ([]rules.Store, error) {
				return nil, cannotSeePoints(ctx, c, m.Name)
			},
		},
		Validate: func(_ context.Context, config databaseModel) error { return validateTemplate(config.Template) },
		Plan:     planDatabase,
		Create: func(ctx context.Context, c client, m *databaseModel) error {
			name := m.Name.ValueString()
			d, err := c.CreateDatabase(
				ctx,
				management.Database{Name: name, Limits: m.limitsChangedFrom(databaseModel{}), Template: templateToAPI(m.Template)},
			)
			m.ID = m.Name
			m.setLimits(d.Limits)
			return err
		},
		Read: func(ctx context.Context, c client, m *databaseModel, _ crud.Reason) error {
			d, err := c.Database(ctx, m.ID.ValueString())
			m.fromAPI(d)
			return err
		},
		Update: updateDatabase,
		Delete: func(ctx context.Context, c client, m databaseModel) error {
			return c.DeleteDatabase(ctx, m.ID.ValueString())
		},
		List: func(ctx context.Context, c client, l *crud.Listing[databaseModel]) error {
			databases, err := c.Databases(ctx)
			for _, d := range databases {
				l.Add(d.Name).Model.fromAPI(d)
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "v3_dedicated_databases", Required: []string{"name"},
			One: "Finds a database of InfluxDB Cloud Dedicated by its name.",
			All: "Lists the databases of an InfluxDB Cloud Dedicated cluster.",
		},
	})
}

// updateDatabase renames last, so that state has the right name after any failure.
func updateDatabase(ctx context.Context, c client, prior databaseModel, m *databaseModel) error {
	from, to := prior.ID.ValueString(), m.Name.ValueString()
	if changed := m.limitsChangedFrom(prior); changed != (management.Limits{}) {
		limits, err := c.UpdateDatabase(ctx, from, changed)
		if err != nil {
			return err
		}
		m.setLimits(limits)
	}
	m.ID = m.Name
	if from == to {
		return nil
	}
	return c.RenameDatabase(ctx, from, to)
}

func planDatabase(ctx context.Context, _ client, change *crud.Change[databaseModel]) error {
	const mostColumns = 1000
	changed := change.Plan.limitsChangedFrom(change.Prior)
	if changed.Retention != nil && duration.Shortens(time.Hour, *changed.Retention) {
		warnOfManualLimit(ctx, "retention", "at least 1h")
	}
	if changed.MaxColumns != nil && *changed.MaxColumns > mostColumns {
		warnOfManualLimit(ctx, "max_columns_per_table", "at most 1000")
	}
	planDatabaseName(ctx, change)
	planStore(ctx, change, change.Plan.Template, change.Plan.Name.Equal(change.Prior.Name))
	return nil
}

// cannotSeePoints is the doubt that remains whenever the database exists.
func cannotSeePoints(ctx context.Context, c client, database types.String) error {
	_, err := c.Database(ctx, database.ValueString())
	return cmp.Or(err, errors.New("the management API cannot query points"))
}

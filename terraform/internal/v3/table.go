package v3

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-validators/mapvalidator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

const tableKind = "v3_table"

type tableModel struct {
	ID        types.String `tfsdk:"id"`
	Database  types.String `tfsdk:"database"`
	Name      types.String `tfsdk:"name"`
	Tags      types.List   `tfsdk:"tags"`
	Fields    types.Map    `tfsdk:"fields"`
	Retention types.String `tfsdk:"retention"`
}

// fromAPI leaves out the columns that writes added, except on import, where nothing is declared yet.
func (m *tableModel) fromAPI(database string, t influxv3.Table, why crud.Reason) {
	if why == crud.Refresh {
		t = m.declaredPartOf(t)
	}
	m.ID = types.StringValue(crud.JoinID(database, t.Name))
	m.Database, m.Name = types.StringValue(database), types.StringValue(t.Name)
	m.Tags, m.Fields = listLike(m.Tags, t.Tags), mapLike(m.Fields, t.Fields)
	if t.Retention != nil {
		m.Retention = attrs.RetentionValue(m.Retention, *t.Retention)
	}
}

func (m *tableModel) declaredPartOf(t influxv3.Table) influxv3.Table {
	tags, fields := attrs.Strings(m.Tags), attrs.Entries(m.Fields)
	t.Tags, t.Fields = slices.DeleteFunc(slices.Clone(t.Tags), func(tag string) bool {
		return !slices.Contains(tags, tag)
	}), maps.Clone(t.Fields)
	maps.DeleteFunc(t.Fields, func(name, _ string) bool { return fields[name] == "" })
	return t
}

func (m *tableModel) toAPI() influxv3.Table {
	t := influxv3.Table{Name: m.Name.ValueString(), Tags: attrs.Strings(m.Tags), Fields: attrs.Entries(m.Fields)}
	if !m.Retention.IsNull() {
		t.Retention = new(attrs.DurationOf(m.Retention))
	}
	return t
}

func tableSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A table of InfluxDB 3 Core or Enterprise. Columns that writes add are not drift, and " +
			"declaring one of them later, or no longer declaring a column, changes nothing on the server. From 3.12, " +
			"new fields and new tags at the end are added in place. Any other change of columns replaces the table. " +
			"Deleting or replacing it is refused while it holds a point, or may hold one that no query shows, unless " +
			"you set `force_destroy` first. Its caches are deleted with it.\n\nImport by `database/name`." + escapes,
		Attributes: map[string]schema.Attribute{
			"id":       attrs.Computed("The database and the name, as `database/name`."),
			"database": ownerDatabase("table"),
			"name":     attrs.Required("The table's name, which line protocol calls the measurement.", attrs.NotBlank),
			"tags": columnList(
				"The tag columns, in the order of the series key. Put those that queries filter on most first.",
				notReserved,
			),
			"fields": schema.MapAttribute{
				Optional: true, ElementType: types.StringType,
				MarkdownDescription: "The field columns, each with its type: `float64`, `int64`, `uint64`, `bool` or `utf8`.",
				Validators: []validator.Map{
					mapvalidator.NoNullValues(),
					mapvalidator.KeysAre(attrs.NotBlank, notReserved),
					attrs.OneOf(influxv3.FieldTypes()...),
				},
			},
			"retention": attrs.Retention(
				attrs.Optional(
					"How long the table keeps points, such as `7d`, in place of its database's retention. Needs Enterprise. "+
						"`forever` is allowed only in a database that is kept forever. "+
						"When left out, a new table follows its database, and an existing one keeps its retention.",
					withoutOverflow,
				),
				time.Second,
			),
		},
	}
}

func table() crud.Kind {
	return define(crud.Spec[client, tableModel]{
		Name:   tableKind,
		Schema: tableSchema,
		Key:    []string{"database", "name"},
		Attrs: crud.Attrs{
			"database": inDatabase,
			"name":     {Replace: true},
			"retention": {
				Is:    crud.Retention,
				Needs: enterpriseOnly("remove it, and set the database's retention"),
			},
		},
		Data: crud.Data[client, tableModel]{
			What: "the table",
			PartOf: func(m tableModel) rules.Object {
				return rules.Object{Kind: "v3_database", ID: m.Database.ValueString()}
			},
			Stores: func(ctx context.Context, c client, m tableModel) ([]rules.Store, error) {
				database := m.Database.ValueString()
				return []rules.Store{tableStore(c.Census(ctx, database), "the table", database, m.Name.ValueString())}, nil
			},
		},
		Links:    crud.Links[client, tableModel]{TakesOver: isStandIn},
		Validate: validateTable,
		Plan:     planTable,
		Create:   createTable,
		Read:     readTable,
		Update:   updateTable,
		Delete: func(ctx context.Context, c client, m tableModel) error {
			err := c.DeleteTable(ctx, m.Database.ValueString(), m.Name.ValueString())
			if err == nil {
				warnOfWatchers(ctx, c, m.Database.ValueString(), m.Name.ValueString())
			}
			return err
		},
		List: func(ctx context.Context, c client, l *crud.Listing[tableModel]) error {
			return inDatabases(ctx, c, l.Filter("database"), func(database string) error {
				tables, err := c.Tables(ctx, database, l.Filter("name"))
				for _, t := range tables {
					l.Add(t.Name).Model.fromAPI(database, t, l.Why)
				}
				return err
			})
		},
		Lookup: lookup.Spec{
			Plural:   "v3_tables",
			Required: []string{"database", "name"},
			Filters:  []string{"database"},
			One:      "Finds a table of InfluxDB 3 Core or Enterprise, with all its columns, including those that writes added.",
			All:      "Lists the tables of InfluxDB 3 Core or Enterprise, with all their columns.",
		},
	})
}

func tableStore(census *influxv3.Census, what, database, name string) rules.Store {
	return rules.Store{
		Object:      rules.Object{Kind: tableKind, ID: crud.JoinID(database, name)},
		What:        what,
		HoldsPoints: func(ctx context.Context) (bool, error) { return census.HoldsPoints(ctx, name) },
		Span: func(ctx context.Context, before time.Time) (influx.Span, error) {
			return census.Span(ctx, name, before)
		},
	}
}

func createTable(ctx context.Context, c client, m *tableModel) error {
	if err := checkTableHome(ctx, c, *m); err != nil {
		return err
	}
	database, name := m.Database.ValueString(), m.Name.ValueString()
	m.ID = types.StringValue(crud.JoinID(database, name))
	defer c.LockTable(database, name)()
	err := c.CreateTable(ctx, database, m.toAPI())
	if errors.Is(err, influx.ErrTaken) {
		err = takeOverStandIn(ctx, c, *m)
	}
	if err == nil {
		restartWatchers(ctx, c, database, name)
	}
	if err == nil && !m.Retention.IsNull() {
		crud.RefitConsumers(ctx, "database")
	}
	return err
}

func readTable(ctx context.Context, c client, m *tableModel, why crud.Reason) error {
	id, err := crud.SplitID(m.ID.ValueString(), "database/name")
	if err != nil {
		return err
	}
	t, err := c.Table(ctx, id[0], id[1])
	m.fromAPI(id[0], t, why)
	if err != nil || t.Retention != nil || attrs.DurationOf(m.Retention) == duration.Forever {
		return err
	}
	cleared, err := c.ShowsTableRetentions(ctx)
	if cleared {
		m.Retention = types.StringNull()
	}
	return err
}

func updateTable(ctx context.Context, c client, prior tableModel, m *tableModel) error {
	// The plan could not check columns that were unknown then.
	columns, err := changeOfColumns(ctx, c, prior, *m)
	if err != nil {
		return err
	}
	if len(columns.unmet) > 0 {
		return report.Refuse(rules.StateOutdated, columns.unmet[0],
			"cannot change in place, as %s. Run again to replace the table", describeColumns(columns.live))
	}
	keepsRetention := m.Retention.Equal(prior.Retention)
	if !keepsRetention {
		err = checkTableHome(ctx, c, *m)
	}
	if err == nil && !columns.added.IsBlank() {
		err = addColumns(ctx, c, *m, columns.added)
	}
	if err != nil || keepsRetention {
		return err
	}
	crud.Applied(ctx, "tags", "fields")
	err = c.SetTableRetention(ctx, m.Database.ValueString(), m.Name.ValueString(), attrs.DurationOf(m.Retention))
	if err == nil {
		crud.RefitConsumers(ctx, "database")
	}
	return err
}

package v3

import (
	"context"
	"errors"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/lookup"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

type databaseModel struct {
	ID         types.String `tfsdk:"id"`
	Name       types.String `tfsdk:"name"`
	Retention  types.String `tfsdk:"retention"`
	HardDelete types.Bool   `tfsdk:"hard_delete"`
}

func (m *databaseModel) fromAPI(ctx context.Context, d influxv3.Database) {
	m.ID, m.Name = types.StringValue(d.Name), types.StringValue(d.Name)
	m.Retention = attrs.RetentionValue(m.Retention, d.Retention())
	if d.Retention() == influxv3.KeepsNothing {
		report.Warn(
			ctx,
			"retention-is-zero",
			"A database keeps no points",
			"%q has a retention of zero, or one that overflows, so the server hides every point. It shows here as "+
				"1ns. Set `retention` to fix it.",
			d.Name,
		)
	}
}

func databaseSchema() schema.Schema {
	return schema.Schema{
		MarkdownDescription: "A database of InfluxDB 3 Core or Enterprise. Deleting or replacing it is refused while " +
			"it holds a point, or may hold one that no query shows, unless you set `force_destroy` first. A write " +
			"creates a missing database, so stop the clients that write to it before you delete it.\n\nImport by " +
			"name.",
		Attributes: map[string]schema.Attribute{
			"id": attrs.Computed("The same as the name."),
			"name": attrs.Required(
				"The database's name. It consists of ASCII letters, digits, `_` and `-`, starts with a letter or "+
					"digit, and may have one `/` inside. At most 64 characters before version 3.10, and 511 since.",
				isDatabaseName,
			),
			"retention": attrs.Retention(attrs.Defaulted("forever", "How long points are kept, such as `7d` or `forever`. "+
				"Zero also means forever; at most 290 years."+attrs.RetentionLeftOut, withoutOverflow), time.Second),
			"hard_delete": schema.BoolAttribute{
				Optional: true,
				MarkdownDescription: "Whether the server purges the points at once when the database is deleted, " +
					"rather than after 72 hours. Off by default. Apply it in a run before the one that deletes the " +
					"database. A database with points still needs `force_destroy`.",
			},
		},
	}
}

func database() crud.Kind {
	return define(crud.Spec[client, databaseModel]{
		Name:   "v3_database",
		Schema: databaseSchema,
		Key:    []string{"name"},
		Attrs: crud.Attrs{
			"name":      {Replace: true},
			"retention": {Is: crud.Retention},
		},
		Data:     crud.Data[client, databaseModel]{What: "the database", Stores: databaseStores},
		Needs:    crud.Needs{AtMost: mostDatabases},
		FastPath: true,
		Plan:     planDatabase,
		Create:   createDatabase,
		Read: func(ctx context.Context, c client, m *databaseModel, _ crud.Reason) error {
			d, err := c.Database(ctx, m.ID.ValueString())
			m.fromAPI(ctx, d)
			return err
		},
		Update: func(ctx context.Context, c client, prior databaseModel, m *databaseModel) error {
			// Sending an unchanged retention would undo a longer one that state has not seen.
			if m.Retention.Equal(prior.Retention) {
				return nil
			}
			return c.SetDatabaseRetention(ctx, m.ID.ValueString(), attrs.DurationOf(m.Retention))
		},
		Delete: func(ctx context.Context, c client, m databaseModel) error {
			if err := stopTriggersOf(ctx, c, m.ID.ValueString()); err != nil {
				return err
			}
			return c.DeleteDatabase(ctx, m.ID.ValueString(), m.HardDelete.ValueBool())
		},
		Import: func(_ context.Context, _ client, text string) (string, error) {
			if text == influxv3.InternalDatabase {
				return "", report.Fail(rules.NotManageable,
					"%s is the server's own database, and cannot be managed", text)
			}
			return text, report.Malformed(isDatabaseName(text))
		},
		List: func(ctx context.Context, c client, l *crud.Listing[databaseModel]) error {
			databases, err := c.Databases(ctx, l.Filter("name"))
			for _, d := range databases {
				item := l.Add(d.Name)
				item.Model.fromAPI(ctx, d)
				if d.Name == influxv3.InternalDatabase {
					item.Skip = "system database"
				}
			}
			return err
		},
		Lookup: lookup.Spec{
			Plural: "v3_databases", Required: []string{"name"}, Omit: []string{"hard_delete"},
			One: "Finds a database of InfluxDB 3 Core or Enterprise by its name.",
			All: "Lists the databases of InfluxDB 3 Core or Enterprise, with `_internal` and without deleted ones.",
		},
	})
}

// mostDatabases counts neither deleted ones nor `_internal`. Enterprise's limit is a setting that it does not show.
func mostDatabases(server influx.Server) int {
	const onCore = 5
	if isEnterprise(server) {
		return 0
	}
	return onCore
}

func createDatabase(ctx context.Context, c client, m *databaseModel) error {
	m.ID = m.Name
	return c.CreateDatabase(ctx, m.Name.ValueString(), attrs.DurationOf(m.Retention))
}

func databaseStores(ctx context.Context, c client, m databaseModel) (stores []rules.Store, err error) {
	tables, err := c.TableNames(ctx, m.ID.ValueString())
	census := c.Census(ctx, m.ID.ValueString())
	for _, name := range tables {
		stores = append(stores, tableStore(census, "the database", m.ID.ValueString(), name))
	}
	return stores, err
}

func planDatabase(ctx context.Context, c client, change *crud.Change[databaseModel]) error {
	const longestBefore310 = 64
	plan, isNew := change.Plan, change.Creating || change.Replacing()
	retention := attrs.DurationOf(plan.Retention)
	if !isNew && retention == attrs.DurationOf(change.Prior.Retention) {
		return nil
	}
	server, up := serverIfUp(ctx, c, change)
	if isNew && len(plan.Name.ValueString()) > longestBefore310 && atLeast(10)(server) != nil {
		return report.Refuse(rules.Unsupported, "name",
			"is longer than the %d characters that %s allows: shorten it", longestBefore310, server)
	}
	if up && !isEnterprise(server) && attrs.Known(plan.Name, plan.Retention) {
		name := plan.Name.ValueString()
		warnOfShortHistory(ctx, c, "database "+name, keptHistory{database: name, retention: retention})
	}
	return nil
}

// inDatabases runs a listing in the database of that name, or in every user's database if it is empty.
func inDatabases(ctx context.Context, c client, name string, list func(database string) error) error {
	databases, err := c.Databases(ctx, name)
	for _, d := range databases {
		if d.Name == influxv3.InternalDatabase {
			continue
		}
		if err := list(d.Name); err != nil && !errors.Is(err, influx.ErrNotFound) {
			return err
		}
	}
	return err
}

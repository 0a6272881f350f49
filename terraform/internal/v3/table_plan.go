package v3

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

var notReserved = attrs.Check(func(text string) error {
	if text == "time" || text == "__chunk_order" {
		return fmt.Errorf("%q is a column name that the server reserves: remove it", text)
	}
	return nil
})

func validateTable(_ context.Context, config tableModel) error {
	fields := attrs.Entries(config.Fields)
	for _, tag := range attrs.Strings(config.Tags) {
		if _, both := fields[tag]; both {
			return report.Invalid("fields", "has %q, which is in `tags` too: a column is one or the other", tag)
		}
	}
	return nil
}

func planTable(ctx context.Context, c client, change *crud.Change[tableModel]) error {
	prior, plan := change.Prior, change.Plan
	isNew := change.Creating || change.Replacing()
	if !change.Connected {
		return nil
	}
	if isNew {
		crud.Note(ctx, plannedTable{plan.Database.ValueString(), plan.toAPI()})
		return checkColumnCount(ctx, c, change, plan.toAPI())
	}
	if !attrs.Known(plan.Tags) {
		change.MayReplace("tags")
		return nil
	}
	if !attrs.Known(plan.Fields) {
		change.MayReplace("fields")
		return nil
	}
	columns, err := changeOfColumns(ctx, c, prior, plan)
	if err != nil {
		return err
	}
	for _, attribute := range columns.unmet {
		change.Replace(attribute)
	}
	if change.Replacing() {
		report.Warn(ctx, "columns-replace-table", "Changing columns replaces the table",
			"The server cannot make this change to the table %s in place: %s. InfluxDB 3.12 and later can add "+
				"fields, and add tags at the end. To add a column on an earlier version, write a point that has it, "+
				"and then declare it.",
			prior.Name, describeColumns(columns.live))
		return checkColumnCount(ctx, c, change, plan.toAPI())
	}
	if columns.added.IsBlank() {
		return nil
	}
	crud.Note(ctx, plannedTable{plan.Database.ValueString(), columns.added})
	return checkColumnCount(ctx, c, change, joined(columns.live, columns.added))
}

// checkColumnCount is for Core. Enterprise's limit is a setting.
func checkColumnCount(ctx context.Context, c client, change *crud.Change[tableModel], t influxv3.Table) error {
	const mostColumns = 500
	count := len(t.Tags) + len(t.Fields) + 1
	if count <= mostColumns {
		return nil
	}
	if server, up := serverIfUp(ctx, c, change); !up || isEnterprise(server) {
		return nil
	}
	return report.Refuse(rules.LimitReached, "fields", "and `tags` give the table %d columns, counting `time`, and "+
		"Core allows %d: split the table, or use Enterprise, where --num-total-columns-per-table-limit raises the "+
		"limit",
		count, mostColumns)
}

// checkTableHome refuses what the server would get wrong in silence: it makes a missing database, and a table
// without a retention of its own follows its database's.
func checkTableHome(ctx context.Context, c client, m tableModel) error {
	d, err := c.Database(ctx, m.Database.ValueString())
	if err != nil || m.Retention.IsNull() {
		return err
	}
	if attrs.DurationOf(m.Retention) == duration.Forever && d.Retention() != duration.Forever {
		return report.Invalid(
			"retention",
			"cannot be forever while the database keeps points for %s: give a long duration, or keep the database forever",
			duration.Format(d.Retention()),
		)
	}
	return nil
}

package v3

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

var notReserved = attrs.Check(func(text string) error {
	if text == "time" || text == "__chunk_order" {
		return fmt.Errorf("%q is a column of the server's own: remove it", text)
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
	if change.Creating || change.Replacing() || !change.Connected || !attrs.Known(plan.Tags, plan.Fields) {
		return nil
	}
	lacking, live, err := unmetColumns(ctx, c, prior, plan)
	for _, attribute := range lacking {
		change.Replace(attribute)
	}
	if change.Replacing() {
		report.Warn(
			ctx,
			"columns-replace-table",
			"Changing columns replaces the table",
			"The server cannot alter %s, and %s. To add a column and keep the points, write a point that has it, "+
				"and then declare it.",
			prior.Name,
			describeColumns(live),
		)
	}
	return err
}

// unmetColumns names the changed attributes that the table on the server does not meet. It asks only if state cannot
// tell.
func unmetColumns(
	ctx context.Context,
	c client,
	prior, wanted tableModel,
) (attributes []string, live influxv3.Table, err error) {
	meets := func(t influxv3.Table) (tags, fields bool) {
		part, want := wanted.declaredPartOf(t), wanted.toAPI()
		return slices.Equal(part.Tags, want.Tags), maps.Equal(part.Fields, want.Fields)
	}
	hadTags, hadFields := meets(prior.toAPI())
	if hadTags && hadFields {
		return nil, live, nil
	}
	live, err = c.Table(ctx, prior.Database.ValueString(), prior.Name.ValueString())
	if err != nil && !errors.Is(err, influx.ErrNotFound) {
		return nil, live, err
	}
	hasTags, hasFields := meets(live)
	if !hadTags && !hasTags {
		attributes = append(attributes, "tags")
	}
	if !hadFields && !hasFields {
		attributes = append(attributes, "fields")
	}
	return attributes, live, nil
}

func describeColumns(t influxv3.Table) string {
	var fields []string
	for _, name := range slices.Sorted(maps.Keys(t.Fields)) {
		fields = append(fields, name+": "+t.Fields[name])
	}
	return fmt.Sprintf("it has the tags %q, in that order, and the fields %q", t.Tags, fields)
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

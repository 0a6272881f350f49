package v3

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv3"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// While a trigger's table is missing, any write to the database stops the trigger for good, and it still shows as
// enabled. So such a trigger gets a blank table, to which writes add columns, and which a declared one takes over.

// tableNeededBy is empty for a trigger that survives without one.
func tableNeededBy(t influxv3.Trigger) string {
	table, watches := influxv3.WatchedTable(t.Specification)
	if !watches || t.Disabled || t.RunAsync {
		return ""
	}
	return table
}

// provideTable is for a trigger that has started. Looking only then leaves no gap: a table that is made later finds the
// trigger.
func provideTable(ctx context.Context, c client, t influxv3.Trigger) error {
	table := tableNeededBy(t)
	if table == "" {
		return nil
	}
	defer c.LockTable(t.Database, table)()
	err := c.CheckTable(ctx, t.Database, table)
	if !errors.Is(err, influx.ErrNotFound) {
		return err
	}
	if _, coming := plannedColumns(ctx, t.Database, table); coming {
		return nil
	}
	err = c.CreateTable(ctx, t.Database, influxv3.Table{Name: table})
	if err != nil && !errors.Is(err, influx.ErrTaken) {
		return fmt.Errorf("making the table %q, without which the server stops the trigger: %w", table, err)
	}
	if err == nil {
		report.Warn(ctx, "table-made", "An empty table was created for the trigger",
			"`specification` of %q names the table %q, which %q lacked, so it was made without columns, and writes "+
				"will add them. If the name is mistyped, correct it. Declaring the table as an `influxdb_v3_table` "+
				"avoids this warning.", t.Name, table, t.Database)
	}
	return c.RestartTrigger(ctx, t.Database, t.Name)
}

// isStandIn recognises a table that provideTable has made, and that nothing has written to or declared since.
func isStandIn(ctx context.Context, c client, m tableModel) (bool, error) {
	database, name := m.Database.ValueString(), m.Name.ValueString()
	watchers, err := c.Watchers(ctx, database, name)
	if err != nil || len(watchers) == 0 {
		return false, err
	}
	t, err := c.Table(ctx, database, name)
	return err == nil && t.IsBlank(), err
}

// takeOverStandIn returns influx.ErrTaken if the table of that name is any other. It never deletes the table, as a
// point may reach that at any moment.
func takeOverStandIn(ctx context.Context, c client, m tableModel) error {
	if crud.Claimed(ctx, tableKind, m.ID.ValueString(), rules.Keeps) {
		return influx.ErrTaken
	}
	standsIn, err := isStandIn(ctx, c, m)
	if err != nil {
		return err
	}
	if !standsIn {
		return influx.ErrTaken
	}
	database, wanted := m.Database.ValueString(), m.toAPI()
	if !wanted.IsBlank() {
		err = addColumns(ctx, c, m, wanted)
	}
	if err == nil && wanted.Retention != nil {
		err = c.SetTableRetention(ctx, database, wanted.Name, *wanted.Retention)
	}
	return err
}

func lacksTable(ctx context.Context, c client, t influxv3.Trigger) bool {
	table := tableNeededBy(t)
	return table != "" && errors.Is(c.CheckTable(ctx, t.Database, table), influx.ErrNotFound)
}

// warnOfMissingTable is for a refresh, which finds that the table was deleted.
func warnOfMissingTable(ctx context.Context, c client, t influxv3.Trigger) {
	if table := tableNeededBy(t); lacksTable(ctx, c, t) {
		report.Warn(ctx, "trigger-may-not-run", "The trigger may never run",
			"`specification` of %q names the table %q, which %q lacks. If another table is written to first, "+
				"the server stops the trigger for good, and still shows it as enabled. "+
				"Declare the table as an `influxdb_v3_table`, or set `disabled` for one run.", t.Name, table, t.Database)
	}
}

func enabledWatchers(ctx context.Context, c client, database, table string) (names []string, err error) {
	watchers, err := c.Watchers(ctx, database, table)
	for _, t := range slices.DeleteFunc(watchers, func(t influxv3.Trigger) bool { return t.Disabled }) {
		names = append(names, t.Name)
	}
	return names, err
}

// restartWatchers follows the creation of a table, whose absence may have stopped them. The table is whole either way.
func restartWatchers(ctx context.Context, c client, database, table string) {
	names, err := enabledWatchers(ctx, c, database, table)
	for _, name := range names {
		err = errors.Join(err, c.RestartTrigger(ctx, database, name))
	}
	if err != nil {
		report.Warn(ctx, "trigger-may-not-run", "Triggers may not run",
			"Any trigger on the table %q may have stopped while that was missing, and restarting it failed: %s. "+
				"Disable it and enable it again.", table, err)
	}
}

func warnOfWatchers(ctx context.Context, c client, database, table string) {
	if names, _ := enabledWatchers(ctx, c, database, table); len(names) > 0 {
		report.Warn(ctx, "triggers-lose-table", "Triggers lose their table",
			"While the table %q is missing, a write to %q stops the triggers %q for good. The provider restarts them "+
				"if an `influxdb_v3_table` creates the table again, as in a replacement. If a write creates it, "+
				"disable them and enable them again.", table, database, names)
	}
}

package alerting

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

var (
	// keepingColumns are the functions that leave a series its tags and its field.
	keepingColumns = []string{
		"from", "range", "filter", "aggregateWindow", "derivative", "difference", "fill", "first", "increase", "last",
		"limit", "max", "min", "movingAverage", "sort", "tail", "toFloat", "toInt", "yield",
	}
	// choosingColumns are the functions that decide which series and columns there are, and that only read.
	choosingColumns = []string{"filter", "drop", "group", "keep", "rename"}
)

// absentColumn explains a failed trial by a column of the message that the check's points lack, or is nil. Only they
// can tell a tag from a misspelt one, or from a field that the query leaves out.
func (m checkModel) absentColumn(ctx context.Context, c *influxv2.Client) error {
	declared := m.declaredColumns()
	named := slices.DeleteFunc(readsOf(m.StatusMessageTemplate.ValueString()).Columns, func(column string) bool {
		return slices.Contains(declared, column)
	})
	script := m.columnsQuery()
	if len(named) == 0 || script == "" {
		return nil
	}
	rows, _ := c.TryQuery(ctx, m.OrgID.ValueString(), script) // Without them, the server's own words stand.
	if len(rows) == 0 {
		return nil
	}
	for _, row := range rows {
		declared = append(declared, row.Field)
		if row.Value != "_field" {
			declared = append(declared, fmt.Sprint(row.Value))
		}
	}
	for _, column := range named {
		if !slices.Contains(declared, column) {
			return missingColumn("status_message_template", column, fmt.Sprintf(
				"the points that `query` finds give %s. Write one of these, or for a tag that is yet to come "+
					"${if exists r.%s then r.%[2]s else r._check_name}", listed(declared), column))
		}
	}
	return nil
}

// columnsQuery lists each field of the check's points with each of its tags. It is empty for a query that does more
// than select and summarise, since a preview must not run what may write or send.
func (m checkModel) columnsQuery() string {
	stages := flux.PipelineOf(m.Query.ValueString())
	if len(stages) == 0 || !readsOwnServer(stages[0]) {
		return ""
	}
	calls := []string{stages[0].Source, "range(start: -" + duration.Format(m.recentSpan()) + ")"}
	for _, stage := range stages[1:] {
		chooses := slices.Contains(choosingColumns, stage.Name)
		switch {
		case chooses && stage.Plain:
			calls = append(calls, stage.Source)
		case chooses || !slices.Contains(keepingColumns, stage.Name):
			return ""
		}
	}
	calls = append(calls, "last()", "keys()", `keep(columns: ["_field", "_value"])`, "distinct()")
	return strings.Join(calls, "\n|> ")
}

func readsOwnServer(source flux.Stage) bool {
	namesHost := func(arguments flux.Arguments) bool {
		_, given := arguments["host"]
		return given
	}
	return source.Name == "from" && source.Plain && !slices.ContainsFunc(flux.OutlineOf(source.Source).Calls, namesHost)
}

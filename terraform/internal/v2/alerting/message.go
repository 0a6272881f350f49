package alerting

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// A message is a Flux string, in which a column that the row lacks fails the whole run. The server turns each field
// into a column first, and Flux's package monitor adds the columns below.
var (
	checkColumns = []string{
		"_check_id", "_check_name", "_level", "_measurement", "_source_measurement", "_source_timestamp",
		"_start", "_stop", "_time", "_type",
	}
	ruleColumns = slices.Concat(checkColumns, []string{
		"_message", "_notification_endpoint_id", "_notification_endpoint_name",
		"_notification_rule_id", "_notification_rule_name", "_status_timestamp",
	})
)

// readsOf finds what a valid template takes for granted.
func readsOf(template string) (all flux.Reads) {
	for _, rest := range strings.Split(template, "${")[1:] {
		expression, _, _ := strings.Cut(rest, "}")
		reads := flux.ReadsOf(expression)
		all.Columns, all.Variables = append(all.Columns, reads.Columns...), append(all.Variables, reads.Variables...)
	}
	return all
}

// declaredColumns are those of a check's statuses that its inputs show. The points' own tags come beside them.
func (m checkModel) declaredColumns() []string {
	columns := slices.AppendSeq(flux.FieldsSelected(m.Query.ValueString()), maps.Keys(attrs.Entries(m.Tags)))
	if !m.Deadman.IsNull() {
		columns = append(columns, "dead")
	}
	return slices.Concat(columns, checkColumns)
}

func flawOfCheckMessage(m checkModel) error {
	const attribute = "status_message_template"
	query, reads := m.Query.ValueString(), readsOf(m.StatusMessageTemplate.ValueString())
	for _, variable := range reads.Variables {
		if attrs.Given(m.Query) && !flux.Assigns(query, variable) {
			return undefinedVariable(attribute, variable)
		}
	}
	declared := m.declaredColumns()
	for _, column := range reads.Columns {
		// Names that start with an underscore are the server's, unless the query makes one.
		mayBeOwn := m.Query.IsUnknown() || m.Tags.IsUnknown() || strings.Contains(query, column)
		switch {
		case slices.Contains(declared, column):
		case column == "_value":
			return missingColumn(attribute, column, valueAdvice(flux.FieldsSelected(query)))
		case column == "_field":
			return missingColumn(attribute, column, "each field is a column there, so write its name as plain text")
		case strings.HasPrefix(column, "_") && !mayBeOwn:
			return missingColumn(attribute, column, "write one of "+listed(declared)+", or a tag of the points")
		}
	}
	return nil
}

func valueAdvice(fields []string) string {
	if len(fields) > 0 && !flux.IsIdentifier(fields[0]) {
		return "the value is in a column with its field's name, which a message can only name if it has just " +
			"letters, digits and _. Leave the value out, or rename the field"
	}
	field := cmp.Or(cmp.Or(fields...), "FIELD")
	return "the value is in a column with its field's name, so write ${r." + field + "}"
}

func flawOfRuleMessage(m ruleModel) error {
	const attribute = "message_template"
	reads := readsOf(m.MessageTemplate.ValueString())
	if len(reads.Variables) > 0 {
		return undefinedVariable(attribute, reads.Variables[0])
	}
	declared := slices.AppendSeq(slices.Clone(ruleColumns), maps.Keys(attrs.Entries(m.Tags)))
	for _, column := range reads.Columns {
		switch {
		case slices.Contains(declared, column):
		case column == "_value" || column == "_field":
			return missingColumn(attribute, column, "write ${r._message}, and put the value into the check's "+
				"`status_message_template`. It is in a column with its field's name, such as ${r.temperature}")
		case strings.HasPrefix(column, "_") && !m.Tags.IsUnknown():
			return missingColumn(attribute, column, "write one of "+listed(declared)+", or a check's tag or field")
		}
	}
	return nil
}

func missingColumn(attribute, column, remedy string) error {
	return report.Refuse(MissingColumn, attribute,
		"names r.%s, which is not a column of a status, so every run would fail: %s", column, remedy)
}

func undefinedVariable(attribute, variable string) error {
	if variable == "r" {
		return report.Refuse(MissingColumn, attribute,
			"names the whole row r, so every run would fail: write one column, such as ${r._level}")
	}
	return report.Refuse(MissingColumn, attribute,
		"names %s, which is not a variable, so every run would fail: write a column as ${r.%[1]s}. "+
			"Its name may have only letters, digits and _", variable)
}

// listed names the columns that a message can name.
func listed(columns []string) string {
	names := slices.Compact(slices.Sorted(slices.Values(columns)))
	names = slices.DeleteFunc(names, func(name string) bool { return !flux.IsIdentifier(name) })
	return "r." + strings.Join(names, ", r.")
}

package alerting

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// All checks of an organization copy the fields that they read into one measurement, `statuses` of `_monitoring`.
// There a field has one type in each shard, and a run that writes another type fails.

// fieldType is a type's name in the server's errors, and the Flux function that converts to it.
type fieldType struct{ name, conversion string }

func typeOf(field influxv2.Row) fieldType {
	switch field.Value.(type) {
	case float64:
		return fieldType{"float", "toFloat()"}
	case int64:
		return fieldType{"integer", "toInt()"}
	case uint64:
		return fieldType{"unsigned", "toUInt()"}
	case bool:
		return fieldType{"boolean", "toBool()"}
	}
	return fieldType{"string", "toString()"}
}

// tryTypes refuses a check that writes a field which has another type in the current shard, or is to get one.
// What the server does not tell, or these credentials may not read, is no flaw.
func (m checkModel) tryTypes(ctx context.Context, c *influxv2.Client, span time.Duration) error {
	fields, _ := c.TryQuery(ctx, m.OrgID.ValueString(), m.fieldsScript(span))
	if len(fields) == 0 {
		return nil
	}
	slices.SortStableFunc(fields, func(a, b influxv2.Row) int { return cmp.Compare(a.Field, b.Field) })
	held, until, _ := c.StatusFields(ctx, m.OrgID.ValueString(), time.Unix(0, fields[0].At))
	for _, field := range fields {
		if other, found := clashOf(field, held); found {
			return errOtherType(field, typeOf(other), fmt.Sprintf(
				"the check %q has written", other.Tags["_check_name"]), fmt.Sprintf(
				"Or wait until %s, when the shard ends and the type is free again, "+
					"and have no check that writes the old type active by then", until.UTC().Format(time.RFC3339)))
		}
		if other, found := clashOf(field, fields); found {
			return errOtherType(field, typeOf(other),
				fmt.Sprintf("its points of the measurement %q give", other.Tags["_source_measurement"]),
				"Or select only one of the measurements")
		}
	}
	return m.claimTypes(ctx, fields)
}

func clashOf(field influxv2.Row, others []influxv2.Row) (influxv2.Row, bool) {
	for _, other := range others {
		if other.Field == field.Field && typeOf(other) != typeOf(field) {
			return other, true
		}
	}
	return influxv2.Row{}, false
}

// typeClaim is what a check's trial leaves for the other checks of the run. The first for a field counts.
type typeClaim struct {
	orgID, check, field string
	fieldType           fieldType
}

// claimTypes refuses a field to which a check that was tried earlier in the run gives another type.
func (m checkModel) claimTypes(ctx context.Context, fields []influxv2.Row) error {
	for _, field := range fields {
		own := typeClaim{m.OrgID.ValueString(), m.Name.ValueString(), field.Field, typeOf(field)}
		crud.Note(ctx, own)
		claims := crud.Notes[typeClaim](ctx)
		first := slices.IndexFunc(claims, func(c typeClaim) bool { return c.orgID == own.orgID && c.field == own.field })
		if first >= 0 && claims[first].check != own.check && claims[first].fieldType != own.fieldType {
			return errOtherType(field, claims[first].fieldType,
				fmt.Sprintf("the check %q is to write", claims[first].check), "Or convert them in that check")
		}
	}
	return nil
}

func errOtherType(field influxv2.Row, other fieldType, writer, alternative string) error {
	return report.Refuse(CheckFails, "query",
		"gives the field %q the type %s, but %s it as %s. A field of the statuses in _monitoring has one type "+
			"for all checks, so runs would fail: convert the values with |> %s, or leave that field out. %s",
		field.Field, typeOf(field).name, writer, other.name, other.conversion, alternative)
}

package v1

import (
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
)

// statements writes a Definition as InfluxQL, for the fields that its source has.
type statements struct {
	downsampling.Definition
	database string
	fields   sourceFields
}

// shared is as few statements as the fields' present types allow.
func (s statements) shared() []influxv1.Rollup { return s.of(s.fields.hasSpecial(s.Rule)) }

// separate gives each measurement its own, so that no field which comes later can disturb another measurement.
func (s statements) separate() []influxv1.Rollup {
	if onlyMeans(s.Rule) {
		return s.shared()
	}
	return s.of(func(string) bool { return true })
}

func (s statements) of(alone func(measurement string) bool) (rollups []influxv1.Rollup) {
	base := influxv1.Rollup{
		Series: influxv1.Series{Database: s.database, Policy: s.Source},
		Target: s.Target,
		Every:  s.Every,
	}
	add := func(measurements, excepted []string, columns []influxv1.Column) {
		if r := base; len(columns) > 0 {
			r.Measurements, r.Excepted, r.Columns = measurements, excepted, columns
			rollups = append(rollups, r)
		}
	}
	// rest are the measurements that share the statement of those which come later.
	var rest, own []string
	for _, group := range s.fields.groups(alone) {
		if onlyMeans(s.Rule) && len(s.Measurements) == 0 && !alone(group[0]) {
			rest = append(rest, group...)
			continue
		}
		own = append(own, group...)
		add(group, nil, s.plainColumns(group))
		rollups = append(rollups, s.specialRollups(base, group[0])...)
	}
	if len(s.Measurements) == 0 {
		add(nil, own, s.plainColumns(rest))
	}
	return rollups
}

// plainColumns cover all but the special fields of the measurements.
func (s statements) plainColumns(measurements []string) (columns []influxv1.Column) {
	fields, special, integers := map[string]sourceField{}, map[string]bool{}, map[string]bool{}
	for _, measurement := range measurements {
		for name, field := range s.fields[measurement] {
			fields[name] = field
			if field.special(s.Rule) {
				special[name] = true
			} else if field.is(downsampling.Integer) {
				integers[name] = true
			}
		}
	}
	switch {
	case s.KeepFieldNames:
		outputs := s.Outputs()
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if !special[name] {
				columns = append(columns, columnsOf(outputs(name, fields[name].Types[0])[0], fields[name])...)
			}
		}
	case len(s.Fields) > 0:
		for _, output := range s.Fields {
			if !special[output.Source] {
				columns = append(columns, columnsOf(output, fields[output.Source])...)
			}
		}
	default:
		for _, aggregate := range s.Aggregates {
			columns = append(
				columns,
				wildcard(aggregate, slices.Sorted(maps.Keys(special)), slices.Sorted(maps.Keys(integers)))...)
		}
	}
	return columns
}

// wildcard lists the integers for a mean, which the server would sum as integers that wrap around.
func wildcard(aggregate string, excepted, integers []string) []influxv1.Column {
	if aggregate != "mean" {
		return []influxv1.Column{{Function: aggregate, Excepted: excepted}}
	}
	columns := []influxv1.Column{{Function: aggregate, Excepted: slices.Concat(excepted, integers)}}
	for _, name := range integers {
		columns = append(
			columns,
			influxv1.Column{Function: aggregate, Field: name, Cast: string(downsampling.Float), As: "mean_" + name},
		)
	}
	return columns
}

// columnsOf is one column, or none if the aggregate cannot take the field. A field that has yet to come has no types.
func columnsOf(output downsampling.Field, field sourceField) []influxv1.Column {
	column := influxv1.Column{Function: output.Aggregate, Field: output.Source, As: output.Target}
	switch {
	case output.Aggregate == "mean" || field.AsFloat && output.Aggregate != "count":
		column.Cast = string(downsampling.Float)
	case !downsampling.NeedsNumbers(output.Aggregate) || field.isNumber():
	case field.is(downsampling.Float):
		column.Cast = string(downsampling.Float)
	case field.is(downsampling.Integer):
		column.Cast = string(downsampling.Integer)
	default:
		return nil
	}
	return []influxv1.Column{column}
}

// specialRollups has a statement for each result of a measurement's special fields.
func (s statements) specialRollups(base influxv1.Rollup, measurement string) (rollups []influxv1.Rollup) {
	base.Measurements = []string{measurement}
	outputs := s.Outputs()
	for _, name := range slices.Sorted(maps.Keys(s.fields[measurement])) {
		field := s.fields[measurement][name]
		if !field.special(s.Rule) {
			continue
		}
		done := map[downsampling.Field]bool{}
		for _, kind := range field.Types {
			for _, output := range outputs(name, kind) {
				r := base
				r.Columns = columnsOf(output, field)
				r.IfItFits = output.Aggregate == "sum" && field.Large && !field.AsFloat && !field.is(downsampling.Float)
				// Where the field is a number, its name goes to another aggregate.
				if s.KeepFieldNames && !kind.IsNumber() {
					r.Columns[0].Cast = string(kind)
				} else if done[output] {
					continue
				}
				done[output] = true
				rollups = append(rollups, r)
			}
		}
	}
	return rollups
}

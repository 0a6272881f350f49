package influxv1

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/influxdata/influxql"
)

// A PlainRollup aggregates whole measurements by time and all tags, into the same measurements of another policy.
type PlainRollup struct {
	// Source and Target each are a database and a policy. Either part is empty where the query leaves it out.
	Source, Target [2]string
	// Measurements is empty for all.
	Measurements, Functions []string
	// Fields pairs each name that the query writes with the name function_field. It is empty if those are the same, as for mean(*).
	Fields [][2]string
}

// Plain recognises a PlainRollup of the given functions. Its error continues a sentence about the query.
func (s Select) Plain(functions []string) (r PlainRollup, err error) {
	statement, target := s.statement, s.statement.Target.Measurement
	offset, _ := statement.GroupByOffset() // ParseSelect has read the same clause.
	switch {
	case statement.Condition != nil:
		return r, errors.New("has a WHERE clause")
	case statement.Fill != influxql.NullFill && statement.Fill != influxql.NoFill:
		return r, errors.New("fills empty windows")
	case offset != 0 || statement.Location != nil:
		return r, errors.New("shifts its windows")
	case statement.Limit+statement.Offset+statement.SLimit+statement.SOffset > 0:
		return r, errors.New("has a limit")
	case !statement.HasDimensionWildcard() || slices.ContainsFunc(statement.Dimensions, func(d *influxql.Dimension) bool { return strings.HasPrefix(d.String(), "/") }):
		return r, errors.New("does not keep all tags with GROUP BY *")
	}
	r.Target = [2]string{target.Database, target.RetentionPolicy}
	if err := r.readSources(statement.Sources, target.Name); err != nil {
		return r, err
	}
	return r, r.readFields(statement, functions)
}

func (r *PlainRollup) readSources(sources influxql.Sources, targetName string) error {
	for i, source := range sources {
		m, isMeasurement := source.(*influxql.Measurement)
		switch {
		case !isMeasurement:
			return errors.New("has a subquery")
		case i > 0 && r.Source != [2]string{m.Database, m.RetentionPolicy}:
			return errors.New("reads several retention policies")
		case targetName != "" && targetName != m.Name:
			return errors.New("writes to a measurement of another name")
		case m.Regex == nil:
			r.Measurements = append(r.Measurements, m.Name)
		case len(sources) > 1 || !slices.Contains([]string{".*", ".+", ".", "^.*$"}, m.Regex.Val.String()):
			return errors.New("picks its measurements by a pattern")
		}
		r.Source = [2]string{m.Database, m.RetentionPolicy}
	}
	return nil
}

func (r *PlainRollup) readFields(statement *influxql.SelectStatement, functions []string) error {
	written := statement.ColumnNames()[1:] // The first is the time.
	for i, field := range statement.Fields {
		call, isCall := field.Expr.(*influxql.Call)
		if !isCall || !slices.Contains(functions, call.Name) || len(call.Args) != 1 {
			return fmt.Errorf("computes more than %s of a field", strings.Join(functions, ", "))
		}
		switch argument := call.Args[0].(type) {
		case *influxql.VarRef:
			r.Fields = append(r.Fields, [2]string{written[i], call.Name + "_" + argument.Val})
		case *influxql.Wildcard:
			if field.Alias != "" && field.Alias != call.Name {
				r.Fields = append(r.Fields, [2]string{field.Alias + "_*", call.Name + "_*"})
			}
		default:
			return errors.New("computes from something other than a field or *")
		}
		r.Functions = append(r.Functions, call.Name)
	}
	r.Functions = slices.Compact(slices.Sorted(slices.Values(r.Functions)))
	return nil
}

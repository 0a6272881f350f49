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
	Measurements []string
	// OfAll are the functions that it applies to every field, as in mean(*), which writes mean_FIELD.
	OfAll []string
	// Columns are what it computes of single fields.
	Columns []PlainColumn
}

// A PlainColumn is a function of a field, and the name under which it is written.
type PlainColumn struct{ Function, Field, Name string }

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
	case !slices.ContainsFunc(statement.Dimensions, isAllTags):
		return r, errors.New("does not keep all tags with GROUP BY *")
	}
	r.Target = [2]string{target.Database, target.RetentionPolicy}
	if err := r.readSources(statement.Sources, target.Name); err != nil {
		return r, err
	}
	return r, r.readFields(statement, functions)
}

func isAllTags(dimension *influxql.Dimension) bool {
	_, is := dimension.Expr.(*influxql.Wildcard)
	return is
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
	var single influxql.SelectStatement
	for _, field := range statement.Fields {
		call, isCall := field.Expr.(*influxql.Call)
		if !isCall || !slices.Contains(functions, call.Name) || len(call.Args) != 1 {
			return fmt.Errorf("computes more than %s of a field", strings.Join(functions, ", "))
		}
		switch argument := call.Args[0].(type) {
		case *influxql.VarRef:
			single.Fields = append(single.Fields, field)
			r.Columns = append(r.Columns, PlainColumn{Function: call.Name, Field: argument.Val})
		case *influxql.Wildcard:
			if field.Alias != "" && field.Alias != call.Name {
				return errors.New("puts a prefix of its own before the names of all fields")
			}
			r.OfAll = append(r.OfAll, call.Name)
		default:
			return errors.New("computes from something other than a field or *")
		}
	}
	// The server numbers namesakes after it has expanded each *, so those take no part. The first column is the time.
	for i, name := range single.ColumnNames()[1:] {
		r.Columns[i].Name = name
	}
	r.OfAll = slices.Compact(slices.Sorted(slices.Values(r.OfAll)))
	r.Measurements = slices.Compact(slices.Sorted(slices.Values(r.Measurements)))
	return nil
}

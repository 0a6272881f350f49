package influxv1

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/influxdata/influxql"
)

// Select is the parsed body of a continuous query.
type Select struct {
	statement *influxql.SelectStatement
	// Interval is that of GROUP BY time().
	Interval time.Duration
}

// ParseSelect accepts one SELECT that can run continuously. Its error continues a sentence about the query.
func ParseSelect(query string) (Select, error) {
	const form = "write one statement of the form SELECT mean(value) INTO target FROM source GROUP BY time(1h)"
	parsed, err := influxql.ParseQuery(query)
	if err != nil {
		return Select{}, fmt.Errorf("is not valid InfluxQL (%w): %s", err, form)
	}
	if len(parsed.Statements) != 1 {
		return Select{}, fmt.Errorf("has %d statements: %s", len(parsed.Statements), form)
	}
	statement, isSelect := parsed.Statements[0].(*influxql.SelectStatement)
	if !isSelect || statement.Target == nil {
		return Select{}, errors.New("is not a SELECT with an INTO clause: " + form)
	}
	// The server would store a query without these, and then fail on every run.
	interval, err := statement.GroupByInterval()
	if err != nil || interval <= 0 || statement.IsRawQuery {
		return Select{}, errors.New("lacks a function or GROUP BY time(): " + form)
	}
	return Select{statement, interval}, nil
}

// Target is where the query writes. Either name is empty if the query leaves it out.
func (s Select) Target() (database, policy string) {
	return s.statement.Target.Measurement.Database, s.statement.Target.Measurement.RetentionPolicy
}

// FineNumber returns a number of the query that three decimals cannot hold, if there is one.
func (s Select) FineNumber() (number string, found bool) {
	influxql.WalkFunc(s.statement, func(node influxql.Node) {
		if literal, ok := node.(*influxql.NumberLiteral); ok {
			if rounded, _ := strconv.ParseFloat(strconv.FormatFloat(literal.Val, 'f', 3, 64), 64); rounded != literal.Val {
				number, found = literal.String(), true
			}
		}
	})
	return number, found
}

// Measurements lists those that the query reads and writes.
func (s Select) Measurements() (measurements []*influxql.Measurement) {
	influxql.WalkFunc(s.statement, func(node influxql.Node) {
		if m, ok := node.(*influxql.Measurement); ok {
			measurements = append(measurements, m)
		}
	})
	return measurements
}

// ReadsItsOutput tells whether the query, run in that database, writes a field that it also reads.
// It asks for a database's default policy only if the answer depends on that.
func (s Select) ReadsItsOutput(database string, defaultPolicy func(database string) string) bool {
	target := s.statement.Target.Measurement
	written := cmp.Or(target.Database, database)
	if !s.readsAResultsName() {
		return false
	}
	return slices.ContainsFunc(s.statement.Sources.Measurements(), func(source *influxql.Measurement) bool {
		// A target without a name is :MEASUREMENT.
		overlaps := target.Name == "" || target.Name == source.Name || source.Regex != nil && source.Regex.Val.MatchString(target.Name)
		from, to := source.RetentionPolicy, target.RetentionPolicy
		return overlaps && cmp.Or(source.Database, database) == written &&
			(from == to || (from == "" || to == "") && from+to == defaultPolicy(written))
	})
}

// readsAResultsName tells whether the query would pick up one of its results, if a source had them.
func (s Select) readsAResultsName() (reads bool) {
	results := s.statement.ColumnNames()
	visit := func(node influxql.Node) {
		switch node := node.(type) {
		case *influxql.Wildcard, *influxql.RegexLiteral:
			reads = true
		case *influxql.VarRef:
			reads = reads || slices.Contains(results, node.Val)
		}
	}
	influxql.WalkFunc(s.statement, func(node influxql.Node) {
		if fields, selects := node.(influxql.Fields); selects {
			influxql.WalkFunc(fields, visit)
		}
	})
	return reads
}

// SameSelect tells whether two texts differ only in spelling: letter case of keywords, spaces, quotes and comments.
func SameSelect(a, b string) bool {
	first, errA := ParseSelect(a)
	second, errB := ParseSelect(b)
	return errA == nil && errB == nil && first.statement.String() == second.statement.String()
}

// WouldStore tells whether creating the query now would store the given text. The server completes each measurement
// with its database and that database's default policy.
func (c *Client) WouldStore(ctx context.Context, database, query, stored string) (bool, error) {
	source, err := ParseSelect(query)
	if err != nil {
		return false, err
	}
	for _, m := range source.Measurements() {
		m.Database = cmp.Or(m.Database, database)
		if m.RetentionPolicy != "" {
			continue
		}
		policies, err := c.Policies(ctx, m.Database)
		at := slices.IndexFunc(policies, func(p Policy) bool { return p.Default })
		if at < 0 {
			return false, err
		}
		m.RetentionPolicy = policies[at].Name
	}
	return SameSelect(source.statement.String(), stored), nil
}

// UndefinedFunction finds a function of the query that the server lacks, and with which it would still store the query.
// It asks only about the uncommon ones.
func (c *Client) UndefinedFunction(ctx context.Context, database string, s Select) (name string, found bool) {
	common := []string{"time", "now", "mean", "min", "max", "sum", "count", "first", "last"}
	influxql.WalkFunc(s.statement, func(node influxql.Node) {
		if call, isCall := node.(*influxql.Call); isCall && !found && !slices.Contains(common, call.Name) {
			source := &influxql.Measurement{Database: database, Name: "m"}
			_, err := c.query(ctx, queryRequest(fmt.Sprintf("EXPLAIN SELECT %s(v) FROM %s WHERE time > now()", influxql.QuoteIdent(call.Name), source)))
			name, found = call.Name, isUndefinedFunction(err)
		}
	})
	return name, found
}

package influxv1

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"time"

	"github.com/influxdata/influxql"
)

// ContinuousQuery is a SELECT that the server runs on a schedule. Its durations are zero when not set.
type ContinuousQuery struct {
	Database, Name, Query      string
	ResampleEvery, ResampleFor time.Duration
}

type continuousQueryRow struct {
	Database  string `json:"series"`
	Name      string
	Statement string `json:"query"`
}

const (
	showContinuousQueries = "SHOW CONTINUOUS QUERIES"
	identPattern          = `(?:"(?:[^"\\]|\\.)*"|\w+)`
)

// storedStatement takes the place of the parser, which refuses what old servers store: they leave words unquoted
// that have become keywords since.
var storedStatement = regexp.MustCompile(`(?s)^CREATE CONTINUOUS QUERY ` + identPattern + ` ON ` + identPattern +
	` (?:RESAMPLE (?:EVERY (\S+) )?(?:FOR (\S+) )?)?BEGIN (.*) END$`)

func (row continuousQueryRow) split() (ContinuousQuery, error) {
	parts := storedStatement.FindStringSubmatch(row.Statement)
	if parts == nil {
		return ContinuousQuery{}, fmt.Errorf("the server stores the continuous query %q in an unknown form: %s", row.Name, row.Statement)
	}
	q := ContinuousQuery{Database: row.Database, Name: row.Name, Query: parts[3]}
	// An absent duration fails to parse, and is zero.
	q.ResampleEvery, _ = influxql.ParseDuration(parts[1])
	q.ResampleFor, _ = influxql.ParseDuration(parts[2])
	return q, nil
}

// ContinuousQueries lists those of every database, as the server rewrote them.
func (c *Client) ContinuousQueries(ctx context.Context) ([]ContinuousQuery, error) {
	rows, err := show[continuousQueryRow](ctx, c, showContinuousQueries)
	queries := make([]ContinuousQuery, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		queries[i], err = rows[i].split()
	}
	return queries, err
}

// ContinuousQuery finds one continuous query, as the server rewrote it.
func (c *Client) ContinuousQuery(ctx context.Context, database, name string, freshness Freshness) (ContinuousQuery, error) {
	row, err := find(ctx, c, showContinuousQueries, freshness, func(r continuousQueryRow) bool { return r.Database == database && r.Name == name })
	if err != nil {
		return ContinuousQuery{}, err
	}
	return row.split()
}

// CreateContinuousQuery returns influx.ErrTaken if the name is in use.
func (c *Client) CreateContinuousQuery(ctx context.Context, q ContinuousQuery) error {
	return createNew(
		func() (ContinuousQuery, error) { return c.ContinuousQuery(ctx, q.Database, q.Name, Current) },
		func() error { return c.putContinuousQuery(ctx, q) })
}

// ReplaceContinuousQuery stands in for an update, which the server lacks. It puts the old query back if the new one
// fails. The old one is the zero value if there is none.
func (c *Client) ReplaceContinuousQuery(ctx context.Context, old, q ContinuousQuery) error {
	if old.Name == "" {
		return c.putContinuousQuery(ctx, q)
	}
	if err := c.DropContinuousQuery(ctx, old.Database, old.Name); err != nil {
		return err
	}
	if err := c.putContinuousQuery(ctx, q); err != nil {
		return errors.Join(err, c.putContinuousQuery(ctx, old))
	}
	return nil
}

// putContinuousQuery writes the query out anew from its parsed form, so that no text can reach past its END.
func (c *Client) putContinuousQuery(ctx context.Context, q ContinuousQuery) error {
	source, err := ParseSelect(q.Query)
	if err != nil {
		return err
	}
	statement := &influxql.CreateContinuousQueryStatement{
		Name: q.Name, Database: q.Database, Source: source.statement, ResampleEvery: q.ResampleEvery, ResampleFor: q.ResampleFor,
	}
	return c.execute(ctx, "%s", statement)
}

// DropContinuousQuery leaves the points that the query wrote.
func (c *Client) DropContinuousQuery(ctx context.Context, database, name string) error {
	return c.execute(ctx, "DROP CONTINUOUS QUERY %s ON %s", ident(name), ident(database))
}

// RoundsNumbers tells whether the server stores a continuous query's numbers with only three decimals. A server that
// is not up yet gets the benefit of the doubt.
func (c *Client) RoundsNumbers(ctx context.Context) bool {
	const firstExact = 11
	server, up := c.transport.IdentifyIfUp(ctx)
	return up && server.Major == 1 && server.Minor < firstExact
}

// QueriesUsing lists the continuous queries, of any database, that read or write a policy.
func (c *Client) QueriesUsing(ctx context.Context, database, policy string) ([]ContinuousQuery, error) {
	queries, err := c.ContinuousQueries(ctx)
	return slices.DeleteFunc(queries, func(q ContinuousQuery) bool {
		source, err := ParseSelect(q.Query)
		return err != nil || !slices.ContainsFunc(source.Measurements(), func(m *influxql.Measurement) bool {
			return m.Database == database && m.RetentionPolicy == policy
		})
	}), err
}

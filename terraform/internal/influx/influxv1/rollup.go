package influxv1

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/influxdata/influxql"
)

// Series names what a statement reads: the given measurements of one retention policy, or all if there are none.
type Series struct {
	Database, Policy string
	Measurements     []string
}

func (s Series) sources() string {
	policy := ident(s.Database) + "." + ident(s.Policy) + "."
	if len(s.Measurements) == 0 {
		return policy + "/.*/"
	}
	sources := make([]string, len(s.Measurements))
	for i, measurement := range s.Measurements {
		sources[i] = policy + ident(measurement)
	}
	return strings.Join(sources, ", ")
}

// A Rollup aggregates every field of its Series, by window, into another policy of the database.
type Rollup struct {
	Series
	Target string
	Every  time.Duration
	// Functions are names of InfluxQL's own.
	Functions []string
}

func (r Rollup) statement(condition string) string {
	return fmt.Sprintf("SELECT %s(*) INTO %s.%s.:MEASUREMENT FROM %s WHERE %s GROUP BY time(%s), * fill(none)",
		strings.Join(r.Functions, "(*), "), ident(r.Database), ident(r.Target), r.sources(), condition, influxql.FormatDuration(r.Every))
}

// WithNote is the Rollup as the text of a continuous query. The server drops comments, so the note is a condition that always holds.
func (r Rollup) WithNote(note string) string { return r.statement(text(note) + " != ''") }

// Note is what WithNote put into the query, or empty.
func (q ContinuousQuery) Note() string {
	// A name may hold this text too, but the note cannot: its quotes are escaped.
	const where = " WHERE "
	at := strings.LastIndex(q.Query, where+"'")
	if at < 0 {
		return ""
	}
	note, _ := influxql.ScanString(strings.NewReader(q.Query[at+len(where):]))
	return note
}

// Is tells whether the server's rewriting is of the wanted query. Versions differ in which names they quote.
func (q ContinuousQuery) Is(wanted ContinuousQuery) bool {
	source, err := ParseSelect(wanted.Query)
	return err == nil && q.ResampleEvery == wanted.ResampleEvery && q.ResampleFor == wanted.ResampleFor &&
		strings.ReplaceAll(q.Query, `"`, "") == strings.ReplaceAll(source.statement.String(), `"`, "")
}

func between(start, stop time.Time) string {
	return fmt.Sprintf("time >= %s AND time < %s", text(start.Format(time.RFC3339)), text(stop.Format(time.RFC3339)))
}

// Roll writes the Rollup of a time, which must begin and end with a window.
func (c *Client) Roll(ctx context.Context, r Rollup, start, stop time.Time) error {
	_, err := c.query(ctx, queryRequest(r.statement(between(start, stop))))
	return err
}

// OverLimit tells whether the statement met one of the limits that a server can set on a SELECT.
func (e *StatementError) OverLimit() bool {
	return strings.Contains(e.Message, "max-select-") || strings.Contains(e.Message, "query-timeout")
}

// NewestPoint looks within a time.
func (c *Client) NewestPoint(ctx context.Context, s Series, start, stop time.Time) (newest time.Time, found bool, err error) {
	all, err := c.query(ctx, queryRequest(fmt.Sprintf("SELECT * FROM %s WHERE %s ORDER BY time DESC LIMIT 1", s.sources(), between(start, stop))))
	for _, measurement := range all {
		for _, row := range measurement.Values {
			var moment time.Time
			if len(row) == 0 || json.Unmarshal(row[0], &moment) != nil {
				return newest, false, fmt.Errorf("the server's points of %q start with no time", measurement.Name)
			}
			if !found || moment.After(newest) {
				newest, found = moment, true
			}
		}
	}
	return newest, found, err
}

// Field is one type that a field has in a measurement. It may have another in each shard.
type Field struct {
	Measurement string `json:"series"`
	Key         string `json:"fieldKey"`
	Type        string `json:"fieldType"`
}

// Fields lists those of the Series.
func (c *Client) Fields(ctx context.Context, s Series) ([]Field, error) {
	return show[Field](ctx, c, fmt.Sprintf("SHOW FIELD KEYS ON %s FROM %s", ident(s.Database), s.sources()))
}

// ContinuousQueriesNamed lists a database's queries of that name, and those whose name goes on from it with a slash.
func (c *Client) ContinuousQueriesNamed(ctx context.Context, database, name string) (queries []ContinuousQuery, err error) {
	rows, err := show[continuousQueryRow](ctx, c, showContinuousQueries)
	for _, row := range rows {
		if row.Database == database && strings.HasPrefix(row.Name+"/", name+"/") {
			q, err := row.split()
			if err != nil {
				return nil, err
			}
			queries = append(queries, q)
		}
	}
	return queries, err
}

// Up tells, without retries, whether the server answers.
func (c *Client) Up(ctx context.Context) bool {
	_, up := c.transport.IdentifyIfUp(ctx)
	return up
}

package influxv1

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A Scanner is the scan.Reader of InfluxQL, which InfluxDB 2 speaks too.
type Scanner struct {
	// Send signs a request and sends it.
	Send             func(context.Context, influx.Request) (*influx.Reply, error)
	Database, Policy string
	// Shard is the duration of new shards. Older ones may have another.
	Shard time.Duration
}

// Scanner makes no request.
func (c *Client) Scanner(database string, policy Policy) *Scanner {
	send := func(ctx context.Context, request influx.Request) (*influx.Reply, error) {
		return c.login.do(ctx, c.transport, request)
	}
	return &Scanner{Send: send, Database: database, Policy: policy.Name, Shard: policy.ShardDuration.Duration}
}

func (s *Scanner) ask(ctx context.Context, statement string, into rowSink) error {
	request := typedRequest(statement)
	request.Query.Set("db", s.Database)
	request.Query.Set("rp", s.Policy)
	request.Consume = func(body io.Reader) error { return readChunks(body, into) }
	_, err := s.Send(ctx, request)
	return withTypedMessage(err)
}

// askUntilWhole is for a sink that may see a row twice.
func (s *Scanner) askUntilWhole(ctx context.Context, statement string, into rowSink) error {
	return influx.Persist(ctx, func() error { return s.ask(ctx, statement, into) })
}

var noRows = rowSink{row: func([]scan.Value) error { return nil }}

// Reaches tells whether the server answers for the database and policy.
func (s *Scanner) Reaches(ctx context.Context) bool {
	statement := "SELECT * " + s.from(scan.Slice{Measurement: "no such measurement", Time: scan.At(0)})
	return s.askUntilWhole(ctx, statement, noRows) == nil
}

// Measurements goes by the fields, since SHOW MEASUREMENTS answers for all of a database's policies.
func (s *Scanner) Measurements(ctx context.Context) ([]string, error) {
	names := map[string]bool{}
	err := s.askUntilWhole(ctx, "SHOW FIELD KEYS FROM "+ident(s.Database, s.Policy)+"./.*/", rowSink{
		series: func(name string, _ []scan.Tag) error {
			names[name] = true
			return nil
		},
		row: noRows.row,
	})
	return slices.Sorted(maps.Keys(names)), err
}

func (s *Scanner) Columns(ctx context.Context, measurement string) (scan.Columns, error) {
	fields := map[string][]scan.Type{}
	if !canName(measurement) {
		return scan.Columns{}, fmt.Errorf("InfluxQL cannot name the measurement %q", measurement)
	}
	addField := func(cells []scan.Value) error {
		if len(cells) != 2 || scan.TypeNamed(cells[1].Text) == 0 {
			return errUnexpectedRow
		}
		name, fieldType := cells[0].Text, scan.TypeNamed(cells[1].Text)
		if !canName(name) || slices.Contains(systemFields, name) {
			return fmt.Errorf("InfluxQL cannot name the field %q", name)
		}
		if !slices.Contains(fields[name], fieldType) {
			fields[name] = append(fields[name], fieldType)
		}
		return nil
	}
	statement := "SHOW FIELD KEYS FROM " + ident(s.Database, s.Policy, measurement)
	err := s.askUntilWhole(ctx, statement, rowSink{row: addField})
	return scan.Columns{Fields: fields}, err
}

var errUnexpectedRow = errors.New("the server's answer has a row of an unexpected form")

// systemFields are names for which the storage engine gives values of its own, whatever is stored under them.
var systemFields = []string{"_name", "_tagKey", "_tagValue", "_seriesKey", "_fieldKey"}

// canName is false of what the server's parser would turn into another name, and then find nothing.
func canName(name string) bool { return CheckText(name) == nil && utf8.ValidString(name) }

// from is a statement's FROM and WHERE.
func (s *Scanner) from(slice scan.Slice) string {
	var clauses strings.Builder
	fmt.Fprintf(&clauses, "FROM %s WHERE time >= %d AND time <= %d",
		ident(s.Database, s.Policy, slice.Measurement), slice.Time.First, slice.Time.Last)
	for _, tag := range slice.Tags {
		fmt.Fprintf(&clauses, " AND %s::tag =~ /%s/", ident(tag.Key), tag.Pattern())
	}
	return clauses.String()
}

// A typedField is selected with its type, so that the server neither picks one nor takes a tag of the same name.
type typedField struct {
	name      string
	fieldType scan.Type
	// mixed tells that it has other types in other shards.
	mixed bool
}

func selection(format string, fields []typedField) string {
	columns := make([]string, len(fields))
	for i, field := range fields {
		columns[i] = fmt.Sprintf(format, ident(field.name)+"::"+field.fieldType.String())
	}
	return "SELECT " + strings.Join(columns, ", ") + " "
}

func (s *Scanner) Read(ctx context.Context, slice scan.Slice, into scan.Sink) error {
	columns, err := s.Columns(ctx, slice.Measurement)
	if err != nil {
		return err
	}
	return s.eachStretch(ctx, slice, columns, anyNumber, func(stretch scan.Slice, fields []typedField) error {
		if len(fields) == 0 {
			return nil
		}
		return s.ask(ctx, selection("%s", fields)+s.from(stretch)+" GROUP BY *", rowSink{
			series: func(_ string, tags []scan.Tag) error { return into.Series(tags) },
			row:    func(cells []scan.Value) error { return giveRow(cells, fields, into) },
		})
	})
}

func giveRow(cells []scan.Value, fields []typedField, into scan.Sink) error {
	if len(cells) != len(fields)+1 || cells[0].Type != scan.Integer {
		return errUnexpectedRow
	}
	for i, value := range cells[1:] {
		if value.Type == 0 {
			continue
		}
		if fields[i].fieldType == scan.Unsigned {
			value.Type = scan.Unsigned
		}
		if err := into.Value(fields[i].name, int64(cells[0].Bits), value); err != nil {
			return err
		}
	}
	return nil
}

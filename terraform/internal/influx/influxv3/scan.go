package influxv3

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A Scanner is the scan.Reader of SQL.
type Scanner struct {
	client   *Client
	database string
}

// Scanner makes no request.
func (c *Client) Scanner(database string) *Scanner { return &Scanner{c, database} }

// Measurements needs no right but to read the database.
func (s *Scanner) Measurements(ctx context.Context) (names []string, err error) {
	const sql = "SELECT table_name AS name FROM information_schema.tables WHERE table_schema = 'iox' ORDER BY 1"
	rows, err := query[struct{ Name string }](ctx, s.client, s.database, sql, nil)
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names, err
}

var scanTypes = map[string]scan.Type{
	"float":    scan.Float,
	"integer":  scan.Integer,
	"uinteger": scan.Unsigned,
	"string":   scan.String,
	"boolean":  scan.Boolean,
}

func (s *Scanner) Columns(ctx context.Context, table string) (scan.Columns, error) {
	columns, _, err := s.columns(ctx, table)
	return columns, err
}

// columns also tells whether the table can hold a point. One that a refused line has left behind lacks the time.
func (s *Scanner) columns(ctx context.Context, table string) (columns scan.Columns, canHold bool, err error) {
	rows, err := systemRows[columnRow](ctx, s.client, s.database, "influxdb_schema", condition{"measurement", table})
	columns.Fields = map[string][]scan.Type{}
	hasTime := false
	for _, row := range rows {
		switch fieldType := scanTypes[row.DataType]; {
		case row.Measurement != table:
		case row.DataType == "time":
			hasTime = true
		case row.DataType == "tag":
			columns.Tags = append(columns.Tags, row.Key)
		case fieldType == 0:
			return columns, false, fmt.Errorf("the column %q has the unknown type %q", row.Key, row.DataType)
		default:
			columns.Fields[row.Key] = []scan.Type{fieldType}
		}
	}
	slices.Sort(columns.Tags)
	return columns, hasTime && len(columns.Fields) > 0, err
}

// A tableQuery selects each tag, and then further columns. They go by number, which keeps the reply short.
type tableQuery struct {
	slice   scan.Slice
	tags    []string
	columns []sqlColumn
	byTags  bool
}

type sqlColumn struct {
	expression string
	valueType  scan.Type
}

func (q tableQuery) body(database string) map[string]any {
	var selected, groups []string
	for _, tag := range q.tags {
		selected = append(selected, quote(tag))
		groups = append(groups, quote(tag))
	}
	for _, column := range q.columns {
		selected = append(selected, column.expression)
	}
	for i := range selected {
		selected[i] += " AS " + quote(columnLabel(i))
	}
	where, parameters := q.where()
	sql := fmt.Sprintf("SELECT %s FROM iox.%s WHERE %s", strings.Join(selected, ", "), quote(q.slice.Measurement), where)
	if q.byTags && len(groups) > 0 {
		sql += " GROUP BY " + strings.Join(groups, ", ")
	}
	return map[string]any{"db": database, "q": sql, "params": parameters, "format": "json"}
}

func (q tableQuery) where() (sql string, parameters map[string]string) {
	// The server also takes the few times that lie outside Always.
	conditions := []string{"true"}
	if q.slice.Time.First > scan.Always.First {
		conditions = append(conditions, fmt.Sprintf("time >= to_timestamp_nanos(%d)", q.slice.Time.First))
	}
	if q.slice.Time.Last < scan.Always.Last {
		conditions = append(conditions, fmt.Sprintf("time <= to_timestamp_nanos(%d)", q.slice.Time.Last))
	}
	parameters = map[string]string{}
	for i, tag := range q.slice.Tags {
		column := "CAST(NULL AS VARCHAR)"
		if slices.Contains(q.tags, tag.Key) {
			column = quote(tag.Key)
		}
		if tag.From != "" {
			parameters[fmt.Sprint("from", i)] = tag.From
			conditions = append(conditions, fmt.Sprintf("%s >= $from%d", column, i))
		}
		if tag.Until != "" {
			parameters[fmt.Sprint("until", i)] = tag.Until
			conditions = append(conditions, fmt.Sprintf("(%s < $until%d OR %[1]s IS NULL)", column, i))
		}
	}
	return strings.Join(conditions, " AND "), parameters
}

// ask halves the time until Core opens few enough files, and calls begin before each part.
func (s *Scanner) ask(ctx context.Context, q tableQuery, begin func(scan.Range) rowSink) error {
	_, err := s.client.do(ctx, influx.Request{
		Method: http.MethodPost, Path: "/api/v3/query_sql", JSON: q.body(s.database), Repeatable: true,
		Consume: func(body io.Reader) error { return readRows(body, q, begin(q.slice.Time)) },
	})
	seam, canCut := q.slice.Time.Seam(time.Minute)
	if !isTooMuch(err) || !canCut {
		return err
	}
	older, newer := q, q
	older.slice.Time, newer.slice.Time = q.slice.Time.Cut(seam)
	if err := s.ask(ctx, older, begin); err != nil {
		return err
	}
	return s.ask(ctx, newer, begin)
}

func (s *Scanner) Read(ctx context.Context, slice scan.Slice, into scan.Sink) error {
	columns, canHold, err := s.columns(ctx, slice.Measurement)
	if err != nil || !canHold {
		return err
	}
	fields := slices.Sorted(maps.Keys(columns.Fields))
	q := tableQuery{slice: slice, tags: columns.Tags, columns: []sqlColumn{{"CAST(time AS BIGINT)", scan.Integer}}}
	for _, field := range fields {
		q.columns = append(q.columns, sqlColumn{quote(field), columns.Fields[field][0]})
	}
	giveRow := func(tags []scan.Tag, cells []scan.Value) error {
		if cells[0].Type == 0 {
			return errors.New("the server's answer has a row without a time")
		}
		err := into.Series(tags)
		for i, value := range cells[1:] {
			if value.Type != 0 && err == nil {
				err = into.Value(fields[i], int64(cells[0].Bits), value)
			}
		}
		return err
	}
	return s.ask(ctx, q, func(scan.Range) rowSink { return giveRow })
}

func (s *Scanner) Survey(ctx context.Context, slice scan.Slice, see func([]scan.Tag)) (parts []scan.Part, err error) {
	columns, canHold, err := s.columns(ctx, slice.Measurement)
	if err != nil || !canHold {
		return []scan.Part{{Time: slice.Time}}, err
	}
	q := tableQuery{slice: slice, tags: columns.Tags, byTags: true, columns: []sqlColumn{
		{"CAST(min(time) AS BIGINT)", scan.Integer},
		{"CAST(max(time) AS BIGINT)", scan.Integer},
	}}
	var blank []scan.FieldCount
	for _, field := range slices.Sorted(maps.Keys(columns.Fields)) {
		q.columns = append(q.columns, sqlColumn{"count(" + quote(field) + ")", scan.Integer})
		blank = append(blank, scan.FieldCount{Field: field, Type: columns.Fields[field][0], Span: scan.Never})
	}
	beginPart := func(time scan.Range) rowSink {
		parts = append(parts, scan.Part{Time: time, Fields: slices.Clone(blank)})
		return func(tags []scan.Tag, cells []scan.Value) error {
			// A table without tags has its one row even if it is empty.
			if cells[0].Type != 0 {
				see(tags)
				addSeries(&parts[len(parts)-1], cells)
			}
			return nil
		}
	}
	err = influx.Persist(ctx, func() error {
		parts = nil
		return s.ask(ctx, q, beginPart)
	})
	for i := range parts {
		parts[i].Fields = slices.DeleteFunc(parts[i].Fields, func(f scan.FieldCount) bool { return f.Values == 0 })
	}
	return parts, err
}

func addSeries(part *scan.Part, cells []scan.Value) {
	span := scan.Range{First: int64(cells[0].Bits), Last: int64(cells[1].Bits)}
	part.Series++
	for i, count := range cells[2:] {
		if count.Bits > 0 {
			part.Fields[i].Values += int64(count.Bits)
			part.Fields[i].Span = part.Fields[i].Span.With(span)
		}
	}
}

// Blinks tells whether a server's queries can miss rows while it persists a snapshot, as they do before 3.11.2. It
// drops all of a table's waiting rows from memory once the first of their files is written.
func Blinks(server influx.Server) bool {
	early := []string{"3.11.0", "3.11.1"}
	isEarly := func(version string) bool { return strings.TrimPrefix(server.Version, "v") == version }
	return server.Minor < 11 || slices.ContainsFunc(early, isEarly)
}

// Files counts those that hold some of a slice's time.
func (s *Scanner) Files(ctx context.Context, slice scan.Slice) (int64, error) {
	_, canHold, err := s.columns(ctx, slice.Measurement)
	if err != nil || !canHold {
		return 0, err
	}
	sql := fmt.Sprintf("SELECT count(*) AS n FROM system.parquet_files WHERE table_name = $name "+
		"AND max_time >= %d AND min_time <= %d", slice.Time.First, slice.Time.Last)
	parameters := map[string]string{"name": slice.Measurement}
	count, err := first(query[struct{ N int64 }](ctx, s.client, s.database, sql, parameters))
	return count.N, err
}

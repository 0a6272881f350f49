package influxv3

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// fieldTypes maps the types that the server reports to those that it accepts.
var fieldTypes = map[string]string{"string": "utf8", "integer": "int64", "uinteger": "uint64", "float": "float64", "boolean": "bool"}

// FieldTypes lists the types that a field can have.
func FieldTypes() []string { return slices.Sorted(maps.Values(fieldTypes)) }

// Table has its tags in the order of the series key, and its fields by name with their types.
type Table struct {
	Name   string
	Tags   []string
	Fields map[string]string
	// Retention is the table's own, which only Enterprise has. It is nil where the database's holds.
	Retention *time.Duration
}

// IsBlank tells whether the table has no column but the time, and so cannot hold a point.
func (t Table) IsBlank() bool { return len(t.Tags) == 0 && len(t.Fields) == 0 }

type tableRow struct {
	Name        string  `json:"table_name"`
	SeriesKey   string  `json:"series_key_columns"`
	RetentionNS *uint64 `json:"retention_period_ns"`
}

func (r tableRow) retention() *time.Duration {
	if r.RetentionNS == nil {
		return nil
	}
	return new(retentionOf(r.RetentionNS))
}

type columnRow struct {
	Measurement, Key string
	DataType         string `json:"data_type"`
}

func (c *Client) tableRows(ctx context.Context, database, name string) ([]tableRow, error) {
	return systemRows[tableRow](ctx, c, InternalDatabase, "tables", condition{"database_name", database}, condition{"table_name", name})
}

// Tables lists a database's table of that name, or all of them if it is empty.
func (c *Client) Tables(ctx context.Context, database, name string) ([]Table, error) {
	rows, err := c.tableRows(ctx, database, name)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	columns, err := systemRows[columnRow](ctx, c, database, "influxdb_schema", condition{"measurement", name})
	if err != nil {
		return nil, err
	}
	tags, fields := map[string][]string{}, map[string]map[string]string{}
	for _, row := range rows {
		fields[row.Name] = map[string]string{}
	}
	for _, column := range columns {
		if column.DataType == "tag" {
			tags[column.Measurement] = append(tags[column.Measurement], column.Key)
		} else if kind := fieldTypes[column.DataType]; kind != "" && fields[column.Measurement] != nil {
			fields[column.Measurement][column.Key] = kind
		}
	}
	tables := make([]Table, len(rows))
	for i, row := range rows {
		tables[i] = Table{row.Name, inKeyOrder(row.SeriesKey, tags[row.Name]), fields[row.Name], row.retention()}
	}
	return tables, nil
}

// inKeyOrder sorts tags as the series key does. The server joins that with ", ", which a name may hold too. Tags that
// a write added since the key was read come last.
func inKeyOrder(seriesKey string, tags []string) []string {
	steps := 100_000 // Names made to be ambiguous would take exponential time.
	var split func(key string, unused []string) ([]string, bool)
	split = func(key string, unused []string) ([]string, bool) {
		if key == "" {
			return unused, true
		}
		for i, tag := range unused {
			if rest, fits := strings.CutPrefix(key, tag); fits && steps > 0 && (rest == "" || strings.HasPrefix(rest, ", ")) {
				steps--
				if later, ok := split(strings.TrimPrefix(rest, ", "), slices.Concat(unused[:i], unused[i+1:])); ok {
					return append([]string{tag}, later...), true
				}
			}
		}
		return unused, false
	}
	longestFirst := slices.SortedFunc(slices.Values(tags), func(a, b string) int { return len(b) - len(a) })
	ordered, _ := split(seriesKey, longestFirst)
	return ordered
}

// Table reads one table.
func (c *Client) Table(ctx context.Context, database, name string) (Table, error) {
	return first(c.Tables(ctx, database, name))
}

// CheckTable returns nil if the table exists.
func (c *Client) CheckTable(ctx context.Context, database, name string) error {
	return errorOnly(first(c.tableRows(ctx, database, name)))
}

func columnsBody(database string, table Table) map[string]any {
	fields := []map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table.Fields)) {
		fields = append(fields, map[string]string{"name": name, "type": table.Fields[name]})
	}
	tags := append([]string{}, table.Tags...)
	return map[string]any{"db": database, "table": table.Name, "tags": tags, "fields": fields}
}

// LockTable keeps this client from making or replacing a table, from a look at it until the act that follows.
func (c *Client) LockTable(database, name string) (unlock func()) {
	return c.turns.Take("table " + database + " " + name)
}

// CreateTable makes the database too if that is missing. Core ignores the retention.
func (c *Client) CreateTable(ctx context.Context, database string, table Table) error {
	body := columnsBody(database, table)
	if table.Retention != nil && *table.Retention != duration.Forever {
		body["retention_period"] = retentionText(*table.Retention)
	}
	return c.create(ctx, "table", body, func() error { return c.CheckTable(ctx, database, table.Name) })
}

// TableRetentions has those of a database's tables that have one of their own.
func (c *Client) TableRetentions(ctx context.Context, database string) (map[string]time.Duration, error) {
	rows, err := c.tableRows(ctx, database, "")
	retentions := map[string]time.Duration{}
	for _, row := range rows {
		if own := row.retention(); own != nil {
			retentions[row.Name] = *own
		}
	}
	return retentions, err
}

// ShowsTableRetentions tells a table without a retention from a server that does not list them.
func (c *Client) ShowsTableRetentions(ctx context.Context) (bool, error) {
	_, err := query[struct{}](ctx, c, InternalDatabase, "SELECT retention_period_ns FROM system.tables LIMIT 1", nil)
	if namesUnknown(err) {
		return false, nil
	}
	return err == nil, err
}

// SetTableRetention needs Enterprise. Forever clears the table's own retention, which leaves the database's.
func (c *Client) SetTableRetention(ctx context.Context, database, name string, retention time.Duration) error {
	request := influx.Request{
		Method: http.MethodDelete, Path: configureEnterprise + "table/retention_period", Query: url.Values{"db": {database}, "table": {name}}, Repeatable: true,
	}
	if text := retentionText(retention); text != nil {
		request.Method = http.MethodPost
		request.Query.Set("duration", *text)
	}
	return c.send(ctx, request)
}

// DeleteTable also removes the table's caches.
func (c *Client) DeleteTable(ctx context.Context, database, name string) error {
	return c.remove(ctx, "table", url.Values{"db": {database}, "table": {name}})
}

// TableNames lists a database's tables without their columns.
func (c *Client) TableNames(ctx context.Context, database string) (names []string, err error) {
	rows, err := c.tableRows(ctx, database, "")
	for _, row := range rows {
		names = append(names, row.Name)
	}
	return names, err
}

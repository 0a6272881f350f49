package influxv3

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
)

// AddColumns needs 3.12. The tags go to the end of the series key.
func (c *Client) AddColumns(ctx context.Context, database string, added Table) error {
	request := influx.Request{Method: http.MethodPatch, Path: configure + "table", JSON: columnsBody(database, added)}
	return c.send(ctx, request)
}

// AddColumnsByLine stands in for AddColumns before 3.12, and stores no point. The server takes in a line's columns one
// by one, and keeps those that come before a fault. So this sends a line that ends by giving a column a second type.
// The server does not tell which columns it has kept, so the caller must look.
func (c *Client) AddColumnsByLine(ctx context.Context, database string, added Table) error {
	line, err := conflictingLine(added)
	if err != nil {
		return err
	}
	refused, err := c.Write(ctx, database, []byte(line))
	if err != nil || typeConflict.MatchString(refused) {
		return err
	}
	return fmt.Errorf("the server did not take the columns: %s", refused)
}

// samples has a value of each type of field, in line protocol.
var samples = map[string]string{"utf8": `""`, "int64": "0i", "uint64": "0u", "float64": "0", "bool": "false"}

// conflictingLine takes a table that has a column.
func conflictingLine(t Table) (string, error) {
	names := slices.Sorted(maps.Keys(t.Fields))
	columns := slices.Concat(t.Tags, names)
	if strings.HasPrefix(t.Name, "#") || slices.ContainsFunc(append(columns, t.Name), isUnwritable) {
		return "", errors.New("one of the names cannot be written in line protocol: choose another")
	}
	series := []string{lineprotocol.V3.Measurement(t.Name)}
	for _, tag := range t.Tags {
		series = append(series, lineprotocol.V3.Key(tag)+"=none")
	}
	var fields []string
	for _, name := range names {
		fields = append(fields, lineprotocol.V3.Key(name)+"="+samples[t.Fields[name]])
	}
	repeated, otherType := columns[0], "bool"
	if t.Fields[repeated] == otherType {
		otherType = "int64"
	}
	fields = append(fields, lineprotocol.V3.Key(repeated)+"="+samples[otherType])
	return strings.Join(series, ",") + " " + strings.Join(fields, ","), nil
}

// isUnwritable recognises a name that would end a line, or a part of one, and so could make a point of the rest.
func isUnwritable(name string) bool {
	return strings.ContainsAny(name, "\n\r\t") || strings.HasSuffix(name, `\`)
}

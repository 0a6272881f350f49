package influxv2

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Query runs Flux that gives few rows and does no harm when it runs twice, and returns one column of all its results.
func (c *Client) Query(ctx context.Context, orgID, script, column string) ([]string, error) {
	reply, err := c.do(ctx, influx.Request{
		Method: http.MethodPost, Path: "/api/v2/query", Query: InOrg(orgID), Header: http.Header{"Accept": {"application/csv"}},
		JSON: map[string]string{"type": "flux", "query": script}, Repeatable: true,
	})
	if err != nil {
		return nil, err
	}
	reader := csv.NewReader(bytes.NewReader(reply.Body))
	reader.FieldsPerRecord = -1
	rows, err := reader.ReadAll()
	if err != nil || !strings.Contains(reply.Header.Get("Content-Type"), "csv") {
		return nil, errors.New("the answer to the query is not InfluxDB's CSV")
	}
	var values []string
	at := -1
	for i, row := range rows {
		switch {
		// A query that fails after its first result ends with a table of this form, under status 200.
		case slices.Equal(row, []string{"", "error", "reference"}):
			return nil, fmt.Errorf("the query failed: %s", strings.Trim(strings.Join(slices.Concat(rows[i+1:]...), " "), " "))
		case len(row) > 2 && row[1] == "result" && row[2] == "table":
			at = slices.Index(row, column)
		case at >= 0 && at < len(row):
			values = append(values, row[at])
		}
	}
	return values, nil
}

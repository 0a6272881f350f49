package influxv2

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
)

// A Row is one of a query's, as a point. Its one field is the _value under the name in _field, and its tags are the other columns.
type Row struct {
	lineprotocol.Point
	// Result is the name of its yield.
	Result string
	Field  string
	Value  any
}

func fluxRequest(orgID, script string) influx.Request {
	dialect := map[string]any{"annotations": []string{"datatype"}}
	return influx.Request{
		Method: http.MethodPost, Path: "/api/v2/query", Query: InOrg(orgID), Repeatable: true,
		Header: http.Header{"Accept": {"application/csv"}},
		JSON:   map[string]any{"type": "flux", "query": script, "dialect": dialect},
	}
}

// isErrorTable recognises how a query ends that fails after its first result, under status 200.
func isErrorTable(columns []string) bool {
	return slices.Equal(columns, []string{"", "error", "reference"})
}

// Query runs Flux that does no harm when it runs twice.
func (c *Client) Query(ctx context.Context, orgID, script string) ([]Row, error) {
	return c.query(ctx, orgID, script, false)
}

// TryQuery is Query without retries, for a script that may well fail.
func (c *Client) TryQuery(ctx context.Context, orgID, script string) ([]Row, error) {
	return c.query(ctx, orgID, script, true)
}

func (c *Client) query(ctx context.Context, orgID, script string, once bool) ([]Row, error) {
	request := fluxRequest(orgID, script)
	request.Once = once
	reply, err := c.do(ctx, request)
	if err != nil {
		return nil, err
	}
	rows, err := readRows(reply.Body)
	if _, malformed := errors.AsType[*csv.ParseError](err); malformed || !strings.Contains(reply.Header.Get("Content-Type"), "csv") {
		return nil, errors.New("the answer to the query is not InfluxDB's CSV")
	}
	return rows, err
}

// lateFailure is the error of a query that had begun to answer.
type lateFailure string

func (f lateFailure) Error() string { return "the query failed: " + string(f) }

func readRows(body []byte) (rows []Row, err error) {
	reader := csv.NewReader(bytes.NewReader(body))
	reader.FieldsPerRecord = -1
	var kinds, columns []string
	for {
		cells, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, err
		case cells[0] == "#datatype":
			kinds, columns = cells, nil
		case columns == nil:
			columns = cells
		case isErrorTable(columns):
			return nil, lateFailure(strings.TrimSpace(strings.Join(cells, " ")))
		case len(cells) != len(columns) || len(cells) != len(kinds) || len(cells) < 3:
			return nil, &csv.ParseError{Err: csv.ErrFieldCount}
		default:
			row, err := rowOf(kinds, columns, cells)
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
}

// rowOf goes by position for the first three columns, since a tag may be called "result" or "table" too.
func rowOf(kinds, columns, cells []string) (row Row, err error) {
	row.Result, row.Tags = cells[1], map[string]string{}
	for i := 3; i < len(cells) && err == nil; i++ {
		switch columns[i] {
		case "_measurement":
			row.Measurement = cells[i]
		case "_field":
			row.Field = cells[i]
		case "_value":
			row.Value, err = valueOf(kinds[i], cells[i])
		case "_time":
			var moment time.Time
			moment, err = time.Parse(time.RFC3339Nano, cells[i])
			row.At = moment.UnixNano()
		default:
			row.Tags[columns[i]] = cells[i]
		}
	}
	row.Fields = map[string]any{row.Field: row.Value}
	return row, err
}

func valueOf(kind, text string) (any, error) {
	switch kind {
	case "double":
		return strconv.ParseFloat(text, 64)
	case "long":
		return strconv.ParseInt(text, 10, 64)
	case "unsignedLong":
		return strconv.ParseUint(text, 10, 64)
	case "boolean":
		return strconv.ParseBool(text)
	}
	return text, nil
}

// Write stores one batch of lines, whose times are in nanoseconds.
func (c *Client) Write(ctx context.Context, orgID, bucketID string, batch []byte) error {
	_, err := c.do(ctx, influx.Request{
		Method: http.MethodPost, Path: "/api/v2/write", Query: url.Values{"orgID": {orgID}, "bucket": {bucketID}}, Body: batch, Repeatable: true,
	})
	return err
}

// DeletePoints deletes those of one moment that match a predicate.
func (c *Client) DeletePoints(ctx context.Context, orgID, bucketName string, at time.Time, predicate string) error {
	_, err := c.do(ctx, influx.Request{
		Method: http.MethodPost, Path: "/api/v2/delete", Query: url.Values{"orgID": {orgID}, "bucket": {bucketName}},
		JSON: map[string]any{"start": at, "stop": at.Add(1), "predicate": predicate}, Once: true,
	})
	return err
}

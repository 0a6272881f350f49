package influxv3

import (
	"context"
	"net/http"
	"net/url"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Write stores lines whose times are in nanoseconds. It makes the database if that is missing.
func (c *Client) Write(ctx context.Context, database string, lines []string) error {
	// The server takes 10 MiB by default.
	const batchBytes = 4 << 20
	query := url.Values{"db": {database}, "precision": {"nanosecond"}, "accept_partial": {"false"}}
	var batch []byte
	for i, line := range lines {
		if batch = append(append(batch, line...), '\n'); len(batch) < batchBytes && i < len(lines)-1 {
			continue
		}
		if err := c.send(ctx, influx.Request{Method: http.MethodPost, Path: "/api/v3/write_lp", Query: query, Body: batch, Repeatable: true}); err != nil {
			return withCause(err)
		}
		batch = nil
	}
	return nil
}

// withCause adds the reason for a refused line, which the server gives beside its message.
func withCause(err error) error {
	var body struct {
		Data struct {
			Message string `json:"error_message"`
		}
	}
	if failure, refused := influx.HasStatus(err, http.StatusBadRequest); refused && failure.Decode(&body) == nil {
		failure.Advice = body.Data.Message
	}
	return err
}

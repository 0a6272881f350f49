package influxv3

import (
	"context"
	"net/http"
	"regexp"
	"strconv"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// metrics are one node's counters since it started, in the text form of Prometheus.
type metrics []byte

var (
	startMetric = regexp.MustCompile(`(?m)^process_start_time_seconds\{.*\} (\d+)$`)
	storeMetric = regexp.MustCompile(`(?m)^object_store_op_duration_seconds_count\{`)
	readsMetric = regexp.MustCompile(
		`(?m)^object_store_op_duration_seconds_count\{.*op="get\w*",result="success".*\} (\d+)$`)
	listedMetric = regexp.MustCompile(`(?m)^object_store_transfer_objects_total\{.*op="list",.*\} (\d+)$`)
)

// metrics are empty if the server does not show them, as behind many a gateway.
func (c *Client) metrics(ctx context.Context) metrics {
	reply, err := c.do(ctx, influx.Request{Method: http.MethodGet, Path: "/metrics"})
	if err != nil {
		return nil
	}
	return reply.Body
}

func (m metrics) sum(series *regexp.Regexp) (total int64) {
	for _, match := range series.FindAllSubmatch(m, -1) {
		value, _ := strconv.ParseInt(string(match[1]), 10, 64) // The patterns take only digits.
		total += value
	}
	return total
}

// objectsRead counts all that the node has read from its object store, what it loaded at its start included.
func (m metrics) objectsRead() (count int64, told bool) {
	return m.sum(readsMetric), storeMetric.Match(m)
}

// startedEmpty tells that the node found no points at its start. It has read nothing, or its listings of snapshots and
// of the write-ahead log were empty.
func (m metrics) startedEmpty() bool {
	read, told := m.objectsRead()
	return told && read == 0 || listedMetric.Match(m) && m.sum(listedMetric) == 0
}

// linesWritten counts the points that a database has accepted, whatever their age. The counter is missing until the
// first write, so another tells whether these are the server's metrics at all.
func (m metrics) linesWritten(database string) (count int64, told bool) {
	series := regexp.MustCompile(`(?m)^influxdb3_write_lines_total\{db="` + regexp.QuoteMeta(database) + `"\} (\d+)$`)
	return m.sum(series), storeMetric.Match(m)
}

// ProcessID is new at each of the server's starts, or empty if it does not tell.
func (c *Client) ProcessID(ctx context.Context) string {
	var pong struct {
		ProcessID string `json:"process_id"`
	}
	if reply, err := c.do(ctx, influx.Request{Method: http.MethodGet, Path: "/ping"}); err == nil {
		_ = reply.Decode(&pong)
	}
	return pong.ProcessID
}

// Started is when the server last started, or zero if it does not tell.
func (c *Client) Started(ctx context.Context) time.Time {
	seconds := c.metrics(ctx).sum(startMetric)
	if seconds == 0 {
		return time.Time{}
	}
	// The server rounds down.
	return time.Unix(seconds+1, 0)
}

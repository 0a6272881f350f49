package influxv2

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A Scanner is the scan.Reader of Flux, for the buckets that InfluxQL does not reach.
type Scanner struct {
	client *Client
	bucket Bucket
}

// Scanner makes no request.
func (c *Client) Scanner(bucket Bucket) *Scanner { return &Scanner{client: c, bucket: bucket} }

func (s *Scanner) ask(ctx context.Context, script string, into tableSink) error {
	request := fluxRequest(s.bucket.OrgID, script)
	request.Consume = func(body io.Reader) error { return readTables(body, into) }
	_, err := s.client.do(ctx, request)
	if mixesUpColumns(err) {
		return errors.New("a series has a tag named _start, _stop, _time or _value, which Flux cannot read: " + useInfluxQL)
	}
	return err
}

func (s *Scanner) during(span scan.Range) string {
	return fmt.Sprintf("from(bucketID: %s) |> range(start: time(v: %d), stop: time(v: %d))",
		flux.String(s.bucket.ID), span.First, span.Last+1)
}

// from holds only what the storage engine answers by itself.
func (s *Scanner) from(slice scan.Slice) string {
	conditions := []string{"r._measurement == " + flux.String(slice.Measurement)}
	for _, tag := range slice.Tags {
		conditions = append(conditions, fmt.Sprintf("r[%s] =~ /%s/", flux.String(tag.Key), tag.Pattern()))
	}
	return s.during(slice.Time) + " |> filter(fn: (r) => " + strings.Join(conditions, " and ") + ")"
}

// withoutConstants saves the server from writing the same three cells on each row.
const withoutConstants = ` |> drop(columns: ["_start", "_stop", "_measurement"])`

func (s *Scanner) Read(ctx context.Context, slice scan.Slice, into scan.Sink) error {
	return s.eachStretch(ctx, slice, false, func(stretch scan.Slice, ends map[string]tableEnd) error {
		feed := &tableFeed{into: into, due: ends}
		err := s.ask(ctx, s.from(stretch)+withoutConstants, feed.sink(false))
		if err == nil && feed.metStrings {
			err = s.readStrings(ctx, stretch, feed.sink(true))
		}
		if err == nil && len(feed.due) > 0 {
			return influx.CutShort(errors.New("the end of a series is missing"))
		}
		return err
	})
}

// ReadPlain is Read in one query, for fields that are known to have one type each, and no strings.
func (s *Scanner) ReadPlain(ctx context.Context, slice scan.Slice, into scan.Sink) error {
	feed := &tableFeed{into: into}
	return s.ask(ctx, s.from(slice)+withoutConstants, feed.sink(false))
}

// eachValue starts again if the reply is cut short, so it may visit a value twice.
func (s *Scanner) eachValue(ctx context.Context, script string, visit func(fluxTable, int64, scan.Value)) error {
	return influx.Persist(ctx, func() error { return s.ask(ctx, script, visiting(visit)) })
}

func visiting(visit func(fluxTable, int64, scan.Value)) tableSink {
	var current fluxTable
	return tableSink{
		table: func(table fluxTable) error {
			current = table
			return nil
		},
		row: func(at int64, value scan.Value) error {
			visit(current, at, value)
			return nil
		},
	}
}

// readStrings gets past two faults. The server's CSV drops carriage returns, so the script spells them out. And
// the Flux of 2.8 can lose an empty string and move the following ones up in time, so storage keeps the two apart.
func (s *Scanner) readStrings(ctx context.Context, slice scan.Slice, into tableSink) error {
	const escaping = ` |> map(fn: (r) => ({r with _value: strings.replaceAll(
		v: strings.replaceAll(v: r._value, t: "%", u: "%p"), t: "\r", u: "%r")}))`
	filled := `import "strings" ` + s.from(slice) + ` |> filter(fn: (r) => r._value != "")` + withoutConstants + escaping
	if err := s.ask(ctx, filled, into); err != nil {
		return err
	}
	return s.ask(ctx, s.from(slice)+` |> filter(fn: (r) => r._value == "")`+withoutConstants, into)
}

var unescaping = strings.NewReplacer("%p", "%", "%r", "\r")

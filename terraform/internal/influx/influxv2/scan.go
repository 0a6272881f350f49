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

func (s *Scanner) during(time scan.Range) string {
	return fmt.Sprintf("from(bucketID: %s) |> range(start: time(v: %d), stop: time(v: %d))",
		flux.String(s.bucket.ID), time.First, time.Last+1)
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

// Read asks first where each table ends. Flux stops at the shard in which a field's type changes, without a word.
func (s *Scanner) Read(ctx context.Context, slice scan.Slice, into scan.Sink) error {
	return s.readRest(ctx, slice, map[progress]*int64{}, into)
}

// readRest passes over the values of each table up to its time in given, and adds to that.
func (s *Scanner) readRest(ctx context.Context, slice scan.Slice, given map[progress]*int64, into scan.Sink) error {
	ends, hasStrings, err := s.tableEnds(ctx, slice)
	if err != nil {
		return err
	}
	feed := &tableFeed{into: into, given: given}
	err = s.ask(ctx, s.from(slice)+withoutConstants, feed.allButStrings())
	if err == nil && (hasStrings || feed.metStrings) {
		err = s.readStrings(ctx, slice, feed)
	}
	if err != nil {
		return err
	}
	if !feed.fellShortOf(ends) {
		return nil
	}
	if slice.Time.Width() == 0 {
		return influx.CutShort(errors.New("a series is missing from the answer"))
	}
	before, after := slice.Time.Cut(s.seamOf(slice.Time))
	if err := s.readRest(ctx, slice.During(before), given, into); err != nil {
		return err
	}
	return s.readRest(ctx, slice.During(after), given, into)
}

// tableEnds has the time of each table's last value, by its key.
func (s *Scanner) tableEnds(ctx context.Context, slice scan.Slice) (ends map[string]int64, hasStrings bool, err error) {
	ends = map[string]int64{}
	err = s.eachValue(ctx, s.from(slice)+" |> last()", func(table fluxTable, at int64, value scan.Value) {
		ends[table.key()] = at
		hasStrings = hasStrings || value.Type == scan.String
	})
	return ends, hasStrings, err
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
func (s *Scanner) readStrings(ctx context.Context, slice scan.Slice, feed *tableFeed) error {
	const escaping = ` |> map(fn: (r) => ({r with _value: strings.replaceAll(
		v: strings.replaceAll(v: r._value, t: "%", u: "%p"), t: "\r", u: "%r")}))`
	filled := `import "strings" ` + s.from(slice) + ` |> filter(fn: (r) => r._value != "")` + withoutConstants + escaping
	if err := s.ask(ctx, filled, feed.onlyStrings(false)); err != nil {
		return err
	}
	return s.ask(ctx, s.from(slice)+` |> filter(fn: (r) => r._value == "")`+withoutConstants, feed.onlyStrings(true))
}

var unescaping = strings.NewReplacer("%p", "%", "%r", "\r")

package influxv1

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
)

// typedRequest asks for MessagePack, since the server's JSON spells a whole float as an integer.
func typedRequest(statement string) influx.Request {
	request := queryRequest(statement)
	request.Header = http.Header{"Accept": {"application/x-msgpack"}}
	request.Query.Set("epoch", "ns")
	return request
}

// withTypedMessage decodes the words of a typedRequest's refusal.
func withTypedMessage(err error) error {
	var words map[string]string
	failure, refused := errors.AsType[*influx.StatusError](err)
	if refused && msgpack.Unmarshal(failure.Body, &words) == nil {
		failure.Message = words["error"]
	}
	return err
}

func (c *Client) points(ctx context.Context, statement string) (points []lineprotocol.Point, err error) {
	reply, err := c.login.do(ctx, c.transport, typedRequest(statement))
	if err != nil {
		return nil, withTypedMessage(err)
	}
	body := bytes.NewReader(reply.Body)
	chunks := msgpack.NewDecoder(body)
	chunks.SetCustomStructTag("json")
	chunks.UseLooseInterfaceDecoding(true)
	for more := true; more; {
		var chunk struct {
			Error   string `json:"error"`
			Results []struct {
				Error   string        `json:"error"`
				Series  []typedSeries `json:"series"`
				Partial bool          `json:"partial"`
			} `json:"results"`
		}
		if err := chunks.Decode(&chunk); err != nil || chunk.Error == "" && len(chunk.Results) != 1 {
			return nil, fmt.Errorf("the reply (%s) is not a complete answer of InfluxDB 1", reply.Header.Get("Content-Type"))
		}
		if chunk.Error != "" {
			return nil, &StatementError{chunk.Error}
		}
		result := chunk.Results[0]
		if result.Error != "" {
			return nil, &StatementError{result.Error}
		}
		for _, s := range result.Series {
			points = append(points, s.points()...)
		}
		more = result.Partial || body.Len() > 0
	}
	return points, nil
}

type typedSeries struct {
	Name    string            `json:"name"`
	Tags    map[string]string `json:"tags"`
	Columns []string          `json:"columns"`
	Values  [][]any           `json:"values"`
}

func (s typedSeries) points() (points []lineprotocol.Point) {
	for _, row := range s.Values {
		p := lineprotocol.Point{Measurement: s.Name, Tags: s.Tags, Fields: map[string]any{}}
		for i, value := range row[:min(len(row), len(s.Columns))] {
			if i == 0 {
				p.At, _ = value.(int64)
			} else if value != nil {
				p.Fields[s.Columns[i]] = value
			}
		}
		points = append(points, p)
	}
	return points
}

// Points reads the fields that match a regular expression. One statement sees one type of each.
func (c *Client) Points(ctx context.Context, s Series, fields string, start, stop time.Time) ([]lineprotocol.Point, error) {
	return c.points(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE %s GROUP BY *", pattern(fields), s.sources(), between(start, stop)))
}

// PointsOfType reads one type of a field that has several.
func (c *Client) PointsOfType(ctx context.Context, s Series, f Field, start, stop time.Time) ([]lineprotocol.Point, error) {
	return c.points(ctx, fmt.Sprintf("SELECT %s::%s FROM %s WHERE %s GROUP BY *", ident(f.Key), f.Type, s.sources(), between(start, stop)))
}

// LastValues has a measurement's last value of each field.
func (c *Client) LastValues(ctx context.Context, s Series, start, stop time.Time) (map[string]any, error) {
	points, err := c.points(ctx, fmt.Sprintf("SELECT last(*) FROM %s WHERE %s", s.sources(), between(start, stop)))
	values := map[string]any{}
	for _, p := range points {
		for name, value := range p.Fields {
			values[strings.TrimPrefix(name, "last_")] = value
		}
	}
	return values, err
}

// Write stores one batch of lines, whose times are in nanoseconds.
func (c *Client) Write(ctx context.Context, database, policy string, batch []byte) error {
	_, err := c.login.do(ctx, c.transport, influx.Request{
		Method: http.MethodPost, Path: "/write", Query: url.Values{"db": {database}, "rp": {policy}}, Body: batch, Repeatable: true,
	})
	return err
}

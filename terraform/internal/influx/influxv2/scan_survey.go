package influxv2

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/flux"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// UsualShard is the duration of the bucket's new shards. Cloud does not tell it.
func (b Bucket) UsualShard() time.Duration {
	return cmp.Or(b.ShardDuration(), duration.DefaultShard(b.Retention()))
}

func (s *Scanner) Measurements(ctx context.Context) (names []string, err error) {
	script := s.during(scan.Always) + ` |> keep(columns: ["_measurement"]) |> group() |> distinct(column: "_measurement")`
	err = s.eachValue(ctx, script, func(_ fluxTable, _ int64, name scan.Value) { names = append(names, name.Text) })
	if err != nil {
		return nil, err
	}
	return slices.Compact(slices.Sorted(slices.Values(names))), s.checkNames(ctx)
}

const useInfluxQL = "set `token` to one of the bucket's own organization, with which InfluxQL reads it"

// checkNames refuses a bucket in which a name or a tag holds a carriage return. The server's CSV drops those, and would
// show the points as another series'.
func (s *Scanner) checkNames(ctx context.Context) error {
	keys := s.during(scan.Always) + ` |> keys() |> keep(columns: ["_value"]) |> distinct()`
	var conditions []string
	err := s.eachValue(ctx, keys, func(_ fluxTable, _ int64, key scan.Value) {
		if !slices.Contains([]string{"_start", "_stop", "_time", "_value"}, key.Text) {
			conditions = append(conditions, fmt.Sprintf(`r[%s] =~ /\r/`, flux.String(key.Text)))
		}
	})
	if err != nil || len(conditions) == 0 {
		return err
	}
	found := false
	for _, script := range []string{
		keys + ` |> filter(fn: (r) => r._value =~ /\r/)`,
		s.during(scan.Always) + " |> filter(fn: (r) => " + strings.Join(conditions, " or ") + ") |> first()",
	} {
		err = cmp.Or(err, s.eachValue(ctx, script, func(fluxTable, int64, scan.Value) { found = true }))
	}
	if found {
		return fmt.Errorf("a name or a tag in %q contains a carriage return, which Flux leaves out of its answers: %s",
			s.bucket.Name, useInfluxQL)
	}
	return err
}

// Columns has the types of the oldest and the newest values.
func (s *Scanner) Columns(ctx context.Context, measurement string) (scan.Columns, error) {
	spans, err := s.spans(ctx, scan.Slice{Measurement: measurement, Time: scan.Always})
	fields := map[string][]scan.Type{}
	for field := range spans {
		fields[field.name] = append(fields[field.name], field.fieldType)
	}
	return scan.Columns{Fields: fields}, err
}

type typedField struct {
	name      string
	fieldType scan.Type
}

// spans goes by each series' first and last value. It drops no column, so that it fails on a tag with the name of one.
func (s *Scanner) spans(ctx context.Context, slice scan.Slice) (map[typedField]scan.Range, error) {
	if !utf8.ValidString(slice.Measurement) {
		return nil, errors.New("no script can name a measurement that is not UTF-8")
	}
	spans := map[typedField]scan.Range{}
	widen := func(table fluxTable, at int64, value scan.Value) {
		field := typedField{table.field, value.Type}
		span, found := spans[field]
		if !found {
			span = scan.Never
		}
		spans[field] = span.With(scan.At(at))
	}
	for _, end := range []string{" |> first()", " |> last()"} {
		if err := s.eachValue(ctx, s.from(slice)+end, widen); err != nil {
			return nil, err
		}
	}
	return spans, nil
}

// Survey looks at each shard by itself, since a query over several sees only one type of a field.
func (s *Scanner) Survey(ctx context.Context, slice scan.Slice, see func([]scan.Tag)) ([]scan.Part, error) {
	if second, startsWithin := s.secondShard(slice.Time); startsWithin {
		return s.surveyApart(ctx, slice, second, see)
	}
	// Both ends may lie in older, shorter shards that have no points in the range, and hide another type between them.
	shard := scan.Shard(slice.Time.First, s.bucket.UsualShard())
	hour, spansHours := slice.Time.Seam(time.Hour)
	if spansHours && shard.First < slice.Time.First && slice.Time.Last < shard.Last {
		return s.surveyApart(ctx, slice, hour, see)
	}
	spans, err := s.spans(ctx, slice)
	if err != nil || len(spans) == 0 {
		return []scan.Part{{Time: slice.Time}}, err
	}
	all := scan.Never
	for _, span := range spans {
		all = all.With(span)
	}
	seam, spansShards := all.Seam(s.bucket.UsualShard())
	if !spansShards {
		return s.surveyShard(ctx, slice, spans, see)
	}
	return s.surveyApart(ctx, slice, seam, see)
}

func (s *Scanner) surveyApart(
	ctx context.Context, slice scan.Slice, seam int64, see func([]scan.Tag),
) ([]scan.Part, error) {
	before, after := slice.Time.Cut(seam)
	older, err := s.Survey(ctx, slice.During(before), see)
	if err != nil {
		return nil, err
	}
	newer, err := s.Survey(ctx, slice.During(after), see)
	return append(older, newer...), err
}

// surveyShard has several parts if shorter shards of an earlier time differ in a field's type.
func (s *Scanner) surveyShard(
	ctx context.Context, slice scan.Slice, spans map[typedField]scan.Range, see func([]scan.Tag),
) (parts []scan.Part, err error) {
	err = s.eachStretch(ctx, slice, false, func(stretch scan.Slice, _ map[string]tableEnd) (err error) {
		if stretch.Time != slice.Time {
			spans, err = s.spans(ctx, stretch)
		}
		part := scan.Part{Time: stretch.Time}
		if err == nil && len(spans) > 0 {
			part, err = s.count(ctx, stretch, spans, see)
		}
		parts = append(parts, part)
		return err
	})
	return parts, err
}

func (s *Scanner) count(
	ctx context.Context, slice scan.Slice, spans map[typedField]scan.Range, see func([]scan.Tag),
) (scan.Part, error) {
	values, series := map[string]int64{}, map[string]int64{}
	part := scan.Part{Time: slice.Time}
	add := func(table fluxTable, _ int64, count scan.Value) {
		see(table.tags)
		values[table.field] += int64(count.Bits)
		series[table.field]++
		part.Series = max(part.Series, series[table.field])
	}
	script := s.from(slice) + " |> count()" + withoutConstants
	if slice.Time.Last < 0 {
		// The storage engine's own count never ends for a time before 1970, and a step in between leaves it to Flux.
		script = s.from(slice) + withoutConstants + " |> count()"
	}
	err := influx.Persist(ctx, func() error {
		clear(values)
		clear(series)
		return s.ask(ctx, script, visiting(add))
	})
	for field, span := range spans {
		part.Fields = append(part.Fields,
			scan.FieldCount{Field: field.name, Type: field.fieldType, Values: values[field.name], Span: span})
	}
	return part, err
}

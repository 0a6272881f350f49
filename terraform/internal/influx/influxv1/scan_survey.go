package influxv1

import (
	"context"
	"maps"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

const (
	// mostCursors bounds the server's memory for a count. It opens a block of up to 16 KB for each field of each series
	// in each shard, all at once, so that counting a long history in one statement can bring it down.
	mostCursors = 20_000
	// mostBlocks, of up to 1,000 values each, bounds a count's time to some seconds.
	mostBlocks = 50_000
)

func (s *Scanner) Survey(ctx context.Context, slice scan.Slice, see func([]scan.Tag)) (parts []scan.Part, err error) {
	columns, err := s.Columns(ctx, slice.Measurement)
	if err != nil || len(columns.Fields) == 0 {
		return []scan.Part{{Time: slice.Time}}, err
	}
	mostShards, mostFields := s.surveyLimits(ctx, slice, typedFields(columns))
	err = s.eachStretch(ctx, slice, columns, mostShards, func(stretch scan.Slice, fields []typedField) error {
		part, err := s.surveyStretch(ctx, stretch, fields, mostFields, see)
		parts = append(parts, part)
		return err
	})
	return parts, err
}

// surveyLimits are how many shards and fields one count may cover. A server that explains nothing gets none.
func (s *Scanner) surveyLimits(ctx context.Context, slice scan.Slice, fields []typedField) (shards int64, atOnce int) {
	plan, err := s.explain(ctx, selection("%s", fields[:1])+s.from(slice))
	// load is the share of the limits that one field takes in all shards.
	load := max(float64(plan.series)/mostCursors, float64(plan.blocks)/mostBlocks)
	if err != nil || load*float64(len(fields)) <= 1 {
		return anyNumber, len(fields)
	}
	fieldsInShard := int(float64(plan.shards) / load)
	return int64(max(1, fieldsInShard/len(fields))), max(1, fieldsInShard)
}

func (s *Scanner) surveyStretch(
	ctx context.Context, slice scan.Slice, fields []typedField, atOnce int, see func([]scan.Tag),
) (scan.Part, error) {
	part := scan.Part{Time: slice.Time}
	counts := map[typedField]int64{}
	for group := range slices.Chunk(fields, atOnce) {
		err := influx.Persist(ctx, func() error {
			series, values, err := s.count(ctx, slice, group, see)
			part.Series = max(part.Series, series)
			maps.Copy(counts, values)
			return err
		})
		if err != nil {
			return part, err
		}
	}
	fields = slices.DeleteFunc(slices.Clone(fields), func(f typedField) bool { return counts[f] == 0 })
	if len(fields) == 0 {
		return part, nil
	}
	// A span takes two more passes over the series, so the fields of one type share that of the first few.
	shared, err := s.span(ctx, slice, fields[:min(atOnce, len(fields))])
	for _, field := range fields {
		span := shared
		if field.mixed && err == nil {
			span, err = s.span(ctx, slice, []typedField{field})
		}
		part.Fields = append(part.Fields,
			scan.FieldCount{Field: field.name, Type: field.fieldType, Values: counts[field], Span: span})
	}
	return part, err
}

func (s *Scanner) count(
	ctx context.Context, slice scan.Slice, fields []typedField, see func([]scan.Tag),
) (series int64, counts map[typedField]int64, err error) {
	counts = map[typedField]int64{}
	err = s.ask(ctx, selection("count(%s)", fields)+s.from(slice)+" GROUP BY *", rowSink{
		series: func(_ string, tags []scan.Tag) error {
			series++
			see(tags)
			return nil
		},
		row: func(cells []scan.Value) error {
			if len(cells) != len(fields)+1 {
				return errUnexpectedRow
			}
			for i, field := range fields {
				counts[field] += int64(cells[i+1].Bits)
			}
			return nil
		},
	})
	return series, counts, err
}

func (s *Scanner) span(ctx context.Context, slice scan.Slice, fields []typedField) (scan.Range, error) {
	span := scan.Never
	widen := func(cells []scan.Value) error {
		if len(cells) == 0 {
			return errUnexpectedRow
		}
		span = span.With(scan.At(int64(cells[0].Bits)))
		return nil
	}
	for _, order := range []string{"ASC", "DESC"} {
		statement := selection("%s", fields) + s.from(slice) + " ORDER BY time " + order + " LIMIT 1"
		if err := s.askUntilWhole(ctx, statement, rowSink{row: widen}); err != nil {
			return span, err
		}
	}
	return span, nil
}

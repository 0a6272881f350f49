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

// surveyLimits say how much one count may cover.
type surveyLimits struct {
	shards int64
	fields int
	// typicalSeries is how many a field must be in, so that the others may be estimated by it.
	typicalSeries int64
}

func (s *Scanner) Survey(ctx context.Context, slice scan.Slice, see func([]scan.Tag)) (parts []scan.Part, err error) {
	columns, err := s.Columns(ctx, slice.Measurement)
	if err != nil || len(columns.Fields) == 0 {
		return []scan.Part{{Time: slice.Time}}, err
	}
	// EXPLAIN never answers if it meets max-select-series in one of several shards. This meets it, and opens no block.
	probe := `SELECT count("no such field"::float) ` + s.from(slice)
	if err := s.askUntilWhole(ctx, probe, noRows); err != nil {
		return nil, err
	}
	limits := s.surveyLimits(ctx, slice, typedFields(columns))
	err = s.eachStretch(ctx, slice, columns, limits.shards, func(stretch scan.Slice, fields []typedField) error {
		part, err := s.surveyStretch(ctx, stretch, fields, limits, see)
		parts = append(parts, part)
		return err
	})
	return parts, err
}

// surveyLimits sets none for a server that explains nothing.
func (s *Scanner) surveyLimits(ctx context.Context, slice scan.Slice, fields []typedField) surveyLimits {
	plan, err := s.explain(ctx, selection("%s", fields[:1])+s.from(slice))
	// load is the share of the limits that one field takes in all shards.
	load := max(float64(plan.series)/mostCursors, float64(plan.blocks)/mostBlocks)
	if err != nil || load*float64(len(fields)) <= 1 {
		return surveyLimits{shards: anyNumber, fields: len(fields), typicalSeries: anyNumber}
	}
	fieldsInShard := int(float64(plan.shards) / load)
	return surveyLimits{
		shards:        int64(max(1, fieldsInShard/len(fields))),
		fields:        max(1, fieldsInShard),
		typicalSeries: max(1, plan.series/plan.shards/2),
	}
}

// A tally is what the counts of a stretch have found so far.
type tally struct {
	values map[typedField]int64
	series int64
	// otherKeys are the tag keys that some series lacks.
	otherKeys map[string]bool
}

// surveyStretch counts fields until it has met most series. With many series, counting all takes longer than a copy.
func (s *Scanner) surveyStretch(
	ctx context.Context, slice scan.Slice, fields []typedField, limits surveyLimits, see func([]scan.Tag),
) (scan.Part, error) {
	part := scan.Part{Time: slice.Time}
	found := &tally{values: map[typedField]int64{}, otherKeys: map[string]bool{}}
	var counted []typedField
	var most int64
	for group := range slices.Chunk(fields, limits.fields) {
		if found.series >= limits.typicalSeries && !slices.ContainsFunc(group, isMixed) {
			part.TagKeys = slices.Sorted(maps.Keys(found.otherKeys))
			continue
		}
		if err := influx.Persist(ctx, func() error { return s.count(ctx, slice, group, found, see) }); err != nil {
			return part, err
		}
		for _, field := range group {
			most = max(most, found.values[field])
			if found.values[field] > 0 {
				counted = append(counted, field)
			}
		}
	}
	if len(counted) == 0 {
		return part, nil
	}
	part.Series = found.series
	// A span takes two more passes over the series, so the fields of one type share that of the last few.
	shared, err := s.span(ctx, slice, counted[max(0, len(counted)-limits.fields):])
	for _, field := range fields {
		values, isCounted := found.values[field]
		count := scan.FieldCount{Field: field.name, Type: field.fieldType, Values: values, Span: shared}
		if !isCounted {
			count.Values, count.Estimated = most, true
		}
		if field.mixed && values > 0 && err == nil {
			count.Span, err = s.span(ctx, slice, []typedField{field})
		}
		if count.Values > 0 {
			part.Fields = append(part.Fields, count)
		}
	}
	return part, err
}

func (s *Scanner) count(
	ctx context.Context, slice scan.Slice, fields []typedField, found *tally, see func([]scan.Tag),
) error {
	for _, field := range fields {
		found.values[field] = 0
	}
	var series int64
	return s.ask(ctx, selection("count(%s)", fields)+s.from(slice)+" GROUP BY *", rowSink{
		lacks: func(key string) { found.otherKeys[key] = true },
		series: func(_ string, tags []scan.Tag) error {
			series++
			found.series = max(found.series, series)
			see(tags)
			return nil
		},
		row: func(cells []scan.Value) error {
			if len(cells) != len(fields)+1 {
				return errUnexpectedRow
			}
			for i, field := range fields {
				found.values[field] += int64(cells[i+1].Bits)
			}
			return nil
		},
	})
}

// EachSeries shows those that have a value in a slice whose fields have one type each.
func (s *Scanner) EachSeries(ctx context.Context, slice scan.Slice, see func([]scan.Tag)) error {
	return s.askUntilWhole(ctx, "SELECT * "+s.from(slice)+" GROUP BY * LIMIT 1", rowSink{
		series: func(_ string, tags []scan.Tag) error {
			see(tags)
			return nil
		},
		row: noRows.row,
	})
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

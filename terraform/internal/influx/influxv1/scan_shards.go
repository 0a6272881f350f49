package influxv1

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// anyNumber sets no limit on the shards of a stretch.
const anyNumber = math.MaxInt64

// eachStretch cuts a slice's time so that each field has one type in each stretch, since a statement over shards of
// several types converts or omits values without a word. Only an administrator of InfluxDB 1 may list shards, so this
// goes by the plans of statements.
func (s *Scanner) eachStretch(
	ctx context.Context, slice scan.Slice, columns scan.Columns, mostShards int64,
	visit func(scan.Slice, []typedField) error,
) error {
	fields := typedFields(columns)
	mixed := slices.ContainsFunc(fields, isMixed)
	if !mixed && mostShards == anyNumber {
		return visit(slice, fields)
	}
	seams := []time.Duration{s.Shard}
	if mixed {
		mostShards, seams = 1, append(seams, 24*time.Hour, time.Hour, time.Minute)
	}
	plan, err := s.explain(ctx, "SELECT * "+s.fromNoSeries(slice))
	if err != nil {
		return err
	}
	seam, canCut := seamOf(slice.Time, seams)
	switch {
	case plan.shards == 0:
		return visit(slice, nil)
	case plan.shards > mostShards && canCut:
		before, after := slice.Time.Cut(seam)
		if err := s.eachStretch(ctx, slice.During(before), columns, mostShards, visit); err != nil {
			return err
		}
		return s.eachStretch(ctx, slice.During(after), columns, mostShards, visit)
	case plan.shards > 1 && mixed:
		return fmt.Errorf("a field has several types, and no query tells apart the %d shards around %s",
			plan.shards, time.Unix(0, slice.Time.First).UTC().Format(time.RFC3339))
	}
	fields, err = s.typesInShard(ctx, slice, fields)
	if err != nil {
		return err
	}
	return visit(slice, fields)
}

func isMixed(field typedField) bool { return field.mixed }

func typedFields(columns scan.Columns) (fields []typedField) {
	for _, name := range slices.Sorted(maps.Keys(columns.Fields)) {
		types := columns.Fields[name]
		fields = append(fields, typedField{name: name, fieldType: types[0], mixed: len(types) > 1})
	}
	return fields
}

func seamOf(time scan.Range, shardDurations []time.Duration) (moment int64, found bool) {
	for _, duration := range shardDurations {
		moment, found = time.Seam(duration)
		if found {
			break
		}
	}
	return moment, found
}

// typesInShard leaves out the mixed fields that the slice's one shard lacks.
func (s *Scanner) typesInShard(ctx context.Context, slice scan.Slice, fields []typedField) ([]typedField, error) {
	var present []typedField
	for _, field := range fields {
		if field.mixed {
			plan, err := s.explain(ctx, "SELECT "+ident(field.name)+"::field "+s.fromNoSeries(slice))
			if err != nil {
				return nil, err
			}
			field.fieldType = plan.lastType
		}
		if field.fieldType != 0 {
			present = append(present, field)
		}
	}
	return present, nil
}

// fromNoSeries spares the server the cost of each series, which a plan would add up.
func (s *Scanner) fromNoSeries(slice scan.Slice) string {
	slice.Tags = nil
	return s.from(slice) + ` AND "no such tag"::tag = 'none'`
}

// queryPlan is what EXPLAIN says of a SELECT without functions. It is all zero if no shard has what is selected.
type queryPlan struct {
	// series counts each once for every shard.
	shards, series, blocks int64
	// lastType is that of the last field.
	lastType scan.Type
}

func (s *Scanner) explain(ctx context.Context, statement string) (plan queryPlan, err error) {
	readLine := func(cells []scan.Value) (err error) {
		if len(cells) != 1 {
			return errUnexpectedRow
		}
		label, text, _ := strings.Cut(cells[0].Text, ": ")
		switch label {
		case "NUMBER OF SHARDS":
			plan.shards, err = strconv.ParseInt(text, 10, 64)
		case "NUMBER OF SERIES":
			plan.series, err = strconv.ParseInt(text, 10, 64)
		case "NUMBER OF BLOCKS":
			plan.blocks, err = strconv.ParseInt(text, 10, 64)
		case "AUXILIARY FIELDS":
			plan.lastType = scan.TypeNamed(text[strings.LastIndex(text, ":")+1:])
		}
		return err
	}
	err = s.askUntilWhole(ctx, "EXPLAIN "+statement, rowSink{row: readLine})
	return plan, err
}

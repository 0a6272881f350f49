package v1

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/lineprotocol"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// downsamplingPoints implements downsampling.Points, for one operation.
type downsamplingPoints struct {
	client   *influxv1.Client
	database string
	// sources has the fields of each policy that was read as a source.
	sources map[string]sourceFields
}

func (p downsamplingPoints) Store(ctx context.Context, end downsampling.End) (downsampling.Store, error) {
	policy, err := p.client.Policy(ctx, p.database, end.Value.ValueString(), influxv1.Recent)
	if errors.Is(err, influx.ErrNotFound) {
		names, complete, listErr := p.client.Databases(ctx)
		if listErr == nil && complete && !slices.Contains(names, p.database) {
			err = report.Refuse(rules.MissingReference, "database",
				"names %q, which does not exist on this server: correct it, or declare the database and refer "+
					"to its name", p.database)
		}
	}
	return downsampling.Store{Retention: policy.Retention.Duration, Shard: policy.ShardDuration.Duration}, err
}

func (p downsamplingPoints) series(policy string, measurements ...string) influxv1.Series {
	return influxv1.Series{Database: p.database, Policy: policy, Measurements: measurements}
}

func (p downsamplingPoints) fieldsOf(ctx context.Context, policy string) (sourceFields, error) {
	listed, err := p.client.Fields(ctx, p.database, policy)
	all := sourceFields{}
	for _, f := range listed {
		if all[f.Measurement] == nil {
			all[f.Measurement] = map[string]sourceField{}
		}
		types := append(slices.Clone(all[f.Measurement][f.Key].Types), downsampling.Type(f.Type))
		all[f.Measurement][f.Key] = sourceField{Types: slices.Compact(slices.Sorted(slices.Values(types)))}
	}
	return all, err
}

// fieldsFor are the source's fields that a Definition reads. A measurement that it names is there even without any.
func (p downsamplingPoints) fieldsFor(ctx context.Context, d downsampling.Definition) (sourceFields, error) {
	if p.sources[d.Source] == nil {
		all, err := p.fieldsOf(ctx, d.Source)
		if err != nil {
			return nil, err
		}
		p.sources[d.Source] = all
	}
	fields, outputs := sourceFields{}, d.Outputs()
	for _, measurement := range d.Measurements {
		fields[measurement] = map[string]sourceField{}
	}
	for measurement, all := range p.sources[d.Source] {
		if d.Reads(measurement) {
			fields[measurement] = maps.Clone(all)
			maps.DeleteFunc(fields[measurement], func(name string, _ sourceField) bool {
				return len(outputs(name, downsampling.Float)) == 0
			})
		}
	}
	return fields, nil
}

// markLarge finds the integers whose sums over a span's windows reach a size, among those that matter.
func (p downsamplingPoints) markLarge(
	ctx context.Context,
	d downsampling.Definition,
	fields sourceFields,
	in downsampling.Span,
	size float64,
	matters func(downsampling.Column) bool,
) error {
	measurements, names := map[string]bool{}, map[string]bool{}
	for measurement := range fields {
		for name, field := range fields[measurement] {
			if field.is(downsampling.Integer) && matters(downsampling.Column{Measurement: measurement, Field: name}) {
				measurements[measurement], names[name] = true, true
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	r := influxv1.Rollup{
		Series: p.series(d.Source, slices.Sorted(maps.Keys(measurements))...),
		Every:  d.Every,
		Start:  in.Start,
		Stop:   in.Stop,
	}
	largest, err := p.client.LargestSums(ctx, r, slices.Sorted(maps.Keys(names)))
	for key, sum := range largest {
		if field := fields[key[0]][key[1]]; sum >= size && field.is(downsampling.Integer) {
			field.Large = true
			fields[key[0]][key[1]] = field
		}
	}
	return explainQuery(err)
}

// rollupsOf are the statements for a span. leftOut names the sums that they leave out.
func (p downsamplingPoints) rollupsOf(
	ctx context.Context,
	d downsampling.Definition,
	in downsampling.Span,
) (rollups []influxv1.Rollup, leftOut []string, err error) {
	fields, err := p.fieldsFor(ctx, d)
	if err == nil {
		err = p.markLarge(ctx, d, fields, in, math.MaxInt64, func(downsampling.Column) bool { return d.Uses("sum") })
	}
	if err != nil {
		return nil, nil, err
	}
	rollups = statements{d, p.database, fields}.shared()
	for i, r := range rollups {
		rollups[i].Start, rollups[i].Stop = in.Start, in.Stop
		if r.IfItFits {
			leftOut = append(
				leftOut,
				downsampling.TooLarge(downsampling.Column{Measurement: r.Measurements[0], Field: r.Columns[0].As}),
			)
		}
	}
	return rollups, leftOut, nil
}

func explainQuery(err error) error {
	if influxv1.IsOverLimit(err) {
		return fmt.Errorf("%w: %w", downsampling.ErrTooMuch, err)
	}
	if influxv1.IsPartialWrite(err) {
		return fmt.Errorf("%w: %w", downsampling.ErrRefused, err)
	}
	return err
}

func (p downsamplingPoints) Newest(
	ctx context.Context,
	d downsampling.Definition,
	in downsampling.Span,
) (time.Time, bool, error) {
	return p.newest(ctx, d, d.Source, ".", in)
}

func (p downsamplingPoints) KeepsTypes(ctx context.Context, d downsampling.Definition) bool {
	all, err := p.fieldsFor(ctx, d)
	for _, fields := range all {
		for _, field := range fields {
			if len(field.Types) > 1 {
				return false
			}
		}
	}
	return err == nil
}

func (p downsamplingPoints) NewestHeld(
	ctx context.Context,
	d downsampling.Definition,
	stamps downsampling.Span,
) (time.Time, bool, error) {
	return p.newest(ctx, d, d.Target, d.TargetPattern(), stamps)
}

// newest asks measurements that disagree on a type apart, since one statement would not see some of their points.
func (p downsamplingPoints) newest(
	ctx context.Context,
	d downsampling.Definition,
	policy, names string,
	in downsampling.Span,
) (newest time.Time, found bool, err error) {
	fields, err := p.readable(ctx, d, policy)
	for _, group := range fields.groups(neverAlone) {
		moment, holds, err := p.client.NewestPoint(ctx, p.series(policy, group...), names, in.Start, in.Stop)
		if err != nil {
			return newest, false, explainQuery(err)
		}
		if holds && (!found || moment.After(newest)) {
			newest, found = moment, true
		}
	}
	return newest, found, err
}

func neverAlone(string) bool { return false }

// readable are the fields of a Definition's measurements in either store. The target's change as it is written.
func (p downsamplingPoints) readable(
	ctx context.Context,
	d downsampling.Definition,
	policy string,
) (sourceFields, error) {
	if policy == d.Source {
		return p.fieldsFor(ctx, d)
	}
	fields, err := p.fieldsOf(ctx, policy)
	maps.DeleteFunc(fields, func(measurement string, _ map[string]sourceField) bool { return !d.Reads(measurement) })
	return fields, err
}

func (p downsamplingPoints) Results(
	ctx context.Context,
	d downsampling.Definition,
	in downsampling.Span,
) (downsampling.Results, error) {
	rollups, leftOut, err := p.rollupsOf(ctx, d, in)
	var all []lineprotocol.Point
	for _, r := range rollups {
		points, err := p.client.Results(ctx, r)
		if err != nil {
			return downsampling.Results{}, explainQuery(err)
		}
		all = append(all, points...)
	}
	return downsampling.Results{Values: downsampling.ValuesOf(all), LeftOut: leftOut}, err
}

func (p downsamplingPoints) Roll(
	ctx context.Context,
	d downsampling.Definition,
	in downsampling.Span,
) (float64, error) {
	rollups, leftOut, err := p.rollupsOf(ctx, d, in)
	if len(leftOut) > 0 {
		return 0, downsampling.ErrRefused
	}
	for _, r := range rollups {
		if err := p.client.Roll(ctx, r); err != nil {
			return 0, explainQuery(err)
		}
	}
	return 0, err
}

func (p downsamplingPoints) Held(
	ctx context.Context,
	d downsampling.Definition,
	stamps downsampling.Span,
) (downsampling.Values, error) {
	fields, err := p.readable(ctx, d, d.Target)
	var all []lineprotocol.Point
	for _, group := range fields.groups(neverAlone) {
		series := p.series(d.Target, group...)
		points, err := p.client.Points(ctx, series, d.TargetPattern(), stamps.Start, stamps.Stop)
		if err != nil {
			return nil, explainQuery(err)
		}
		all = append(all, points...)
		for _, hidden := range fields.hiddenIn(group, d.Rule) {
			points, err = p.client.PointsOfType(ctx, series, hidden, stamps.Start, stamps.Stop)
			if err != nil {
				return nil, explainQuery(err)
			}
			all = append(all, points...)
		}
	}
	return downsampling.ValuesOf(all), err
}

// hiddenIn are the strings and booleans that a statement would not show, since their field has another type elsewhere.
func (s sourceFields) hiddenIn(group []string, rule downsampling.Rule) []influxv1.Field {
	hidden, origin := map[influxv1.Field]bool{}, rule.Origins()
	for _, measurement := range group {
		for name, field := range s[measurement] {
			_, written := origin(name)
			for _, kind := range field.Types {
				if written && len(field.Types) > 1 && !kind.IsNumber() {
					hidden[influxv1.Field{Key: name, Type: string(kind)}] = true
				}
			}
		}
	}
	return slices.Collect(maps.Keys(hidden))
}

func (p downsamplingPoints) HeldTypes(
	ctx context.Context,
	d downsampling.Definition,
	measurement string,
	shard downsampling.Span,
) (map[string]downsampling.Type, error) {
	values, err := p.client.LastValues(ctx, p.series(d.Target, measurement), shard.Start, shard.Stop)
	types := map[string]downsampling.Type{}
	for name, value := range values {
		types[name] = downsampling.TypeOf(value)
	}
	return types, err
}

func (p downsamplingPoints) Write(ctx context.Context, d downsampling.Definition, values downsampling.Values) error {
	return values.Write(lineprotocol.V1, func(batch []byte) error {
		return explainQuery(p.client.Write(ctx, p.database, d.Target, batch))
	})
}

package v1

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rollup"
)

// A downsampling of all measurements is the continuous query downsampling/NAME. Otherwise each measurement has its own,
// downsampling/NAME/MEASUREMENT, because one statement gives a field one type in all the measurements that it reads.
const downsamplingFolder = "downsampling"

// downsamplingOf tells whose query this is, and of which measurement if not of all.
func downsamplingOf(q influxv1.ContinuousQuery) (name string, measurements []string, made bool) {
	for _, form := range []string{"downsampling/name", "downsampling/name/measurement"} {
		if parts, err := crud.SplitID(q.Name, form); err == nil && parts[0] == downsamplingFolder {
			return parts[1], parts[2:], true
		}
	}
	return "", nil, false
}

// definitionIn takes the measurements from the queries' names, so that one dropped by hand is missing from them.
func definitionIn(queries []influxv1.ContinuousQuery) (d rollup.Definition, found bool) {
	var all []string
	for _, q := range queries {
		if !found {
			d, found = rollup.ParseRecord(q.Note())
		}
		_, measurements, _ := downsamplingOf(q)
		all = append(all, measurements...)
	}
	d.Measurements = slices.Sorted(slices.Values(all))
	return d, found
}

// downsamplingServer implements rollup.Server.
type downsamplingServer struct {
	*influxv1.Client
	database, name string
}

func (s downsamplingServer) series(d rollup.Definition) influxv1.Series {
	return influxv1.Series{Database: s.database, Policy: d.Source, Measurements: d.Measurements}
}

func (s downsamplingServer) rollups(d rollup.Definition) (rollups []influxv1.Rollup) {
	whole := influxv1.Rollup{Series: s.series(d), Target: d.Target, Every: d.Every, Functions: d.Aggregates}
	if len(d.Measurements) == 0 {
		return []influxv1.Rollup{whole}
	}
	for whole.Measurements = range slices.Chunk(d.Measurements, 1) {
		rollups = append(rollups, whole)
	}
	return rollups
}

// wanted gives no RESAMPLE EVERY: one shorter than the window would also write the window that is still open.
func (s downsamplingServer) wanted(d rollup.Definition) (queries []influxv1.ContinuousQuery) {
	noted := d
	noted.Measurements = nil
	for _, r := range s.rollups(d) {
		queries = append(queries, influxv1.ContinuousQuery{
			Database: s.database, Name: crud.JoinID(append([]string{downsamplingFolder, s.name}, r.Measurements...)...),
			Query: r.WithNote(noted.Record()), ResampleFor: d.WholeWindows(),
		})
	}
	return queries
}

func (s downsamplingServer) held(ctx context.Context) ([]influxv1.ContinuousQuery, error) {
	return s.ContinuousQueriesNamed(ctx, s.database, crud.JoinID(downsamplingFolder, s.name))
}

func among(queries []influxv1.ContinuousQuery, q influxv1.ContinuousQuery) bool {
	return slices.ContainsFunc(queries, func(wanted influxv1.ContinuousQuery) bool { return wanted.Name == q.Name && q.Is(wanted) })
}

func (s downsamplingServer) drifts(d rollup.Definition, held []influxv1.ContinuousQuery) (drifts []string) {
	wanted := s.wanted(d)
	for _, q := range held {
		if !among(wanted, q) {
			drifts = append(drifts, fmt.Sprintf("the continuous query %q differs", q.Name))
		}
	}
	return drifts
}

// change makes the server hold just the wanted queries. It cannot alter one, so each is made again right after its drop,
// and as it was if the server refuses the new one.
func (s downsamplingServer) change(ctx context.Context, held, wanted []influxv1.ContinuousQuery) error {
	stale := map[string]influxv1.ContinuousQuery{}
	for _, q := range held {
		stale[q.Name] = q
	}
	for _, q := range wanted {
		old, exists := stale[q.Name]
		if delete(stale, q.Name); exists && old.Is(q) {
			continue
		} else if exists {
			if err := s.DropContinuousQuery(ctx, s.database, q.Name); err != nil {
				return err
			}
		}
		if err := s.CreateContinuousQuery(ctx, q); err != nil && exists {
			return errors.Join(err, s.CreateContinuousQuery(ctx, old))
		} else if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(stale)) {
		if err := s.DropContinuousQuery(ctx, s.database, name); err != nil {
			return err
		}
	}
	return nil
}

func (s downsamplingServer) Retention(ctx context.Context, store rollup.End) (time.Duration, error) {
	policy, err := s.Policy(ctx, s.database, store.Value.ValueString(), influxv1.Recent)
	if errors.Is(err, influx.ErrNotFound) {
		if names, complete, listErr := s.Databases(ctx); listErr == nil && complete && !slices.Contains(names, s.database) {
			return 0, report.Invalid("database", "names %q, which does not exist on this server: correct it, or declare the database and refer to its name", s.database)
		}
	}
	return policy.Retention.Duration, err
}

func (s downsamplingServer) Newest(ctx context.Context, d rollup.Definition, in rollup.Span) (newest time.Time, found bool, err error) {
	for _, r := range s.rollups(d) {
		moment, holds, err := s.NewestPoint(ctx, r.Series, in.Start, in.Stop)
		if err != nil {
			return newest, false, err
		} else if holds && (!found || moment.After(newest)) {
			newest, found = moment, true
		}
	}
	return newest, found, nil
}

func (s downsamplingServer) Roll(ctx context.Context, d rollup.Definition, in rollup.Span) (float64, error) {
	for _, r := range s.rollups(d) {
		err := s.Client.Roll(ctx, r, in.Start, in.Stop)
		if failure, ok := errors.AsType[*influxv1.StatementError](err); ok && failure.OverLimit() {
			return 0, fmt.Errorf("%w: %w", rollup.ErrTooMuch, err)
		} else if err != nil {
			return 0, err
		}
	}
	return 0, nil
}

// warnOfTypes tells of the fields to which one statement would see several types.
func (s downsamplingServer) warnOfTypes(ctx context.Context, d rollup.Definition) error {
	fields, err := s.Fields(ctx, s.series(d))
	first, mixed := map[[2]string]influxv1.Field{}, []string{}
	for _, field := range fields {
		key := [2]string{field.Key}
		if len(d.Measurements) > 0 {
			key[1] = field.Measurement
		}
		if other, seen := first[key]; !seen {
			first[key] = field
		} else if other.Type != field.Type {
			mixed = append(mixed, fmt.Sprintf("%q is %s in %q and %s in %q", field.Key, other.Type, other.Measurement, field.Type, field.Measurement))
		}
	}
	if len(mixed) > 0 {
		const mostShown = 5
		report.Warn(ctx, "A field has several types", "%s. A query of InfluxDB 1 gives a field one type, so it writes integers as floats, leaves out strings and booleans, or fails. "+
			"Where the measurements differ, name them in `measurements`, which gives each its own query.", strings.Join(mixed[:min(len(mixed), mostShown)], "; "))
	}
	return err
}

package v1

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// A downsampling is the continuous query downsampling/NAME, which holds its Record, and those that do the work. These
// are downsampling/NAME/DIGEST, since the server runs a query at once only if its name is new.
const downsamplingFolder = "downsampling"

// downsamplingOf tells whose query this is. The suffix is empty for the one with the Record.
func downsamplingOf(q influxv1.ContinuousQuery) (name string, suffix []string, made bool) {
	for _, form := range []string{"downsampling/name", "downsampling/name/suffix"} {
		if parts, err := crud.SplitID(q.Name, form); err == nil && parts[0] == downsamplingFolder {
			return parts[1], parts[2:], true
		}
	}
	return "", nil, false
}

// byDownsampling sorts queries by their database and their downsampling's name, in the order of the first of each.
func byDownsampling(
	queries []influxv1.ContinuousQuery,
) (keys [][2]string, byKey map[[2]string][]influxv1.ContinuousQuery) {
	byKey = map[[2]string][]influxv1.ContinuousQuery{}
	for _, q := range queries {
		if name, _, made := downsamplingOf(q); made {
			key := [2]string{q.Database, name}
			if byKey[key] == nil {
				keys = append(keys, key)
			}
			byKey[key] = append(byKey[key], q)
		}
	}
	return keys, byKey
}

// partsOfDownsamplings has the database and the name of each query that belongs to one.
func partsOfDownsamplings(queries []influxv1.ContinuousQuery) map[[2]string]bool {
	parts := map[[2]string]bool{}
	_, byKey := byDownsampling(queries)
	for _, own := range byKey {
		_, recorded := definitionIn(own)
		for _, q := range own {
			parts[[2]string{q.Database, q.Name}] = recorded
		}
	}
	return parts
}

// definitionIn also reads the queries of version 2.0, which each hold the Record and have a measurement as their
// suffix.
func definitionIn(queries []influxv1.ContinuousQuery) (d downsampling.Definition, found bool) {
	var suffixes []string
	for _, q := range queries {
		if !found {
			d, found = downsampling.ParseRecord(q.Note())
		}
		_, suffix, _ := downsamplingOf(q)
		suffixes = append(suffixes, suffix...)
	}
	if d.Outdated() {
		d.Measurements = slices.Sorted(slices.Values(suffixes))
	}
	return d, found
}

// A sweep is a run over more windows than the usual one's. A continuous query has no memory of where it stopped, but
// every query runs when the server starts.
type sweep struct{ every, over time.Duration }

// sweepsOf reach ever further back and come ever more seldom, up to all that both stores keep. A gap therefore has a
// run at the restart, and another for what clients have buffered, after a time that grows with the gap.
func sweepsOf(rule downsampling.Rule, room time.Duration) (sweeps []sweep) {
	const first, growth, overlap, longest = 6, 24, 3, 30 * 365 * duration.Day
	furthest := longest
	if room != duration.Forever {
		furthest = min(longest, room-min(10*time.Minute, room/20))
	}
	furthest = furthest.Truncate(rule.Every)
	for every := first * rule.WholeWindows(); every < furthest/overlap/2; every *= growth {
		sweeps = append(sweeps, sweep{every, overlap * every})
	}
	if furthest > rule.WholeWindows() {
		sweeps = append(sweeps, sweep{max(rule.Every, (furthest / overlap).Truncate(rule.Every)), furthest})
	}
	return sweeps
}

// downsamplingServer implements downsampling.Server.
type downsamplingServer struct {
	downsamplingPoints
	name string
}

func schemaOf(d downsampling.Definition) (fields sourceFields) {
	_ = json.Unmarshal(d.Schema, &fields) // One that was edited out of shape gives other queries, which is drift.
	return fields
}

// wanted starts with the Record. The usual runs have no RESAMPLE EVERY: one shorter than the window would also write
// the window that is still open.
func (s downsamplingServer) wanted(d downsampling.Definition) []influxv1.ContinuousQuery {
	queries := []influxv1.ContinuousQuery{
		influxv1.NoteQuery(s.database, crud.JoinID(downsamplingFolder, s.name), d.Source, d.Record()),
	}
	written := statements{d, s.database, schemaOf(d)}
	written.Lateness = d.Settling()
	for _, period := range d.Schedule() {
		written.Every = period.Every
		add := func(rollups []influxv1.Rollup, runs sweep) {
			for _, r := range rollups {
				r.Start, r.Stop = period.Start, period.Stop
				q := influxv1.ContinuousQuery{
					Database:      s.database,
					Query:         r.Query(),
					ResampleEvery: runs.every,
					ResampleFor:   runs.over,
				}
				digest := sha256.Sum256(fmt.Append(nil, d.Made, q))
				q.Name = crud.JoinID(downsamplingFolder, s.name, fmt.Sprintf("%.6x", digest))
				queries = append(queries, q)
			}
		}
		add(written.separate(), sweep{over: written.WholeWindows()})
		shared := written.shared()
		for _, runs := range sweepsOf(written.Rule, d.Room) {
			add(shared, runs)
		}
	}
	return queries
}

func (s downsamplingServer) held(ctx context.Context) ([]influxv1.ContinuousQuery, error) {
	return s.client.ContinuousQueriesNamed(ctx, s.database, crud.JoinID(downsamplingFolder, s.name))
}

func byName(queries []influxv1.ContinuousQuery) map[string]influxv1.ContinuousQuery {
	named := map[string]influxv1.ContinuousQuery{}
	for _, q := range queries {
		named[q.Name] = q
	}
	return named
}

func (s downsamplingServer) drifts(d downsampling.Definition, held []influxv1.ContinuousQuery) (drifts []string) {
	wanted := byName(s.wanted(d))
	for _, q := range held {
		if !q.Is(wanted[q.Name]) {
			drifts = append(drifts, fmt.Sprintf("the continuous query %q differs", q.Name))
		}
		delete(wanted, q.Name)
	}
	if len(wanted) > 0 {
		drifts = append(drifts, fmt.Sprintf("%d of its continuous queries were dropped", len(wanted)))
	}
	return drifts
}

// liveFields are the source's fields as a Definition's queries would have to treat them now.
func (s downsamplingServer) liveFields(ctx context.Context, d downsampling.Definition) (sourceFields, error) {
	fields, err := s.fieldsFor(ctx, d)
	if err != nil {
		return nil, err
	}
	held, err := s.fieldsOf(ctx, d.Target)
	if err != nil {
		return nil, err
	}
	outputs := d.Outputs()
	for measurement := range fields {
		for name, field := range fields[measurement] {
			fields[measurement][name] = field.fitTo(name, outputs, held[measurement])
		}
	}
	known := schemaOf(d)
	matters := func(c downsampling.Column) bool {
		return d.Uses("sum") || d.Uses("mean") && !known[c.Measurement][c.Field].is(downsampling.Integer)
	}
	// Half of the limit leaves room for values to grow.
	recent := downsampling.Span{Start: time.Now().Add(-d.WholeWindows() - d.Every), Stop: time.Now()}
	err = s.markLarge(ctx, d, fields, recent, math.MaxInt64/2, matters)
	if errors.Is(err, downsampling.ErrTooMuch) {
		err = nil
	}
	return fields, err
}

// unserved is the drift of the fields that have come since the queries were made, and that those do not roll up
// exactly.
func (s downsamplingServer) unserved(ctx context.Context, d downsampling.Definition) (drifts []string, err error) {
	live, err := s.liveFields(ctx, d)
	if errors.Is(err, influx.ErrNotFound) || d.Outdated() {
		return nil, nil
	}
	var names []string
	for _, column := range schemaOf(d).unserved(d.Rule, live) {
		names = append(names, fmt.Sprintf("%q of %q", column.Field, column.Measurement))
	}
	if len(names) > 0 {
		drifts = []string{"the continuous queries do not roll up these fields yet: " + downsampling.Some(names)}
	}
	return drifts, err
}

func (s downsamplingServer) Check(ctx context.Context, d downsampling.Definition) error {
	server := s.client.Diagnostics(ctx)
	if server.ContinuousQueriesOff {
		return report.Refuse(rules.SwitchedOff, "database",
			"is on a server whose continuous queries are switched off, so nothing would be rolled up: set "+
				"enabled = true under [continuous_queries] in its configuration, and restart it")
	}
	if windows := int64(d.WholeWindows() / d.Every); server.MostWindows > 0 && windows > server.MostWindows {
		return report.Refuse(rules.LimitReached, "lateness",
			"makes each run compute %d windows, but the server's max-select-buckets allows %d: shorten it, or "+
				"raise that limit", windows, server.MostWindows)
	}
	return nil
}

func (downsamplingServer) Prepare(context.Context) error { return nil }

func (s downsamplingServer) Started(ctx context.Context) time.Time {
	return s.client.Diagnostics(ctx).Started
}

func (s downsamplingServer) Installed(ctx context.Context) (downsampling.Definition, bool, error) {
	held, err := s.held(ctx)
	d, recorded := definitionIn(held)
	return d, recorded, err
}

// Provisional goes back to the start if a run may have been missed or been inexact, since nothing tells when that was.
func (s downsamplingServer) Provisional(ctx context.Context, d downsampling.Definition) (time.Time, error) {
	usual := time.Now().Add(-d.WholeWindows() - d.Feeding)
	for _, period := range d.Schedule() {
		if period.Stop.After(d.Since) {
			usual = usual.Add(-period.Every)
		}
	}
	if d.Outdated() {
		return usual, nil
	}
	held, err := s.held(ctx)
	if err != nil {
		return usual, err
	}
	unserved, err := s.unserved(ctx, d)
	if len(unserved) > 0 || len(s.drifts(d, held)) > 0 || s.Started(ctx).After(d.Made) {
		return d.Since, err
	}
	return usual, err
}

func (s downsamplingServer) Neighbours(ctx context.Context) (neighbours []downsampling.Neighbour, err error) {
	queries, err := s.client.ContinuousQueriesNamed(ctx, s.database, downsamplingFolder)
	keys, byKey := byDownsampling(queries)
	for _, key := range keys {
		if d, found := definitionIn(byKey[key]); found {
			neighbours = append(neighbours, downsampling.Neighbour{ID: crud.JoinID(key[:]...), Name: key[1], Definition: d})
		}
	}
	return neighbours, err
}

func (s downsamplingServer) Install(ctx context.Context, d downsampling.Definition) error {
	// Only now is it known how long the downsampling that writes the source makes this one wait.
	if d.Feeding > d.Lateness {
		writer := writerOfDownsampling(s.database, d)
		if err := writer.refuseLimit("target_policy", limitOf(ctx, s.client, writer.target)); err != nil {
			return err
		}
	}
	clear(s.sources)
	fields, err := s.liveFields(ctx, d)
	if err != nil {
		return err
	}
	d.Schema, _ = json.Marshal(fields) // Plain data always encodes.
	return crud.HalfMade(s.Refit(ctx, d))
}

func (s downsamplingServer) Refit(ctx context.Context, d downsampling.Definition) error {
	return s.change(ctx, s.wanted(d))
}

func (s downsamplingServer) Remove(ctx context.Context, _ downsampling.Definition) error {
	return s.change(ctx, nil)
}

// change makes the server hold just the wanted queries. The old ones go first, so that two rules never run together.
// The server cannot alter the one with the Record, which is put back if the new one is refused.
func (s downsamplingServer) change(ctx context.Context, wanted []influxv1.ContinuousQuery) error {
	listed, err := s.held(ctx)
	if err != nil {
		return err
	}
	held, staying := byName(listed), byName(wanted)
	// The Record's name is the start of all others, so it is dropped last.
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(held))) {
		if _, stays := staying[name]; !stays {
			if err := s.client.DropContinuousQuery(ctx, s.database, name); err != nil {
				return err
			}
		}
	}
	for _, q := range wanted {
		if !held[q.Name].Is(q) {
			if err := s.client.ReplaceContinuousQuery(ctx, held[q.Name], q); err != nil {
				return err
			}
		}
	}
	return nil
}

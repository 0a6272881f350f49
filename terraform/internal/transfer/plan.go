package transfer

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/scan"
)

// A pair is a Pair whose two ends were found.
type pair struct {
	Result
	source, target *store
	measurements   []*measurement
	// held has the target's measurements.
	held map[string]bool
}

// A measurement is the work on one of a source's.
type measurement struct {
	name string
	pair *pair

	layout    layout
	obstacles []Obstacle
	slices    []scan.Slice
	// These are what the survey saw. mostRows is the most values of any one field.
	values, counted, mostRows int64
	span                      scan.Range
	// tags and fields count the columns that the target will have.
	tags, fields int64

	mutex sync.Mutex
	done  []*piece
	// err says why it could not be compared.
	err error
}

// list finds the measurements of both ends.
func (r *run) list(ctx context.Context, p *pair) error {
	names, err := p.source.Measurements(ctx)
	if err != nil {
		return Source.blame(err)
	}
	held, err := p.target.Measurements(ctx)
	if err != nil {
		return Target.blame(err)
	}
	p.held = map[string]bool{}
	for _, name := range held {
		p.held[name] = true
	}
	var skipped []string
	for _, name := range slices.Sorted(slices.Values(names)) {
		if slices.ContainsFunc(r.SkipMeasurements, func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) }) {
			skipped = append(skipped, name)
		} else {
			p.measurements = append(p.measurements, &measurement{name: name, pair: p})
		}
	}
	if len(skipped) > 0 {
		p.Notes = append(p.Notes, "Left out by --skip-measurement, and so not compared: "+someOf(skipped)+".")
	}
	return nil
}

func someOf(names []string) string {
	const most = 5
	if len(names) <= most {
		return fmt.Sprintf("%q", names)
	}
	return fmt.Sprintf("%q and %d more", names[:most], len(names)-most)
}

// plan surveys a measurement, fits it to the target, and cuts it into slices.
func (r *run) plan(ctx context.Context, m *measurement) error {
	source, target := m.pair.source, m.pair.target
	whole := scan.Slice{Measurement: m.name, Time: r.time()}
	found, err := source.survey(ctx, whole, target.dialect)
	if err != nil {
		return Source.blame(err)
	}
	f := &fitting{Choices: r.Choices, measurement: m.name, target: target, source: found}
	if m.pair.held[m.name] {
		if err := f.askTarget(ctx); err != nil {
			return Target.blame(err)
		}
	}
	f.fit()
	if err := r.checkTimes(ctx, m, f); err != nil {
		return Source.blame(err)
	}
	m.layout, m.obstacles = f.layout, f.obstacles
	m.layout.holds = r.holdsOf(m.pair.Pair, m.name)
	m.tags, m.fields = f.columns()
	m.values, m.counted, m.span = found.values(), found.counted(), found.span()
	for _, counts := range found.fields() {
		var rows int64
		for _, count := range counts {
			rows += count.Values
		}
		m.mostRows = max(m.mostRows, rows)
	}
	m.slices = divide(whole, found, r.sliceValues)
	return nil
}

// askTarget surveys the target only if it has another type of some field, which few do.
func (f *fitting) askTarget(ctx context.Context) (err error) {
	f.held, err = f.target.Columns(ctx, f.measurement)
	if err != nil || f.target.shard == 0 {
		return err
	}
	doubted := scan.Never
	for name, counts := range f.source.fields() {
		for _, count := range counts {
			isOther := func(held scan.Type) bool { return held != count.Type }
			if slices.ContainsFunc(f.held.Fields[name], isOther) {
				doubted = doubted.With(f.shardsOf(count))
			}
		}
	}
	if doubted.Empty() {
		return nil
	}
	parts, err := f.target.surveyShards(ctx, scan.Slice{Measurement: f.measurement, Time: doubted})
	f.heldSpans = (&survey{parts: parts}).fields()
	return err
}

// checkTimes counts the values that the target would refuse or hide for their time.
func (r *run) checkTimes(ctx context.Context, m *measurement, f *fitting) error {
	type bound struct {
		beyond          scan.Range
		problem, remedy string
	}
	var bounds []bound
	target, now := m.pair.target, time.Now()
	before := func(age time.Duration) scan.Range {
		return scan.Range{First: scan.Always.First, Last: oldestKept(age, false) - 1}
	}
	if retention := target.retentionOf(m.name); retention != duration.Forever && r.Expired != Skip {
		bounds = append(bounds, bound{before(retention), "older than the target's retention of " + duration.Format(retention),
			"give the target a longer retention, or leave them out with --expired skip"})
	}
	if target.pastLimit != 0 {
		bounds = append(bounds, bound{before(target.pastLimit), "older than the target's past write limit",
			"lift that limit for the copy, or leave them out with --start"})
	}
	if target.futureLimit != 0 {
		beyond := scan.Range{First: scan.Nanoseconds(now.Add(target.futureLimit)), Last: scan.Always.Last}
		bounds = append(bounds, bound{beyond, "beyond the target's future write limit",
			"lift that limit for the copy, or leave them out with --stop"})
	}
	for _, b := range bounds {
		slice := scan.Slice{Measurement: m.name, Time: b.beyond.Within(r.time())}
		if slice.Time.Empty() {
			continue
		}
		found, err := m.pair.source.survey(ctx, slice, target.dialect)
		if err != nil {
			return err
		}
		count := fmt.Sprint(found.values())
		if found.counted() < found.values() {
			count = "about " + count
		}
		if found.values() > 0 {
			f.refuse(b.remedy, "%s of its values, from %s on, are %s", count, moment(found.span().First), b.problem)
		}
	}
	return nil
}

// isOutage tells a server that is away from one that has failed a query. The next query would only wait for it too.
func isOutage(err error) bool { return errors.Is(err, influx.ErrUnreachable) }

package migrate

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/blueprint"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
)

// A rollup becomes one Downsampling. It is carried only if the provider would accept that.
type rollup struct {
	downsampling.Rule
	// what names, in the guide, the job on the old server that it takes over from.
	id, name, what string
	source, target *store
	// final is how long after its start the old server writes a window for the last time.
	final time.Duration
	// backfills is set where the target's last window would not tell where to go on.
	backfills bool
}

var errEndStays = errors.New("has a source or a target that is not moved")

// leaveJob takes an error that continues a sentence about the job.
func (s *setup) leaveJob(what string, reason error) {
	s.hasOtherJobs = true
	s.leave("%s, which %s.", what, reason)
}

// addJob carries all the rollups of one job, or none. Its error continues a sentence about the job.
func (s *setup) addJob(parts ...rollup) error {
	before := s.rollups
	for i, part := range parts {
		part.id = fmt.Sprint(part.id, "/", i)
		if err := s.addRollup(part); err != nil {
			s.rollups = before
			return err
		}
	}
	return nil
}

// addRollup changes no element of the list in place, so that addJob can go back.
func (s *setup) addRollup(r rollup) error {
	if err := r.check(); err != nil {
		return err
	}
	if s.feeds(r.target, r.source) {
		return errors.New("writes back to where another rollup reads")
	}
	if room := r.room(); room != duration.Forever && room <= r.Every+r.Lateness {
		r.Lateness = ((room - r.Every) / 4).Truncate(time.Second)
		r.final = r.Every + r.Lateness
		s.change("%s now waits %s for late points, since its points would expire during a longer wait.",
			r.what, duration.Format(r.Lateness))
	}
	for _, other := range s.into(r.target) {
		if other.source == r.source && other.Overlaps(r.Rule) {
			return fmt.Errorf("writes a field that %s writes too", other.what)
		}
	}
	s.rollups = slices.Clone(s.rollups)
	for i, other := range s.rollups {
		if joined, fits := other.joinedWith(r); fits {
			s.rollups[i] = &joined
			return nil
		}
	}
	s.rollups = append(s.rollups, &r)
	return nil
}

func (r rollup) check() error {
	switch {
	case r.source == nil || r.target == nil:
		return errEndStays
	case r.source == r.target:
		return errors.New("writes to where it reads")
	case !downsampling.FitsWindow(r.Every) || r.Every%time.Second != 0:
		return errors.New("has windows that are not whole seconds, or are longer than a year")
	case r.room() != duration.Forever && r.room() <= r.Every:
		return errors.New("needs points for longer than its source or its target keeps them")
	}
	for i, f := range r.Fields {
		isNamesake := func(other downsampling.Field) bool { return other.Target == f.Target }
		if !downsampling.TakesFieldName(f.Source) || !downsampling.TakesFieldName(f.Target) {
			return errors.New("has a field whose name a downsampling does not take")
		}
		if slices.ContainsFunc(r.Fields[:i], isNamesake) {
			return fmt.Errorf("writes the field %s twice", code(f.Target))
		}
	}
	return nil
}

// joinedWith makes one of two rollups that differ only in their fields, or only in their aggregates.
func (r rollup) joinedWith(other rollup) (joined rollup, fits bool) {
	sameWindows := r.Every == other.Every && r.StampAtEnd == other.StampAtEnd
	samePoints := r.source == other.source && r.target == other.target &&
		slices.Equal(r.Measurements, other.Measurements)
	sameForm := (len(r.Fields) > 0) == (len(other.Fields) > 0) && !r.KeepFieldNames && !other.KeepFieldNames
	r.Fields = slices.Concat(r.Fields, other.Fields)
	r.Aggregates = slices.Sorted(slices.Values(slices.Concat(r.Aggregates, other.Aggregates)))
	r.Lateness, r.final = max(r.Lateness, other.Lateness), max(r.final, other.final)
	return r, sameWindows && samePoints && sameForm
}

// room is the shorter of its stores' retentions.
func (r rollup) room() time.Duration {
	if duration.Shortens(r.source.retention, r.target.retention) {
		return r.target.retention
	}
	return r.source.retention
}

// into are the rollups that write to a store.
func (s *setup) into(target *store) []*rollup {
	return where(s.rollups, func(r *rollup) bool { return r.target == target })
}

// feeds tells whether rollups lead from one store to another.
func (s *setup) feeds(source, target *store) bool {
	return slices.ContainsFunc(s.into(target), func(r *rollup) bool {
		return r.source == source || s.feeds(source, r.source)
	})
}

// settling is how long after a window's end the Downsampling waits: for late points, and for the tier before it.
func (s *setup) settling(r *rollup) time.Duration {
	wait := r.Lateness
	for _, feeder := range s.into(r.source) {
		wait = max(wait, s.settling(feeder)+feeder.Every+2*feeder.slack())
	}
	return wait
}

// slack is for a run's own time.
func (r rollup) slack() time.Duration { return min(r.Every, time.Minute) }

// fitTiers drops each rollup whose points would expire while it waits for the tier before it.
func (s *setup) fitTiers() {
	s.rollups = where(s.rollups, func(r *rollup) bool {
		fits := r.room() == duration.Forever || r.room() > r.Every+s.settling(r)
		if !fits {
			s.leaveJob(r.what, errors.New("would have to wait for the rollup that writes its source until its points "+
				"expire"))
		}
		return fits
	})
}

// latenessOf is the default where the old job made no allowance for late points.
func latenessOf(allowance time.Duration) time.Duration {
	if downsampling.FitsWindow(allowance) {
		return allowance.Truncate(time.Second)
	}
	return downsampling.DefaultLateness
}

// addDownsampling takes one that the provider made. Its `backfill` stays behind, as its results move with the points.
func (s *setup) addDownsampling(r *blueprint.Resource, source, target *store) {
	own := rollup{id: r.ID, name: r.Name, what: describe(r, "downsampling"), source: source, target: target}
	own.Rule = ruleOf(r.Inputs)
	// InfluxDB 1 runs it at the ends of windows, and InfluxDB 2 at least once an hour.
	own.final = own.WholeWindows()
	if s.old.Major == 2 {
		own.final = own.Every + own.Lateness + min(own.Every, time.Hour)
	}
	if err := s.addJob(own); err != nil {
		s.leaveJob(own.what, err)
	}
}

func ruleOf(inputs blueprint.Fields) downsampling.Rule {
	rule := downsampling.Rule{
		Lateness:       downsampling.DefaultLateness,
		Aggregates:     inputs.Texts("aggregates"),
		Measurements:   inputs.Texts("measurements"),
		KeepFieldNames: inputs["keep_field_names"] == true,
		StampAtEnd:     inputs.Text("stamp_at") == "end",
	}
	rule.Every, _ = duration.Parse(inputs.Text("every")) // The provider wrote it.
	if lateness, err := duration.Parse(inputs.Text("lateness")); err == nil {
		rule.Lateness = lateness
	}
	for _, f := range objectsOf(inputs["fields"]) {
		rule.Fields = append(rule.Fields, downsampling.Field{
			Source: f.Text("source"), Aggregate: f.Text("aggregate"), Target: f.Text("target"),
		})
	}
	if len(rule.Fields)+len(rule.Aggregates) == 0 {
		rule.Aggregates = []string{"mean"}
	}
	return rule
}

// declare is the Downsampling of a kind, without the inputs that name it and its stores.
func (s *setup) declare(r *rollup, kind, name string) *blueprint.Resource {
	inputs := blueprint.Fields{"name": name, "every": duration.Format(r.Every)}
	give := func(attribute string, value blueprint.Value, differsFromDefault bool) {
		if differsFromDefault {
			inputs[attribute] = value
		}
	}
	var fields blueprint.List
	for _, f := range r.Fields {
		fields = append(fields, blueprint.Fields{"source": f.Source, "aggregate": f.Aggregate, "target": f.Target})
	}
	give("fields", fields, len(fields) > 0)
	onlyMeans := slices.Equal(r.Aggregates, []string{"mean"})
	give("aggregates", blueprint.ListOf(r.Aggregates), len(fields) == 0 && !onlyMeans)
	give("keep_field_names", true, r.KeepFieldNames)
	give("stamp_at", "end", r.StampAtEnd)
	give("measurements", blueprint.ListOf(r.Measurements), len(r.Measurements) > 0)
	give("lateness", duration.Format(r.Lateness), r.Lateness != downsampling.DefaultLateness)
	give("backfill", "forever", r.backfills)

	declared := &blueprint.Resource{
		Target:    blueprint.Target{Kind: kind, ID: r.id},
		Name:      name,
		Inputs:    inputs,
		AfterMove: true,
	}
	for _, feeder := range s.into(r.source) {
		declared.After = append(declared.After, blueprint.Target{Kind: kind, ID: feeder.id})
	}
	return declared
}

package migrate

import (
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// While the clients move, each server gets a part of the points, so neither can roll those windows up. No value can be
// mended later either: a backfill changes none, and Core may lose a rewrite. So each window has one writer. The copy
// takes the old rollup's windows that were final before the first client moved. The new rollup is made once the raw
// points are whole, and goes on from the last window that it finds.

// A Hold keeps an old rollup's last windows from being copied.
type Hold struct {
	// Every is their length, and Before how long before the cut-over the first of them may be stamped.
	Every, Before string
	// Measurements and Fields are regular expressions for what the rollup writes, since its target may hold other
	// points. One that starts with "!" stands for all other names.
	Measurements, Fields string
}

// reach is how long before the cut-over the oldest window may start that the new rollup has to write. The ones before
// it are final on the old server, and too old for the new one's schedule to write them again.
func (s *setup) reach(r *rollup) time.Duration {
	reach := max(r.final, r.Every+s.settling(r))
	for _, feeder := range s.into(r.source) {
		reach = max(reach, r.Every+s.reach(feeder))
	}
	return reach + r.slack()
}

func (s *setup) holdsOf(target *store) (holds []Hold) {
	for _, r := range s.into(target) {
		before := s.reach(r)
		if r.StampAtEnd {
			before -= r.Every
		}
		measurements, fields := s.patternsOf(r)
		for _, pattern := range measurements {
			holds = append(holds, Hold{
				Every: duration.Format(r.Every), Before: duration.Format(before), Measurements: pattern, Fields: fields,
			})
		}
	}
	return holds
}

// patternsOf names what others have written where a rollup takes any name, since its source may get new ones until the
// cut-over.
func (s *setup) patternsOf(r *rollup) (measurements []string, fields string) {
	written, _ := s.written(r)
	_, others := s.heldUnderItsNames(r)
	allBut := func(name func(downsampling.Column) string) string {
		var foreign []downsampling.Column
		own := namesOf(written, name)
		for _, f := range others {
			if _, isOwn := slices.BinarySearch(own, name(columnOf(f))); !isOwn {
				foreign = append(foreign, columnOf(f))
			}
		}
		if len(foreign) == 0 {
			return "."
		}
		return "!" + downsampling.AnyOf(namesOf(foreign, name))
	}
	// A map's line has a limit.
	const namesInALine = 100
	for names := range slices.Chunk(r.Measurements, namesInALine) {
		measurements = append(measurements, downsampling.AnyOf(names))
	}
	if len(r.Measurements) == 0 {
		measurements = []string{allBut(measurementOf)}
	}
	if r.KeepFieldNames {
		return measurements, allBut(func(c downsampling.Column) string { return c.Field })
	}
	return measurements, r.TargetPattern()
}

// written are the columns that a rollup gives for what its source holds now, or gets from the tier before it.
func (s *setup) written(r *rollup) (columns []downsampling.Column, known bool) {
	fields, known := r.source.contents()
	var read []downsampling.Column
	for _, f := range fields {
		read = append(read, columnOf(f))
	}
	for _, feeder := range s.into(r.source) {
		fed, _ := s.written(feeder)
		read = append(read, fed...)
	}
	outputs := r.Outputs()
	for _, column := range where(read, func(c downsampling.Column) bool { return r.Reads(c.Measurement) }) {
		for _, output := range outputs(column.Field, downsampling.Float) {
			columns = append(columns, downsampling.Column{Measurement: column.Measurement, Field: output.Target})
		}
	}
	return columns, known
}

func columnOf(f influx.HeldField) downsampling.Column {
	return downsampling.Column{Measurement: f.Measurement, Field: f.Field}
}

func measurementOf(c downsampling.Column) string { return c.Measurement }

func namesOf(columns []downsampling.Column, name func(downsampling.Column) string) (names []string) {
	for _, column := range columns {
		names = append(names, name(column))
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// planCutover sees to it that each new rollup finds where to go on. It goes by the newest value in its target that it
// could have written, so there must be one, and no other writer's.
func (s *setup) planCutover() {
	for _, r := range s.rollups {
		s.keepApart(r)
	}
	for _, r := range s.rollups {
		own, others := s.heldUnderItsNames(r)
		copied := time.Now().Add(-s.reach(r))
		hasPast := slices.ContainsFunc(slices.Concat(own, others), func(f influx.HeldField) bool {
			return f.Oldest.Before(copied)
		})
		shares := slices.ContainsFunc(s.into(r.target), func(other *rollup) bool {
			return other != r && other.Overlaps(r.Rule)
		})
		_, known := r.target.contents()
		r.backfills = known && !hasPast || slices.ContainsFunc(others, isActive) || shares
		if r.room() != duration.Forever && r.room() <= s.reach(r) {
			s.change("%s may lack a window from just before the clients move, since its points expire before the new "+
				"server can roll them up. To prevent that, keep points for longer than %s on both servers.",
				r.what, duration.Format(s.reach(r)))
		}
	}
}

// keepApart makes a rollup of all measurements list them, if its target also gets others under its names.
func (s *setup) keepApart(r *rollup) {
	written, _ := s.written(r)
	measurements := namesOf(written, measurementOf)
	_, others := s.heldUnderItsNames(r)
	for _, other := range where(others, isActive) {
		if len(r.Measurements) == 0 && len(written) > 0 && !slices.Contains(measurements, other.Measurement) {
			r.Measurements = measurements
			s.change("%s now lists its `measurements`. Otherwise it would mistake the points of %s, which something "+
				"else writes to its target, for its own last window. After the move, remove the list to cover new "+
				"ones too.", r.what, code(other.Measurement))
		}
	}
}

func isActive(f influx.HeldField) bool { return f.Active }

// heldUnderItsNames are the target's fields that a rollup could write. The others' are those for which the source has
// nothing, or nothing any more.
func (s *setup) heldUnderItsNames(r *rollup) (own, others []influx.HeldField) {
	written, known := s.written(r)
	isWritten := map[downsampling.Column]bool{}
	for _, column := range written {
		isWritten[column] = true
	}
	held, _ := r.target.contents()
	origin := r.Origins()
	for _, f := range held {
		_, named := origin(f.Field)
		switch {
		case !named || !r.Reads(f.Measurement):
		case known && !isWritten[columnOf(f)]:
			others = append(others, f)
		default:
			own = append(own, f)
		}
	}
	return own, others
}

// deadline is the Migration's.
func (s *setup) deadline() (soonest time.Duration) {
	for _, r := range s.rollups {
		if left := r.room() - s.reach(r); left > 0 && (soonest == 0 || left < soonest) {
			soonest = left
		}
	}
	return soonest
}

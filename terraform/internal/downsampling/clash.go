package downsampling

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/caller"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// planned is a downsampling of the run, which the server may not have yet.
type planned struct {
	Neighbour
	kind, within string
	// resource is the engine's name for it, if the engine tells.
	resource string
	changing bool
}

// is recognises another plan of the same resource. Terraform does not name it, and plans a replacement twice.
func (p planned) is(other planned) bool {
	if p.resource != "" {
		return p.resource == other.resource
	}
	return p.Name == other.Name && p.Source == other.Source && p.Target == other.Target && p.equal(other.Rule)
}

// refusePlanned compares a plan with the run's other downsamplings, and makes no request. A clash that exists already
// is only a warning, so that the stack can still run.
func (j Job) refusePlanned(ctx context.Context, d Definition, priorID string, changing bool) error {
	own := planned{
		Neighbour{priorID, j.Model.Name.ValueString(), d},
		j.kind,
		j.Within.Value.ValueString(),
		caller.Of(ctx).Resource,
		changing,
	}
	crud.Note(ctx, own)
	var all, changed []Neighbour
	for _, other := range crud.Notes[planned](ctx) {
		if other.kind == own.kind && other.within == own.within && !own.is(other) {
			all = append(all, other.Neighbour)
			if other.changing {
				changed = append(changed, other.Neighbour)
			}
		}
	}
	clash := j.clash(d, all)
	if clash == nil || changing {
		return clash
	}
	unchanged := slices.DeleteFunc(all, func(n Neighbour) bool {
		return slices.ContainsFunc(changed, func(c Neighbour) bool { return c.ID == n.ID })
	})
	if j.clash(d, unchanged) == nil {
		return clash
	}
	report.Warn(ctx, rules.DownsamplingsClash, "Two downsamplings conflict",
		"%s.", clash)
	return nil
}

// refuseNeighbours compares a Definition with the server's other downsamplings, whoever manages them.
func (w work) refuseNeighbours(ctx context.Context, d Definition, ownID string) error {
	inRun := map[string]bool{}
	for _, other := range crud.Notes[planned](ctx) {
		inRun[other.ID] = other.changing && other.kind == w.kind
	}
	neighbours := slices.DeleteFunc(slices.Clone(w.neighbours), func(n Neighbour) bool {
		// One that writes the same values does no harm, and may be this one under its last name.
		return n.agreesWith(d) || n.ID == ownID || inRun[n.ID] ||
			crud.Claimed(ctx, w.kind, n.ID, rules.Replaces, rules.Removes)
	})
	if err := w.clash(d, neighbours); err != nil {
		return err
	}
	for _, n := range neighbours {
		if n.Target == d.Target && shareNames(n.Rule, d.Rule) {
			if err := w.refuseSharedSeries(ctx, d, n); err != nil {
				return err
			}
		}
	}
	return nil
}

// clash finds a downsampling that writes the same names from the same source, or a way back from the target to the
// source.
func (j Job) clash(d Definition, others []Neighbour) error {
	bySource := map[string][]Neighbour{}
	for _, other := range others {
		bySource[other.Source] = append(bySource[other.Source], other)
	}
	for _, other := range bySource[d.Source] {
		if other.Target == d.Target && shareNames(other.Rule, d.Rule) {
			return j.overwrites(other, "the same fields")
		}
	}
	ways := map[string][]string{d.Target: nil}
	for queue := []string{d.Target}; len(queue) > 0; queue = queue[1:] {
		for _, next := range bySource[queue[0]] {
			if _, seen := ways[next.Target]; !seen && shareMeasurements(next.Rule, d.Rule) {
				ways[next.Target] = append(slices.Clip(ways[queue[0]]), fmt.Sprintf("%q", next.Name))
				queue = append(queue, next.Target)
			}
		}
	}
	if way, circle := ways[d.Source]; circle {
		return report.Refuse(
			rules.WriteLoop,
			j.Target.Attribute,
			"is the source of the downsampling %s, which writes back to this one's source. Each would roll up the "+
				"other's results, in a loop: choose another target",
			strings.Join(way, ", which feeds "),
		)
	}
	return nil
}

func (j Job) overwrites(other Neighbour, what string) error {
	return report.Refuse(
		rules.DownsamplingsClash,
		j.Target.Attribute,
		"is also where the downsampling %q writes %s, so each would overwrite the other's points: give one of them "+
			"another target, or other `measurements`, `aggregates` or `fields`. If this one is to take its place, "+
			"first remove that one in a run of its own",
		other.Name,
		what,
	)
}

// refuseSharedSeries allows several sources to feed one target while their tags keep them apart.
func (w work) refuseSharedSeries(ctx context.Context, d Definition, other Neighbour) error {
	own, err := w.newestSeries(ctx, d)
	if err != nil || len(own) == 0 {
		return err
	}
	theirs, err := w.newestSeries(ctx, other.Definition)
	for series := range theirs {
		if own[series] {
			return w.overwrites(
				other,
				fmt.Sprintf("%q of %q with the same tags, from another source", series.Field, series.Measurement),
			)
		}
	}
	return err
}

// newestSeries are the series and fields that a Definition gives for its source's newest points.
func (w work) newestSeries(ctx context.Context, d Definition) (map[Cell]bool, error) {
	d.Earlier = nil
	newest, found, err := w.Server.Newest(ctx, d, Span{d.ceil(earliest), d.ceil(time.Now())})
	if err != nil || !found {
		return nil, err
	}
	start := d.floor(newest)
	results, err := w.Server.Results(ctx, d, Span{start.Add(-d.Every), start.Add(d.Every)})
	series := map[Cell]bool{}
	for cell := range results.Values {
		series[cell.series()] = true
	}
	return series, err
}

// agreesWith tells whether two Definitions write the same values wherever they write the same name.
func (d Definition) agreesWith(other Definition) bool {
	return d.Source == other.Source && d.Target == other.Target && d.Every == other.Every &&
		d.StampAtEnd == other.StampAtEnd &&
		!disagree(d.Rule, other.Rule)
}

func shareMeasurements(a, b Rule) bool {
	return len(a.Measurements) == 0 || slices.ContainsFunc(a.Measurements, b.Reads)
}

// shareNames tells whether two rules can write the same field of a measurement.
func shareNames(a, b Rule) bool {
	return shareMeasurements(a, b) && len(sharedNames(a, b)) > 0
}

// disagree tells whether two rules compute different things under one name.
func disagree(a, b Rule) bool {
	first, second := a.Origins(), b.Origins()
	return slices.ContainsFunc(sharedNames(a, b), func(name string) bool {
		x, _ := first(name)
		y, _ := second(name)
		return x != y
	})
}

// sharedNames are the names that both rules write, with a field "x" standing for those that neither lists. Fields that
// keep their names are taken not to look like another rule's results.
func sharedNames(a, b Rule) (shared []string) {
	first, second := a.Origins(), b.Origins()
	var names []string
	for _, f := range slices.Concat(a.Fields, b.Fields) {
		names = append(names, f.Target)
	}
	if len(names) == 0 && a.KeepFieldNames == b.KeepFieldNames {
		for _, f := range a.Outputs()("x", Float) {
			names = append(names, f.Target)
		}
	}
	for _, name := range names {
		x, inFirst := first(name)
		y, inSecond := second(name)
		// A rule that keeps names writes only those of the source's fields, and a listed field that is renamed has none of
		// them.
		renamed := a.KeepFieldNames && y.Source != name || b.KeepFieldNames && x.Source != name
		if inFirst && inSecond && !renamed {
			shared = append(shared, name)
		}
	}
	return shared
}

// known tells whether a plan shows all that decides what is written where.
func (j Job) known() bool {
	m := j.Model
	return attrs.Known(
		j.Source.Value,
		j.Target.Value,
		j.Within.Value,
		m.Name,
		m.Every,
		m.Lateness,
		m.Measurements,
		m.Aggregates,
		m.Fields,
		m.KeepFieldNames,
		m.StampAt,
	)
}

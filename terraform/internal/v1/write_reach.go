package v1

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/downsampling"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// A rollup stamps each result with the start of its window, which lies well in the past when it is written. The server
// drops what is beyond the target's past write limit, and only logs that.

// WriteLimitTooShort: a policy's past write limit would drop the results of a downsampling or a continuous query.
const WriteLimitTooShort rules.Code = "write-limit-too-short"

// policyKey is a policy's database and name.
type policyKey [2]string

// pastLimit is a policy's limit as this run plans it. Zero is none.
type pastLimit struct {
	policy policyKey
	limit  time.Duration
}

// pastWriter is a downsampling or a continuous query.
type pastWriter struct {
	target policyKey
	// reach is the age of the oldest window that a usual run writes, and every is the length of a window.
	reach, every time.Duration
}

// needs leaves time for a run that starts late or takes a while.
func (w pastWriter) needs() time.Duration { return w.reach + min(w.every, time.Minute) }

func (w pastWriter) fits(limit time.Duration) bool { return limit == 0 || limit >= w.needs() }

func writerOfDownsampling(database string, d downsampling.Definition) pastWriter {
	settled := downsampling.Rule{Every: d.Every, Lateness: d.Settling()}
	return pastWriter{policyKey{database, d.Target}, settled.WholeWindows(), d.Every}
}

func writerOfQuery(q influxv1.ContinuousQuery, source influxv1.Select) pastWriter {
	database, policy := source.Target()
	reach := max(source.Interval, q.ResampleEvery, q.ResampleFor)
	return pastWriter{policyKey{cmp.Or(database, q.Database), policy}, reach, source.Interval}
}

// planPastLimit refuses a new or shorter limit that would stop what the server rolls up into the policy.
func planPastLimit(ctx context.Context, c *influxv1.Client, change *crud.Change[policyModel]) error {
	plan := change.Plan
	if crud.Comparing(ctx) || !attrs.Known(plan.Database, plan.Name) {
		return nil
	}
	policy := policyKey{plan.Database.ValueString(), plan.Name.ValueString()}
	limit, before := attrs.DurationOf(plan.PastWriteLimit), attrs.DurationOf(change.Prior.PastWriteLimit)
	shortens := limit > 0 && (change.Replacing() || duration.Shortens(before, limit))
	crud.Note(ctx, pastLimit{policy, limit})
	if !shortens || !change.ServerIsUp(ctx) {
		return nil
	}
	queries, err := c.ContinuousQueries(ctx)
	// The same run may yet make the credentials for a new policy.
	if err != nil && !change.Creating {
		return fmt.Errorf("finding what writes into the policy: %w", err)
	}
	writers := writersAmong(queries)
	for _, name := range slices.Sorted(maps.Keys(writers)) {
		if w := writers[name]; w.target == policy && !w.fits(limit) {
			return report.Refuse(WriteLimitTooShort, "past_write_limit",
				"is %s, but %s writes results that are %s old, which the server would drop: use at least %q or leave "+
					"it out, or first change or remove what writes them, in a run of its own",
				duration.Format(limit), name, duration.Format(w.reach), duration.Format(w.needs()))
		}
	}
	return nil
}

// writersAmong has each writer under the words that name it.
func writersAmong(queries []influxv1.ContinuousQuery) map[string]pastWriter {
	writers := map[string]pastWriter{}
	_, byKey := byDownsampling(queries)
	for key, own := range byKey {
		if d, recorded := definitionIn(own); recorded {
			writers[fmt.Sprintf("the downsampling %q of %q", key[1], key[0])] = writerOfDownsampling(key[0], d)
		}
	}
	parts := partsOfDownsamplings(queries)
	for _, q := range queries {
		source, err := influxv1.ParseSelect(q.Query)
		if err == nil && !parts[[2]string{q.Database, q.Name}] {
			writers[fmt.Sprintf("the continuous query %q of %q", q.Name, q.Database)] = writerOfQuery(q, source)
		}
	}
	return writers
}

// plannedLimit is the limit that a policy has once this run is over, as far as the run has shown.
func plannedLimit(ctx context.Context, policy policyKey) (planned pastLimit, found bool) {
	for _, noted := range crud.Notes[pastLimit](ctx) {
		if noted.policy == policy {
			planned, found = noted, true
		}
	}
	return planned, found
}

// limitOf is zero for a policy that cannot be read, which the run may yet make. An empty name is the default policy.
func limitOf(ctx context.Context, c *influxv1.Client, policy policyKey) time.Duration {
	if planned, found := plannedLimit(ctx, policy); found {
		return planned.limit
	}
	policies, _ := c.Policies(ctx, policy[0])
	for _, p := range policies {
		if p.Name != policy[1] && (policy[1] != "" || !p.Default) {
			continue
		}
		if planned, found := plannedLimit(ctx, policyKey{policy[0], p.Name}); found {
			return planned.limit
		}
		return p.PastWriteLimit.Duration
	}
	return 0
}

// refuseLimit blames the attribute that names the writer's target.
func (w pastWriter) refuseLimit(attribute string, limit time.Duration) error {
	if w.fits(limit) {
		return nil
	}
	return report.Refuse(WriteLimitTooShort, attribute,
		"names a policy whose `past_write_limit` is %s, but results are %s old when they are last written, "+
			"so the server would drop them: raise that limit to at least %q, or remove it",
		duration.Format(limit), duration.Format(w.reach), duration.Format(w.needs()))
}

// planDownsamplingReach asks the server only about a downsampling that is new, or is to reach further back.
func planDownsamplingReach(ctx context.Context, c *influxv1.Client, change *crud.Change[downsamplingModel]) error {
	plan, prior := change.Plan, change.Prior
	if crud.Comparing(ctx) || !attrs.Known(plan.Database, plan.TargetPolicy, plan.Every, plan.Lateness, plan.Backfill) {
		return nil
	}
	d := downsampling.Definition{Target: plan.TargetPolicy.ValueString()}
	d.Every, d.Lateness = attrs.DurationOf(plan.Every), attrs.DurationOf(plan.Lateness)
	writer := writerOfDownsampling(plan.Database.ValueString(), d)
	fresh := change.Creating || change.Replacing()
	backfills := plan.BackfillSpan() > 0 && (fresh || plan.BackfillSpan() > prior.BackfillSpan())
	retimes := !plan.Every.Equal(prior.Every) || !plan.Lateness.Equal(prior.Lateness)
	if !fresh && !backfills && !retimes {
		return nil
	}
	planned, found := plannedLimit(ctx, writer.target)
	limit := planned.limit
	// A review may meet the policy's own change later.
	if !found && !change.Reviewing() && change.ServerIsUp(ctx) {
		limit = limitOf(ctx, c, writer.target)
	}
	if err := writer.refuseLimit("target_policy", limit); err != nil {
		return err
	}
	if backfills && limit > 0 && plan.BackfillSpan() > limit-writer.every {
		return report.Refuse(WriteLimitTooShort, "backfill",
			"reaches beyond the `past_write_limit` of `target_policy`, which is %s, so the server would drop "+
				"the older results: set that limit only after the backfill, or shorten this to %q",
			duration.Format(limit), duration.Format(limit-writer.every))
	}
	return nil
}

// refuseQueryReach is for a continuous query that is about to be made.
func refuseQueryReach(
	ctx context.Context, c *influxv1.Client, change *crud.Change[continuousQueryModel], source influxv1.Select,
) error {
	m := change.Plan
	if crud.Comparing(ctx) || change.Reviewing() || !attrs.Known(m.Database) || !change.ServerIsUp(ctx) {
		return nil
	}
	writer := writerOfQuery(influxv1.ContinuousQuery{
		Database:      m.Database.ValueString(),
		ResampleEvery: attrs.DurationOf(m.ResampleEvery),
		ResampleFor:   attrs.DurationOf(m.ResampleFor),
	}, source)
	return writer.refuseLimit("query", limitOf(ctx, c, writer.target))
}

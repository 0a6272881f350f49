package alerting

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// A rule sees a change of level only if the status before it lies in the span that the rule reads. The server makes
// that span twice the rule's interval if that is written in seconds, and otherwise longer by just one of its unit.

// rhythm is an active check, or an active rule that looks for changes of level.
type rhythm struct {
	orgID, name, every string
	tags               map[string]string
	// edited tells that this run changes when it runs or what it matches.
	edited bool
}

type (
	checkRhythm struct{ rhythm }
	ruleRhythm  struct{ rhythm }
)

func rhythmOf(plan, prior monitorModel) (r rhythm, runs bool) {
	r = rhythm{
		orgID: plan.OrgID.ValueString(),
		name:  plan.Name.ValueString(),
		every: fluxDuration(plan.Every),
		tags:  attrs.Entries(plan.Tags),
	}
	r.edited = !plan.Every.Equal(prior.Every) || !plan.Tags.Equal(prior.Tags) || !plan.Status.Equal(prior.Status)
	return r, attrs.Known(plan.Every, plan.Tags, plan.Name) && plan.Status.ValueString() == "active"
}

// overlap is how much further than its interval the rule looks back.
func (r ruleRhythm) overlap() time.Duration {
	span := r.every
	if !strings.HasSuffix(span, "s") {
		span = "1" + strings.TrimLeft(span, "0123456789")
	}
	overlap, _ := duration.Parse(span) // It comes from fluxDuration.
	return overlap
}

// mayMatch takes a tag that none of the checks sets for one of the points, which any check may pass on.
func (r ruleRhythm) mayMatch(check checkRhythm, all []checkRhythm) bool {
	for key, wanted := range r.tags {
		setByChecks := slices.ContainsFunc(all, func(other checkRhythm) bool { return other.tags[key] != "" })
		if key == "_check_name" && wanted != check.name || setByChecks && wanted != check.tags[key] {
			return false
		}
	}
	// An organization that is not known yet is empty.
	return r.orgID == check.orgID
}

// warnOfMissedChanges names the slowest of the candidates that the rule cannot follow.
func (r ruleRhythm) warnOfMissedChanges(ctx context.Context, candidates, all []checkRhythm) {
	name, slowest := "", r.overlap()
	for _, check := range candidates {
		if every, _ := duration.Parse(check.every); every > slowest && (r.edited || check.edited) && r.mayMatch(check, all) {
			name, slowest = check.name, every
		}
	}
	if name != "" {
		own, _ := duration.Parse(r.every)
		report.Warn(
			ctx,
			"rule-misses-changes",
			"A rule can miss a change of level",
			"With `every` %s, the rule %q looks back only %s, which does not always reach the previous status of the check "+
				"%q, as that runs every %s. "+
				"Set the rule's `every` to \"%ds\": written in seconds, it makes the rule look back twice as long.",
			r.every,
			r.name,
			duration.Format(own+r.overlap()),
			name,
			duration.Format(slowest),
			max(own, slowest)/time.Second,
		)
	}
}

// planCheckRhythm and planRuleRhythm compare what the program declares, in whichever order the engine plans it.
func planCheckRhythm(ctx context.Context, change *crud.Change[checkModel]) {
	own, runs := rhythmOf(change.Plan.monitorModel, change.Prior.monitorModel)
	if !runs {
		return
	}
	crud.Note(ctx, checkRhythm{own})
	checks := crud.Notes[checkRhythm](ctx)
	for _, rule := range crud.Notes[ruleRhythm](ctx) {
		rule.warnOfMissedChanges(ctx, []checkRhythm{{own}}, checks)
	}
}

func planRuleRhythm(ctx context.Context, c *influxv2.Client, change *crud.Change[ruleModel]) {
	own, runs := rhythmOf(change.Plan.monitorModel, change.Prior.monitorModel)
	own.edited = own.edited || !change.Plan.StatusRules.Equal(change.Prior.StatusRules)
	if !runs ||
		!slices.ContainsFunc(attrs.Structs[statusRuleModel](change.Plan.StatusRules), func(s statusRuleModel) bool {
			return !s.PreviousLevel.IsNull()
		}) {
		return
	}
	rule := ruleRhythm{own}
	crud.Note(ctx, rule)
	checks := crud.Notes[checkRhythm](ctx)
	if own.edited && change.Connected && own.orgID != "" {
		checks = withStoredChecks(ctx, c, own.orgID, checks)
	}
	rule.warnOfMissedChanges(ctx, checks, checks)
}

func withStoredChecks(ctx context.Context, c *influxv2.Client, orgID string, planned []checkRhythm) []checkRhythm {
	if _, up := c.ServerIfUp(ctx); !up {
		return planned
	}
	stored, _ := c.Checks().ListByOrg(ctx, orgID) // A warning is not worth a failure.
	all := slices.Clone(planned)
	for _, found := range stored {
		if found.Status == "active" && !slices.ContainsFunc(planned, func(p checkRhythm) bool {
			return p.orgID == orgID && p.name == found.Name
		}) {
			all = append(all, checkRhythm{rhythm{orgID: orgID, name: found.Name, every: found.Every, tags: tagMap(found.Tags)}})
		}
	}
	return all
}

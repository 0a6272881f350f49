package alerting

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// rhythm is when an active check or rule runs, and by which tags the two find each other.
type rhythm struct {
	// id is empty for an object that is yet to be made, and so is orgID for such an organization.
	id, orgID, name string
	every, offset   time.Duration
	tags            map[string]string
	// planned marks one of this run's program. edited tells that the run changes when it runs or what it matches.
	planned, edited bool
}

type checkRhythm struct{ rhythm }

type ruleRhythm struct {
	rhythm
	comparesLevels bool
}

func storedRhythm(id string, monitor influxv2.Monitor, tags []influxv2.Tag) rhythm {
	// A schedule in months, or none, counts as zero and troubles nobody.
	every, _ := duration.Parse(monitor.Every)
	offset, _ := duration.Parse(monitor.Offset)
	return rhythm{id: id, orgID: monitor.OrgID, name: monitor.Name, every: every, offset: offset, tags: tagMap(tags)}
}

func rhythmOfRule(id string, body influxv2.NotificationRuleBody) ruleRhythm {
	return ruleRhythm{storedRhythm(id, body.Monitor, body.TagRules), body.ComparesLevels()}
}

func rhythmsOfChecks(checks []influxv2.Check) (active []checkRhythm) {
	for _, check := range checks {
		if check.Status == "active" {
			active = append(active, checkRhythm{storedRhythm(check.ID, check.Monitor, check.Tags)})
		}
	}
	return active
}

func (m monitorModel) retimes(prior monitorModel) bool {
	return !m.Every.Equal(prior.Every) || !m.Offset.Equal(prior.Offset) ||
		!m.Tags.Equal(prior.Tags) || !m.Status.Equal(prior.Status)
}

func plannedRhythm(plan, prior monitorModel) (r rhythm, runs bool) {
	r = storedRhythm(plan.ID.ValueString(), plan.monitor(""), plan.tags(""))
	r.planned, r.edited = true, plan.retimes(prior)
	return r, attrs.Known(plan.Every, plan.Offset, plan.Tags, plan.Name) && plan.isActive()
}

// tag is empty if the check does not set it. Its points may have it all the same.
func (c checkRhythm) tag(key string) string {
	switch key {
	case "_check_name":
		return c.name
	case "_check_id":
		return c.id
	}
	return c.tags[key]
}

// matches tells that the rule's tags select all of the check's statuses.
func (r ruleRhythm) matches(check checkRhythm) bool {
	for key, wanted := range r.tags {
		if check.tag(key) != wanted {
			return false
		}
	}
	return r.orgID == check.orgID
}

// candidates are the checks whose statuses the rule may select. A tag that none of them sets is taken for one of the
// points, which any check may pass on.
func (r ruleRhythm) candidates(all []checkRhythm) []checkRhythm {
	all = slices.DeleteFunc(slices.Clone(all), func(check checkRhythm) bool { return check.orgID != r.orgID })
	selecting := ruleRhythm{rhythm: rhythm{orgID: r.orgID, tags: map[string]string{}}}
	for key, wanted := range r.tags {
		if slices.ContainsFunc(all, func(check checkRhythm) bool { return check.tag(key) != "" }) {
			selecting.tags[key] = wanted
		}
	}
	return slices.DeleteFunc(all, func(check checkRhythm) bool { return !selecting.matches(check) })
}

// clashWith says why the rule cannot follow the check, however far it looks back. It is empty if the rule can.
func (r ruleRhythm) clashWith(check checkRhythm) (attribute, why string) {
	if r.every == 0 || check.every == 0 {
		return "", ""
	}
	// A status has the time of its run, and is written an offset later. Only the rule's next run sends it. Both run at
	// whole multiples of their intervals, so that run can come as soon as the intervals' common divisor.
	divisor := new(big.Int).GCD(nil, nil, big.NewInt(int64(r.every)), big.NewInt(int64(check.every)))
	soonest := time.Duration(divisor.Int64()) + r.offset
	switch {
	case check.offset >= soonest:
		return "offset", fmt.Sprintf(
			"the check %q writes each status %s after its time, but the rule %q can look for it after only %s, "+
				"and never again: give the check an `offset` under %[4]s, or give the rule the check's `every`",
			check.name, duration.Format(check.offset), r.name, duration.Format(soonest))
	case r.comparesLevels && check.every > max(r.every, influxv2.LongestOverlap):
		return "every", fmt.Sprintf(
			"the check %q runs every %s, but the rule %q finds the level before a change only for %s: "+
				"run the check more often, or remove the rule's `previous_level`",
			check.name, duration.Format(check.every), r.name, duration.Format(influxv2.LongestOverlap))
	}
	return "", ""
}

// judge refuses a clash that is certain. It only warns where the points or a new organization decide whether the two
// meet, or where one is known from the server alone, since the run may yet change that one.
func (r ruleRhythm) judge(ctx context.Context, check checkRhythm) error {
	attribute, why := r.clashWith(check)
	switch {
	case why == "" || !r.edited && !check.edited:
	case r.planned && check.planned && r.orgID != "" && r.matches(check):
		return errLosesAlerts(attribute, why)
	default:
		report.Warn(ctx, RuleMissesChanges, "A rule can miss alerts", "If the rule's `tags` select the check's "+
			"statuses, alerts are lost, as %s.", why)
	}
	return nil
}

func errLosesAlerts(attribute, why string) error {
	return report.Refuse(RuleMissesChanges, attribute, "would lose alerts, as %s", why)
}

// planCheckRhythm and planRuleRhythm compare what the program declares, in whichever order the engine plans it.
func planCheckRhythm(ctx context.Context, c *influxv2.Client, change *crud.Change[checkModel]) error {
	own, runs := plannedRhythm(change.Plan.monitorModel, change.Prior.monitorModel)
	if !runs || crud.Comparing(ctx) {
		return nil
	}
	check := checkRhythm{own}
	crud.Note(ctx, check)
	if own.offset == 0 && own.every <= influxv2.LongestOverlap {
		return nil
	}
	all, checks := crud.Notes[ruleRhythm](ctx), crud.Notes[checkRhythm](ctx)
	if own.edited && own.orgID != "" && change.ServerIsUp(ctx) {
		stored, _ := c.NotificationRules().ListByOrg(ctx, own.orgID) // A warning is not worth a failure.
		for _, rule := range stored {
			if rule.Status == "active" && !slices.ContainsFunc(all, func(r ruleRhythm) bool { return r.id == rule.ID }) {
				all = append(all, rhythmOfRule(rule.ID, rule.NotificationRuleBody))
			}
		}
	}
	for _, rule := range all {
		_, clash := rule.clashWith(check)
		if clash == "" || !slices.ContainsFunc(rule.candidates(checks), check.is) {
			continue
		}
		if err := rule.judge(ctx, check); err != nil {
			return err
		}
	}
	return nil
}

// is goes by the name too, which no two checks of an organization share.
func (c checkRhythm) is(other checkRhythm) bool {
	return c.id != "" && c.id == other.id || c.orgID == other.orgID && c.name == other.name
}

func planRuleRhythm(ctx context.Context, c *influxv2.Client, change *crud.Change[ruleModel]) error {
	own, runs := plannedRhythm(change.Plan.monitorModel, change.Prior.monitorModel)
	if !runs || crud.Comparing(ctx) {
		return nil
	}
	own.edited = own.edited || !change.Plan.StatusRules.Equal(change.Prior.StatusRules)
	rule := ruleRhythm{own, change.Plan.body("").ComparesLevels()}
	crud.Note(ctx, rule)
	checks := crud.Notes[checkRhythm](ctx)
	if rule.comparesLevels && own.edited && own.orgID != "" && change.ServerIsUp(ctx) {
		stored, _ := c.RecentChecks(ctx, own.orgID) // A warning is not worth a failure.
		planned := checks
		for _, check := range rhythmsOfChecks(stored) {
			if !slices.ContainsFunc(planned, check.is) {
				checks = append(checks, check)
			}
		}
	}
	for _, check := range rule.candidates(checks) {
		if err := rule.judge(ctx, check); err != nil {
			return err
		}
	}
	return nil
}

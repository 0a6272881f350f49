package alerting

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
)

// A rule that compares levels must look back to the previous status of the slowest check that it selects. Whichever of
// the two is written last sees to that, and a refresh finds what has slipped through.

// slowest is the check for which the rule must look furthest back. Without one it is the zero value.
func (r ruleRhythm) slowest(all []checkRhythm) (slowest checkRhythm) {
	for _, check := range r.candidates(all) {
		if check.every > slowest.every {
			slowest = check
		}
	}
	return slowest
}

// overlap is what a rule needs to reach the check's previous status.
func (c checkRhythm) overlap() time.Duration { return min(c.every, influxv2.LongestOverlap) }

// unlessForbidden lets credentials for only checks, or only rules, do their work.
func unlessForbidden(err error) error {
	if _, forbidden := influx.HasStatus(err, http.StatusUnauthorized, http.StatusForbidden); forbidden {
		return nil
	}
	return err
}

// lookingBack spells a rule's interval for the checks that there are. The caller holds the lock on the rules.
func lookingBack(
	ctx context.Context, c *influxv2.Client, body influxv2.NotificationRuleBody,
) (influxv2.NotificationRuleBody, error) {
	if !body.ComparesLevels() {
		return body, nil
	}
	checks, err := c.Checks().ListByOrg(ctx, body.OrgID)
	if unlessForbidden(err) != nil {
		return body, fmt.Errorf("finding how far back the rule must look: %w", err)
	}
	rule := rhythmOfRule("", body)
	body.Every = influxv2.EveryWithOverlap(rule.every, rule.slowest(rhythmsOfChecks(checks)).overlap())
	return body, nil
}

// shortfalls are the drifts of a rule that does not look far enough back.
func shortfalls(ctx context.Context, c *influxv2.Client, rule influxv2.NotificationRule) ([]string, error) {
	own := rhythmOfRule(rule.ID, rule.NotificationRuleBody)
	if !own.comparesLevels || own.every == 0 || rule.Status != "active" {
		return nil, nil
	}
	checks, err := c.RecentChecks(ctx, rule.OrgID)
	if unlessForbidden(err) != nil {
		// Without its cause, nothing takes a 404 to be about the rule.
		return nil, fmt.Errorf("finding how far back the rule must look: %s", err.Error())
	}
	slowest := own.slowest(rhythmsOfChecks(checks))
	if slowest.overlap() <= rule.Overlap() {
		return nil, nil
	}
	return []string{"it does not look back to the previous status of the check " + slowest.id}, nil
}

// widenRules follows the write of an active check. It only warns, as the check itself is whole.
func widenRules(ctx context.Context, c *influxv2.Client, written influxv2.Check) {
	if written.Status != "active" {
		return
	}
	defer c.LockRules(written.OrgID)()
	check := checkRhythm{storedRhythm(written.ID, written.Monitor, written.Tags)}
	short, err := tooShortFor(ctx, c, check)
	if unlessForbidden(err) != nil {
		report.Warn(ctx, RuleMissesChanges, "The notification rules could not be read",
			"A rule may miss changes of level in the check %q, if it does not look back to the previous status: %s. "+
				"Refresh and apply, which fixes any such rule in the program.",
			check.name, err)
	}
	for _, rule := range short {
		// A rule that something else has made is not ours to rewrite.
		remedy := fmt.Sprintf("If it is an `influxdb_notification_rule`, refresh and apply. "+
			"Otherwise set its interval to %q, which runs as often",
			influxv2.EveryWithOverlap(rhythmOfRule("", rule.NotificationRuleBody).every, check.overlap()))
		if rule.HasOwnSpelling() {
			err := c.WidenRule(ctx, rule, check.overlap())
			if err == nil {
				continue
			}
			remedy = fmt.Sprintf("Changing the rule failed (%s), so refresh and apply the program that manages it", err)
		}
		report.Warn(ctx, RuleMissesChanges, "A rule can miss a change of level",
			"The rule %q does not look back to the previous status of the check %q, which runs every %s. %s.",
			rule.Name, check.name, duration.Format(check.every), remedy)
	}
}

func tooShortFor(ctx context.Context, c *influxv2.Client, check checkRhythm) ([]influxv2.NotificationRule, error) {
	all, err := c.NotificationRules().ListByOrg(ctx, check.orgID)
	short := slices.DeleteFunc(all, func(rule influxv2.NotificationRule) bool {
		return !rule.ComparesLevels() || rule.Overlap() >= check.overlap()
	})
	if err != nil || len(short) == 0 {
		return nil, err
	}
	checks, err := c.Checks().ListByOrg(ctx, check.orgID)
	active := rhythmsOfChecks(checks)
	return slices.DeleteFunc(short, func(rule influxv2.NotificationRule) bool {
		return !slices.ContainsFunc(rhythmOfRule(rule.ID, rule.NotificationRuleBody).candidates(active), check.is)
	}), err
}

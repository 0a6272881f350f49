package influxv2

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// A rule sees a change of level only if the status before it lies in the span that the rule reads. The server makes
// that span of the rule's `every` as it is spelled: it doubles the first term if that counts seconds, and otherwise
// adds one of its unit (increaseDur in notification/rule/rule.go). So "60s" reads two minutes, and "0h60s", which runs
// as often, reads an hour and a minute. What a rule reads beyond its interval is its overlap.

// LongestOverlap is how long the server keeps statuses, unless someone has changed that.
const LongestOverlap = 7 * duration.Day

var (
	firstTerm = regexp.MustCompile(`^([0-9]+)([a-zµ]+)`)
	// ownSpelling has a term of zero, which no person and no template writes.
	ownSpelling = regexp.MustCompile(`^(0[mhdw][0-9]+s|[0-9]+s0ms)$`)
)

// EveryWithOverlap spells an interval so that its overlap is at least the given one, up to LongestOverlap, and is
// otherwise as short as can be.
func EveryWithOverlap(every, overlap time.Duration) string {
	seconds := strconv.FormatInt(int64(every/time.Second), 10) + "s"
	switch {
	case overlap <= every || every >= LongestOverlap:
		return seconds + "0ms"
	case overlap <= time.Minute:
		return "0m" + seconds
	case overlap <= time.Hour:
		return "0h" + seconds
	case overlap <= duration.Day:
		return "0d" + seconds
	}
	return "0w" + seconds
}

// HasOwnSpelling tells whether the rule's interval comes from EveryWithOverlap.
func (b NotificationRuleBody) HasOwnSpelling() bool { return ownSpelling.MatchString(b.Every) }

// Overlap is how much further than its interval the rule looks back.
func (b NotificationRuleBody) Overlap() time.Duration {
	term := firstTerm.FindStringSubmatch(b.Every)
	switch {
	case term == nil:
		return 0
	case term[2] == "mo" || term[2] == "y":
		return 28 * duration.Day
	case slices.Contains([]string{"s", "ms", "us", "ns"}, term[2]):
		doubled, _ := duration.Parse(term[0]) // The server has read it.
		return doubled
	}
	unit, _ := duration.Parse("1" + term[2])
	return unit
}

// ComparesLevels tells whether the rule looks for a change of level.
func (b NotificationRuleBody) ComparesLevels() bool {
	return slices.ContainsFunc(b.StatusRules, func(s StatusRule) bool { return s.PreviousLevel != "" })
}

// LockRules keeps this client's other writes to an organization's rules from coming between a read and a write.
func (c *Client) LockRules(orgID string) (unlock func()) { return c.lock("rules", orgID) }

// RecentChecks shares one listing of an organization's checks among the rules of a run.
func (c *Client) RecentChecks(ctx context.Context, orgID string) ([]Check, error) {
	ask := func(ctx context.Context) ([]Check, error) { return c.Checks().List(ctx, InOrg(orgID)) }
	return influx.Listing[Check]{Among: &c.listings, Name: "checks " + orgID, Ask: ask}.Lately(ctx)
}

// WidenRule gives a rule an overlap, and leaves its schedule as it is.
func (c *Client) WidenRule(ctx context.Context, rule NotificationRule, overlap time.Duration) error {
	every, err := duration.Parse(rule.Every)
	if err != nil {
		return fmt.Errorf("its `every` is not a fixed duration: %w", err)
	}
	rule.Every = EveryWithOverlap(every, overlap)
	_, err = c.NotificationRules().Put(ctx, rule.ID, rule.NotificationRuleBody)
	return err
}

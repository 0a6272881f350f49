package v1

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv1"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// planDefault is for a policy that the program makes its database's default.
func planDefault(ctx context.Context, c *influxv1.Client, change *crud.Change[policyModel]) error {
	if !change.Config.Default.ValueBool() || !attrs.Known(change.Plan.Database, change.Plan.Name) {
		return nil
	}
	database, name := change.Plan.Database.ValueString(), change.Plan.Name.ValueString()
	if rival := crud.Reserve(ctx, rules.Object{Kind: "default policy", ID: database}, name); rival != "" {
		return report.Refuse(rules.ResourcesConflict, "default",
			"is true for the policy %q of %q too, so each run would move the default: leave it out on one of "+
				"them", rival, database)
	}
	if (change.Replacing() || !change.Prior.Default.ValueBool()) && change.Connected && c.IsUp(ctx) {
		warnOfMovedDefault(ctx, c, database, name)
	}
	return nil
}

// warnOfMovedDefault says what it can find out, since the same run may make the database or the credentials.
func warnOfMovedDefault(ctx context.Context, c *influxv1.Client, database, name string) {
	policies, _ := c.Policies(ctx, database)
	at := slices.IndexFunc(policies, func(p influxv1.Policy) bool { return p.Default && p.Name != name })
	if at < 0 {
		return
	}
	old, relying := policies[at].Name, []string{}
	if holds, err := c.PolicyHoldsPoints(ctx, database, old); holds || err != nil {
		relying = append(relying, "Its points stay, but only queries that name that policy will find them.")
	}
	if queries := queriesUsing(ctx, c, database, old); queries != "" {
		relying = append(
			relying,
			fmt.Sprintf("The continuous queries %s go on using it: create them again to have them use the new "+
				"default.", queries),
		)
	}
	subscriptions, _ := c.Subscriptions(ctx)
	for _, s := range subscriptions {
		if s.Database == database && s.Policy == old {
			relying = append(relying, fmt.Sprintf("Its subscription %q no longer gets the writes that name no policy.", s.Name))
		}
	}
	if len(relying) > 0 {
		report.Warn(
			ctx,
			"default-policy-moves",
			"The default policy moves",
			"In %q, writes and queries that name no policy will use %q in place of %q. %s",
			database,
			name,
			old,
			strings.Join(relying, " "),
		)
	}
}

// queriesUsing names them for a warning, and is empty if there are none or the server does not tell.
func queriesUsing(ctx context.Context, c *influxv1.Client, database, policy string) string {
	queries, _ := c.QueriesUsing(ctx, database, policy)
	var names []string
	for _, q := range queries {
		names = append(names, fmt.Sprintf("%q on %q", q.Name, q.Database))
	}
	return strings.Join(names, ", ")
}

var errStillDefault = report.Refuse(rules.StillInUse, "default",
	"is false, but this policy stays the database's default until another policy takes that role: set `default` to "+
		"true on another policy, and leave it out here")

// awaitOtherDefault gives the policy that takes over in the same run time to do so, as the engine knows no order for
// the two.
func awaitOtherDefault(ctx context.Context, c *influxv1.Client, database, name string) error {
	const patience, pause = 10 * time.Second, 250 * time.Millisecond
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		p, err := c.Policy(ctx, database, name, influxv1.Current)
		if err != nil || !p.Default {
			return err
		}
		if err := influx.Sleep(ctx, pause); err != nil {
			return err
		}
	}
	return errStillDefault
}

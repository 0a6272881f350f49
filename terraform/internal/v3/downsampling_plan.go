package v3

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
)

// planDownsampling has what is particular to InfluxDB 3.
func planDownsampling(ctx context.Context, c client, change *crud.Change[downsamplingModel]) error {
	plan, isNew := change.Plan, change.Creating || change.Replacing()
	if !isNew && (plan.Node.IsNull() || plan.Node.Equal(change.Prior.Node)) {
		return nil
	}
	nodes := nodesIfUp(ctx, c, change)
	if err := checkPins(nodes, "node", []string{plan.Node.ValueString()}, true); err != nil || !isNew {
		return err
	}
	use := engineUse{by: plan.Name.ValueString(), uploads: true, trigger: "schedule"}
	if err := checkEngine(ctx, nodes, use); err != nil {
		return err
	}
	server, up := serverIfUp(ctx, c, change)
	if !up || isEnterprise(server) || !attrs.Known(plan.TargetDatabase, plan.Every) {
		return nil
	}
	// A target that the run is yet to make says it in its own plan.
	if target, err := c.Database(ctx, plan.TargetDatabase.ValueString()); err == nil {
		kept := keptHistory{target.Name, target.Retention(), attrs.DurationOf(plan.Every)}
		warnOfShortHistory(ctx, c, "downsampling "+plan.Name.ValueString(), kept)
	}
	return nil
}

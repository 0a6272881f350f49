package storage

import (
	"context"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

func planDBRP(ctx context.Context, c *influxv2.Client, change *crud.Change[dbrpModel]) error {
	prior, plan := change.Prior, change.Plan
	isNew := change.Creating || change.Replacing()
	switch {
	case !change.Connected || !attrs.Known(plan.OrgID, plan.Database):
		return nil
	case !isNew && change.Config.declinesDefault() && prior.Default.ValueBool():
		return planGivingUpDefault(ctx, c, change)
	case isNew || !plan.RetentionPolicy.Equal(prior.RetentionPolicy) || change.Config.Default.ValueBool() && !prior.Default.ValueBool():
		if _, up := c.ServerIfUp(ctx); up {
			mappings, _ := c.DBRPsOf(
				ctx,
				plan.OrgID.ValueString(),
				plan.Database.ValueString(),
			) // A warning is not worth a failure.
			warnOfDisplaced(ctx, c, change, mappings)
		}
	}
	return nil
}

// planGivingUpDefault plans no change that the server would ignore, since it would come back in every preview.
func planGivingUpDefault(ctx context.Context, c *influxv2.Client, change *crud.Change[dbrpModel]) error {
	prior := change.Prior
	mappings, err := c.DBRPsOf(ctx, prior.OrgID.ValueString(), prior.Database.ValueString())
	if err != nil {
		return err
	}
	switch heir := slices.IndexFunc(mappings, func(d influxv2.DBRP) bool {
		return !d.Virtual && d.ID != prior.ID.ValueString()
	}); {
	case heir < 0:
		change.Plan.Default = prior.Default
		warnOnlyMapping(ctx, prior.Database.ValueString())
	case mappings[heir].BucketID != prior.BucketID.ValueString():
		warnOfHeir(ctx, c, prior, mappings[heir])
	}
	return nil
}

// warnOfDisplaced names each mapping to another bucket whose clients the planned one takes over.
func warnOfDisplaced(
	ctx context.Context, c *influxv2.Client, change *crud.Change[dbrpModel], mappings []influxv2.DBRP,
) {
	plan := change.Plan
	takesDefault := change.Config.Default.ValueBool() || !slices.ContainsFunc(mappings, func(d influxv2.DBRP) bool {
		return !d.Virtual
	})
	for _, d := range mappings {
		samePolicy := d.RetentionPolicy == plan.RetentionPolicy.ValueString()
		switch {
		case d.BucketID == plan.BucketID.ValueString() || d.ID == change.Prior.ID.ValueString():
		case d.Virtual && samePolicy:
			report.Warn(ctx, "mapping-hides-bucket", "The mapping hides a bucket",
				"1.x clients that name the database %q and the retention policy %q reach %s, because of its name. "+
					"With this mapping their writes and queries go to the mapping's bucket instead, "+
					"as may those that name no policy. To leave them where they are, choose another `retention_policy`.",
				d.Database, d.RetentionPolicy, v2kind.DescribeBucket(ctx, c, d.BucketID))
		case d.Default && takesDefault:
			report.Warn(ctx, "default-mapping-moves", "The default mapping moves",
				"1.x writes and queries that name the database %q and no retention policy go to %s, "+
					"and will go to this mapping's bucket instead. To leave them where they are, set `default` only "+
					"on an `influxdb_dbrp` for their present bucket, with the `retention_policy` %q.",
				d.Database, v2kind.DescribeBucket(ctx, c, d.BucketID), d.RetentionPolicy)
		}
	}
}

// warnOfSuccessor follows the deletion of a default mapping, after which the server picks another.
func warnOfSuccessor(ctx context.Context, c *influxv2.Client, deleted dbrpModel) {
	mappings, _ := c.DBRPsOf(
		ctx,
		deleted.OrgID.ValueString(),
		deleted.Database.ValueString(),
	) // A warning is not worth a failure.
	for _, d := range mappings {
		if d.Default && d.BucketID != deleted.BucketID.ValueString() {
			warnOfHeir(ctx, c, deleted, d)
		}
	}
}

func warnOfHeir(ctx context.Context, c *influxv2.Client, former dbrpModel, heir influxv2.DBRP) {
	from := v2kind.DescribeBucket(ctx, c, former.BucketID.ValueString())
	to := v2kind.DescribeBucket(ctx, c, heir.BucketID)
	report.Warn(ctx, "default-mapping-moves", "The default mapping moves",
		"1.x writes and queries that name the database %q and no retention policy move from %s to %s, "+
			"which the policy %q maps to. To send them elsewhere, set `default` on another mapping.",
		heir.Database, from, to, heir.RetentionPolicy)
}

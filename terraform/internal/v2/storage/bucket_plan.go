package storage

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

func validateBucket(_ context.Context, config bucketModel) error {
	const longest = math.MaxInt64 / int64(time.Second)
	seconds := config.RetentionPeriod.ValueInt64()
	switch {
	case attrs.Given(config.Retention) && attrs.Given(config.RetentionPeriod):
		return report.Invalid("retention", "conflicts with `retention_period`: keep one of the two")
	case seconds != 0 && (seconds < 3600 || seconds > longest):
		return report.Invalid(
			"retention_period",
			"is %d, which the server rejects: use 0 to keep points forever, or 3600 to %d seconds",
			seconds,
			longest,
		)
	case strings.Contains(config.Name.ValueString(), `"`):
		return report.Invalid("name", "contains a double quote, which the server rejects: remove it")
	}
	return nil
}

func planBucket(ctx context.Context, _ *influxv2.Client, change *crud.Change[bucketModel]) error {
	if err := planSchemaType(change); err != nil {
		return err
	}
	if err := checkSystemBucket(change); err != nil {
		return err
	}
	config, prior, plan := change.Config, change.Prior, &change.Plan
	if change.Replacing() || !plan.Name.Equal(prior.Name) {
		v2kind.NoteComingBucket(ctx, plan.Name.ValueString())
	}
	switch {
	case config.Retention.IsUnknown() && config.RetentionPeriod.IsNull():
		plan.RetentionPeriod = types.Int64Unknown()
	case config.RetentionPeriod.IsNull():
		// With neither form this is forever. The Config of an existing bucket has its stored retention then.
		plan.RetentionPeriod = types.Int64Value(int64(attrs.DurationOf(config.Retention) / time.Second))
	}
	if err := planShardDuration(change); err != nil || change.Creating || change.Replacing() {
		return err
	}
	if plan.RetentionPeriod.Equal(prior.RetentionPeriod) {
		change.SameMeaning()
	}
	if attrs.Given(plan.Name) && !plan.Name.Equal(prior.Name) {
		v2kind.WarnOfBucketRename(ctx, prior.Name.ValueString(), plan.Name.ValueString())
	}
	return nil
}

// checkSystemBucket is not a validator, because an imported system bucket rightly has such a name and type.
func checkSystemBucket(change *crud.Change[bucketModel]) error {
	name, kind := change.Plan.Name, change.Config.Type
	isSystem := change.Prior.Type.ValueString() == "system" && !change.Replacing()
	switch {
	case isSystem && !name.Equal(change.Prior.Name):
		return report.Refuse(rules.CannotChange, "name",
			"cannot change, as %s is a system bucket: set it back", change.Prior.Name)
	case !isSystem && strings.HasPrefix(name.ValueString(), "_"):
		return report.Invalid(
			"name",
			"starts with _, which the server keeps for its own buckets: choose another name, or import the system bucket",
		)
	case attrs.Given(kind) && isSystem != (kind.ValueString() == "system"):
		return report.Invalid("type", "cannot be %s, as the server decides it: leave it out", kind)
	}
	return nil
}

// planShardDuration moves an unconfigured shard duration along with the retention. The server would keep the old one,
// and refuse a retention below it.
func planShardDuration(change *crud.Change[bucketModel]) error {
	plan := &change.Plan
	switch shard := attrs.DurationOf(change.Config.ShardDuration); {
	case !change.Config.ShardDuration.IsNull():
		if plan.retention() != duration.Forever && shard > plan.retention() {
			return report.Invalid(
				"shard_duration",
				"is longer than the retention of %s: shorten it, or leave it out",
				duration.Format(plan.retention()),
			)
		}
	case plan.RetentionPeriod.IsUnknown():
		plan.ShardDuration = types.StringUnknown()
	case change.Prior.ShardDuration.IsNull():
		// It stays unknown, since a bucket of Cloud will have none.
	case !plan.RetentionPeriod.Equal(change.Prior.RetentionPeriod):
		plan.ShardDuration = attrs.DurationValue(plan.ShardDuration, duration.DefaultShard(plan.retention()))
	}
	return nil
}

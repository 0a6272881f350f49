package storage

import (
	"context"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// planForEdition handles the two attributes that only one of Cloud and the open-source server has.
func planForEdition(ctx context.Context, c *influxv2.Client, change *crud.Change[bucketModel]) error {
	prior, wanted := change.Prior, change.Plan
	if change.Config.ShardDuration.IsNull() {
		wanted.ShardDuration = prior.ShardDuration
	}
	identify := c.Server
	if change.Creating {
		identify = func(ctx context.Context) (influx.Server, error) {
			server, _ := c.ServerIfUp(ctx) // The create checks again.
			return server, nil
		}
	}
	if change.Connected {
		if err := checkEdition(ctx, identify, prior, wanted); err != nil {
			return err
		}
	}
	explicit := func(m bucketModel) bool { return m.SchemaType.ValueString() == influxv2.ExplicitSchema }
	switch {
	case change.Creating || explicit(prior) == explicit(wanted) && !wanted.SchemaType.IsUnknown():
	case !wanted.SchemaType.IsUnknown() && wanted.Name.Equal(prior.Name) && !change.Replacing():
		// Pulumi would create the new bucket first, and find the name taken.
		return crud.Invalid("schema_type", "is fixed when a bucket is created: set it back, or change `name` too to have the bucket replaced")
	default:
		change.Replace("schema_type")
	}
	return nil
}

// checkEdition refuses a new value that the server would ignore. It asks the server only if there is one.
func checkEdition(ctx context.Context, identify func(context.Context) (influx.Server, error), prior, wanted bucketModel) error {
	setsSchema := attrs.Given(wanted.SchemaType) && !wanted.SchemaType.Equal(prior.SchemaType)
	setsShard := attrs.Given(wanted.ShardDuration) && !wanted.ShardDuration.Equal(prior.ShardDuration)
	if !setsSchema && !setsShard {
		return nil
	}
	server, err := identify(ctx)
	switch {
	case setsSchema && server.Major != 0 && !server.IsCloud():
		return crud.Invalid("schema_type", "exists only on InfluxDB Cloud, but `url` names %s, which would ignore it: leave it out", server)
	case setsShard && server.IsCloud():
		return crud.Invalid("shard_duration", "has no effect on InfluxDB Cloud: leave it out")
	}
	return err
}

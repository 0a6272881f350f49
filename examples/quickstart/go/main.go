// Command quickstart creates an organization, a bucket and a token that may write to it.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	"github.com/seriesops/pulumi-influxdb/sdk/v2/go/influxdb"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		org, err := influxdb.NewOrganization(ctx, "IoT", &influxdb.OrganizationArgs{
			Name:        pulumi.String("IoT"),
			Description: pulumi.String("IoT organization"),
		})
		if err != nil {
			return err
		}
		signals, err := influxdb.NewBucket(ctx, "signals", &influxdb.BucketArgs{
			OrgId:     org.ID(),
			Name:      pulumi.String("signals"),
			Retention: pulumi.String("7d"),
		})
		if err != nil {
			return err
		}
		sensors, err := influxdb.NewAuthorization(ctx, "sensors", &influxdb.AuthorizationArgs{
			OrgId:          org.ID(),
			WriteBucketIds: pulumi.StringArray{signals.ID()},
		})
		if err != nil {
			return err
		}
		ctx.Export("orgId", org.ID())
		ctx.Export("bucketId", signals.ID())
		ctx.Export("token", sensors.Token)
		return nil
	})
}

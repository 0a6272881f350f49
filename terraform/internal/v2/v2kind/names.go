package v2kind

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
)

// DescribeUser names a user in a message. It asks the server, so call it only when there is a message to give.
func DescribeUser(ctx context.Context, c *influxv2.Client, id string) string {
	user, _ := c.Users().Get(ctx, id) // The ID alone will do.
	return describe("user", user.Name, id)
}

// DescribeBucket is DescribeUser for a bucket.
func DescribeBucket(ctx context.Context, c *influxv2.Client, id string) string {
	bucket, _ := c.Bucket(ctx, id) // The ID alone will do.
	return describe("bucket", bucket.Name, id)
}

func describe(what, name, id string) string {
	if name == "" {
		return fmt.Sprintf("the %s with the ID %s", what, id)
	}
	return fmt.Sprintf("the %s %q (ID %s)", what, name, id)
}

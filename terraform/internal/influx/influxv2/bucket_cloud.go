package influxv2

import (
	"context"
	"net/http"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// ExplicitSchema is the SchemaType of a bucket that accepts only points which fit its measurement schemas.
const ExplicitSchema = "explicit"

// onCloud needs no ping, as only Cloud reports a schema type.
func (b Bucket) onCloud() bool { return b.SchemaType != "" }

// patchBucket answers Cloud's refusal of a PATCH without rules by repeating the rules that the bucket has now. Those in
// state may be stale, and shorter.
func (c *Client) patchBucket(ctx context.Context, id string, body BucketBody) (Bucket, error) {
	patched, err := c.buckets().Patch(ctx, id, body)
	if _, refused := influx.HasStatus(err, http.StatusForbidden); !refused || body.RetentionRules != nil {
		return patched, err
	}
	if current, readErr := c.Bucket(ctx, id); readErr == nil && current.onCloud() {
		body.RetentionRules = Expire(current.Retention(), 0)
		return c.buckets().Patch(ctx, id, body)
	}
	return patched, err
}

package influxv2

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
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

// awaitBucketDeletion waits for Cloud, which only queues a deletion, so that the name is free for what comes next.
func (c *Client) awaitBucketDeletion(ctx context.Context, id string) error {
	const patience, longestWait = 5 * time.Minute, 5 * time.Second
	deadline := time.Now().Add(patience)
	for wait := 100 * time.Millisecond; time.Now().Before(deadline); wait = min(2*wait, longestWait) {
		_, err := c.Bucket(ctx, id)
		if errors.Is(err, influx.ErrNotFound) {
			return nil
		}
		if err == nil {
			err = influx.Sleep(ctx, wait)
		}
		if err != nil {
			return err
		}
	}
	return fmt.Errorf("the server queued the deletion, but the bucket is still there after %s: try again later", duration.Format(patience))
}

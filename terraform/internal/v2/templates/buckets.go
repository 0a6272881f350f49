package templates

import (
	"context"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/attrs"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/duration"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/v2/v2kind"
)

// storesAmong lists the buckets among a stack's objects, and the queues that the server deletes with them.
func storesAmong(ctx context.Context, c *influxv2.Client, objects []influxv2.StackObject) ([]rules.Store, error) {
	buckets, err := c.BucketsLostWith(ctx, objects)
	if err != nil || len(buckets) == 0 {
		return nil, err
	}
	stores := v2kind.BucketStores(c, "the template stack", buckets)
	replications, err := c.ReplicationsOf(ctx, buckets[0].OrgID)
	for _, r := range replications {
		if slices.ContainsFunc(buckets, func(bucket influxv2.Bucket) bool { return bucket.ID == r.LocalBucketID }) {
			stores = append(stores, v2kind.QueueStore(c, fmt.Sprintf("the queue of the replication %q", r.Name), r.ID))
		}
	}
	return stores, err
}

// shortenings lists the stack's buckets that will keep less. State knows a bucket's retention only as what the last
// template gave it, unless a refresh has found the bucket changed.
func (r *rehearsal) shortenings(c *influxv2.Client, prior stackModel) ([]rules.RetentionChange, error) {
	var shortened []rules.RetentionChange
	for _, change := range r.Changes {
		if change.Kind != influxv2.BucketKind || change.Removes() || change.Old == nil ||
			!duration.Shortens(change.Old.Retention(), change.New.Retention()) {
			continue
		}
		retention := rules.RetentionChange{
			Name:   change.Old.Name,
			Stored: change.Old.Retention(),
			Live:   change.Old.Retention(),
			Wanted: change.New.Retention(),
		}
		retention.Stores = []rules.Store{v2kind.BucketStore(c, "the bucket", r.stack.OrgID, change.ID)}
		retention.Store = retention.Stores[0].Object
		if !slices.Contains(attrs.Strings(prior.Drifts), change.Key()+wasChanged) {
			before, err := r.before()
			if err != nil {
				return nil, err
			}
			if at := slices.IndexFunc(before, func(t influxv2.TemplateChange) bool {
				return t.Key() == change.Key() && !t.Removes()
			}); at >= 0 {
				retention.Stored = before[at].New.Retention()
			}
		}
		shortened = append(shortened, retention)
	}
	return shortened, nil
}

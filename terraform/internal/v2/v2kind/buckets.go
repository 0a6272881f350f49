package v2kind

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/crud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx/influxv2"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/report"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// BucketStore is a bucket as a place that holds points.
func BucketStore(c *influxv2.Client, what, orgID, id string) rules.Store {
	return rules.Store{
		Object: rules.Object{Kind: "bucket", ID: id},
		What:   what,
		HoldsPoints: func(ctx context.Context) (bool, error) {
			holds, err := c.HoldsPoints(ctx, orgID, id)
			if err != nil {
				// A query cannot tell a missing bucket from a forbidden one.
				if _, readErr := c.Bucket(ctx, id); errors.Is(readErr, influx.ErrNotFound) {
					return false, readErr
				}
			}
			return holds, err
		},
		Span: func(ctx context.Context, before time.Time) (influx.Span, error) {
			return c.Span(ctx, orgID, id, before)
		},
	}
}

// BucketStores is BucketStore for each of an owner's buckets that is not the server's own.
func BucketStores(c *influxv2.Client, owner string, buckets []influxv2.Bucket) (stores []rules.Store) {
	for _, b := range buckets {
		if !b.IsSystem() {
			stores = append(stores, BucketStore(c, fmt.Sprintf("%s's bucket %q", owner, b.Name), b.OrgID, b.ID))
		}
	}
	return stores
}

// comingBucket is the name of a bucket that the run is to make or rename. It is empty if that is not known yet.
type comingBucket string

// NoteComingBucket is for the plan of what gives a bucket a name that none has yet.
func NoteComingBucket(ctx context.Context, name string) { crud.Note(ctx, comingBucket(name)) }

// BucketMayCome tells whether a resource that was planned so far may give a bucket the name.
func BucketMayCome(ctx context.Context, name string) bool {
	coming := crud.Notes[comingBucket](ctx)
	return slices.Contains(coming, comingBucket(name)) || slices.Contains(coming, "")
}

// WarnOfBucketRename is for a plan.
func WarnOfBucketRename(ctx context.Context, from, to string) {
	report.Warn(ctx, "name-changes", "Renaming a bucket",
		"Writers, queries and tasks that name %q will fail until they use %q. The points stay.", from, to)
}

package influxv2

import (
	"context"
	"fmt"
	"time"
)

// lastOfStatusFields takes a bucket's name and two times.
const lastOfStatusFields = `from(bucket: %q)
    |> range(start: time(v: %d), stop: time(v: %d))
    |> filter(fn: (r) => r._measurement == "statuses")
    |> last()
    |> keep(columns: ["_check_name", "_field", "_value"])
    |> limit(n: 1)`

// StatusFields has a row for each field that each check has written to the shard of a moment, and tells when that
// shard ends. It has none on Cloud, or for credentials that do not see the bucket.
func (c *Client) StatusFields(ctx context.Context, orgID string, at time.Time) ([]Row, time.Time, error) {
	const bucket = "_monitoring"
	found, err := c.BucketsNamed(ctx, orgID, bucket)
	if err != nil || len(found) != 1 || found[0].ShardDuration() == 0 {
		return nil, time.Time{}, err
	}
	start := at.Truncate(found[0].ShardDuration())
	end := start.Add(found[0].ShardDuration())
	rows, err := c.TryQuery(ctx, orgID, fmt.Sprintf(lastOfStatusFields, bucket, start.UnixNano(), end.UnixNano()))
	return rows, end, err
}

package influxv2

import (
	"context"
	"net/url"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

// Send signs any request, for the routes that InfluxDB 2 has in common with InfluxDB 1.
func (c *Client) Send(ctx context.Context, request influx.Request) (*influx.Reply, error) {
	return c.do(ctx, request)
}

// MappingFor finds a database and policy under which InfluxQL reads this bucket, or nothing at all. InfluxQL takes no
// session, and looks names up in the token's own organization, where they may be another bucket's.
func (c *Client) MappingFor(ctx context.Context, bucket Bucket) (mapping DBRP, found bool) {
	if c.HasSession() {
		return mapping, false
	}
	own, err := c.DBRPs(bucket.OrgID).List(ctx, url.Values{"orgID": {bucket.OrgID}, "bucketID": {bucket.ID}})
	if err != nil {
		return mapping, false
	}
	orgIDs, err := c.possibleOwnOrgs(ctx, bucket.OrgID)
	if err != nil {
		return mapping, false
	}
	at := slices.IndexFunc(own, func(m DBRP) bool {
		// An empty policy, as of a bucket whose name ends in a slash, would stand for the database's default.
		hasNames := m.Database != "" && m.RetentionPolicy != ""
		return m.BucketID == bucket.ID && hasNames && c.hasNoRival(ctx, m, orgIDs)
	})
	if at < 0 {
		return mapping, false
	}
	return own[at], true
}

// possibleOwnOrgs has every organization that may be the token's, unless it can read no bucket there.
func (c *Client) possibleOwnOrgs(ctx context.Context, likely string) ([]string, error) {
	access, err := c.OwnAccess(ctx)
	if err != nil {
		return nil, err
	}
	orgIDs := []string{likely}
	for _, token := range access.Own {
		orgIDs = append(orgIDs, token.OrgID)
	}
	if len(access.Own) == 0 {
		var buckets []Bucket
		buckets, _, err = c.ListBuckets(ctx, "")
		for _, bucket := range buckets {
			orgIDs = append(orgIDs, bucket.OrgID)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(orgIDs))), err
}

func (c *Client) hasNoRival(ctx context.Context, mapping DBRP, orgIDs []string) bool {
	isRival := func(other DBRP) bool {
		return other.RetentionPolicy == mapping.RetentionPolicy && other.BucketID != mapping.BucketID
	}
	for _, orgID := range orgIDs {
		others, err := c.DBRPsOf(ctx, orgID, mapping.Database)
		if err != nil || slices.ContainsFunc(others, isRival) {
			return false
		}
	}
	return true
}

// BucketsIn is BucketsNamed by the organization's name or ID, and takes no permission to read the organization.
func (c *Client) BucketsIn(ctx context.Context, org, name string) ([]Bucket, error) {
	if IsID(org) {
		buckets, err := c.BucketsNamed(ctx, org, name)
		if err != nil || len(buckets) > 0 {
			return buckets, err
		}
	}
	return c.buckets().named(ctx, url.Values{"org": {org}, "name": {name}})
}

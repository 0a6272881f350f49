package influxv2

import (
	"context"
	"net/url"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// Loop is a chain of replications that leads back to the bucket where it starts.
type Loop struct {
	Names []string
	// Certain tells that each remote has the client's own address. Otherwise they only name organizations and buckets
	// that this server has, which a server restored from its backup has too.
	Certain bool
}

// LockReplications keeps two halves of a loop from being checked before either exists.
func (c *Client) LockReplications() (unlock func()) { return c.lock("replications") }

// FindLoop follows a replication through this server, as far as the credentials may read it. It returns nil for no loop.
// The remotes that are given stand in for the stored ones.
func (c *Client) FindLoop(ctx context.Context, start Replication, pending ...Remote) *Loop {
	search := loopSearch{client: c, home: start.LocalBucketID, remotes: map[string]Remote{}, visited: map[string]bool{}}
	for _, remote := range pending {
		search.remotes[remote.ID] = remote
	}
	return search.follow(ctx, start)
}

type loopSearch struct {
	client  *Client
	home    string
	remotes map[string]Remote
	visited map[string]bool
}

func (s loopSearch) follow(ctx context.Context, r Replication) *Loop {
	remote, known := s.remotes[r.RemoteID]
	if !known {
		remote, _ = s.client.Remotes().Get(ctx, r.RemoteID) // One that cannot be read leads nowhere.
		s.remotes[r.RemoteID] = remote
	}
	target := s.localTarget(ctx, r, remote.RemoteOrgID)
	if target == "" || s.visited[target] {
		return nil
	}
	s.visited[target] = true
	own := settings.SameServer(remote.URL, s.client.transport.Settings.URL)
	if target == s.home {
		return &Loop{[]string{r.Name}, own}
	}
	onward, _ := s.client.Replications().List(ctx, url.Values{"orgID": {remote.RemoteOrgID}, "localBucketID": {target}})
	for _, next := range onward {
		if rest := s.follow(ctx, next); rest != nil {
			return &Loop{append([]string{r.Name}, rest.Names...), own && rest.Certain}
		}
	}
	return nil
}

// localTarget is the ID of the receiving bucket, or empty unless this server has it in that organization.
func (s loopSearch) localTarget(ctx context.Context, r Replication, orgID string) string {
	if orgID == "" {
		return ""
	}
	if r.RemoteBucketName != "" {
		if named, _ := s.client.BucketsNamed(ctx, orgID, r.RemoteBucketName); len(named) > 0 {
			return named[0].ID
		}
	} else if bucket, _ := s.client.Bucket(ctx, r.RemoteBucketID); bucket.OrgID == orgID {
		return bucket.ID
	}
	return ""
}

package release

import (
	"net/http"
	"testing"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakededicated"
)

// stacks names the stacks of a release, and starts the servers of each with the objects that its programs import.
var stacks = map[string]func(*testing.T) site{
	"live":   func(t *testing.T) site { return liveSite(t, testserver.InfluxDB1(t), testserver.InfluxDB2(t)) },
	"others": othersSite,
}

// liveSite is for every kind that real InfluxDB 1 and 2 servers can hold once they are set up.
func liveSite(t *testing.T, one, two *testserver.Server) site {
	one.InfluxQL("CREATE DATABASE by_hand")
	token := two.Call(http.MethodPost, "/api/v2/authorizations", testserver.Object{
		"orgID":       two.OrgID,
		"permissions": []testserver.Object{{"action": "read", "resource": testserver.Object{"type": "dashboards"}}},
	})
	return site{two, map[string]string{
		"listener_url": testserver.Listen(t, "").URL,
		"one_url":      one.URL, "one_username": one.Username, "one_password": one.Password,
		"home_id": two.OrgID, "imported_bucket_id": two.CreateBucket(two.OrgID, "by-id"), "imported_token_id": token.Get("id").Str,
	}}
}

// othersSite is for Setup, imports by name, InfluxDB 3, and the fakes of Enterprise, Cloud and Cloud Dedicated.
func othersSite(t *testing.T) site {
	two, cloud, dedicated := testserver.InfluxDB2(t), fakecloud.New(t), testserver.Dedicated(t)
	// Always a fake, so plugin packages need no package index.
	enterprise := testserver.InfluxDB3(t, testserver.Enterprise)
	two.CreateBucket(two.OrgID, "by-name")
	two.Call(http.MethodPost, "/api/v2/users", testserver.Object{"name": "by-hand"})
	return site{testserver.InfluxDB2(t, testserver.NotSetUp), map[string]string{
		"two_url": two.URL, "two_token": two.Token, "home_id": two.OrgID,
		"cloud_url": cloud.URL, "cloud_token": cloud.Token, "cloud_org_id": cloud.OrgID,
		"three_url":      testserver.InfluxDB3(t, testserver.NotSetUp).URL,
		"enterprise_url": enterprise.URL, "enterprise_token": enterprise.Token,
		"dedicated_url": dedicated.URL, "dedicated_token": dedicated.Token,
		"dedicated_account_id": fakededicated.AccountID, "dedicated_cluster_id": fakededicated.ClusterID,
	}}
}

package access_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestWhatATokenPermits(t *testing.T) {
	t.Parallel()
	const absent = "0123456789abcdef"
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	reads := func(kind, id string) acctest.Values {
		return acctest.Values{"action": "read", "resource": acctest.Values{"type": kind, "id": id}}
	}
	token := func(permissions ...acctest.Values) acctest.Values {
		return acctest.Values{"org_id": s.OrgID, "permissions": permissions}
	}

	t.Run("an object that does not exist is refused", func(t *testing.T) {
		for _, kind := range []string{
			"authorizations", "buckets", "checks", "dashboards", "dbrp", "labels", "notificationEndpoints", "notificationRules",
			"orgs", "remotes", "replications", "scrapers", "tasks", "telegrafs", "users", "variables",
		} {
			assert.ErrorContains(t, p.Create("authorization", token(reads(kind, absent))).Err, "`permissions` names \""+absent+"\", which does not exist", kind)
		}
		acctest.Run(t, s, resource.TestStep{
			Config:      fmt.Sprintf("ephemeral \"influxdb_authorization\" \"it\" {\norg_id = %q\nread_bucket_ids = [%q]\n}", s.OrgID, absent),
			ExpectError: acctest.Fails("`read_bucket_ids` names", "does not exist"),
		})
		assert.Len(t, s.Get("/api/v2/authorizations").Get("authorizations").Array(), 1)
	})
	t.Run("a bucket of another organization is warned of, and a user's membership is not", func(t *testing.T) {
		other := s.CreateOrg("other")
		assert.Contains(t, p.Create("authorization", token(reads("buckets", s.CreateBucket(other, "far")))).OK(t).Warnings, "whose `org_id` is "+other)
		guest := p.Create("user", acctest.Values{"name": "guest", "org_id": other}).OK(t)
		assert.Empty(t, p.Create("authorization", acctest.With(token(reads("buckets", s.BucketID)), acctest.Values{"user_id": guest.ID()})).OK(t).Warnings)
	})
	t.Run("credentials that may not look an ID up still grant it", func(t *testing.T) {
		writer := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:authorizations", "write:authorizations", "read:users", "write:users", "write:buckets")))
		made := writer.Create("authorization", acctest.Values{"org_id": s.OrgID, "write_bucket_ids": []string{s.BucketID}}).OK(t)
		s.As(made.Get("token").Str).Call(http.MethodPost, "/api/v2/write?orgID="+s.OrgID+"&bucket="+s.BucketID, "probe value=1")
	})
	t.Run("what the run made or looked up needs no second look", func(t *testing.T) {
		s.CreateBucket(s.OrgID, "looked up")
		made, found := p.Create("bucket", acctest.Values{"org_id": s.OrgID, "name": "made"}).OK(t), p.Lookup("bucket", acctest.Values{"name": "looked up"}).OK(t)
		proxy.Reset()
		p.Create("authorization", token(reads("buckets", made.ID()), reads("buckets", found.ID()))).OK(t)
		assert.Equal(t, []string{"POST /api/v2/authorizations"}, proxy.Requests())
	})
	t.Run("a token for a system bucket works, or says what it lacks", func(t *testing.T) {
		monitoring := reads("buckets", p.Lookup("bucket", acctest.Values{"org_id": s.OrgID, "name": "_monitoring"}).OK(t).ID())
		withinOrg := acctest.Values{"action": "read", "resource": acctest.Values{"type": "orgs", "org_id": s.OrgID}}
		for i, config := range []acctest.Values{token(monitoring), token(monitoring, withinOrg), token(monitoring, reads("orgs", s.OrgID))} {
			made := p.Create("authorization", config).OK(t)
			status, reply := s.As(made.Get("token").Str).Send(http.MethodPost, "/api/v2/query?orgID="+s.OrgID, testserver.Object{"query": `from(bucket: "_monitoring") |> range(start: -1h)`})
			require.Equal(t, i == 2, status == http.StatusOK, reply)
			if status == http.StatusOK {
				assert.Empty(t, made.Warnings)
			} else {
				assert.Contains(t, made.Warnings, `on the type "orgs" with the `+"`id` "+s.OrgID)
			}
		}
	})
	t.Run("a refresh shares one listing among the members or secrets of a parent", func(t *testing.T) {
		const count = 6
		made := map[string][]acctest.Result{}
		for i := range count {
			userID := p.Create("user", acctest.Values{"name": fmt.Sprint("member ", i)}).OK(t).ID()
			for kind, config := range map[string]acctest.Values{
				"organization_member": {"org_id": s.OrgID, "user_id": userID},
				"bucket_member":       {"bucket_id": s.BucketID, "user_id": userID},
				"secret":              {"org_id": s.OrgID, "key": userID, "value": "hidden"},
			} {
				made[kind] = append(made[kind], p.Create(kind, config).OK(t))
			}
		}
		for kind, all := range made {
			run := p.Run()
			proxy.Reset()
			for _, one := range all {
				assert.Equal(t, one.State, run.Read(kind, one.State).OK(t).State)
			}
			// A listing serves for some seconds, which a slow machine may outlast.
			assert.LessOrEqual(t, len(proxy.Requests()), 2, kind)
			run.Delete(kind, all[0].State).OK(t)
			assert.Nil(t, run.Read(kind, all[0].State).OK(t).State, "a write ends the sharing")
			acctest.Connect(t, s).Delete(kind, all[1].State).OK(t)
			assert.Nil(t, p.Read(kind, all[1].State).OK(t).State, "so does the next run")
		}
	})
}

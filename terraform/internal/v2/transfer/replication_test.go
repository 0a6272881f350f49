package transfer_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestRemoteConnectionLifecycle(t *testing.T) {
	t.Parallel()
	far, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	config := func(more string) string {
		return fmt.Sprintf("name = \"hub\"\nurl = %q\ntoken = \"far token\"\n%s", far.URL, more)
	}
	const fields = "[description,remoteOrgID,allowInsecureTLS]"
	life := acctest.LifecycleAt(s, remote, remotes, acctest.Stage{
		Config: config("description = \"Far\"\nallow_insecure = true"),
		Check:  holds(s, remotes, fields, `["Far",null,true]`),
	}, acctest.Stage{
		Config: config(`remote_org_id = "` + someID + `"`),
		Check:  holds(s, remotes, fields, `["","`+someID+`",false]`),
	}, acctest.Stage{
		Config: config(""),
		Action: plancheck.ResourceActionDestroyBeforeCreate,
		Check:  holds(s, remotes, fields, `["",null,false]`),
	})
	life.Unreadable = []string{"token"}
	life.Run(t, s)
	assert.Empty(t, far.Calls(), "the other server may be offline")
}

func TestReplicationLifecycle(t *testing.T) {
	t.Parallel()
	far, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	hub := acctest.Connect(t, s).Create(remote, values{"org_id": s.OrgID, "name": "hub", "url": far.URL, "token": "far token"}).OK(t)
	config := func(bucketID, more string) string {
		return fmt.Sprintf("name = \"up\"\nremote_id = %q\nlocal_bucket_id = %q\n%s", hub.ID(), bucketID, more)
	}
	const fields = "[description,RemoteBucketName,maxQueueSizeBytes,maxAgeSeconds,dropNonRetryableData]"
	longestAge := 60 * 86400
	if strings.HasPrefix(strings.TrimPrefix(s.Get("/health").Get("version").Str, "v"), "2.8.") {
		longestAge = 0
	}
	acctest.LifecycleAt(s, "replication", replications, acctest.Stage{
		Config: config(s.BucketID, `description = "Upstream"
			remote_bucket_name = "far"
			max_queue_size_bytes = 4294967297
			max_age = "48h"
			drop_non_retryable_data = true`),
		Check: holds(s, replications, fields, `["Upstream","far",4294967297,172800,true]`),
	}, acctest.Stage{
		Config: config(s.BucketID, `remote_bucket_id = "`+someID+`"`),
		Check:  holds(s, replications, fields, fmt.Sprintf(`["","",67108860,%d,false]`, longestAge)),
	}, acctest.Stage{
		Config: config(s.CreateBucket(s.OrgID, "second"), "remote_bucket_name = \"far\"\nmax_age = \"7d\""),
		Action: plancheck.ResourceActionDestroyBeforeCreate,
		Check:  holds(s, replications, fields, `["","far",67108860,604800,false]`),
	}).Run(t, s)
}

func TestAPointArrivesOnTheOtherServer(t *testing.T) {
	t.Parallel()
	hub, edge := testserver.InfluxDB2(t), testserver.InfluxDB2(t)
	p := acctest.Connect(t, edge)
	arrives := func(bucketID string) {
		t.Helper()
		before := hub.CountPoints(hub.OrgID, bucketID)
		edge.WritePoint(edge.OrgID, edge.BucketID, time.Now())
		testserver.Await(t, "the point on the hub", func() bool { return hub.CountPoints(hub.OrgID, bucketID) > before })
	}
	link := values{"org_id": edge.OrgID, "name": "hub", "url": hub.URL + "/", "remote_org_id": hub.OrgID}
	withToken := with(link, values{"token": hub.CreateToken(hub.OrgID, "write:buckets") + "\n"})
	connection := p.Create(remote, withToken).OK(t)
	base := values{"org_id": edge.OrgID, "name": "up", "remote_id": connection.ID(), "local_bucket_id": edge.BucketID}
	byName := with(base, values{"remote_bucket_name": "first"})
	made := p.Create("replication", byName).OK(t)
	arrives(hub.BucketID)

	second := hub.CreateBucket(hub.OrgID, "second")
	made = p.Apply("replication", made.State, with(base, values{"remote_bucket_id": second})).OK(t)
	arrives(second)

	// An imported connection keeps the token that it cannot see, and a name wins over the ID that the server retains.
	imported := p.Import(remote, connection.ID()).OK(t)
	assert.False(t, p.Plan(remote, imported.State, link).OK(t).Changes)
	p.Apply(remote, imported.State, with(link, values{"description": "adopted"})).OK(t)
	made = p.Apply("replication", made.State, byName).OK(t)
	arrives(hub.BucketID)
	assert.False(t, p.Plan("replication", p.Read("replication", made.State).OK(t).State, byName).OK(t).Changes, "traffic is no drift")

	require.ErrorContains(t, p.Create(remote, withToken).Err, "terraform import influxdb_remote_connection.NAME "+connection.ID())
	require.ErrorContains(t, p.Create("replication", byName).Err, "terraform import influxdb_replication.NAME "+made.ID())
	require.ErrorContains(t, p.Delete(remote, connection.State).Err, `still used by the replications "up"`)
	require.ErrorContains(t, p.Plan(remote, connection.State, with(withToken, values{"remote_org_id": nil})).Err, `which the replications "up" use`)
	assert.Contains(t, p.Plan("replication", made.State, with(byName, values{"max_age": "1d"})).OK(t).Warnings, "until the server restarts")

	edge.Call(http.MethodDelete, "/api/v2/buckets/"+edge.BucketID, nil)
	assert.Nil(t, p.Read("replication", made.State).OK(t).State, "a bucket takes its replications along")
}

func TestReplicationRefusesBadInputAtPlan(t *testing.T) {
	t.Parallel()
	// Only the version matters here, and the tests may run on an earlier one.
	url := "http://" + testserver.FreeAddress(t)
	newer := testserver.NewProxy(t, &testserver.Server{URL: url})
	newer.Inject(testserver.Answer(http.StatusNoContent, "", "X-Influxdb-Version", "v2.9.1", "X-Influxdb-Build", "OSS"))
	p, err := acctest.Configure(t, values{"url": newer.Front.URL})
	require.NoError(t, err)

	valid := values{"org_id": someID, "name": "r", "remote_id": someID, "local_bucket_id": someID, "remote_bucket_name": "far", "max_age": "60d"}
	p.Plan("replication", nil, valid).OK(t)
	for want, change := range map[string]values{
		"or `remote_bucket_name` is needed":        {"remote_bucket_name": nil},
		"conflicts with `remote_bucket_name`":      {"remote_bucket_id": someID},
		"`max_queue_size_bytes` is 33554429:":      {"max_queue_size_bytes": 33554429},
		"`max_queue_size_bytes` is 40000000.5":     {"max_queue_size_bytes": 40000000.5},
		`"forever", which InfluxDB 2.9.1`:          {"max_age": "forever"},
		"`max_age` is \"6m\", which means minutes": {"max_age": "6m"},
		`"61d", which InfluxDB 2.9.1`:              {"max_age": "61d"},
	} {
		assert.ErrorContains(t, p.Plan("replication", nil, with(valid, change)).Err, want)
	}
	for want, change := range map[string]values{
		"`token` is needed":                            {"token": nil},
		"end the URL before /api/v2":                   {"url": url + "/api/v2"},
		"not a complete URL":                           {"url": "localhost:8086"},
		"remote_org_id: [invalid-input] Invalid value": {"remote_org_id": "home"},
	} {
		assert.ErrorContains(t, p.Plan(remote, nil, with(values{"org_id": someID, "name": "r", "url": url, "token": "far token"}, change)).Err, want)
	}
}

func TestAQueueOutlastsItsBucketsPointsAndAnUpgrade(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	org := p.Create("organization", values{"name": "edge"}).OK(t)
	const template = "apiVersion: influxdata.com/v2alpha1\nkind: Bucket\nmetadata: {name: raw}\nspec: {name: raw}"
	stack := p.Create("template_stack", values{"org_id": org.ID(), "name": "edge", "template": template}).OK(t)
	bucket := p.Import("bucket", "edge/raw").OK(t)
	away := p.Create(remote, values{"org_id": org.ID(), "name": "hub", "url": "http://" + testserver.FreeAddress(t), "token": "far token"}).OK(t)
	config := values{"org_id": org.ID(), "name": "up", "remote_id": away.ID(), "local_bucket_id": bucket.ID(), "remote_bucket_name": "far"}
	made := p.Create("replication", config).OK(t)

	t.Run("what would take the queue along is refused", func(t *testing.T) {
		s.WritePoint(org.ID(), bucket.ID(), time.Now())
		s.Call(http.MethodPost, "/api/v2/delete?orgID="+org.ID()+"&bucketID="+bucket.ID(), values{"start": time.Unix(0, 0), "stop": time.Now().Add(time.Hour)})
		require.Zero(t, s.CountPoints(org.ID(), bucket.ID()))
		assert.ErrorContains(t, p.Delete("template_stack", stack.State).Err, `the queue of the replication "up" holds`)
		assert.ErrorContains(t, p.Delete("bucket", bucket.State).Err, "`influxdb_replication` \"up\"")
		assert.ErrorContains(t, p.Delete("organization", org.State).Err, "`force_destroy`")
		assert.ErrorContains(t, p.Delete(remote, away.State).Err, "still used")
		assert.Positive(t, s.Get(replications+made.ID()).Get("remainingBytesToBeSynced").Int())
	})
	t.Run("state has the age that 2.9 applies", func(t *testing.T) {
		// 2.9 refuses to store these ages, so only an upgraded server shows them.
		upgraded := testserver.NewProxy(t, s)
		showing := func(seconds int) *acctest.Direct {
			upgraded.Reset()
			upgraded.Inject(testserver.Rewrite(func(r *testserver.Request, reply *httptest.ResponseRecorder) {
				reply.Header().Set("X-Influxdb-Version", "v2.9.1")
				if seconds >= 0 && r.URL.Path == replications+made.ID() {
					var shown values
					assert.NoError(t, json.NewDecoder(reply.Body).Decode(&shown))
					assert.NoError(t, json.NewEncoder(reply.Body).Encode(with(shown, values{"maxAgeSeconds": seconds})))
				}
			}))
			return acctest.Connect(t, upgraded.Front)
		}
		for declared, age := range map[string]struct {
			stored   int
			inEffect string
		}{"forever": {0, "7d"}, "90d": {90 * 86400, "60d"}, "30s": {30, "60s"}} {
			newer, state := showing(age.stored), with(made.State, values{"max_age": declared})
			assert.Equal(t, age.inEffect, newer.Read("replication", state).OK(t).Get("max_age").Str)
			edited := with(config, values{"max_age": declared, "description": "d"})
			assert.ErrorContains(t, newer.Plan("replication", state, edited).Err, "does not allow")
		}
		made = p.Apply("replication", made.State, with(config, values{"max_age": "7d"})).OK(t)
		newer := showing(-1)
		made = newer.Apply("replication", newer.Read("replication", made.State).OK(t).State, config).OK(t)
		assert.EqualValues(t, 60*86400, s.Get(replications+made.ID()).Get("maxAgeSeconds").Int())
		assert.False(t, newer.Plan("replication", newer.Read("replication", made.State).OK(t).State, config).OK(t).Changes)
	})
}

func TestReplicationsWithinOneServer(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	link := func(name, url, token string) values {
		return values{"org_id": s.OrgID, "name": name, "url": url, "token": token, "remote_org_id": s.OrgID}
	}
	ids := map[string]string{}
	for _, name := range []string{"a", "b", "c", "d"} {
		ids[name] = s.CreateBucket(s.OrgID, name)
	}
	forward := func(from, to string, through acctest.Result) values {
		return values{"org_id": s.OrgID, "name": from + " onward", "remote_id": through.ID(), "local_bucket_id": ids[from], "remote_bucket_name": to}
	}

	t.Run("a refresh warns with the status of a failed write", func(t *testing.T) {
		connection := p.Create(remote, link("wrong", s.URL, "wrong token")).OK(t)
		config := forward("d", "first", connection)
		made := p.Create("replication", config).OK(t)
		assert.Empty(t, p.Read("replication", made.State).OK(t).Warnings)
		s.WritePoint(s.OrgID, ids["d"], time.Now())
		testserver.Await(t, "the refusal", func() bool { return s.Get(replications+made.ID()).Get("latestResponseCode").Int() != 0 })
		read := p.Read("replication", made.State).OK(t)
		assert.Contains(t, read.Warnings, "the status 401")
		assert.False(t, p.Plan("replication", read.State, config).OK(t).Changes)

		p.Apply(remote, connection.State, link("wrong", s.URL, s.Token)).OK(t)
		testserver.Await(t, "the end of the warning", func() bool { return p.Read("replication", made.State).OK(t).Warnings == "" })
		assert.Equal(t, 1, s.CountPoints(s.OrgID, s.BucketID))
	})
	t.Run("a loop is refused, or warned of where the server may be a copy", func(t *testing.T) {
		self := p.Create(remote, link("self", s.URL+"/", s.Token)).OK(t)
		require.ErrorContains(t, p.Create("replication", forward("a", "a", self)).Err, "`remote_bucket_name` closes a loop")

		var halves [2]acctest.Result
		var both sync.WaitGroup
		both.Go(func() { halves[0] = p.Create("replication", forward("a", "b", self)) })
		both.Go(func() { halves[1] = p.Create("replication", forward("b", "a", self)) })
		both.Wait()
		require.NotEqual(t, halves[0].Err == nil, halves[1].Err == nil)
		for _, half := range halves {
			if half.Err == nil {
				p.Delete("replication", half.State).OK(t)
			}
		}

		p.Create("replication", forward("a", "b", self)).OK(t)
		p.Create("replication", forward("b", "c", self)).OK(t)
		last := p.Create("replication", forward("c", "first", self)).OK(t)
		assert.Empty(t, last.Warnings)
		byID := with(forward("c", "", self), values{"remote_bucket_name": nil, "remote_bucket_id": ids["a"]})
		require.ErrorContains(t, p.Apply("replication", last.State, byID).Err, `["c onward" "a onward" "b onward"]`)
		assert.Equal(t, "first", s.Get(replications+last.ID()).Get("RemoteBucketName").Str)

		alias := p.Create(remote, link("alias", testserver.NewProxy(t, s).Front.URL, s.Token)).OK(t)
		assert.Contains(t, p.Apply("replication", last.State, forward("c", "a", alias)).OK(t).Warnings, "may form a loop")
		require.ErrorContains(t, p.Apply(remote, alias.State, link("alias", s.URL, s.Token)).Err, "`url` closes a loop")
	})
}

func TestAWriteOnlyTokenSurvivesAReplacement(t *testing.T) {
	t.Parallel()
	far, s := testserver.Listen(t, ""), testserver.InfluxDB2(t)
	step := func(orgID, more string, action plancheck.ResourceActionType) resource.TestStep {
		return resource.TestStep{
			Config: fmt.Sprintf(`variable "token" {
					ephemeral = true
					default   = "far token"
				}
				resource "influxdb_remote_connection" "it" {
					org_id           = %q
					name             = "hub"
					url              = %q
					token_wo         = var.token
					token_wo_version = 1
					%s
				}`, orgID, far.URL, more),
			ConfigPlanChecks: acctest.Plans("influxdb_remote_connection.it", action),
		}
	}
	other := s.CreateOrg("other")
	last := step(other, "", plancheck.ResourceActionDestroyBeforeCreate)
	last.Check = acctest.Then("influxdb_remote_connection.it", func(state acctest.Attributes) {
		assert.NotContains(t, fmt.Sprint(state), "far token")
		p, bucketID := acctest.Connect(t, s), s.CreateBucket(other, "b")
		made := p.Create("replication", values{"org_id": other, "name": "up", "remote_id": state["id"], "local_bucket_id": bucketID, "remote_bucket_name": "far"}).OK(t)
		s.WritePoint(other, bucketID, time.Now())
		assert.Equal(t, "Token far token", far.Await("/api/v2/write").Header.Get("Authorization"))
		p.Delete("replication", with(made.State, values{"force_destroy": true})).OK(t)
	})
	acctest.Run(t, s, step(s.OrgID, `remote_org_id = "`+someID+`"`, plancheck.ResourceActionCreate), step(s.OrgID, "", plancheck.ResourceActionDestroyBeforeCreate), last)
}

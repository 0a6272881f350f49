package cloud_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
)

func TestBucketOnCloud(t *testing.T) {
	t.Parallel()
	start := func(t *testing.T) (*fakecloud.Cloud, *acctest.Direct, values, acctest.Result) {
		s := fakecloud.New(t)
		p, config := acctest.Connect(t, s.Server), values{"org_id": s.OrgID, "name": "signals", "retention": "7d"}
		return s, p, config, p.Create("bucket", config).OK(t)
	}
	t.Run("every update carries the server's own retention", func(t *testing.T) {
		s, p, config, made := start(t)
		path := "/api/v2/buckets/" + made.ID()
		s.Call(http.MethodPatch, path, `{"retentionRules":[{"type":"expire","everySeconds":0}]}`)
		p.Apply("bucket", made.State, acctest.With(config, values{"description": "Raw"})).OK(t)
		assert.JSONEq(t, `["signals","Raw",0]`, s.Get(path).Get("[name,description,retentionRules.0.everySeconds]").Raw)
		p.Apply("bucket", made.State, acctest.With(config, values{"name": "readings", "retention": "1d"})).OK(t)
		assert.JSONEq(t, `["readings",86400]`, s.Get(path).Get("[name,retentionRules.0.everySeconds]").Raw)
	})
	t.Run("there is no shard duration", func(t *testing.T) {
		_, p, config, made := start(t)
		assert.Nil(t, p.Import("bucket", made.ID()).OK(t).State["shard_duration"])
		for _, prior := range []values{nil, made.State} {
			require.ErrorContains(t, p.Plan("bucket", prior, acctest.With(config, values{"shard_duration": "1d"})).Err, "`shard_duration` has no effect")
		}
	})
	t.Run("a deletion is awaited, so the name is free", func(t *testing.T) {
		_, p, config, made := start(t)
		p.Delete("bucket", made.State).OK(t)
		p.Create("bucket", config).OK(t)
	})
	t.Run("the schema type changes only by a guarded replacement", func(t *testing.T) {
		s, p, config, made := start(t)
		assert.False(t, p.Plan("bucket", made.State, acctest.With(config, values{"schema_type": "implicit"})).OK(t).Replaces)
		require.ErrorContains(t, p.Plan("bucket", made.State, acctest.With(config, values{"schema_type": "explicit"})).Err, "change `name` too")
		strict := p.Apply("bucket", made.State, acctest.With(config, values{"schema_type": "explicit", "name": "strict"})).OK(t)
		assert.Equal(t, "explicit", s.Get("/api/v2/buckets/"+strict.ID()).Get("schemaType").Str)
		assert.Equal(t, "explicit", p.Import("bucket", strict.ID()).OK(t).State["schema_type"])
		s.StorePoint(strict.ID())
		require.ErrorContains(t, p.Plan("bucket", strict.Held(), config).Err, "holds stored points")
	})
	t.Run("a listing is complete without going backwards", func(t *testing.T) {
		s, p, _, _ := start(t)
		for i := range 110 {
			s.CreateBucket(s.OrgID, fmt.Sprint(i))
		}
		all := p.Lookup("buckets", nil).OK(t)
		assert.EqualValues(t, 112, all.Get("buckets.#").Int())
		assert.Empty(t, all.Warnings)
	})
	t.Run("a plan's limit is reported in the server's words", func(t *testing.T) {
		s, p, config, _ := start(t)
		s.LimitBuckets(1)
		err := p.Create("bucket", acctest.With(config, values{"name": "second"})).Err
		require.ErrorContains(t, err, "would exceed the quota; the plan's quota")
		assert.NotContains(t, err.Error(), "token")
	})
}

func TestDashboardsOnCloudComeInPages(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	for i := range 110 {
		s.Add("dashboards", values{"orgID": s.OrgID, "name": fmt.Sprint(i)})
	}
	assert.EqualValues(t, 110, acctest.Connect(t, s.Server).Lookup("dashboards", nil).OK(t).Get("dashboards.#").Int())

	proxy, id := testserver.NewProxy(t, s.Server), make(chan string, 1)
	proxy.Inject(testserver.On("POST /api/v2/dashboards", func(w http.ResponseWriter, r *testserver.Request) {
		id <- s.Add("dashboards", values{"orgID": s.OrgID, "name": "last"})
		testserver.DropRequest(w, r)
	}))
	made := acctest.Connect(t, proxy.Front, values{"max_retries": 0}).Create("dashboard", values{"org_id": s.OrgID, "name": "last"}).OK(t)
	assert.Equal(t, <-id, made.ID(), "the dashboard whose reply was lost is on the second page")
}

func TestWhatCloudLacksIsRefusedAtPlan(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	p := acctest.Connect(t, s.Server)
	for kind, config := range map[string]values{
		"organization":         {"name": "second"},
		"user":                 {"name": "ann", "password": "Long-password-1"},
		"organization_member":  {"org_id": s.OrgID, "user_id": s.OrgID},
		"bucket_member":        {"bucket_id": s.OrgID, "user_id": s.OrgID},
		"legacy_authorization": {"org_id": s.OrgID, "username": "ann", "password": "Long-password-1", "read_bucket_ids": []string{s.OrgID}},
	} {
		assert.ErrorContains(t, p.Plan(kind, nil, config).Err, "InfluxDB Cloud", kind)
	}
	p.Plan("organization", p.Import("organization", s.OrgName).OK(t).State, values{"name": "renamed"}).OK(t)
	assert.Contains(t, p.Lookup("users", values{}).Warnings, "does not list its users")

	for _, name := range []string{"1st", "_hidden", `a"b`, "it's", strings.Repeat("é", 129)} {
		config := measurement(s.Server, s.OrgID, timestamp, temperature)
		assert.ErrorContains(t, p.Plan("measurement_schema", nil, acctest.With(config, values{"name": name})).Err, "not a name that Cloud takes")
		config = measurement(s.Server, s.OrgID, timestamp, acctest.With(temperature, values{"name": name}))
		assert.ErrorContains(t, p.Plan("measurement_schema", nil, config).Err, "not a name that Cloud takes")
	}

	scripted := s.Add("tasks", values{"orgID": s.OrgID, "name": "scripted", "scriptID": s.OrgID})
	assert.ErrorContains(t, p.Import("task", scripted).Err, "runs a stored script")
}

func TestServerlessIsNamedWhereItLacksARoute(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	p, config := acctest.Connect(t, s.Server), values{"org_id": s.OrgID, "name": "hot"}
	require.ErrorContains(t, p.Create("label", config).Err, "check `url`")
	s.Add("orgs", values{"name": "new", "defaultStorageType": "iox"})
	assert.ErrorContains(t, p.Create("label", config).Err, "names InfluxDB Cloud Serverless")
}

func TestOrganizationDeletionOnCloudIsAwaited(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	id := s.Add("orgs", values{"name": "other"})
	acctest.Connect(t, s.Server).Delete("organization", values{"id": id, "name": "other", "force_destroy": true}).OK(t)
	assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/orgs/"+id))
}

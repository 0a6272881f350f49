package cloud_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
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
		require.ErrorContains(t, p.Create("bucket", acctest.With(config, values{"name": "second"})).Err, "would exceed the quota")
	})
}

func TestDashboardsOnCloudComeInPages(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	for i := range 110 {
		s.AddDashboard(fmt.Sprint(i))
	}
	assert.EqualValues(t, 110, acctest.Connect(t, s.Server).Lookup("dashboards", nil).OK(t).Get("dashboards.#").Int())
}

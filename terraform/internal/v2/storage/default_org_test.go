package storage_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestDefaultOrganization(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	other := server.CreateOrg("other")
	own, namesake, alone := server.CreateBucket(server.OrgID, "raw"), server.CreateBucket(other, "raw"), server.CreateBucket(other, "alone")
	provider := acctest.Connect(t, server, acctest.Values{"org": server.OrgName})

	t.Run("breaks a lookup's tie, and narrows nothing", func(t *testing.T) {
		assert.Equal(t, own, provider.Lookup("bucket", acctest.Values{"name": "raw"}).OK(t).ID())
		assert.Equal(t, alone, provider.Lookup("bucket", acctest.Values{"name": "alone"}).OK(t).ID())
		assert.Contains(t, provider.Lookup("buckets", nil).OK(t).Get("buckets.#.id").String(), namesake)
	})
	t.Run("stands in where a lookup needs one", func(t *testing.T) {
		provider.Create("secret", acctest.Values{"key": "k", "value": "hidden"}).OK(t)
		assert.Equal(t, server.OrgID, provider.Lookup("secret", acctest.Values{"key": "k"}).OK(t).Get("org_id").Str)
		assert.ErrorContains(t, acctest.Connect(t, server).Lookup("secret", acctest.Values{"key": "k"}).Err, "`org_id` is missing")
	})
	t.Run("makes no user a member", func(t *testing.T) {
		user := provider.Create("user", acctest.Values{"name": "ann", "password": "long-enough"}).OK(t)
		assert.NotContains(t, server.Get("/api/v2/orgs/"+server.OrgID+"/members").Raw, user.ID())
	})
	t.Run("never moves an import", func(t *testing.T) {
		config := acctest.Values{"name": "raw"}
		assert.ErrorContains(t, provider.Plan("bucket", provider.Import("bucket", namesake).OK(t).Held(), config).Err, "imported")
		assert.False(t, provider.Plan("bucket", provider.Import("bucket", own).OK(t).Held(), config).OK(t).Changes)
	})
	t.Run("does not follow its name to another organization", func(t *testing.T) {
		first := server.CreateOrg("passing")
		provider, secret := acctest.Connect(t, server, acctest.Values{"org": "passing"}), acctest.Values{"key": "a", "value": "hidden"}
		state := provider.Create("secret", secret).OK(t).Held()
		assert.Empty(t, provider.Read("secret", state).OK(t).Warnings)
		server.Call(http.MethodPatch, "/api/v2/orgs/"+first, testserver.Object{"name": "passed"})
		for _, next := range []string{"unrelated", "passing"} {
			server.CreateOrg(next)
			assert.Contains(t, provider.Read("secret", state).OK(t).Warnings, "no longer names")
			assert.False(t, provider.Plan("secret", state, secret).OK(t).Changes)
			rekeyed := acctest.With(secret, acctest.Values{"key": "b"})
			assert.ErrorContains(t, provider.Plan("secret", state, rekeyed).Err, "or the ID "+first)
			provider.Plan("secret", state, acctest.With(rekeyed, acctest.Values{"org_id": first})).OK(t)
		}
	})
	t.Run("does not follow a name that an object never stored", func(t *testing.T) {
		home, secret := server.CreateOrg("first"), acctest.Values{"key": "a", "value": "hidden"}
		with := func(org string) *acctest.Direct { return acctest.Connect(t, server, acctest.Values{"org": org}) }
		rename := func(name string) {
			server.Call(http.MethodPatch, "/api/v2/orgs/"+home, testserver.Object{"name": name})
		}
		byName := with("first").Create("secret", secret).OK(t).Held()
		byID := with(home).Create("secret", acctest.With(secret, acctest.Values{"key": "b"})).OK(t).Held()
		explicit := provider.Create("secret", acctest.With(secret, acctest.Values{"key": "c", "org_id": home})).OK(t).Held()
		assert.ErrorContains(t, with("other").Plan("secret", byName, secret).Err, "To move it, set `org` or `org_id` to "+other)

		rename("second")
		refreshed := with("second").Read("secret", byName).OK(t).Held()
		rename("third")
		next := server.CreateOrg("second")
		assert.False(t, with("second").Plan("secret", refreshed, secret).OK(t).Changes)
		for key, state := range map[string]acctest.Values{"a": byName, "b": byID, "c": explicit} {
			config := acctest.With(secret, acctest.Values{"key": key})
			assert.ErrorContains(t, with("second").Plan("secret", state, config).Err, "has only taken over that name")
			assert.False(t, with(home).Plan("secret", state, config).OK(t).Changes)
			assert.Contains(t, with(next).Plan("secret", state, config).OK(t).Warnings, "to another organization")
		}
	})
	t.Run("puts no new object where the older ones are not", func(t *testing.T) {
		home, older, newer := server.CreateOrg("split"), acctest.Values{"name": "older"}, acctest.Values{"name": "newer"}
		provider := acctest.Connect(t, server, acctest.Values{"org": "split"})
		state := provider.Create("bucket", older).OK(t).Held()
		server.Call(http.MethodPatch, "/api/v2/orgs/"+home, testserver.Object{"name": "whole"})
		next := server.CreateOrg("split")

		run := provider.Run()
		run.Plan("bucket", state, older).OK(t)
		assert.ErrorContains(t, run.Plan("bucket", nil, newer).Err, "for new ones would mean "+next)
		run.Plan("bucket", nil, acctest.With(newer, acctest.Values{"org_id": next})).OK(t)
		run = provider.Run()
		run.Plan("bucket", nil, newer).OK(t)
		assert.ErrorContains(t, run.Plan("bucket", state, older).Err, "stood for the organization "+home)
	})
	t.Run("may be made anew by hand, which before 2.9 leaves a rollup behind", func(t *testing.T) {
		deleted := server.CreateOrg("again")
		with := func(org string) *acctest.Direct { return acctest.Connect(t, server, acctest.Values{"org": org}) }
		rollupIn := func(orgID string) acctest.Values {
			source, target := server.CreateBucket(orgID, "raw"), server.CreateBucket(orgID, "hourly")
			return acctest.Values{"name": "rollup", "every": "1h", "source_bucket_id": source, "target_bucket_id": target}
		}
		state := with("again").Create("downsampling", rollupIn(deleted)).OK(t).Held()
		server.Call(http.MethodDelete, "/api/v2/orgs/"+deleted, nil)
		next := server.CreateOrg("again")
		config, advice := rollupIn(next), "`org` in the configuration set to "+next

		refreshed := with("again").Read("downsampling", state).OK(t)
		if server.Status(fmt.Sprint("/api/v2/tasks/", state["id"])) == http.StatusNotFound {
			assert.Nil(t, refreshed.State)
			made := with("again").Create("downsampling", config).OK(t)
			assert.Equal(t, next, server.Get("/api/v2/tasks/"+made.ID()).Get("orgID").Str)
			return
		}
		assert.Contains(t, refreshed.Warnings, advice)
		assert.ErrorContains(t, with("again").Plan("downsampling", refreshed.Held(), config).Err, advice)
		made := with(next).Apply("downsampling", refreshed.Held(), config).OK(t)
		assert.Equal(t, next, server.Get("/api/v2/tasks/"+made.ID()).Get("orgID").Str)
		assert.Equal(t, http.StatusNotFound, server.Status("/api/v2/tasks/"+refreshed.ID()))
		assert.False(t, with("again").Plan("downsampling", made.Held(), config).OK(t).Changes)
	})
	t.Run("may be replaced by the same run", func(t *testing.T) {
		server.CreateOrg("anew")
		provider, older, newer := acctest.Connect(t, server, acctest.Values{"org": "anew"}), acctest.Values{"name": "older"}, acctest.Values{"name": "newer"}
		state, run := provider.Create("bucket", older).OK(t).Held(), provider.Run()
		run.Plan("organization", nil, acctest.Values{"name": "anew"}).OK(t)
		assert.Equal(t, acctest.Unknown, run.Plan("bucket", nil, newer).OK(t).State["org_id"])
		assert.ErrorContains(t, run.Plan("bucket", state, older).Err, "the one that this run makes")
	})
	t.Run("may be made by the same run", func(t *testing.T) {
		run, bucket, org := acctest.Connect(t, server, acctest.Values{"org": "new"}).Run(), acctest.Values{"name": "raw"}, acctest.Values{"name": "new"}
		run.Plan("organization", nil, org).OK(t)
		planned := run.Plan("bucket", nil, bucket).OK(t)
		require.Equal(t, acctest.Unknown, planned.State["org_id"])
		orgID := run.Create("organization", org).OK(t).ID()
		assert.Equal(t, orgID, server.Get("/api/v2/buckets/"+run.Execute("bucket", nil, bucket, planned).OK(t).ID()).Get("orgID").Str)
	})
}

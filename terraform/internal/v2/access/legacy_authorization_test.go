package access_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const legacyPath = "/private/legacy/authorizations"

// legacyWrite is the status of a write as Telegraf's 1.x output sends it.
func legacyWrite(s *testserver.Server, username, password string) int {
	status, _ := loggedIn(s, username, password).Send(http.MethodPost, "/write?db=telemetry", "probe value=42")
	return status
}

func TestLegacyAuthorizationLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.HashedTokens)
	const username = `a"b`
	config := func(password, more string) string {
		return fmt.Sprintf(`
			resource "influxdb_dbrp" "it" {
				org_id    = %[1]q
				bucket_id = %[2]q
				database  = "telemetry"
			}
			resource "influxdb_legacy_authorization" "it" {
				org_id           = %[1]q
				username         = %[3]q
				password         = %[4]q
				write_bucket_ids = [%[2]q]
				%[5]s
			}`, s.OrgID, s.BucketID, username, password, more)
	}
	path := func(state acctest.Attributes) string { return legacyPath + "/" + state["id"] }
	acctest.Lifecycle{
		Address: "influxdb_legacy_authorization.it", Unreadable: []string{"password"},
		Stages: []acctest.Stage{{
			Config: config("it's the first", "status = \"inactive\"\ndescription = \"Old\""),
			Check: func(state acctest.Attributes) {
				assert.JSONEq(t, `["inactive","Old"]`, s.Get(path(state)).Get("[status,description]").Raw)
				assert.NotEqual(t, http.StatusNoContent, legacyWrite(s, username, "it's the first"))
			},
		}, {
			Config: config("it's the second", "read_bucket_ids = []"),
			Check: func(state acctest.Attributes) {
				assert.Empty(t, s.Get(path(state)).Get("description").Str)
				assert.Equal(t, http.StatusUnauthorized, legacyWrite(s, username, "it's the first"))
				assert.Equal(t, http.StatusNoContent, legacyWrite(s, username, "it's the second"))
			},
		}, {
			Config: config("it's the second", fmt.Sprintf("read_bucket_ids = [%q]", s.BucketID)), Action: plancheck.ResourceActionDestroyBeforeCreate,
			Check: func(acctest.Attributes) {
				reply := loggedIn(s, username, "it's the second").Get("/query?db=telemetry&q=SELECT+value+FROM+probe")
				assert.EqualValues(t, 42, reply.Get("results.0.series.0.values.0.1").Int(), reply.Raw)
			},
		}},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, path(state), nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(path(state)) == http.StatusOK },
	}.Run(t, s)
}

func TestLegacyAuthorizationOnTheServer(t *testing.T) {
	t.Parallel()
	const kind = "legacy_authorization"
	s := testserver.InfluxDB2(t, "--strong-passwords")
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	config := acctest.Values{"org_id": s.OrgID, "username": "grafana", "password": "Strong-enough-1", "read_bucket_ids": []string{s.BucketID}}
	for want, bad := range map[string]acctest.Values{
		"`password` is needed":    {"password": nil},
		"at least one bucket":     {"read_bucket_ids": nil},
		"nothing was left behind": {"password": "onlylowercase"},
	} {
		require.ErrorContains(t, p.Create(kind, acctest.With(config, bad)).Err, want)
	}
	assert.Empty(t, s.Get(legacyPath).Get("authorizations").Array())

	proxy.Inject(testserver.On("POST", testserver.Nth(1, testserver.DropReply)))
	made := p.Create(kind, config).OK(t)
	assert.Equal(t, []any{made.ID()}, s.Get(legacyPath).Get("authorizations.#.id").Value())
	require.ErrorContains(t, p.Create(kind, config).Err, "already exists, with the ID "+made.ID())
	assert.Equal(t, made.ID(), p.Lookup(kind, acctest.Values{"username": "grafana"}).OK(t).ID())
	assert.NotContains(t, p.Lookup(kind+"s", nil).OK(t).Get("@this").Raw, "password")

	imported, adopted := p.Import(kind, made.ID()).OK(t), acctest.With(config, acctest.Values{"password": nil})
	assert.False(t, p.Plan(kind, imported.State, adopted).OK(t).Changes)
	require.ErrorContains(t, p.Plan(kind, imported.State, acctest.With(adopted, acctest.Values{"write_bucket_ids": []string{s.BucketID}})).Err, "`password` is needed")

	writeOnly := acctest.With(adopted, acctest.Values{"password_wo": "Strong-enough-2", "password_wo_version": 1})
	versioned := p.Apply(kind, imported.State, writeOnly).OK(t)
	replaced := p.Apply(kind, versioned.State, acctest.With(writeOnly, acctest.Values{"write_bucket_ids": []string{s.BucketID}})).OK(t)
	assert.NotContains(t, replaced.Get("@this").Raw, "Strong-enough")
	assert.Equal(t, http.StatusOK, loggedIn(s, "grafana", "Strong-enough-2").Status("/query?q=SHOW+DATABASES"))

	wide := s.Call(http.MethodPost, legacyPath, testserver.Object{
		"orgID": s.OrgID, "token": "wide", "permissions": []testserver.Object{{"action": "read", "resource": testserver.Object{"type": "buckets", "orgID": s.OrgID}}},
	})
	assert.Contains(t, p.Import(kind, wide.Get("id").Str).OK(t).Warnings, "has permissions other than those on single buckets")
}

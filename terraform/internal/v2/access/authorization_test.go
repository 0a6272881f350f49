package access_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestAuthorizationLifecycle(t *testing.T) {
	t.Parallel()
	for name, options := range map[string][]testserver.Option{"clear": nil, "hashed": {testserver.HashedTokens}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testserver.InfluxDB2(t, options...)
			config := func(body string, arguments ...any) string {
				return fmt.Sprintf("resource \"influxdb_authorization\" \"it\" {\norg_id = %q\n%s\n}\n", s.OrgID, fmt.Sprintf(body, arguments...))
			}
			one := fmt.Sprintf(`{ action = "write", resource = { type = "buckets", org_id = %q, id = %q } }`, s.OrgID, s.BucketID)
			all := fmt.Sprintf(`{ action = "read", resource = { type = "buckets", org_id = %q } }`, s.OrgID)
			tokens := map[string]string{}
			holds := func(want string) func(acctest.Attributes) {
				return func(state acctest.Attributes) {
					a := s.Get("/api/v2/authorizations/" + state["id"])
					assert.JSONEq(t, want, a.Get("[description,status,permissions.#.action]").Raw)
					if first, seen := tokens[state["id"]]; seen {
						assert.Equal(t, first, state["token"])
					}
					tokens[state["id"]] = state["token"]
					if state["status"] == "active" {
						s.As(state["token"]).WritePoint(s.OrgID, s.BucketID, time.Now())
					}
				}
			}
			acctest.Lifecycle{
				Address: "influxdb_authorization.it",
				Stages: []acctest.Stage{
					{Config: config("description = \"d\"\nstatus = \"inactive\"\npermissions = [%s, %s]", one, all), Check: holds(`["d","inactive",["write","read"]]`)},
					{Config: config("permissions = [%s, %s, %[1]s]", all, one), Check: holds(`["","active",["write","read"]]`)},
					{Config: config("permissions = [%s]\nwrite_bucket_ids = [%q]", all, s.BucketID), Check: holds(`["","active",["write","read"]]`)},
					{Config: config("write_bucket_ids = [%q]", s.BucketID), Action: plancheck.ResourceActionReplace, Check: holds(`["","active",["write"]]`)},
				},
				Unreadable:   map[string][]string{"clear": {"write_bucket_ids"}, "hashed": {"write_bucket_ids", "token"}}[name],
				DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, "/api/v2/authorizations/"+state["id"], nil) },
				Exists: func(state acctest.Attributes) bool {
					return s.Status("/api/v2/authorizations/"+state["id"]) == http.StatusOK
				},
			}.Run(t, s)
		})
	}
}

func permit(action string, resource acctest.Values) acctest.Values {
	return acctest.Values{"action": action, "resource": resource}
}

func TestAuthorizationPermissionsAreChecked(t *testing.T) {
	t.Parallel()
	const org, other = "0123456789abcdef", "fedcba9876543210"
	p, err := acctest.Configure(t, acctest.Values{"url": "http://" + testserver.FreeAddress(t)})
	require.NoError(t, err)
	plan := func(permissions ...any) acctest.Result {
		return p.Plan("authorization", nil, acctest.Values{"org_id": org, "permissions": permissions})
	}
	for want, resource := range map[string]acctest.Values{
		"gives a `name` but no `id`":     {"type": "buckets", "org_id": org, "name": "signals"},
		"gives an `org` but no `org_id`": {"type": "buckets", "org": "IoT"},
		"has another `org_id`":           {"type": "buckets", "org_id": other},
		`"instance" is not allowed`:      {"type": "instance"},
		`"signals" is not an ID`:         {"type": "buckets", "id": "signals"},
	} {
		require.ErrorContains(t, plan(permit("read", resource)).Err, want)
	}
	require.ErrorContains(t, plan().Err, "`permissions` is empty")
	require.ErrorContains(t, plan(nil).Err, "permissions")
	assert.Contains(t, plan(permit("read", acctest.Values{"type": "buckets"})).OK(t).Warnings, "all organizations")
	assert.Contains(t, plan(permit("write", acctest.Values{"type": "users"})).OK(t).Warnings, "all organizations")
	assert.Empty(t, plan(permit("read", acctest.Values{"type": "users"})).OK(t).Warnings)
	assert.Empty(t, plan(permit("read", acctest.Values{"type": "buckets", "id": acctest.Unknown, "name": "signals"})).OK(t).Warnings)
	plan(acctest.Values{"action": "read", "resource": acctest.Unknown}).OK(t)
}

func TestAuthorizationKeepsItsToken(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.HashedTokens)
	p := acctest.Connect(t, s)
	short := acctest.Values{"org_id": s.OrgID, "read_bucket_ids": []string{s.BucketID}}
	long := acctest.Values{"org_id": s.OrgID, "permissions": []any{permit("read", acctest.Values{"type": "buckets", "org_id": s.OrgID, "id": s.BucketID})}}
	made := p.Create("authorization", short).OK(t)
	token := made.Get("token").Str
	require.NotEmpty(t, token)

	s.Call(http.MethodPatch, "/api/v2/buckets/"+s.BucketID, `{"name":"renamed"}`)
	state := p.Read("authorization", made.State).OK(t)
	assert.Equal(t, "renamed", state.Get("permissions.0.resource.name").Str)
	assert.False(t, p.Plan("authorization", state.State, short).OK(t).Changes)
	for _, config := range []acctest.Values{long, short, acctest.With(short, acctest.Values{"user_id": s.UserID}), acctest.With(short, acctest.Values{"user": s.Username})} {
		state = p.Apply("authorization", state.State, config).OK(t)
		assert.Equal(t, token, state.Get("token").Str)
	}
	ownerless := acctest.With(made.State, acctest.Values{"user_id": nil, "user": nil})
	for _, owner := range []acctest.Values{{"user_id": s.UserID}, {"user": s.Username}} {
		require.ErrorContains(t, p.Apply("authorization", ownerless, acctest.With(short, owner)).Err, "refresh first")
		assert.False(t, p.Plan("authorization", p.Read("authorization", ownerless).OK(t).State, acctest.With(short, owner)).OK(t).Replaces)
	}
	misnamed := p.Apply("authorization", state.State, acctest.With(short, acctest.Values{"user": "nobody"}))
	require.ErrorContains(t, misnamed.Err, `belongs to "admin"`)
	assert.Equal(t, http.StatusOK, s.As(token).Status("/api/v2/buckets/"+s.BucketID))

	imported := p.Import("authorization", made.ID()).OK(t)
	assert.False(t, p.Plan("authorization", imported.State, long).OK(t).Changes)
	assert.False(t, p.Plan("authorization", imported.State, short).OK(t).Replaces)
}

func TestAuthorizationOfAnotherUser(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	user := s.Call(http.MethodPost, "/api/v2/users", `{"name":"gateway"}`).Get("id").Str
	config := acctest.Values{"org_id": s.OrgID, "write_bucket_ids": []string{s.BucketID}}
	mine := p.Create("authorization", config).OK(t)
	for _, owner := range []acctest.Values{{"user_id": user}, {"user": "gateway"}} {
		made := p.Create("authorization", acctest.With(config, owner)).OK(t)
		assert.Equal(t, user, s.Get("/api/v2/authorizations/"+made.ID()).Get("userID").Str)
		assert.True(t, p.Plan("authorization", mine.State, acctest.With(config, owner)).OK(t).Replaces)
	}
	require.ErrorContains(t, p.Create("authorization", acctest.With(config, acctest.Values{"user": "nobody"})).Err, "`user` is not found: the provider's credentials can see no user with that name")

	other := s.CreateOrg("other")
	token := s.CreateToken(other, "read:buckets")
	listed := p.Lookup("authorizations", acctest.Values{"org_id": other}).OK(t)
	assert.Equal(t, fmt.Sprintf("[%q]", token), listed.Get("authorizations.#.token").Raw)
	assert.EqualValues(t, 5, p.Lookup("authorizations", nil).OK(t).Get("authorizations.#").Int())
	assert.Equal(t, "write", p.Lookup("authorization", acctest.Values{"id": mine.ID()}).OK(t).Get("permissions.0.action").Str)
}

package terraform

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

const communityConfig = `
resource "influxdb_organization" "it" { name = "plant" }
resource "influxdb_bucket" "it" {
  org_id = influxdb_organization.it.id
  name   = "signals"
}
resource "influxdb_authorization" "it" {
  org_id      = influxdb_organization.it.id
  description = "agents"
  permissions = [for action in ["write", "read"] : {
    action   = action
    resource = { type = "buckets", id = influxdb_bucket.it.id, org_id = influxdb_organization.it.id }
  }]
}
resource "influxdb_label" "it" {
  org_id = influxdb_organization.it.id
  name   = "hall"
}
resource "influxdb_task" "it" {
  org_id = influxdb_organization.it.id
  flux   = "option task = {name: \"idle\", every: 1d}\n\nbuckets()"
}
resource "influxdb_user" "it" {
  name     = "operator"
  password = "first password"
  org_id   = influxdb_organization.it.id
  org_role = "owner"
}
`

// Version 2.0 added these two kinds.
const communityConfig2 = `
resource "influxdb_secret" "it" {
  org_id = influxdb_organization.it.id
  key    = "api/key"
  value  = "hushed"
}
resource "influxdb_variable" "it" {
  org_id    = influxdb_organization.it.id
  name      = "site"
  arguments = jsonencode({ type = "constant", values = ["a"] })
}
`

// communityState makes the configuration's objects by HTTP, and writes the state that the community provider keeps of them.
func communityState(t *testing.T, s *testserver.Server, source string, major int) (state, token string) {
	type object = testserver.Object
	var resources []object
	stamp, version := "2026-01-02T03:04:05Z", 1
	if major == 1 {
		stamp, version = "2026-01-02 03:04:05.678 +0000 UTC", 0
	}
	add := func(kind string, schemaVersion int, attributes object) {
		sensitive := [][]object{}
		if name := map[string]string{"authorization": "token", "secret": "value", "user": "password"}[kind]; name != "" {
			sensitive = append(sensitive, []object{{"type": "get_attr", "value": name}})
		}
		resources = append(resources, object{
			"mode": "managed", "type": "influxdb_" + kind, "name": "it", "provider": fmt.Sprintf("provider[%q]", source),
			"instances": []object{{"schema_version": schemaVersion, "attributes": attributes, "sensitive_attributes": sensitive}},
		})
	}
	org := s.CreateOrg("plant")
	post := func(collection string, body object) gjson.Result {
		body["orgID"] = org
		return s.Call(http.MethodPost, "/api/v2/"+collection, body)
	}
	add("organization", version, object{"id": org, "name": "plant", "description": "", "created_at": stamp, "updated_at": stamp})
	bucket := post("buckets", object{"name": "signals", "retentionRules": []object{{"type": "expire", "everySeconds": 2592000}}}).Get("id").Str
	add("bucket", version, object{
		"id": bucket, "org_id": org, "name": "signals", "description": nil, "type": "user", "retention_period": 2592000, "created_at": stamp, "updated_at": stamp,
	})
	var sent, stored []object
	for _, action := range []string{"read", "write"} {
		sent = append(sent, object{"action": action, "resource": object{"type": "buckets", "id": bucket, "orgID": org}})
		stored = append(stored, object{"action": action, "resource": object{"type": "buckets", "id": bucket, "org_id": org, "name": "signals", "org": "plant"}})
	}
	made := post("authorizations", object{"description": "agents", "permissions": sent})
	add("authorization", version, object{
		"id": made.Get("id").Str, "token": made.Get("token").Str, "status": "active", "description": "agents", "org_id": org, "org": "plant",
		"user_id": made.Get("userID").Str, "user": made.Get("user").Str, "permissions": stored, "created_at": stamp, "updated_at": stamp,
	})
	add("label", 0, object{"id": s.CreateLabel(org, "hall"), "org_id": org, "name": "hall", "properties": nil})
	task := post("tasks", object{"flux": "option task = {name: \"idle\", every: 1d}\n\nbuckets()"})
	add("task", 0, object{
		"id": task.Get("id").Str, "org_id": org, "org": "plant", "name": "idle", "flux": task.Get("flux").Str, "status": "active", "every": "1d",
		"owner_id": task.Get("ownerID").Str, "labels": []object{}, "links": object{"self": task.Get("links.self").Str}, "created_at": stamp, "latest_completed": stamp,
	})
	user := s.Call(http.MethodPost, "/api/v2/users", object{"name": "operator"}).Get("id").Str
	s.Call(http.MethodPost, "/api/v2/orgs/"+org+"/owners", object{"id": user})
	add("user", 0, object{"id": user, "name": "operator", "password": "first password", "org_id": org, "org_role": "owner", "status": "active"})
	if major == 2 {
		s.Call(http.MethodPatch, "/api/v2/orgs/"+org+"/secrets", object{"api/key": "hushed"})
		add("secret", 0, object{"org_id": org, "key": "api/key", "value": "hushed"})
		variable := post("variables", object{"name": "site", "arguments": object{"type": "constant", "values": []string{"a"}}}).Get("id").Str
		add("variable", 0, object{
			"id": variable, "org_id": org, "name": "site", "description": "", "arguments": `{"type":"constant","values":["a"]}`, "created_at": stamp, "updated_at": stamp,
		})
	}
	text, err := json.Marshal(object{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "community", "resources": resources})
	require.NoError(t, err)
	return string(text), made.Get("token").Str
}

func TestTheCommunityProvidersStateOpens(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		cli, source, config string
		major               int
	}{
		{"tofu", "registry.opentofu.org/komminarlabs/influxdb", communityConfig, 1},
		{"terraform", "registry.terraform.io/thulasirajkomminar/influxdb", communityConfig + communityConfig2, 2},
	} {
		t.Run(c.source, func(t *testing.T) {
			t.Parallel()
			// The state has the only copy of the token.
			s := testserver.InfluxDB2(t, testserver.HashedTokens)
			proxy := testserver.NewProxy(t, s)
			state, token := communityState(t, s, c.source, c.major)
			w := terraformtest.New(t, c.cli, c.config).On(proxy.Front)
			w.Write("terraform.tfstate", state)
			w.Run("state", "replace-provider", "-auto-approve", c.source, terraformtest.Address)
			assert.Contains(t, w.Run("plan", "-refresh=false"), "0 to add", "even without a refresh nothing is replaced")
			assert.Contains(t, w.Run("apply", "-auto-approve"), "0 added, 0 changed, 0 destroyed")
			w.ExpectNoChanges()
			for _, request := range proxy.Requests() {
				assert.True(t, strings.HasPrefix(request, "GET "), request)
			}
			assert.Equal(t, token, w.Attributes("influxdb_authorization.it").Get("token").Str)
			assert.Equal(t, http.StatusOK, s.As(token).Status("/api/v2/buckets/"+w.Attributes("influxdb_bucket.it").Get("id").Str))
			w.Destroy()
			assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/orgs?org=plant"))
		})
	}
}

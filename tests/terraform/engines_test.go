package terraform

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// Terraform 0.13 speaks only protocol 5, so this also proves the mux.
func TestTwoGenerationsUnderEveryCLI(t *testing.T) {
	t.Parallel()
	for _, cli := range []string{"terraform013", "terraform", "tofu"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			one, three := testserver.InfluxDB1(t), testserver.InfluxDB3(t)
			w := terraformtest.New(t, cli, fmt.Sprintf(`
				variable "retention" { default = "7d" }
				provider "influxdb" {
				  alias = "three"
				  url   = %q
				  token = %q
				}
				resource "influxdb_v1_database" "old" { name = "plant" }
				resource "influxdb_v1_retention_policy" "raw" {
				  database  = influxdb_v1_database.old.name
				  name      = "raw"
				  retention = var.retention
				}
				resource "influxdb_v1_user" "reader" {
				  name     = "reader"
				  password = "Throwaway-value-1"
				}
				resource "influxdb_v3_database" "new" {
				  provider  = influxdb.three
				  name      = "plant"
				  retention = var.retention
				}
				resource "influxdb_v3_token" "writer" {
				  provider = influxdb.three
				  name     = "writer"
				}
				data "influxdb_v1_users" "all" {}
				output "admin" { value = data.influxdb_v1_users.all.users[0].name }`, three.URL, three.Token)).On(one)
			plant := func() gjson.Result {
				return three.SQL("_internal", "SELECT * FROM system.databases").Get(`#(database_name=="plant")`)
			}
			w.Run("apply", "-auto-approve")
			w.Env["TF_VAR_retention"] = "14d"
			planned := map[string]bool{}
			for _, change := range w.Plan().ResourceChanges {
				planned[change.Address] = change.Change.Actions.Update()
			}
			assert.True(t, planned["influxdb_v1_retention_policy.raw"] && planned["influxdb_v3_database.new"], "updates in place: %v", planned)
			w.Apply()
			assert.Contains(t, one.Rows("SHOW RETENTION POLICIES ON plant", "duration"), "336h0m0s")
			assert.True(t, one.CanLogIn("reader", "Throwaway-value-1"))
			assert.Equal(t, one.Username, w.State().Get("outputs.admin.value").Str)
			assert.EqualValues(t, 14*86400*1e9, plant().Get("retention_period_ns").Int())

			w.Destroy()
			assert.NotContains(t, one.Rows("SHOW DATABASES", "name"), "plant")
			assert.False(t, plant().Exists())
		})
	}
}

// The configuration keeps to the interface of thulasirajkomminar/influxdb 2.0.
func TestCommunityProviderConfigurationApplies(t *testing.T) {
	forEachModernCLI(t, func(t *testing.T, cli string) {
		s := testserver.InfluxDB2(t)
		w := terraformtest.New(t, cli, `
			resource "influxdb_organization" "iot" {
			  name        = "IoT"
			  description = "Plant"
			}
			resource "influxdb_bucket" "signals" {
			  org_id           = influxdb_organization.iot.id
			  name             = "signals"
			  retention_period = 604800
			  type             = "user"
			}
			resource "influxdb_user" "operator" {
			  name     = "operator"
			  password = "Throwaway-value-1"
			  org_id   = influxdb_organization.iot.id
			  org_role = "owner"
			  status   = "active"
			}
			resource "influxdb_authorization" "sensors" {
			  org_id      = influxdb_organization.iot.id
			  user_id     = influxdb_user.operator.id
			  description = "sensors"
			  permissions = [
			    { action = "read", resource = { type = "buckets", id = influxdb_bucket.signals.id, org_id = influxdb_organization.iot.id } },
			    { action = "write", resource = { type = "buckets", id = influxdb_bucket.signals.id, name = "signals", org = "IoT", org_id = influxdb_organization.iot.id } },
			  ]
			}
			resource "influxdb_label" "plant" {
			  org_id     = influxdb_organization.iot.id
			  name       = "plant-a"
			  properties = { color = "#326BBA" }
			}
			resource "influxdb_task" "mean" {
			  org_id = influxdb_organization.iot.id
			  status = "inactive"
			  flux   = "option task = {name: \"mean\", every: 1h}\n\nfrom(bucket: \"signals\") |> range(start: -1h) |> mean()\n"
			}
			resource "influxdb_secret" "key" {
			  org_id = influxdb_organization.iot.id
			  key    = "api_key"
			  value  = "Throwaway-value-2"
			}
			resource "influxdb_variable" "site" {
			  org_id    = influxdb_organization.iot.id
			  name      = "site"
			  selected  = ["north"]
			  arguments = jsonencode({ type = "constant", values = ["north", "south"] })
			}
			data "influxdb_organization" "home" { name = "home" }
			data "influxdb_bucket" "first" { name = "first" }
			data "influxdb_authorization" "it" { id = influxdb_authorization.sensors.id }
			data "influxdb_label" "it" { id = influxdb_label.plant.id }
			data "influxdb_task" "it" { id = influxdb_task.mean.id }
			data "influxdb_user" "it" { id = influxdb_user.operator.id }
			data "influxdb_variable" "it" { id = influxdb_variable.site.id }
			data "influxdb_organizations" "all" {}
			data "influxdb_buckets" "all" {}
			data "influxdb_authorizations" "all" {}
			data "influxdb_labels" "all" {}
			data "influxdb_tasks" "all" {}
			data "influxdb_users" "all" {}
			data "influxdb_variables" "all" { depends_on = [influxdb_variable.site] }
			output "found" {
			  value = [
			    data.influxdb_bucket.first.org_id == data.influxdb_organization.home.id,
			    data.influxdb_authorization.it.permissions[0].resource.name, data.influxdb_label.it.properties.color, data.influxdb_task.it.every,
			    data.influxdb_user.it.org_role, jsondecode(data.influxdb_variable.it.arguments).values[1], data.influxdb_variables.all.variables[0].name,
			  ]
			}`).On(s)
		w.Apply()
		assert.JSONEq(t, `[true,"signals","#326BBA","1h","owner","south","site"]`, w.State().Get("outputs.found.value").Raw)
		assert.Equal(t, "operator", s.Get("/api/v2/authorizations/"+w.Attributes("influxdb_authorization.sensors").Get("id").Str).Get("user").Str)
		w.Destroy()
		assert.EqualValues(t, 1, s.Get("/api/v2/orgs").Get("orgs.#").Int())
	})
}

package daytwo

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const idleScript = "option task = {name: \"idle\", every: 1h}\nbuckets()"

func TestAContainerTakesNothingAlongUnshown(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.pointAt(nil, testserver.InfluxDB2(t), nil)
		org := declare("organization", "org", `name: "plant"`)
		program := []resource{
			declare("bucket", "bucket", `org_id: "${org.id}"; name: "signals"`),
			declare("authorization", "token", `org_id: "${org.id}"; write_bucket_ids: ["${bucket.id}"]`),
		}
		s.edit(append(program, org)...).up().succeeds()
		orgID, tokenID := s.id("org"), s.id("token")
		board := s.v2.Call(http.MethodPost, "/api/v2/dashboards", testserver.Object{"orgID": orgID, "name": "by hand"})

		refused := s.edit().up().fails("[holds-objects]", `"by hand"`, forceDestroyVariable+"="+orgID)
		assert.NotRegexp(t, `"signals"[,.]`, refused.errors)
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID, buckets+s.id("bucket"))

		s.v2.Call(http.MethodDelete, "/api/v2/dashboards/"+board.Get("id").Str, nil)
		mapping := s.v2.Call(http.MethodPost, "/api/v2/dbrps",
			object{"orgID": orgID, "bucketID": s.id("bucket"), "database": "legacy", "retention_policy": "week"})
		s.up().fails("[holds-objects]", "legacy")
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID)

		s.v2.Call(http.MethodDelete, "/api/v2/dbrps/"+mapping.Get("id").Str+"?orgID="+orgID, nil)
		s.up().isQuiet()
		assertStatus(t, s.v2, http.StatusNotFound, orgs+orgID, tokens+tokenID)
	})
}

func TestWhatStaysInTheProgramOutlivesItsContainer(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.pointAt(testserver.InfluxDB1(t), testserver.InfluxDB2(t), nil)
		database := declare("v1_database", "one", `name: "one"`)
		user := declare("v1_user", "user", `name: "writer"; password: "Throwaway-password-1"`)
		database.deleteFirst, user.deleteFirst = true, true
		policy := declare("v1_retention_policy", "policy", `database: "one"; name: "raw"; retention: "7d"`)
		policy.after = "one"
		s.edit(database, user, policy,
			declare("v1_grant", "grant", `user: "${user.name}"; database: "${one.name}"; privilege: "WRITE"`),
		).up().succeeds()

		for _, container := range []resource{database, user} {
			s.replace(container).succeeds()
			assert.Equal(t, 7*day, retentionOf1(s.v1, "one", "raw"))
			assert.Equal(t, []string{"one WRITE"}, s.v1.Rows(`SHOW GRANTS FOR "writer"`, "database", "privilege"))
		}

		s.v1.InfluxQL(`CREATE RETENTION POLICY "by hand" ON one DURATION 1d REPLICATION 1`)
		s.replace(database).fails("[holds-objects]", `"by hand"`)
		assert.Equal(t, []string{"one WRITE"}, s.v1.Rows(`SHOW GRANTS FOR "writer"`, "database", "privilege"))
	})
}

func TestPulumiRevokesATokenUnlessItsRunWillBeRefused(t *testing.T) {
	underPulumi(t, func(s *story) {
		s.pointAt(nil, testserver.InfluxDB2(t), nil)
		bucket := s.inOrg("bucket", "bucket", `name: "signals"`)
		bucket.deleteFirst = true
		token := s.inOrg("authorization", "a", `write_bucket_ids: ["${bucket.id}"]`)
		s.edit(bucket, token, token.named("b"), token.named("c")).up().succeeds()
		bucketID, a, b, c := s.id("bucket"), tokens+s.id("a"), tokens+s.id("b"), tokens+s.id("c")
		s.v2.WritePoint(s.v2.OrgID, bucketID, time.Now())

		s.replace(bucket).fails("holds stored points")
		assertStatus(t, s.v2, http.StatusOK, a, b, c)
		s.stack.TryDestroy("--target", "**::bucket", "--target-dependents").ExpectFailure("holds stored points")
		assertStatus(t, s.v2, http.StatusOK, a, b, c)

		s.stack.Destroy("--target", "**::a")
		bucket.options = "retainOnDelete: true"
		moved := token.named("c").with(`write_bucket_ids: ["${moved.id}"]`)
		s.edit(bucket.movedTo("moved"), moved).up().succeeds()
		assertStatus(t, s.v2, http.StatusNotFound, a, b)
		assertStatus(t, s.v2, http.StatusOK, c)

		s.destroy().succeeds()
		assertStatus(t, s.v2, http.StatusNotFound, c)
		assert.Equal(t, 1, s.v2.CountPoints(s.v2.OrgID, bucketID))
	})
}

func TestALookupThatWaitsChangesOnlyWhatDiffers(t *testing.T) {
	underTofu(t, func(s *story) {
		s.pointAt(nil, testserver.InfluxDB2(t), nil)
		other := s.v2.CreateBucket(s.v2.OrgID, "other")
		orgName := s.v2.Get(orgs + s.v2.OrgID).Get("name").Str
		write := func(gate, wanted string) {
			s.workspace.Write("main.tf", fmt.Sprintf(`
				resource "terraform_data" "gate" { input = %q }
				data "influxdb_organization" "org" {
				  name       = %q
				  depends_on = [terraform_data.gate]
				}
				resource "influxdb_bucket" "bucket" {
				  org_id = data.influxdb_organization.org.id
				  name   = "signals"
				}
				data "influxdb_bucket" "found" {
				  name       = %q
				  depends_on = [influxdb_bucket.bucket]
				}
				resource "influxdb_authorization" "token" {
				  org_id           = data.influxdb_organization.org.id
				  write_bucket_ids = [data.influxdb_bucket.found.id]
				}`, gate, orgName, wanted))
		}
		write("first", "signals")
		s.upRefreshing().succeeds()
		bucketID, tokenID := s.id("bucket"), s.id("token")
		s.v2.WritePoint(s.v2.OrgID, bucketID, time.Now())

		write("second", "signals")
		s.upRefreshing().succeeds()
		assert.Equal(t, []string{bucketID, tokenID}, []string{s.id("bucket"), s.id("token")})
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID)

		write("third", "other")
		s.workspace.Run("plan", "-out=plan")
		shown := gjson.Get(s.workspace.Run("show", "-json", "plan"), `resource_changes.#(name=="token").change`)
		assert.True(t, shown.Get("after_unknown.token").Bool(), "the plan shows that the value may change")
		s.workspace.Run("apply", "plan")
		assertStatus(t, s.v2, http.StatusNotFound, tokens+tokenID)
		assert.Equal(t, other, s.v2.Get(tokens+s.id("token")).Get("permissions.0.resource.id").Str)
		assert.Equal(t, 1, s.v2.CountPoints(s.v2.OrgID, bucketID))
		s.plan().changesNothing()
	})
}

func TestACacheFollowsATableWhoseColumnsWereUnknown(t *testing.T) {
	underTofu(t, func(s *story) {
		server := testserver.InfluxDB3(t)
		server.Configure3(http.MethodPost, "database", testserver.Object{"db": "plant"})
		s.workspace.On(server)
		write := func(kind string) {
			s.workspace.Write("main.tf", fmt.Sprintf(`
				resource "terraform_data" "kind" { input = %q }
				resource "influxdb_v3_table" "table" {
				  database      = "plant"
				  name          = "probe"
				  tags          = ["site"]
				  fields        = { value = terraform_data.kind.output }
				  force_destroy = true
				}
				resource "influxdb_v3_last_value_cache" "cache" {
				  database = "plant"
				  table    = influxdb_v3_table.table.name
				  name     = "latest"
				}`, kind))
		}
		write("float64")
		s.up().succeeds()
		write("int64")
		s.up().succeeds()
		s.upRefreshing().changesNothing()
		server.Write3("plant", "probe,site=a value=1i")

		temporary := t.TempDir()
		s.setenv("TMPDIR", temporary)
		write("float64")
		_, declined := s.workspace.Try("apply", stale)
		require.Error(t, declined)

		// With a point in the table, `force_destroy` counts only for a replacement that a plan has shown.
		s.up().fails("[replacement-not-shown]", "holds stored points")
		assert.Equal(t, "replace", s.up().succeeds().changes["table"])
		assert.Empty(t, notesIn(t, temporary), "of the declined run and the refused one")
		server.Write3("plant", "probe,site=a value=1.5")
	})
}

func TestADeletionStopsNothingThatWasMadeByHand(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.pointAt(nil, testserver.InfluxDB2(t), nil)
		const password = "Throwaway-password-1"
		org := declare("organization", "org", `name: "plant"`)
		user := s.inOrg("user", "user", `name: "ada"; password: %q; org_role: "owner"`, password)
		endpoint := s.inOrg("notification_endpoint", "pager", `name: "pager"; http: {url: "http://127.0.0.1:1"}`)
		s.edit(org, user, endpoint).up().succeeds()

		const private = "/api/v2private/"
		notebook := s.v2.Call(http.MethodPost, private+"notebooks",
			object{"orgID": s.id("org"), "name": "night shift", "spec": object{"pipes": []object{}}})
		rule := s.v2.Call(http.MethodPost, "/api/v2/notificationRules", object{
			"orgID": s.v2.OrgID, "name": "wake me", "type": "http", "endpointID": s.id("pager"), "every": "1h",
			"status": "active", "statusRules": []object{{"currentLevel": "CRIT"}},
		})
		token := s.v2.Call(http.MethodPost, "/api/v2/authorizations", object{
			"orgID": s.v2.OrgID, "userID": s.id("user"),
			"permissions": []object{
				{"action": "write", "resource": object{"type": "tasks"}},
				{"action": "read", "resource": object{"type": "orgs"}},
			},
		})
		task := s.v2.As(token.Get("token").Str).
			Call(http.MethodPost, "/api/v2/tasks", object{"orgID": s.v2.OrgID, "flux": idleScript})
		s.v2.Call(http.MethodDelete, tokens+token.Get("id").Str, nil)

		s.edit(org, user).up().fails("[still-in-use]", `"wake me"`)
		s.edit().up().fails("[holds-objects]", `"night shift"`, `"idle"`)

		s.v2.Call(http.MethodDelete, private+"notebooks/"+notebook.Get("id").Str, nil)
		s.v2.Call(http.MethodDelete, "/api/v2/notificationRules/"+rule.Get("id").Str, nil)
		s.v2.Call(http.MethodDelete, "/api/v2/tasks/"+task.Get("id").Str, nil)
		s.up().isQuiet()
	})
}

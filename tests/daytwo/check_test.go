package daytwo

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

func stamp(at time.Time) string { return at.UTC().Format(time.RFC3339) }

func TestCheckTellsWhichPointsAPlanLoses(t *testing.T) {
	for name, generation := range map[string]func(s *story) (r reviewer, store resource, write func(time.Time)){
		"InfluxDB 1": func(s *story) (reviewer, resource, func(time.Time)) {
			r := s.reviewOn(testserver.InfluxDB1(s.t))
			r.server.InfluxQL("CREATE DATABASE plant")
			return r, declare("v1_retention_policy", "raw", `database: "plant"; name: "raw"`), func(at time.Time) { r.server.WritePointV1("plant", "raw", at) }
		},
		"InfluxDB 2": func(s *story) (reviewer, resource, func(time.Time)) {
			r := s.reviewOn(testserver.InfluxDB2(s.t))
			return r, s.inOrg("bucket", "raw", `name: "raw"`), func(at time.Time) { r.server.WritePoint(r.server.OrgID, "raw", at) }
		},
		"InfluxDB 3": func(s *story) (reviewer, resource, func(time.Time)) {
			r := s.reviewOn(testserver.InfluxDB3(s.t))
			return r, declare("v3_database", "raw", `name: "raw"`), func(at time.Time) { r.server.Write3("raw", fmt.Sprint("probe value=1 ", at.Unix())) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			underBothEngines(t, func(t *testing.T, s *story) {
				r, store, write := generation(s)
				store = store.with(`retention: "90d"`)
				r.edit(store).up().succeeds()
				removal := r.edit().document(false)
				r.checkPlan(removal).isSilent()

				old, recent := time.Now().Add(-40*day), time.Now().Add(-2*day)
				write(old)
				write(recent)
				r.checkPlan(removal).finds(harmful, "will-be-refused raw").says("will-be-refused raw", stamp(old), stamp(recent), forceDestroyVariable)
				if s.stack == nil {
					// This plan fails, and leaves the store out.
					r.checkPlan(r.edit(store).document(true)).finds(harmful, "will-be-refused raw", "not-checked").
						says("will-be-refused raw", "Deleting or replacing it", stamp(old), forceDestroyVariable)
				}
				r.edit(store.with(`retention: "60d"`)).check().isSilent()
				r.edit(store.with(`retention: "30d"`)).check().finds(harmful, "expires-points raw").
					says("expires-points raw", "from 90d to 30d", stamp(old)).omits(stamp(recent))

				r.edit(store.with("force_destroy: true")).up().succeeds()
				r.edit(store.with("force_destroy: true").movedTo("kept")).check().isSilent()
				destruction := r.edit(store.with("force_destroy: true")).document(true)
				r.checkPlan(destruction).finds(harmful, "deletes-points raw").says("deletes-points raw", stamp(old), stamp(recent), "2d old")
				assert.Contains(t, r.checkPlan(destruction, "--allow", "raw").finds(clean, "deletes-points raw").Stdout, `"allowed": true`)

				r.proxy.Inject(testserver.Answer(http.StatusServiceUnavailable, ""))
				reviewOf(t, destruction, terraformtest.Environment(r.proxy.Front), "--allow", "raw", "--max-retries", "0").finds(warned, "not-checked raw")
			})
		})
	}
}

func TestCheckNamesWhatBreaksOnInfluxDB2(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB2(t))
		server, orgID := r.server, r.server.OrgID
		bucket := s.inOrg("bucket", "raw", `name: "raw"`)
		token := s.inOrg("authorization", "sensors", `description: "sensors"; write_bucket_ids: ["${raw.id}"]`)
		r.edit(bucket, token).check().isSilent()
		r.up().succeeds()
		bucketID := s.id("raw")
		task := func(name, body string) {
			server.Call(http.MethodPost, "/api/v2/tasks", object{"orgID": orgID, "flux": fmt.Sprintf("option task = {name: %q, every: 1h}\n%s", name, body)})
		}
		task("by name", `from(bucket: "raw") |> range(start: -1h)`)
		task("by ID", fmt.Sprintf(`from(bucketID: %q) |> range(start: -1h)`, bucketID))
		task("unrelated", `from(bucket: "raw2") |> range(start: -1h) // from(bucket: "raw")`)
		handMade := server.Call(http.MethodPost, "/api/v2/authorizations", object{"orgID": orgID, "description": "grafana", "permissions": []object{
			{"action": "read", "resource": object{"type": "buckets", "id": bucketID, "orgID": orgID}},
		}})

		r.edit(bucket.with(`description: "new"`), token.with(`description: "new"`)).check().isSilent()
		r.edit(bucket.with(`name: "cooked"`), token).check().finds(harmful, "breaks-dependents raw").
			says("breaks-dependents raw", "by name").omits("by ID", "unrelated")
		r.edit(bucket, token.with(`status: "inactive"`)).check().finds(harmful, "breaks-credential sensors").says("breaks-credential sensors", `write bucket "raw"`)
		removal := r.edit().document(false)
		r.checkPlan(removal).finds(harmful, "breaks-dependents raw", "breaks-credential raw", "breaks-credential sensors").
			says("breaks-dependents raw", "by name", "by ID").says("breaks-credential raw", "grafana", `read bucket "raw"`).
			omits("unrelated", handMade.Get("token").Str)

		// The server leaves out of its listings what a token may not read.
		narrow := reviewOf(t, removal, terraformtest.Environment(r.proxy.Front.As(server.CreateToken(orgID, "read:buckets", "read:orgs"))))
		narrow.says("not-checked raw", "Cannot tell")

		server.Call(http.MethodPost, "/api/v2/dbrps", object{"orgID": orgID, "bucketID": bucketID, "database": "legacy", "retention_policy": "week"})
		r.checkPlan(removal).hasCode("will-be-refused raw", "holds-objects").says("will-be-refused raw", "legacy")
		server.WritePoint(orgID, bucketID, time.Now())
		r.checkPlan(removal).says("will-be-refused raw", s.either("holds back", `Before this is refused, the apply deletes "influxdb_authorization.sensors"`))
		r.checkPlan(r.edit(bucket, token).document(true)).
			says("will-be-refused raw", "will be refused", forceDestroyVariable, s.either("holds back", "Nothing is deleted"))
	})
}

func TestCheckNamesWhatBreaksOnInfluxDB1And3(t *testing.T) {
	t.Run("InfluxDB 1", func(t *testing.T) {
		underBothEngines(t, func(t *testing.T, s *story) {
			r := s.reviewOn(testserver.InfluxDB1(t))
			plant, ada := declare("v1_database", "plant", `name: "plant"`), declare("v1_user", "ada", `name: "ada"; password: "correct horse"`)
			brief := declare("v1_retention_policy", "brief", `database: "${plant.name}"; name: "brief"; shard_duration: "1h"`)
			r.edit(plant, brief, ada).up().succeeds()
			r.server.InfluxQL("CREATE DATABASE other", "CREATE USER grafana WITH PASSWORD 'battery staple'", "GRANT READ ON plant TO grafana",
				"CREATE CONTINUOUS QUERY hourly ON other BEGIN SELECT mean(v) INTO plant.autogen.m FROM m GROUP BY time(1h) END",
				"CREATE CONTINUOUS QUERY unrelated ON other BEGIN SELECT mean(v) INTO n FROM m GROUP BY time(1h) END")
			r.server.InfluxQL("CREATE CONTINUOUS QUERY writer ON other BEGIN SELECT mean(v) INTO plant.brief.m FROM m GROUP BY time(2h) END",
				"CREATE CONTINUOUS QUERY reader ON other BEGIN SELECT mean(v) INTO o FROM plant.brief.m GROUP BY time(2h) END")
			r.edit(plant, brief.with(`retention: "2h"`), ada.with(`password: "tr0ub4dor-3"`)).check().finds(harmful, "breaks-dependents brief", "breaks-credential ada").
				says("breaks-dependents brief", "writer").says("breaks-credential ada", "password").omits("reader", "correct horse", "tr0ub4dor-3")
			r.edit().check().finds(harmful, "breaks-dependents plant", "breaks-dependents brief", "breaks-credential plant", "breaks-credential ada").
				says("breaks-dependents plant", "hourly").says("breaks-credential plant", "grafana").omits("unrelated", "correct horse")
		})
	})
	t.Run("InfluxDB 3", func(t *testing.T) {
		underBothEngines(t, func(t *testing.T, s *story) {
			r := s.reviewOn(testserver.InfluxDB3(t))
			plant, token := declare("v3_database", "plant", `name: "plant"; force_destroy: true`), declare("v3_token", "telegraf", `name: "telegraf"`)
			r.edit(plant, token).up().succeeds()
			r.server.PutPlugin("idle.py", "def process_scheduled_call(local, time, args=None): pass")
			r.server.Configure3(http.MethodPost, "processing_engine_trigger", object{
				"db": "plant", "trigger_name": "nightly", "plugin_filename": "idle.py", "trigger_specification": "every:1h",
				"trigger_settings": object{"run_async": false, "error_behavior": "log"}, "disabled": false,
			})
			file := declare("v3_plugin_file", "file", `content: "pass"`)
			r.edit(plant, token, file.with(`path: "fresh.py"`), file.named("used").with(`path: "idle.py"`)).check().finds(harmful, "will-be-refused used")
			r.edit().check().finds(harmful, "breaks-dependents plant", "breaks-credential telegraf").says("breaks-dependents plant", "nightly")
		})
	})
}

func TestCheckSeesRenamesAndRefusals(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB2(t))
		bucket, home := s.inOrg("bucket", "raw", `name: "raw"`), declare("organization", "home", `name: "home"; force_destroy: true`).importing(r.server.OrgID)
		r.edit(bucket, home).up().succeeds()
		home = home.importing("")

		alias := s.either(`aliases: ["urn:pulumi:test::test::influxdb:index/bucket:Bucket::raw"]`, "from = influxdb_bucket.raw")
		r.edit(bucket.named("signals"), home).check().findsRenames("signals").
			says("looks-like-a-rename signals", alias, s.either("already exists", "in a race with the deletion")).
			hasCode("looks-like-a-rename signals", "key-taken")
		r.edit(bucket.movedTo("signals"), home).check().isSilent()

		if s.stack != nil {
			forced := r.edit(bucket, home).document(false, "--replace", "**::raw")
			r.checkPlan(forced).finds(harmful, "will-be-refused raw").says("will-be-refused raw", "deleteBeforeReplace")
			r.server.WritePoint(r.server.OrgID, s.id("raw"), time.Now())
			r.edit(bucket.named("signals").importing(s.id("raw")), home).check().isSilent()
		}

		const awkward = "`force_destroy`"
		r.server.CreateBucket(r.server.OrgID, "taken")
		r.server.CreateBucket(r.server.OrgID, awkward)
		endpoint := r.server.Call(http.MethodPost, "/api/v2/notificationEndpoints", object{
			"orgID": r.server.CreateOrg("other"), "name": "pager", "status": "active",
			"type": "http", "method": "POST", "authMethod": "none", "url": r.server.URL,
		})
		rule := s.inOrg("notification_rule", "alerts", `name: "alerts"; every: "1m"; endpoint_id: %q`, endpoint.Get("id").Str).
			with(`status_rules: [{current_level: "CRIT"}]`)
		r.edit(bucket, home, s.inOrg("bucket", "second", "name: %q", awkward), rule).check().
			finds(harmful, "will-be-refused second", "will-be-refused alerts").
			says("will-be-refused second", "import", awkward).
			hasCode("will-be-refused alerts", "other-organization")
		r.edit(bucket.with(`name: "taken"`), home).check().finds(harmful, "will-be-refused raw").says("will-be-refused raw", "taken")
		// Terraform plans a deletion, so there the plan itself fails, and leaves the organization out.
		r.edit().check().says("will-be-refused home", "lock itself out")
	})
}

func TestCheckGivesEachRenameOneFinding(t *testing.T) {
	t.Run("InfluxDB 1", func(t *testing.T) {
		underBothEngines(t, func(t *testing.T, s *story) {
			r := s.reviewOn(testserver.InfluxDB1(t))
			program := func(suffix string) []resource {
				policy := declare("v1_retention_policy", "", `database: "${plant%s.name}"`, suffix)
				return []resource{
					declare("v1_database", "plant"+suffix, `name: "plant"`),
					policy.named("raw" + suffix).with(`name: "raw"`),
					policy.named("hourly" + suffix).with(`name: "hourly"`),
				}
			}
			r.edit(program("")...).up().succeeds()
			autogen := declare("v1_retention_policy", "autogen", `database: "plant"; name: "autogen"`)
			r.edit(append(program(""), autogen)...).check().isSilent()

			r.server.WritePointV1("plant", "raw", time.Now())
			r.edit(program("2")...).check().findsRenames("plant2", "raw2", "hourly2")
		})
	})
	t.Run("InfluxDB 2", func(t *testing.T) {
		underBothEngines(t, func(t *testing.T, s *story) {
			r := s.reviewOn(testserver.InfluxDB2(t))
			program := func(suffix string) []resource {
				inOrg := fmt.Sprintf(`org_id: "${iot%s.id}"`, suffix)
				return []resource{
					declare("organization", "iot"+suffix, `name: "iot"`),
					declare("bucket", "raw"+suffix, `%s; name: "raw"`, inOrg),
					declare("authorization", "sensors"+suffix, `%s; write_bucket_ids: ["${raw%s.id}"]`, inOrg, suffix),
				}
			}
			r.edit(program("")...).up().succeeds()
			r.server.WritePoint(s.id("iot"), s.id("raw"), time.Now())
			r.edit(program("2")...).check().findsRenames("iot2", "raw2", "sensors2")
		})
	})
}

func TestCheckRefusesNoReferenceThatThePlanMayMeet(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB1(t))
		query := declare("v1_continuous_query", "hourly", `database: "plant"; name: "hourly"; query: "SELECT mean(v) INTO autogen.n FROM m GROUP BY time(1h)"`)
		r.edit(query).check().finds(harmful, "will-be-refused hourly").says("will-be-refused hourly", "plant", "does not exist")
		// A new user's ID is unknown in a plan.
		user := declare("v1_user", "owner", `name: "plant"; password: "correct horse"`)
		r.edit(user, declare("v1_database", "plant", `name: "${owner.id}"`), query).check().
			finds(warned, "not-checked plant", "not-checked hourly")
		if s.workspace != nil {
			// The default provider reaches the same server through a proxy.
			query.using = ""
			r.set(providerFor("v1", r.server), declare("v1_database", "plant", `name: "plant"`), query)
			r.check().finds(warned, "not-checked hourly").says("not-checked hourly", "another address")
		}
	})
}

func TestCheckReportsARetirementAndNoRotation(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB2(t))
		token := s.inOrg("rotating_authorization", "sensors", "write_bucket_ids: [%q]", r.server.BucketID)
		r.edit(token).up().succeeds()
		first := s.id("sensors")
		token = token.with("write_bucket_ids: [%q]", r.server.CreateBucket(r.server.OrgID, "other"))
		r.edit(token).check().isSilent()
		r.up().succeeds()
		r.edit(token.with(`overlap: "0s"`)).check().finds(harmful, "breaks-credential sensors").says("breaks-credential sensors", "will revoke", first)
		r.up().succeeds()
		assertStatus(t, r.server, http.StatusNotFound, tokens+first)
	})
}

func TestCheckReportsWhatClientsSignInWithOnInfluxDB2(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		r := s.reviewOn(testserver.InfluxDB2(t))
		const old, changed = `password: "correct horse"`, `password: "battery staple"`
		ada, bob := declare("user", "ada", `name: "ada"`), declare("user", "bob", `name: "bob"`)
		login := s.inOrg("legacy_authorization", "grafana", `username: "grafana"; read_bucket_ids: [%q]`, r.server.BucketID)
		if s.stack == nil {
			bob = bob.with(`password_wo: "correct horse"; password_wo_version: 1`)
		} else {
			bob = bob.with(old)
		}
		r.edit(ada.with(old), bob, login.with(old)).up().succeeds()

		member := fmt.Sprintf("org_id: %q", r.server.OrgID)
		r.edit(ada.with("%s", member), bob.with("%s", member), login.with(old).with(`description: "new"`)).check().isSilent()
		r.edit(ada.with(old).with(`name: "eve"`), bob.with("%s", s.either(changed, "password_wo_version: 2")), login.with(changed)).check().
			finds(harmful, "breaks-credential ada", "breaks-credential bob", "breaks-credential grafana").
			says("breaks-credential ada", "old name").says("breaks-credential bob", "password").says("breaks-credential grafana", "password", `read bucket "first"`).
			omits("correct horse", "battery staple")
	})
}

func TestCheckAsksEachProvidersOwnServer(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		stores := []resource{
			declare("v1_database", "one", `name: "one"; force_destroy: true`), s.inOrg("bucket", "two", `name: "two"; force_destroy: true`),
			declare("v3_database", "three", `name: "three"; force_destroy: true`),
		}
		s.edit(stores...).up().succeeds()
		s.v1.WritePointV1("one", "", time.Now())
		s.v2.WritePoint(s.v2.OrgID, "two", time.Now())
		s.v3.Write3("three", "probe value=1")
		env := terraformtest.Environment(s.v2)

		removal := s.edit().document(false, "--show-sames")
		if s.stack == nil {
			reviewOf(t, removal, env).finds(harmful, "deletes-points one", "deletes-points two", "deletes-points three").omits(s.v1.Password, s.v3.Token)
			return
		}
		// A preview hides the providers' credentials.
		reviewOf(t, removal, env).finds(harmful, "not-checked one", "deletes-points two", "not-checked three").says("not-checked one", "--url")
		reviewOf(t, removal, terraformtest.Environment(s.v1)).finds(harmful, "deletes-points one", "not-checked two", "not-checked three")
		reviewOf(t, removal, terraformtest.Environment(s.v3)).finds(harmful, "not-checked one", "not-checked two", "deletes-points three")
	})
}

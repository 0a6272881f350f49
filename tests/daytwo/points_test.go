package daytwo

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

const forceDestroyVariable = "INFLUXDB_FORCE_DESTROY"

func TestRetentionIsComparedWithTheLiveValue(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		s.v1.InfluxQL("CREATE DATABASE plant")
		stores := []resource{
			s.inOrg("bucket", "bucket", `name: "two"`),
			declare("v1_retention_policy", "policy", `database: "plant"; name: "one"`),
			declare("v3_database", "database", `name: "three"`),
		}
		edit := func(retentions ...string) *story {
			for i := range stores {
				stores[i] = stores[i].with("retention: %q", retentions[i])
			}
			return s.edit(stores...)
		}
		assertRetention := func(wanted time.Duration) {
			t.Helper()
			assert.Equal(t, wanted, retentionOf2(s.v2, s.id("bucket")))
			assert.Equal(t, wanted, retentionOf1(s.v1, "plant", "one"))
			assert.Equal(t, wanted, retentionOf3(s.v3, "three"))
		}
		edit("7d", "7d", "7d").up().isQuiet()
		s.v2.Call(http.MethodPatch, buckets+s.id("bucket"), object{"retentionRules": []object{{"type": "expire", "everySeconds": 0}}})
		s.v1.InfluxQL("ALTER RETENTION POLICY one ON plant DURATION INF")
		s.v3.Configure3(http.MethodPut, "database", object{"db": "three", "retention_period": nil})

		// Pulumi stops at the first refusal.
		edit("14d", "7d", "7d").up().fails(`"two" is forever on the server, but 7d in state`, "refresh")
		edit("7d", "14d", "7d").up().fails(`"one" is forever`)
		edit("7d", "7d", "14d").up().fails(`"three" is forever`)
		s.refresh().isQuiet()
		assertRetention(0)

		edit("14d", "14d", "14d").up().succeeds().warns(`"one" goes from forever to 14d`, `"two" goes from forever to 14d`, `"three" goes from forever to 14d`)
		assertRetention(14 * day)

		s.v2.Call(http.MethodPatch, buckets+s.id("bucket"), object{"retentionRules": []object{{"type": "expire", "everySeconds": 86400}}})
		edit("14d", "21d", "21d").upRefreshing().makes(changes{"bucket": "update", "policy": "update", "database": "update"}).isQuiet()
	})
}

func TestARefusedDeleteHasAWayOut(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		s.edit(
			s.inOrg("bucket", "bucket", `name: "signals"`), s.inOrg("authorization", "token", `write_bucket_ids: ["${bucket.id}"]`),
			declare("v1_database", "one", `name: "one"`), declare("v3_database", "three", `name: "three"`),
		).up().succeeds()
		bucketID, tokenID := s.id("bucket"), s.id("token")
		s.v2.WritePoint(s.v2.OrgID, bucketID, time.Now())
		s.v1.WritePointV1("one", "", time.Now())
		s.v3.Write3("three", "probe value=1")

		refusals := []string{forceDestroyVariable + "=" + bucketID, forceDestroyVariable + "=one", forceDestroyVariable + "=three"}
		const keep, lose = "To keep the points", "To delete the points"
		refused := s.destroy().fails(refusals...).fails(keep, s.either("`aliases`", "`moved`"), lose)
		assert.Less(t, strings.Index(refused.errors, keep), strings.Index(refused.errors, lose))
		s.edit().up().fails(refusals...)
		assertStatus(t, s.v2, http.StatusOK, tokens+tokenID)
		assert.Equal(t, 1, s.v2.CountPoints(s.v2.OrgID, bucketID))
		assert.Equal(t, 1, pointsOf1(s.v1, "one", "autogen"))

		s.setenv(forceDestroyVariable, bucketID+",one")
		s.up().fails(refusals[2])
		assert.Equal(t, 1, s.v3.CountRows("three", "probe"))
		s.setenv(forceDestroyVariable, bucketID+",one,three")
		s.up().succeeds()
		assert.Empty(t, s.names())
		assertStatus(t, s.v2, http.StatusNotFound, buckets+bucketID, tokens+tokenID)
		assert.NotContains(t, databasesOf1(s.v1), "one")
		assert.NotContains(t, databasesOf3(s.v3), "three")
	})
}

func TestConsentBelongsToTheResourceThatHoldsThePoints(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		const template = `[{"apiVersion":"influxdata.com/v2alpha1","kind":"Bucket","metadata":{"name":"stacked"},"spec":{"name":"stacked"}}]`
		containers := []resource{
			declare("organization", "org", `name: "plant"`), declare("v1_database", "one", `name: "one"`), declare("v3_database", "three", `name: "three"`),
		}
		stores := []resource{
			declare("bucket", "bucket", `org_id: "${org.id}"; name: "signals"`),
			declare("v1_retention_policy", "policy", `database: "${one.name}"; name: "raw"`),
			declare("v3_table", "table", `database: "${three.name}"; name: "probe"; tags: ["site"]; fields: {value: "float64"}`),
			declare("template_stack", "stack", `org_id: "${org.id}"; name: "plant"; template: %q`, template),
		}
		forcedBut := func(withdrawn string) *story {
			program := slices.Clone(containers)
			for _, r := range stores {
				if r.name != withdrawn {
					r = r.with("force_destroy: true")
				}
				program = append(program, r)
			}
			return s.edit(program...)
		}
		forcedBut("").up().succeeds()
		orgID, bucketID := s.id("org"), s.id("bucket")
		s.v2.WritePoint(orgID, bucketID, time.Now())
		s.v2.WritePoint(orgID, "stacked", time.Now())
		s.v1.WritePointV1("one", "raw", time.Now())
		s.v3.Write3("three", "probe,site=a value=1")

		// With a new name the create cannot be what fails.
		stores[0] = stores[0].with(`name: "renamed"`)
		forcedBut("bucket").replace(stores[0]).fails("holds stored points")
		assert.Equal(t, 1, s.v2.CountPoints(orgID, bucketID))
		s.setenv(forceDestroyVariable, bucketID)
		forcedBut("").up().succeeds()
		s.setenv(forceDestroyVariable, "")
		s.v2.WritePoint(orgID, s.id("bucket"), time.Now())

		stores[1] = stores[1].with(`name: "renamed"`)
		forcedBut("policy").up().fails("holds stored points")
		stores[1] = stores[1].with(`name: "raw"`)
		stores[2] = stores[2].with(`tags: ["room"]`)
		forcedBut("table").up().fails("holds stored points")
		stores[2] = stores[2].with(`tags: ["site"]`)
		assert.Equal(t, 1, pointsOf1(s.v1, "one", "raw"))
		assert.Equal(t, 1, s.v3.CountRows("three", "probe"))

		forcedBut("").destroy().succeeds()
		assertStatus(t, s.v2, http.StatusNotFound, orgs+orgID)
		assert.NotContains(t, databasesOf1(s.v1), "one")
		assert.NotContains(t, databasesOf3(s.v3), "three")
	})
}

func TestAPointThatArrivesDuringAReplacementIsKept(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		proxy := testserver.NewProxy(t, server)
		s.pointAt(nil, proxy.Front, nil)
		bucket := s.inOrg("bucket", "bucket", `name: "signals"`).createdBeforeDeleted()
		s.edit(bucket).up().succeeds()
		old := s.id("bucket")

		proxy.Inject(testserver.On("POST /api/v2/buckets", func(w http.ResponseWriter, r *testserver.Request) {
			server.WritePoint(server.OrgID, old, time.Now())
			testserver.Pass(w, r)
		}))
		s.edit(bucket.with("org_id: %q", server.CreateOrg("other"))).up().fails(forceDestroyVariable + "=" + old)
		s.up().fails(forceDestroyVariable + "=" + old)
		assert.Equal(t, []string{"bucket", "bucket"}, s.names())
		assert.Equal(t, 1, server.CountPoints(server.OrgID, old))

		s.setenv(forceDestroyVariable, old)
		s.up().succeeds()
		assertStatus(t, server, http.StatusNotFound, buckets+old)
		assertStatus(t, server, http.StatusOK, buckets+s.id("bucket"))
	})
}

// Neither engine shows the provider the program's resource together with its state here.
func TestWithdrawnConsentCountsInAReplacementThatIsNotPlanned(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.pointAt(nil, testserver.InfluxDB2(t), nil)
		org, bucket := declare("organization", "org", `name: "plant"`), declare("bucket", "bucket", `org_id: "${org.id}"; name: "raw"`)
		org.deleteFirst = true
		s.edit(org, bucket.with("force_destroy: true")).up().succeeds()
		orgID, bucketID := s.id("org"), s.id("bucket")
		s.v2.WritePoint(orgID, bucketID, time.Now())

		s.edit(org, bucket)
		if s.workspace != nil {
			s.workspace.Run("taint", "influxdb_bucket.bucket")
			s.up().fails("holds stored points")
		} else {
			s.plan().succeeds()
			output, err := s.stack.Command(t.Context(), "up", "--yes", "--replace", "**::org").CombinedOutput()
			assert.Error(t, err)
			assert.Contains(t, string(output), "holds stored points")
		}
		assert.Equal(t, 1, s.v2.CountPoints(orgID, bucketID))
	})
}

package daytwo

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

var refusal = testserver.Answer(http.StatusInternalServerError, `{"code":"internal error","message":"out of order"}`, "Content-Type", "application/json")

func TestRevertingTheProgramAfterAFailedUpdateRevertsTheServer(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		proxy, proxy1, proxy3 := testserver.NewProxy(t, server), testserver.NewProxy(t, testserver.InfluxDB1(t)), testserver.NewProxy(t, testserver.InfluxDB3(t))
		s.pointAt(proxy1.Front, proxy.Front, proxy3.Front)
		s.v1.InfluxQL("CREATE DATABASE plant")
		policy := declare("v1_retention_policy", "policy", `database: "plant"; name: "raw"; retention: "7d"`)
		database := declare("v3_database", "database", `name: "plant"; retention: "7d"`)
		createUser(server, "taken")
		first, second := server.CreateLabel(server.OrgID, "first"), server.CreateLabel(server.OrgID, "second")
		bucket := s.inOrg("bucket", "bucket", `name: "signals"; retention: "7d"; label_ids: [%q]`, first)
		user := declare("user", "user", `name: "ada"; password: "first password"`)
		s.edit(bucket, user, policy, database).up().succeeds()
		bucketID := s.id("bucket")
		assertRetention := func(wanted time.Duration) {
			t.Helper()
			assert.Equal(t, wanted, retentionOf1(s.v1, "plant", "raw"))
			assert.Equal(t, wanted, retentionOf2(server, bucketID))
			assert.Equal(t, wanted, retentionOf3(s.v3, "plant"))
		}

		proxy1.Inject(testserver.When(func(r *testserver.Request) bool { return strings.Contains(string(r.Content), "ALTER") }, testserver.Landed(refusal)))
		proxy3.Inject(testserver.On("PUT ", testserver.Landed(refusal)))
		// The create of another bucket fails at its labels, after a point has arrived.
		var halfMade string
		proxy.Inject(func(w http.ResponseWriter, r *testserver.Request) {
			id, labelling := strings.CutSuffix(strings.TrimPrefix(r.String(), "POST "+buckets), "/labels")
			switch {
			case r.String() == "PATCH "+buckets+bucketID:
				testserver.Landed(refusal)(w, r)
			case labelling && r.Method == http.MethodPost && id != bucketID:
				halfMade = id
				server.WritePoint(server.OrgID, id, time.Now())
				refusal(w, r)
			default:
				testserver.Pass(w, r)
			}
		})
		s.edit(
			bucket.with(`retention: "14d"; label_ids: [%q]`, second), user.with(`name: "taken"; password: "second password"`),
			bucket.named("another").with(`name: "another"; force_destroy: true`), policy.with(`retention: "14d"`), database.with(`retention: "14d"`),
		).up().fails("out of order", "is taken", "left behind")
		for _, p := range []*testserver.Proxy{proxy, proxy1, proxy3} {
			p.Reset()
		}
		assertRetention(14 * day)
		assert.Equal(t, 1, server.CountPoints(server.OrgID, halfMade))
		assert.True(t, signsIn(server, "ada", "second password"))

		s.edit(bucket, user, policy, database).up().makes(changes{"bucket": "update", "user": "update", "policy": "update", "database": "update"})
		assertRetention(7 * day)
		assert.Equal(t, []any{"first"}, server.Get(buckets+bucketID).Get("labels.#.name").Value())
		assert.True(t, signsIn(server, "ada", "first password"))
		s.upRefreshing().changesNothing()
	})
}

func TestAFailedReplacementLeavesTheOldObjectWorking(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		server := testserver.InfluxDB2(t)
		proxy := testserver.NewProxy(t, server)
		s.pointAt(testserver.InfluxDB1(t), proxy.Front, testserver.InfluxDB3(t))
		s.v1.InfluxQL("CREATE DATABASE plant")
		s.v3.Write3("plant", "probe,site=a value=1")
		server.Call(http.MethodPost, logins, object{"orgID": server.OrgID, "token": "taken", "permissions": []object{
			{"action": "read", "resource": object{"type": "buckets", "id": server.BucketID, "orgID": server.OrgID}},
		}})
		login := s.inOrg("legacy_authorization", "login", `username: "grafana"; password: "first password"; write_bucket_ids: [%q]`, server.BucketID)
		query := declare("v1_continuous_query", "query", `database: "plant"; name: "hourly"; query: "SELECT mean(value) INTO hourly FROM probe GROUP BY time(1h)"`)
		cache := declare("v3_last_value_cache", "cache", `database: "plant"; table: "probe"; name: "latest"; key_columns: ["site"]`)
		assertWorking := func() {
			t.Helper()
			status, _ := server.AsUser("grafana", "first password").Send(http.MethodPost, "/write?db=first", "probe value=1")
			assert.Equal(t, http.StatusNoContent, status)
			assert.Equal(t, []string{"hourly"}, s.v1.Rows("SHOW CONTINUOUS QUERIES", "name"))
			assert.Equal(t, `["latest"]`, s.v3.SQL("plant", "SELECT * FROM system.last_caches").Get("#.name").Raw)
		}
		s.edit(login, query, cache).up().succeeds()
		loginID := s.id("login")

		s.edit(login.with(`username: "taken"`), query, cache).up().fails("is taken")
		s.edit(login.with(`write_bucket_ids: ["0123456789abcdef"]`), query, cache).up().fails("does not exist")
		s.edit(login, query.with(`query: "SELECT mean(value) INTO absent.hourly FROM probe GROUP BY time(1h)"`), cache).up().fails("absent")
		s.edit(login, query, cache.with(`key_columns: ["sight"]`)).up().fails("sight")
		assertWorking()
		assert.Equal(t, loginID, s.id("login"))

		proxy.Inject(testserver.On("POST "+logins, testserver.Nth(1, refusal)))
		wider := login.with("read_bucket_ids: [%q]", server.BucketID)
		s.edit(wider, query, cache).up().fails("out of order", "was put back")
		assertWorking()
		assert.EqualValues(t, 1, server.Get(logins+"/"+s.id("login")).Get("permissions.#").Int())

		s.up().succeeds()
		assertWorking()
		assert.EqualValues(t, 2, server.Get(logins+"/"+s.id("login")).Get("permissions.#").Int())
		s.upRefreshing().changesNothing()
	})
}

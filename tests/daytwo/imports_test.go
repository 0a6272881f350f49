package daytwo

import (
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

// The objects are empty, so that the guard of stored points cannot be what saves them.
func TestAnImportByNameSurvivesLaterRuns(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		ids := map[string]string{"org": s.v2.CreateOrg("plant"), "user": createUser(s.v2, "ada"), "policy": "old/autogen", "database": "old"}
		for _, name := range []string{"same", "differs", "later"} {
			ids[name] = s.v2.CreateBucket(s.v2.OrgID, name)
		}
		s.v1.InfluxQL("CREATE DATABASE old")
		s.v3.Configure3(http.MethodPost, "database", object{"db": "old"})
		bucket := func(name, more string) resource {
			return s.inOrg("bucket", name, `name: %q; retention_period: 0; %s`, name, more).importing("home/" + name)
		}
		run := func(later, status string) outcome {
			o := s.edit(
				bucket("same", ""), bucket("differs", `description: "new"`), bucket("later", later),
				declare("organization", "org", `name: "plant"; %s`, later).importing("plant"),
				declare("user", "user", `name: "ada"; status: %q`, status).importing("ada"),
				declare("v1_retention_policy", "policy", `database: "old"; name: "autogen"; replication: 2`).importing("old/autogen"),
				declare("v3_database", "database", `name: "old"`).importing("old"),
			).up().succeeds()
			for name, id := range ids {
				assert.Equal(t, id, s.id(name), name)
			}
			assert.Len(t, s.names(), len(ids))
			assertStatus(t, s.v2, http.StatusOK, buckets+ids["same"], buckets+ids["differs"], buckets+ids["later"], orgs+ids["org"], users+ids["user"])
			return o
		}
		run("", "active")
		// Before 3.252 Pulumi forgets the name of an import that it updates at once. So it imports again, and deletes what it had.
		if o := run(`description: "edited"`, "inactive"); s.stack != nil && !pulumitest.IsAtLeast(t, "3.252.0") {
			assert.Subset(t, o.steps, []string{"import-replacement differs", "delete-replaced differs"})
		}
		assert.Equal(t, "edited", s.v2.Get(buckets+ids["later"]).Get("description").Str)
		run("", "inactive")
		for _, step := range run("", "inactive").changesNothing().steps {
			assert.Regexp(t, "^same ", step)
		}
		assert.Equal(t, "new", s.v2.Get(buckets+ids["differs"]).Get("description").Str)
		assert.Empty(t, s.v2.Get(buckets+ids["later"]).Get("description").Str)
		assert.Equal(t, []string{"autogen 2"}, s.v1.Rows("SHOW RETENTION POLICIES ON old", "name", "replicaN"))
		assert.Contains(t, databasesOf3(s.v3), "old")
	})
}

func TestWhatTheProgramNeverDeclaredIsLeftAlone(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		s.v1.InfluxQL("CREATE DATABASE old WITH DURATION 7d NAME raw")
		s.v3.Configure3(http.MethodPost, "database", object{"db": "old", "retention_period": "7d"})
		policy := declare("v1_retention_policy", "policy", `database: "old"; name: "raw"`).importing("old/raw")
		database := declare("v3_database", "database", `name: "old"`).importing("old")
		edit := func(more ...resource) *story { return s.edit(append(more, policy, database)...) }
		label := s.v2.CreateLabel(s.v2.OrgID, "by hand")
		byHand := func(collection string) (id, path string) {
			id = s.v2.Call(http.MethodPost, "/api/v2/"+collection, object{"orgID": s.v2.OrgID, "name": "old", "description": "by hand"}).Get("id").Str
			path = "/api/v2/" + collection + "/" + id
			s.v2.Call(http.MethodPost, path+"/labels", object{"labelID": label})
			return id, path
		}
		bucketID, bucketPath := byHand("buckets")
		boardID, boardPath := byHand("dashboards")
		s.v2.Call(http.MethodPost, boardPath+"/cells", object{"name": "by hand", "w": 4, "h": 4})
		expect := func(wantedBucket, wantedBoard string, retention time.Duration) {
			t.Helper()
			assert.Equal(t, []time.Duration{retention, retention}, []time.Duration{retentionOf1(s.v1, "old", "raw"), retentionOf3(s.v3, "old")})
			assert.JSONEq(t, wantedBucket, s.v2.Get(bucketPath).Get("[name,description,labels.#]").Raw)
			assert.JSONEq(t, wantedBoard, s.v2.Get(boardPath).Get("[name,description,labels.#,cells.#]").Raw)
		}

		bucket, board := s.inOrg("bucket", "bucket", `name: "old"; retention_period: 0`), s.inOrg("dashboard", "board", `name: "old"`)
		if s.stack != nil {
			code := s.stack.Import(pulumitest.Import{Type: bucket.token(), Name: "bucket", ID: bucketID}, pulumitest.Import{Type: board.token(), Name: "board", ID: boardID})
			assert.NotContains(t, code, "__")
		} else {
			bucket, board = bucket.importing(bucketID), board.importing(boardID)
		}
		assert.NotContains(t, slices.Collect(maps.Values(edit(bucket, board).upRefreshing().succeeds().changes)), "update")
		bucket, board = bucket.with(`name: "new"`), board.with(`name: "new"`)
		policy, database = policy.with("replication: 2"), database.with("hard_delete: true")
		all := changes{"bucket": "update", "board": "update", "policy": "update", "database": "update"}
		edit(bucket, board).up().makes(all)
		s.upRefreshing().changesNothing()
		expect(`["new","by hand",1]`, `["new","by hand",1,1]`, 7*day)

		const retention = `retention: "8d"`
		s.edit(
			bucket.with(`description: "declared"; label_ids: [%q]`, label), policy.with("%s", retention), database.with("%s", retention),
			board.with(`cells: [{name: "declared", width: 2, height: 2, view: %q}]`, `{"type":"markdown","note":"Hello"}`),
		).up().succeeds()
		// Of all that the program has declared, only a retention stays when it is left out.
		edit(bucket, board).up().makes(changes{"bucket": "update", "board": "update"})
		expect(`["new",0]`, `["new","by hand",1,0]`, 8*day)
	})
}

func TestARenameNeverCostsTheObject(t *testing.T) {
	underBothEngines(t, func(t *testing.T, s *story) {
		s.onAllGenerations()
		before := []resource{
			s.inOrg("bucket", "bucket", `name: "signals"`), declare("user", "user", `name: "ada"`),
			declare("v1_database", "one", `name: "signals"`), declare("v3_database", "three", `name: "signals"`),
		}
		s.edit(before...).up().succeeds()
		bucketID, userID := s.id("bucket"), s.id("user")
		assertKept := func() {
			t.Helper()
			assertStatus(t, s.v2, http.StatusOK, buckets+bucketID, users+userID)
			assert.Contains(t, databasesOf1(s.v1), "signals")
			assert.Contains(t, databasesOf3(s.v3), "signals")
		}
		var moved, twins, imported, importedAgain []resource
		for i, id := range []string{"home/signals", userID, "signals", "signals"} {
			r := before[i]
			moved, twins = append(moved, r.movedTo(r.name+"2")), append(twins, r.named(r.name+"3"))
			imported, importedAgain = append(imported, twins[i].importing(id)), append(importedAgain, r.named(r.name+"4").importing(id))
		}

		s.edit(moved...).up().changesNothing()
		s.edit(slices.Concat(moved, twins)...).up().fails(
			bucketID, userID, s.either("`aliases`", "`moved`"), s.either("`deleteBeforeReplace`", "`create_before_destroy`"), s.either("pulumi import", cli+" import"))

		if s.edit(imported...); s.stack != nil {
			assert.Contains(t, s.up().succeeds().output, "Note: Left in place: Another resource manages")
			s.edit(importedAgain...).upRefreshing().succeeds()
			assert.Equal(t, []string{"bucket4", "one4", "three4", "user4"}, s.names())
			moved = importedAgain
		} else {
			s.up().fails("two resources manage", "state rm", bucketID, userID, "influxdb_v1_database", "influxdb_v3_database")
		}
		assertKept()

		// Both names are in state before the run that drops one, as after an import on the command line.
		both := slices.Concat(moved, imported)
		s.edit(both...).up().succeeds()
		if s.edit(twins...); s.stack != nil {
			s.upRefreshing().succeeds()
		} else {
			s.upRefreshing().fails("two resources manage")
		}
		assertKept()

		s.edit(both...).up().succeeds()
		s.destroy().succeeds()
		assertStatus(t, s.v2, http.StatusNotFound, buckets+bucketID, users+userID)
		assert.NotContains(t, databasesOf1(s.v1), "signals")
		assert.NotContains(t, databasesOf3(s.v3), "signals")
	})
}

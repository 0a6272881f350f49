package storage_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

func TestOrganizationLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get("/api/v2/orgs/"+state["id"]).Get("[name,description]").Raw)
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_organization.it",
		Stages: []acctest.Stage{
			{Config: "resource \"influxdb_organization\" \"it\" {\nname = \"IoT\"\ndescription = \"Plant\"\n}", Check: holds(`["IoT","Plant"]`)},
			{Config: `resource "influxdb_organization" "it" { name = "Usine é" }`, Check: holds(`["Usine é",""]`)},
		},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, "/api/v2/orgs/"+state["id"], nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status("/api/v2/orgs/"+state["id"]) == http.StatusOK },
	}.Run(t, s)
}

func TestOrganizationKeepsStoredPoints(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	org := p.Create("organization", values{"name": "plant"}).OK(t)
	visible, unmanaged := s.CreateBucket(org.ID(), "empty"), s.CreateBucket(org.ID(), "unmanaged")
	s.WritePoint(org.ID(), unmanaged, time.Now().AddDate(-20, 0, 0))
	task := s.Call(http.MethodPost, "/api/v2/tasks", testserver.Object{
		"orgID": org.ID(), "flux": `option task = {name: "t", every: 1h} from(bucket: "empty") |> range(start: -1h)`,
	}).Get("id").Str

	require.ErrorContains(t, p.Delete("organization", org.State).Err, `bucket "unmanaged" holds stored points`)
	narrow := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs", "write:orgs", "read:buckets:"+visible)))
	require.ErrorContains(t, narrow.Delete("organization", org.State).Err, "may not read all of its buckets")
	forced := p.Apply("organization", org.State, values{"name": "plant", "force_destroy": true}).OK(t)
	unentitled := acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs", "read:tasks", "write:tasks")))
	require.ErrorContains(t, unentitled.Delete("organization", forced.State).Err, "401")
	assert.Equal(t, 1, s.CountPoints(org.ID(), unmanaged))
	assert.Equal(t, http.StatusOK, s.Status("/api/v2/tasks/"+task))

	p.Delete("organization", forced.State).OK(t)
	assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/orgs/"+org.ID()))
	assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/tasks/"+task), "the server would keep the task running")
	p.Delete("organization", org.State).OK(t)

	monitored := p.Create("organization", values{"name": "monitored"}).OK(t)
	s.WritePoint(monitored.ID(), "_monitoring", time.Now())
	p.Delete("organization", monitored.State).OK(t)
	assert.Equal(t, http.StatusNotFound, s.Status("/api/v2/orgs/"+monitored.ID()), "system buckets do not count")
}

func TestOrganizationImportAndLookups(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	second, hexNamed := s.CreateOrg("R&D?"), s.CreateOrg("00000000000000ff")
	for text, want := range map[string]string{second: second, "R&D?": second, "00000000000000ff": hexNamed} {
		assert.Equal(t, want, p.Import("organization", text).OK(t).ID())
	}
	require.ErrorContains(t, p.Import("organization", "nobody").Err, `ID or name "nobody"`)
	require.ErrorContains(t, p.Create("organization", values{"name": "R&D?"}).Err, "terraform import influxdb_organization.NAME "+second)

	spaced := p.Create("organization", values{"name": " spaced "}).OK(t)
	assert.False(t, p.Plan("organization", p.Read("organization", spaced.State).OK(t).State, values{"name": " spaced "}).OK(t).Changes)

	for i := range 101 {
		s.CreateOrg(fmt.Sprint("org-", i))
	}
	ids := map[string]bool{}
	listed := p.Lookup("organizations", nil).OK(t).Get("organizations.#.id").Array()
	for _, id := range listed {
		ids[id.Str] = true
	}
	assert.Len(t, listed, 105)
	assert.Len(t, ids, 105)
	assert.Equal(t, second, p.Lookup("organization", values{"name": "R&D?"}).OK(t).ID())
	require.ErrorContains(t, p.Lookup("organization", values{"name": "nobody"}).Err, "`name` \"nobody\"")
}

func TestImportedSystemBucketChangesOnlyItsRetention(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	imported := p.Import("bucket", "home/_monitoring").OK(t)
	config := values{"org_id": s.OrgID, "name": "_monitoring", "type": "system", "retention": "14d"}
	p.Apply("bucket", imported.State, config).OK(t)
	assert.EqualValues(t, 14*86400, s.Get("/api/v2/buckets/"+imported.ID()).Get("retentionRules.0.everySeconds").Int())
	require.ErrorContains(t, p.Plan("bucket", imported.State, acctest.With(config, values{"name": "mine"})).Err, "is a system bucket")
}

func TestRenamingAnOrganizationWarns(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	described := p.Apply("organization", p.Import("organization", s.OrgID).OK(t).State, values{"name": s.OrgName, "description": "Ours"}).OK(t)
	assert.Empty(t, described.Warnings)
	assert.Contains(t, p.Apply("organization", described.State, values{"name": "renamed"}).OK(t).Warnings, `the old name "home"`)
	status, _ := s.Send(http.MethodPost, "/api/v2/write?org=home&bucket=first", "probe value=1")
	assert.Equal(t, http.StatusNotFound, status)
}

package storage_test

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

func dbrpPath(s *testserver.Server, id string) string {
	return "/api/v2/dbrps/" + id + "?orgID=" + s.OrgID
}

func TestDBRPLifecycle(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	stage := func(bucketID, lines, policy string, action plancheck.ResourceActionType) acctest.Stage {
		return acctest.Stage{
			Config: fmt.Sprintf("resource \"influxdb_dbrp\" \"it\" {\norg_id = %q\nbucket_id = %q\ndatabase = \"tele metry\"\n%s\n}\n", s.OrgID, bucketID, lines),
			Action: action,
			Check: func(state acctest.Attributes) {
				assert.Equal(t, []any{bucketID, policy, true}, s.Get(dbrpPath(s, state["id"])).Get("content.[bucketID,retention_policy,default]").Value())
			},
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_dbrp.it",
		Stages: []acctest.Stage{
			stage(s.BucketID, "retention_policy = \"raw\"\ndefault = false", "raw", plancheck.ResourceActionCreate),
			stage(s.BucketID, "default = false", "autogen", plancheck.ResourceActionUpdate),
			stage(s.CreateBucket(s.OrgID, "second"), "", "autogen", plancheck.ResourceActionDestroyBeforeCreate),
		},
		DeleteByHand: func(state acctest.Attributes) { s.Call(http.MethodDelete, dbrpPath(s, state["id"]), nil) },
		Exists:       func(state acctest.Attributes) bool { return s.Status(dbrpPath(s, state["id"])) == http.StatusOK },
	}.Run(t, s)
}

func TestDBRPOnTheServer(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	proxy := testserver.NewProxy(t, s)
	p := acctest.Connect(t, proxy.Front)
	// The database has the bucket's name, so that a virtual mapping has the same pair.
	mapping := func(policy string, isDefault any) values {
		return values{"org_id": s.OrgID, "bucket_id": s.BucketID, "database": "first", "retention_policy": policy, "default": isDefault}
	}
	isDefault := func(r acctest.Result) bool { return s.Get(dbrpPath(s, r.ID())).Get("content.default").Bool() }

	require.ErrorContains(t, p.Plan("dbrp", nil, mapping("a/b", nil)).Err, "retention_policy: [invalid-input] Invalid value")
	require.ErrorContains(t, p.Import("dbrp", s.BucketID).Err, "the mapping is virtual")
	assert.True(t, p.Lookup("dbrp", values{"database": "first"}).OK(t).Get("virtual").Bool())

	proxy.Inject(testserver.On("POST", testserver.Nth(1, testserver.DropReply)))
	raw := p.Create("dbrp", mapping("autogen", false)).OK(t)
	assert.Contains(t, raw.Warnings, "The only mapping is the default")
	require.ErrorContains(t, p.Create("dbrp", mapping("autogen", nil)).Err, "already exists, with the ID "+raw.ID())

	assert.ErrorContains(t, p.Create("dbrp", mapping("autogen", nil)).Err, "`influxdb_dbrp` \"first\"")

	hourly := p.Create("dbrp", mapping("hourly", true)).OK(t)
	assert.Equal(t, []bool{false, true}, []bool{isDefault(raw), isDefault(hourly)})
	hourly = p.Apply("dbrp", hourly.State, mapping("hourly", false)).OK(t)
	assert.Equal(t, []bool{true, false}, []bool{isDefault(raw), isDefault(hourly)})
	assert.False(t, p.Plan("dbrp", p.Read("dbrp", raw.State).OK(t).State, mapping("autogen", nil)).OK(t).Changes)
	assert.Equal(t, []any{raw.ID(), hourly.ID()}, p.Lookup("dbrps", values{"database": "first"}).OK(t).Get("dbrps.#.id").Value())

	other := s.CreateOrg("other")
	elsewhere := p.Create("dbrp", values{"org_id": other, "bucket_id": s.CreateBucket(other, "b"), "database": "first"}).OK(t)
	assert.Equal(t, elsewhere.State, p.Import("dbrp", elsewhere.ID()).OK(t).State)
	assert.Error(t, acctest.Connect(t, s.As(s.CreateToken(s.OrgID, "read:orgs"))).Read("dbrp", raw.State).Err)
}

func TestAMappingThatMovesPlainWritesWarns(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	plant, archive := s.CreateBucket(s.OrgID, "plant"), s.CreateBucket(s.OrgID, "archive")
	mapping := func(bucketID, policy string, isDefault any) values {
		return values{"org_id": s.OrgID, "bucket_id": bucketID, "database": "plant", "retention_policy": policy, "default": isDefault}
	}
	receiver, names := plant, map[string]string{plant: "plant", archive: "archive"}
	// step writes without a policy, and wants a warning that names the old bucket exactly if the point goes elsewhere.
	step := func(result acctest.Result, want string) acctest.Result {
		t.Helper()
		require.NoError(t, result.Err)
		before := s.CountPoints(s.OrgID, want)
		s.Call(http.MethodPost, "/write?db=plant", "probe value=1")
		require.Equal(t, before+1, s.CountPoints(s.OrgID, want))
		if want == receiver {
			assert.Empty(t, result.Warnings)
		} else {
			assert.Contains(t, result.Warnings, fmt.Sprintf("the bucket %q (ID %s)", names[receiver], receiver))
		}
		receiver = want
		return result
	}
	assert.Contains(t, p.Plan("dbrp", nil, mapping(acctest.Unknown, "archive", nil)).OK(t).Warnings, "The default mapping moves")

	old := step(p.Create("dbrp", mapping(archive, "archive", nil)), archive)
	step(p.Delete("dbrp", old.State), plant)
	step(p.Delete("dbrp", step(p.Create("dbrp", mapping(archive, "autogen", nil)), archive).State), plant)

	step(p.Create("dbrp", mapping(plant, "autogen", true)), plant)
	old = step(p.Create("dbrp", mapping(archive, "archive", nil)), plant)
	old = step(p.Apply("dbrp", old.State, mapping(archive, "archive", true)), archive)
	step(p.Apply("dbrp", old.State, mapping(archive, "archive", false)), plant)
}

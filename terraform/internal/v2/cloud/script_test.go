package cloud_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/hashicorp/terraform-plugin-testing/helper/resource"
	"github.com/hashicorp/terraform-plugin-testing/plancheck"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
)

func TestMain(m *testing.M) { acctest.Main(m) }

type values = acctest.Values

func TestScriptLifecycle(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	config := func(body string) string {
		return "resource \"influxdb_script\" \"it\" {\nname = \"latest\"\n" + body + "\n}\n"
	}
	holds := func(want string) func(acctest.Attributes) {
		return func(state acctest.Attributes) {
			assert.JSONEq(t, want, s.Get("/api/v2/scripts/"+state["id"]).Get("[name,description,script,language]").Raw)
			assert.Equal(t, s.URL+"/api/v2/scripts/"+state["id"]+"/invoke", state["url"])
		}
	}
	acctest.Lifecycle{
		Address: "influxdb_script.it",
		Stages: []acctest.Stage{{
			Config: config("description = \"Newest\"\nscript = \"\\ufefffrom(bucket: params.b)\"") + `data "influxdb_script" "it" { id = influxdb_script.it.id }`,
			Check:  holds(`["latest","Newest","from(bucket: params.b)","flux"]`),
			Also:   []resource.TestCheckFunc{resource.TestCheckResourceAttr("data.influxdb_script.it", "org_id", s.OrgID)},
		}, {
			Config: config(`script = "buckets()"`),
			Check:  holds(`["latest","","buckets()","flux"]`),
		}, {
			Config: config("script = \"SELECT 1\"\nlanguage = \"sql\""),
			Action: plancheck.ResourceActionReplace,
			Check:  holds(`["latest","","SELECT 1","sql"]`),
		}},
		DeleteByHand: func(state acctest.Attributes) {
			for s.Call(http.MethodDelete, "/api/v2/scripts/"+state["id"], nil); s.Status("/api/v2/scripts/"+state["id"]) == http.StatusOK; {
				t.Log("the deletion is still queued")
			}
		},
		Exists: func(state acctest.Attributes) bool { return s.Status("/api/v2/scripts/"+state["id"]) == http.StatusOK },
	}.Run(t, s.Server)
}

func TestScriptCreationAndLookups(t *testing.T) {
	t.Parallel()
	s := fakecloud.New(t)
	proxy := testserver.NewProxy(t, s.Server)
	p := acctest.Connect(t, proxy.Front)
	config := values{"name": "latest", "script": "buckets()"}
	require.ErrorContains(t, p.Create("script", acctest.With(config, values{"org_id": "0123456789abcdef"})).Err, "`org_id` names")

	proxy.Inject(testserver.On("POST /api/v2/scripts", testserver.Nth(1, testserver.DropReply)))
	made := p.Create("script", config).OK(t)
	require.ErrorContains(t, p.Create("script", config).Err, "terraform import influxdb_script.NAME "+made.ID())
	assert.True(t, p.Plan("script", made.State, acctest.With(config, values{"name": "other"})).OK(t).Replaces)

	proxy.Inject(testserver.Nth(1, testserver.Answer(http.StatusTooManyRequests, "", "Retry-After", "0")))
	for i := range 110 {
		s.Call(http.MethodPost, "/api/v2/scripts", values{"name": fmt.Sprint(i), "script": "1", "language": "flux", "description": ""})
	}
	assert.EqualValues(t, 111, p.Lookup("scripts", nil).OK(t).Get("scripts.#").Int())
	assert.Equal(t, made.ID(), p.Lookup("script", values{"name": "latest"}).OK(t).ID())
}

func TestCloudKindsOnTheOpenSourceServer(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	p := acctest.Connect(t, s)
	assert.ErrorContains(t, p.Plan("script", nil, values{"name": "a", "script": "1"}).Err, "only InfluxDB Cloud has")
	assert.ErrorContains(t, p.Plan("measurement_schema", nil, measurement(s, s.BucketID, timestamp, temperature)).Err, "only InfluxDB Cloud has")
	assert.ErrorContains(t, p.Lookup("scripts", nil).Err, "only InfluxDB Cloud has")

	config := values{"org_id": s.OrgID, "name": "b"}
	for _, prior := range []values{nil, p.Create("bucket", config).OK(t).State} {
		for _, schemaType := range []string{"implicit", "explicit"} {
			assert.ErrorContains(t, p.Plan("bucket", prior, acctest.With(config, values{"schema_type": schemaType})).Err, "`schema_type` exists only on InfluxDB Cloud")
		}
	}
}

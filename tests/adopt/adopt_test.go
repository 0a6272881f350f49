// Package adopt runs influxdb-adopt against filled servers, and imports its output with the real engines.
package adopt

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/adopttest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

type object = testserver.Object

func TestAdoptedServerPlansNoChange(t *testing.T) {
	t.Parallel()
	for name, generation := range map[string]struct {
		start func(testing.TB, ...testserver.Option) *testserver.Server
		fill  func(*testing.T, *testserver.Server) map[string]int
	}{
		"1": {testserver.InfluxDB1, adopttest.FillInfluxDB1}, "2": {testserver.InfluxDB2, adopttest.FillInfluxDB2}, "3": {testserver.InfluxDB3, adopttest.FillInfluxDB3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := generation.start(t)
			want := generation.fill(t, s)

			t.Run("pulumi", func(t *testing.T) {
				t.Parallel()
				proxy := testserver.NewProxy(t, s)
				found := adopttest.Run(t, proxy.Front).Complete(t)
				assert.Equal(t, want, found.CountByType())
				assert.Equal(t, found.Stdout, adopttest.Run(t, proxy.Front).Stdout, "a second run")

				stack := pulumitest.New(t, "", pulumitest.On(proxy.Front))
				program := stack.ImportFile(found.Stdout)
				assert.NotContains(t, program, adopttest.HandMade)
				stack.SetProgram(program)
				stack.ExpectNoChanges()
				stack.Up("--refresh").ExpectChanges(map[string]string{})
				assert.Empty(t, adopttest.Writes(proxy))
				if t.Failed() {
					t.Log(program)
				}
			})
			for _, cli := range []string{"tofu", "terraform"} {
				t.Run(cli, func(t *testing.T) {
					t.Parallel()
					proxy := testserver.NewProxy(t, s)
					w := terraformtest.New(t, cli, adopttest.Run(t, proxy.Front, "--format", "terraform").Complete(t).Stdout).On(proxy.Front)
					w.Run("plan", "-generate-config-out=generated.tf")
					assert.NotContains(t, w.Read("generated.tf"), adopttest.HandMade)
					assert.Contains(t, w.Run("apply", "-auto-approve"), " imported, 0 added, 0 changed, 0 destroyed")
					w.ExpectNoChanges()
					assert.Empty(t, adopttest.Writes(proxy))
				})
			}
		})
	}
}

func TestNarrowingAndSkipping(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.HashedTokens)
	adopttest.FillInfluxDB2(t, s)

	all := adopttest.Run(t, s).Complete(t)
	assert.Equal(t, 1, all.CountByType()["Authorization"])
	for _, reason := range []string{"system bucket (4)", "owned by a template stack (1)", "the token in use (1)", "virtual", "endpoint"} {
		assert.Contains(t, all.Stderr, reason)
	}
	assert.JSONEq(t, `["homeFirstBucket","temperaturesEteBucket","usineDeBesanconFirstBucket"]`, adopttest.Run(t, s, "--type", "Bucket").Complete(t).Names())
	assert.JSONEq(t, `["firstBucket","homeOrganization"]`, adopttest.Run(t, s, "--org", "home", "--type", "influxdb_bucket,organization").Complete(t).Names())
	assert.Equal(t, map[string]int{"Organization": 1, "Bucket": 1, "OrganizationMember": 1}, adopttest.Run(t, s, "--org", s.OrgID).Complete(t).CountByType())

	s.Call(http.MethodPost, "/api/v2/authorizations", object{
		"orgID": s.OrgID, "permissions": s.Get("/api/v2/authorizations?orgID=" + s.OrgID).Get("authorizations.0.permissions").Value(),
	})
	assert.Contains(t, adopttest.Run(t, s, "--type", "Authorization").Complete(t).Stderr, "could be the token in use, as the server hashes tokens (2)")
}

func TestPartialListingsAreReported(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	s.CreateBucket(s.OrgID, "hidden")
	s.CreateLabel(s.OrgID, "hidden")

	blind := adopttest.Run(t, s.As(s.CreateToken(s.OrgID, "read:orgs", "read:buckets:"+s.BucketID)), "--type", "Bucket,Label")
	assert.Equal(t, 3, blind.Status)
	assert.JSONEq(t, `["firstBucket"]`, blind.Names())
	assert.Contains(t, blind.Stderr, "This affects influxdb.Bucket, influxdb.Label.")

	aware := s.As(s.CreateToken(s.OrgID, "read:orgs", "read:buckets", "read:authorizations", "read:users"))
	adopttest.Run(t, aware, "--type", "Bucket").Complete(t)
	labels := adopttest.Run(t, aware, "--type", "Bucket,Label")
	assert.Equal(t, 3, labels.Status)
	assert.Contains(t, labels.Stderr, "may not read all labels.\n  This affects influxdb.Label.")

	proxy := testserver.NewProxy(t, s)
	proxy.Inject(testserver.On("GET /api/v2/labels", testserver.Answer(500, `{"code":"internal error","message":"broken"}`)))
	broken := adopttest.Run(t, proxy.Front, "--type", "Bucket,Label")
	assert.Equal(t, 3, broken.Status)
	assert.Contains(t, broken.Stderr, "The listing failed")
}

func TestBadInputWritesNothing(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	elsewhere := testserver.NewProxy(t, s)
	for want, result := range map[string]adopttest.Outcome{
		"check that --token":         adopttest.Run(t, s.As("not-a-token")),
		"correct --org":              adopttest.Run(t, s, "--org", "nobody"),
		"use one of":                 adopttest.Run(t, s, "--type", "Buket"),
		"needs InfluxDB 3":           adopttest.Run(t, s, "--type", "v3.Database"),
		"--url has no scheme":        adopttest.Run(t, s, "--url", "localhost"),
		"INFLUXDB_TOKEN is not sent": adopttest.Run(t, s, "--url", elsewhere.Front.URL),
		"use pulumi or":              adopttest.Run(t, s, "--format", "hcl"),
		`--header as "Name: val`:     adopttest.Run(t, s, "--header", adopttest.HandMade),
	} {
		assert.Contains(t, result.Stderr, want)
		assert.Contains(t, []int{1, 2}, result.Status, want)
		assert.Empty(t, result.Stdout, want)
	}
	for _, request := range elsewhere.Seen() {
		assert.Empty(t, request.Header.Get("Authorization"))
	}
}

func TestPulumiListsAType(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	listed := pulumitest.New(t, "", pulumitest.On(s)).Run("do", "--package", pulumitest.Plugin(t), "influxdb:index/bucket:Bucket", "list", "--all")
	assert.Contains(t, listed, s.BucketID)
	assert.NotContains(t, listed, "_monitoring")
}

// Package adopt runs influxdb-adopt against filled servers, and imports its output with the real engines.
package adopt

import (
	"bytes"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

type outcome struct {
	stdout, stderr string
	status         int
}

func adopt(t *testing.T, s *testserver.Server, arguments ...string) outcome {
	t.Helper()
	command := exec.Command(terraformtest.Program(t, "influxdb-adopt"), arguments...)
	command.Env = []string{"HOME=" + t.TempDir()}
	for name, value := range terraformtest.Environment(s) {
		command.Env = append(command.Env, name+"="+value)
	}
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	_ = command.Run()
	for _, secret := range []string{handMade, s.Token, s.Password} {
		if secret != "" {
			assert.NotContains(t, stdout.String()+stderr.String(), secret)
		}
	}
	return outcome{stdout.String(), stderr.String(), command.ProcessState.ExitCode()}
}

func (o outcome) complete(t *testing.T) outcome {
	t.Helper()
	require.Zero(t, o.status, o.stderr)
	return o
}

func (o outcome) names() string { return gjson.Get(o.stdout, "resources.#.name").Raw }

func (o outcome) countByType() map[string]int {
	counts := map[string]int{}
	for _, token := range gjson.Get(o.stdout, "resources.#.type").Array() {
		counts[token.Str[strings.LastIndex(token.Str, ":")+1:]]++
	}
	return counts
}

// writes leaves out the POSTs with which each generation only reads.
func writes(proxy *testserver.Proxy) (sent []string) {
	for _, request := range proxy.Seen() {
		form, _ := url.ParseQuery(string(request.Content))
		reads := request.URL.Path == "/api/v3/query_sql" || request.URL.Path == "/api/v2/query/ast" || request.URL.Path == "/api/v2/query/analyze" ||
			request.URL.Path == "/query" && strings.HasPrefix(form.Get("q"), "SHOW ")
		if request.Method != http.MethodGet && !reads {
			sent = append(sent, request.Method+" "+request.URL.Path)
		}
	}
	return sent
}

func TestAdoptedServerPlansNoChange(t *testing.T) {
	t.Parallel()
	for name, generation := range map[string]struct {
		start func(testing.TB, ...testserver.Option) *testserver.Server
		fill  func(*testing.T, *testserver.Server) map[string]int
	}{
		"1": {testserver.InfluxDB1, fillInfluxDB1}, "2": {testserver.InfluxDB2, fillInfluxDB2}, "3": {testserver.InfluxDB3, fillInfluxDB3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := generation.start(t)
			want := generation.fill(t, s)

			t.Run("pulumi", func(t *testing.T) {
				t.Parallel()
				proxy := testserver.NewProxy(t, s)
				found := adopt(t, proxy.Front).complete(t)
				assert.Equal(t, want, found.countByType())
				assert.Equal(t, found.stdout, adopt(t, proxy.Front).stdout, "a second run")

				stack := pulumitest.New(t, "", pulumitest.On(proxy.Front))
				program := stack.ImportFile(found.stdout)
				assert.NotContains(t, program, handMade)
				stack.SetProgram(program)
				stack.ExpectNoChanges()
				stack.Up("--refresh").ExpectChanges(map[string]string{})
				assert.Empty(t, writes(proxy))
				if t.Failed() {
					t.Log(program)
				}
			})
			for _, cli := range []string{"tofu", "terraform"} {
				t.Run(cli, func(t *testing.T) {
					t.Parallel()
					proxy := testserver.NewProxy(t, s)
					w := terraformtest.New(t, cli, adopt(t, proxy.Front, "--format", "terraform").complete(t).stdout).On(proxy.Front)
					w.Run("plan", "-generate-config-out=generated.tf")
					assert.NotContains(t, w.Read("generated.tf"), handMade)
					assert.Contains(t, w.Run("apply", "-auto-approve"), " imported, 0 added, 0 changed, 0 destroyed")
					w.ExpectNoChanges()
					assert.Empty(t, writes(proxy))
				})
			}
		})
	}
}

func TestNarrowingAndSkipping(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t, testserver.HashedTokens)
	fillInfluxDB2(t, s)

	all := adopt(t, s).complete(t)
	assert.Equal(t, 1, all.countByType()["Authorization"])
	for _, reason := range []string{"system bucket (4)", "owned by a stack (1)", "the token in use (1)", "virtual", "endpoint"} {
		assert.Contains(t, all.stderr, reason)
	}
	assert.JSONEq(t, `["homeFirstBucket","temperaturesEteBucket","usineDeBesanconFirstBucket"]`, adopt(t, s, "--type", "Bucket").complete(t).names())
	assert.JSONEq(t, `["firstBucket","homeOrganization"]`, adopt(t, s, "--org", "home", "--type", "influxdb_bucket,organization").complete(t).names())
	assert.Equal(t, map[string]int{"Organization": 1, "Bucket": 1, "OrganizationMember": 1}, adopt(t, s, "--org", s.OrgID).complete(t).countByType())

	s.Call(http.MethodPost, "/api/v2/authorizations", object{
		"orgID": s.OrgID, "permissions": s.Get("/api/v2/authorizations?orgID=" + s.OrgID).Get("authorizations.0.permissions").Value(),
	})
	assert.Contains(t, adopt(t, s, "--type", "Authorization").complete(t).stderr, "could be the token in use, as the server hashes tokens (2)")
}

func TestPartialListingsAreReported(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	s.CreateBucket(s.OrgID, "hidden")
	s.CreateLabel(s.OrgID, "hidden")

	blind := adopt(t, s.As(s.CreateToken(s.OrgID, "read:orgs", "read:buckets:"+s.BucketID)), "--type", "Bucket,Label")
	assert.Equal(t, 3, blind.status)
	assert.JSONEq(t, `["firstBucket"]`, blind.names())
	assert.Contains(t, blind.stderr, "This affects influxdb.Bucket, influxdb.Label.")

	aware := s.As(s.CreateToken(s.OrgID, "read:orgs", "read:buckets", "read:authorizations", "read:users"))
	adopt(t, aware, "--type", "Bucket").complete(t)
	labels := adopt(t, aware, "--type", "Bucket,Label")
	assert.Equal(t, 3, labels.status)
	assert.Contains(t, labels.stderr, "may not read all labels.\n  This affects influxdb.Label.")

	proxy := testserver.NewProxy(t, s)
	proxy.Inject(testserver.On("GET /api/v2/labels", testserver.Answer(500, `{"code":"internal error","message":"broken"}`)))
	broken := adopt(t, proxy.Front, "--type", "Bucket,Label")
	assert.Equal(t, 3, broken.status)
	assert.Contains(t, broken.stderr, "The listing failed")
}

func TestBadInputWritesNothing(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	for want, result := range map[string]outcome{
		"check that --token":     adopt(t, s.As("not-a-token")),
		"correct --org":          adopt(t, s, "--org", "nobody"),
		"use one of":             adopt(t, s, "--type", "Buket"),
		"needs InfluxDB 3":       adopt(t, s, "--type", "v3.Database"),
		"--url has no scheme":    adopt(t, s, "--url", "localhost"),
		"use pulumi or":          adopt(t, s, "--format", "hcl"),
		`--header as "Name: val`: adopt(t, s, "--header", handMade),
	} {
		assert.Contains(t, result.stderr, want)
		assert.Contains(t, []int{1, 2}, result.status, want)
		assert.Empty(t, result.stdout, want)
	}
}

func TestPulumiListsAType(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	listed := pulumitest.New(t, "", pulumitest.On(s)).Run("do", "--package", pulumitest.Plugin(t), "influxdb:index/bucket:Bucket", "list", "--all")
	assert.Contains(t, listed, s.BucketID)
	assert.NotContains(t, listed, "_monitoring")
}

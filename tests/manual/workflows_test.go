package manual

import (
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/adopttest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

const productionProgram = `resources:
  signals:
    type: influxdb:Bucket
    properties:
      name: signals
      retention: 90d
  raw: {type: 'influxdb:Bucket', properties: {name: raw}}
  history: {type: 'influxdb:Bucket', properties: {name: history}}
  hourly:
    type: influxdb:Downsampling
    properties: {sourceBucketId: '${raw.id}', targetBucketId: '${history.id}', every: 1h}
  sensors: {type: 'influxdb:RotatingAuthorization', properties: {writeBucketIds: ['${signals.id}'], rotateAfter: 90d}}
`

type job struct {
	Env   map[string]string
	Steps []step
}

type step struct{ Name, Run string }

func followProduction(t *testing.T, r *reader) {
	s := newServer(t)
	proxy := testserver.NewProxy(t, s.Server)
	tokens := pulumitest.FromFolder(t, "examples/preview-token", pulumitest.On(s.Server), pulumitest.Config("org", "IoT"))
	assert.NotContains(t, tokens.Up().Output, "warning")
	secrets := map[string]string{"INFLUXDB_WRITE_TOKEN": s.Token, "INFLUXDB_READ_TOKEN": tokens.Outputs().Get("token").Str}

	r.put("https://influx.example.com:8086", proxy.Front.URL)
	r.put("https://github.com", r.serveRelease())
	r.save(block{"yaml", productionProgram})
	r.do("unset PULUMI_STACK; pulumi stack init prod")
	r.export(map[string]string{"INFLUXDB_TOKEN": s.Token})
	r.follow("pulumi config set")
	check, apply := r.takeJob("check"), r.takeJob("apply")

	// A runner has the plugin, which Pulumi downloads, but none of the commands.
	r.do("mkdir ~/plugin; ln -s " + dialect.ShellWord(pulumitest.Plugin(t)) + " ~/plugin")
	path := strings.Replace(r.do(`printf %s "$PATH"`), filepath.Dir(pulumitest.Plugin(t)), r.do("printf %s ~/plugin"), 1)
	r.export(map[string]string{"PATH": path})

	assert.Empty(t, r.runJob(apply, secrets))
	s.fill("signals", 30)
	r.edit("-      retention: 90d\n+      retention: 120d\n")
	proxy.Reset()
	assert.Empty(t, r.runJob(check, secrets))
	r.edit("-      retention: 120d\n+      retention: 7d\n")
	assert.Equal(t, "Check", r.runJob(check, secrets))
	assert.Contains(t, r.do("cat ~/summary"), "Findings: 1 harmful.")
	assert.Subset(t, []string{"POST /api/v2/query"}, adopttest.Writes(proxy))

	r.save(block{"yaml", strings.Replace(productionProgram, "90d", "120d", 1)})
	check.Steps = []step{{"Write", "pulumi up --stack prod --skip-preview"}}
	assert.Equal(t, "Write", r.runJob(check, secrets))
	assert.Equal(t, 90*day, s.retention("signals"))

	r.save(block{"yaml", productionProgram})
	s.Call(http.MethodPatch, "/api/v2/buckets/"+s.bucket("history").Get("id").Str, `{"description": "by hand"}`)
	assert.Equal(t, "Find drift", r.runJob(apply, secrets))
}

// serveRelease stands in for GitHub, with the archive under the name that this version's release gives it.
func (r *reader) serveRelease() (address string) {
	assert.Contains(r.t, readFile(r.t, ".goreleaser.yml"), "influxdb-check-v{{ .Version }}-{{ .Os }}-{{ .Arch }}")
	version := "v" + strings.TrimSpace(readFile(r.t, "VERSION"))
	root := r.t.TempDir()
	archive := "influxdb-check-" + version + "-linux-amd64.tar.gz"
	r.export(map[string]string{
		"RELEASE": filepath.Join(root, "seriesops/pulumi-influxdb/releases/download", version),
		"BUILT":   filepath.Dir(terraformtest.Program(r.t, "influxdb-check")),
	})
	r.do(`mkdir -p "$RELEASE"; tar -c -C "$BUILT" influxdb-check | gzip -1 >"$RELEASE"/` + archive)
	github := httptest.NewServer(http.FileServer(http.Dir(root)))
	r.t.Cleanup(github.Close)
	return github.URL
}

// takeJob also lints the workflow.
func (r *reader) takeJob(name string) job {
	text := r.take("jobs:")
	r.write("workflow.yml", text)
	r.do(dialect.ShellWord(testserver.Tool(r.t, "actionlint")) + " workflow.yml")
	var workflow struct {
		Permissions map[string]string
		Jobs        map[string]job
	}
	require.NoError(r.t, yaml.Unmarshal([]byte(text), &workflow))
	assert.Equal(r.t, map[string]string{"contents": "read"}, workflow.Permissions)
	require.Contains(r.t, workflow.Jobs, name)
	return workflow.Jobs[name]
}

var secretReference = regexp.MustCompile(`\$\{\{ secrets\.(\w+) \}\}`)

// runJob runs the steps that are commands, as GitHub does, and returns the name of the one that fails.
func (r *reader) runJob(j job, secrets map[string]string) (failedStep string) {
	for name, value := range j.Env {
		r.export(map[string]string{name: secrets[secretReference.FindStringSubmatch(value)[1]]})
	}
	r.do(`export RUNNER_TEMP=$(mktemp -d) GITHUB_PATH=~/path GITHUB_STEP_SUMMARY=~/summary; : >~/path; : >~/summary`)
	for _, s := range j.Steps {
		output, status := r.run(`PATH="$(tr '\n' : <~/path)$PATH" bash -eo pipefail -c ` + dialect.ShellWord(s.Run))
		if status != 0 {
			r.t.Logf("%s:\n%s%s", s.Name, output, r.do("cat ~/summary"))
			return s.Name
		}
	}
	return ""
}

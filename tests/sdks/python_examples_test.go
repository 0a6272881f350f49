package sdks

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource/sig"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

var venvLock sync.Mutex

// pythonExample copies an example, and lends it the checkout's virtual environment, which has the SDK and the packages
// of tools/requirements.txt.
func pythonExample(t *testing.T, name string, options ...pulumitest.Option) *pulumitest.Stack {
	t.Helper()
	testserver.Program(t, "python3")
	venvLock.Lock()
	defer venvLock.Unlock()
	run(t, testserver.Root(), "make", ".venv/.linters")

	stack := pulumitest.FromFolder(t, "examples/"+name, options...)
	venv := filepath.Join(stack.Dir, ".venv")
	require.NoError(t, os.RemoveAll(venv)) // Whoever has followed the README has one there.
	require.NoError(t, os.Symlink(filepath.Join(testserver.Root(), ".venv"), venv))
	return stack
}

func TestTeamsUnitTest(t *testing.T) {
	t.Parallel()
	const unitTest = ".venv/bin/python -m unittest"
	stack := pythonExample(t, "team")
	output := run(t, stack.Dir, "sh", "-c", unitTest)
	summary, _, _ := strings.Cut(output, " in ")
	for _, page := range []string{"examples/team/README.md", "docs/components.md"} {
		assert.Contains(t, readFile(t, testserver.Root(), page), unitTest+"\n", page)
		assert.Contains(t, readFile(t, testserver.Root(), page), summary+" in ", page)
	}
	assert.Contains(t, readFile(t, testserver.Root(), "docs/components.md"), readFile(t, stack.Dir, "__main__.py"))

	widened := strings.Replace(readFile(t, stack.Dir, "team.py"), "[self.raw.id]", "[self.raw.id, self.history.id]", 1)
	stack.WriteFile("team.py", widened)
	output, err := tryRun(t, stack.Dir, "sh", "-c", unitTest)
	require.Error(t, err)
	assert.Contains(t, output, "FAIL: test_the_write_token_reaches_only_its_own_raw_bucket")
}

func TestTeamsAreKeptApart(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	stack := pythonExample(t, "team", pulumitest.On(server), pulumitest.Env("INFLUXDB_ORG", server.OrgName))
	runner := filepath.Join(testserver.Root(), "tests", "sdks", "testdata", "run_program.py")
	host := startHost(t, stack.Dir, command(".venv/bin/python", runner))
	assert.NotContains(t, stack.Up(host).Output, "warning")
	stack.ExpectNoChanges(host, "--refresh")

	const day = 24 * 60 * 60
	retentions := map[string]int64{
		"ovens-raw": 7 * day, "ovens-history": 0,
		"paint-raw": 30 * day, "paint-history": 730 * day,
	}
	for bucket, seconds := range retentions {
		live := server.Get("/api/v2/buckets/" + stack.ID(bucket))
		assert.Equal(t, bucket, live.Get("name").Str)
		assert.Equal(t, seconds, live.Get("retentionRules.0.everySeconds").Int(), bucket)
	}

	outputs := stack.Outputs()
	for _, team := range []string{"ovens", "paint"} {
		assert.Equal(t, "active", server.Get("/api/v2/tasks/"+stack.ID(team+"-hourly")).Get("status").Str)
		writer, reader := server.As(outputs.Get(team+".write").Str), server.As(outputs.Get(team+".read").Str)
		writer.WritePoint(server.OrgID, stack.ID(team+"-raw"), time.Now())
		assert.Equal(t, 1, reader.CountPoints(server.OrgID, stack.ID(team+"-raw")))
		for bucket := range retentions {
			write := "/api/v2/write?orgID=" + server.OrgID + "&bucket=" + stack.ID(bucket)
			query := testserver.Object{"query": `from(bucket: "` + bucket + `") |> range(start: -1h)`}
			writerWrites, _ := writer.Send(http.MethodPost, write, "other value=1")
			readerWrites, _ := reader.Send(http.MethodPost, write, "other value=1")
			readerReads, _ := reader.Send(http.MethodPost, "/api/v2/query?orgID="+server.OrgID, query)
			assert.Equal(t, bucket == team+"-raw", writerWrites == http.StatusNoContent, "%s writes %s", team, bucket)
			assert.Equal(t, strings.HasPrefix(bucket, team), readerReads == http.StatusOK, "%s reads %s", team, bucket)
			assert.Equal(t, http.StatusForbidden, readerWrites)
		}
		assert.NotContains(t, stack.RawState(), writer.Token)
		assert.NotContains(t, stack.RawState(), reader.Token)
	}
}

// The program runs on Pulumi's mocks, with the real SDKs for Grafana and Kubernetes but neither plugin.
func TestTokenConsumersGetTheTokenAsASecret(t *testing.T) {
	t.Parallel()
	stack := pythonExample(t, "token-consumers")
	runner := filepath.Join(testserver.Root(), "tests", "sdks", "testdata", "token_consumers.py")
	output := run(t, stack.Dir, ".venv/bin/python", runner)
	require.True(t, gjson.Valid(output), output)
	inputs := gjson.Parse(output)
	secret := func(path string) gjson.Result {
		assert.Equal(t, sig.Secret, inputs.Get(path+"."+sig.Key).Str, "%s is a secret", path)
		return inputs.Get(path + ".value")
	}

	assert.JSONEq(t, `["id-of-signals"]`, inputs.Get("RotatingAuthorization.readBucketIds").Raw)
	assert.JSONEq(t, `{"token": "the-token"}`, secret("DataSource.secureJsonDataEncoded").Str)
	assert.JSONEq(t, `{"INFLUX_TOKEN": "the-token"}`, secret("Secret.stringData").Raw)
	assert.Equal(t, 2, strings.Count(output, "the-token"), "no other input has the token")

	assert.Equal(t, "http://influxdb.invalid:8086", inputs.Get("DataSource.url").Str)
	assert.JSONEq(t, `{"version": "Flux", "organization": "the-org", "defaultBucket": "signals"}`,
		inputs.Get("DataSource.jsonDataEncoded").Str)
	assert.False(t, inputs.Get("Secret.metadata.name").Exists(), "a fixed name would not change with the token")
}

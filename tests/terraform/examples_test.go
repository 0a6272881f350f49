package terraform

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/provider"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakecloud"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver/fakededicated"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

const examples = "../../terraform/examples"

func example(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(append([]string{examples}, path...)...))
	require.NoError(t, err)
	return string(text)
}

// workspaceFor starts the server that a type needs, and gives each variable of the configuration a harmless value.
func workspaceFor(t *testing.T, resourceType, config string) *terraformtest.Workspace {
	var s *testserver.Server
	switch name := strings.TrimPrefix(resourceType, "influxdb_"); {
	case name == "setup":
		s = testserver.InfluxDB2(t, testserver.NotSetUp)
	case name == "script" || name == "measurement_schema":
		s = fakecloud.New(t).Server
	case name == "v3_operator_token":
		s = testserver.InfluxDB3(t, testserver.NotSetUp)
	case strings.Contains(config, "influxdb_v3_plugin_file"):
		s = testserver.InfluxDB3(t, testserver.PluginUploads)
	case strings.HasPrefix(name, "v3_dedicated_"):
		s = testserver.Dedicated(t)
		config += fmt.Sprintf("provider \"influxdb\" {\nurl = %q\naccount_id = %q\ncluster_id = %q\n}", s.URL, fakededicated.AccountID, fakededicated.ClusterID)
	case strings.HasPrefix(name, "v3_"):
		s = testserver.InfluxDB3(t)
	case strings.HasPrefix(name, "v1_"):
		s = testserver.InfluxDB1(t)
	default:
		s = testserver.InfluxDB2(t)
	}
	w := terraformtest.New(t, "tofu", config).On(s)
	for _, variable := range regexp.MustCompile(`variable "(\w+)" {`).FindAllStringSubmatch(config, -1) {
		value := "Throwaway-value-1"
		if name := variable[1]; strings.HasSuffix(name, "_url") {
			value = testserver.Listen(t, "").URL
		} else if strings.HasSuffix(name, "org_id") {
			value = "0123456789abcdef"
		}
		w.Env["TF_VAR_"+variable[1]] = value
	}
	return w
}

var (
	importLine = regexp.MustCompile(`(?m)^terraform import (\S+) '?([^'\n]+)'?$`)
	serverID   = regexp.MustCompile(`\b[0-9a-f]{8}(?:[0-9a-f]{8}|-[0-9a-f-]{27})\b`)
)

// Each example is applied, then imported by its own import line, and destroyed.
func TestExamples(t *testing.T) {
	t.Parallel()
	for _, kind := range provider.Catalog() {
		resourceType := kind.TypeName()
		t.Run(resourceType, func(t *testing.T) {
			t.Parallel()
			w := workspaceFor(t, resourceType, example(t, "resources", resourceType, "resource.tf"))
			w.Apply()
			script := example(t, "resources", resourceType, "import.sh")
			line := importLine.FindStringSubmatch(script)
			if line == nil {
				assert.Contains(t, script, "cannot be imported")
				w.Destroy()
				return
			}
			address, id := line[1], w.Attributes(line[1]).Get("id").Str
			require.True(t, strings.HasPrefix(address, resourceType+"."), address)
			// The line's made-up IDs give way to the real ones, in order.
			actual := serverID.FindAllString(id, -1)
			argument := serverID.ReplaceAllStringFunc(line[2], func(string) (next string) {
				next, actual = actual[0], actual[1:]
				return next
			})
			if token := w.Attributes(address).Get("token").Str; resourceType == "influxdb_v3_operator_token" {
				w.Env["INFLUXDB_TOKEN"] = token
			}
			w.Run("import", "-state=imported.tfstate", address, argument)
			assert.Equal(t, id, gjson.Get(w.Read("imported.tfstate"), `resources.#(mode=="managed").instances.0.attributes.id`).Str)
			w.Destroy()
		})
	}
}

// A resource's further examples are in files such as resource_for_tests.tf.
func TestFurtherExamples(t *testing.T) {
	t.Parallel()
	files, err := fs.Glob(os.DirFS(examples), "resources/*/resource_*.tf")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	for _, file := range files {
		resourceType := filepath.Base(filepath.Dir(file))
		t.Run(resourceType+"-"+filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			w := workspaceFor(t, resourceType, example(t, file))
			w.Apply()
			assert.Contains(t, w.State().Get("resources.#.type").Value(), resourceType)
			w.Destroy()
		})
	}
}

func TestOtherExamples(t *testing.T) {
	t.Parallel()
	w := terraformtest.New(t, "tofu", example(t, "provider", "provider.tf")).On(testserver.InfluxDB2(t))
	w.Write("ephemeral.tf", example(t, "ephemeral-resources", "influxdb_authorization", "ephemeral-resource.tf"))
	for _, function := range []string{"duration_seconds", "flux_string"} {
		w.Write(function+".tf", example(t, "functions", function, "function.tf"))
	}
	w.Apply()
	assert.JSONEq(t, `[604800, "filter(fn: (r) => r.site == \"Hall \\\"B\\\"\")"]`, w.State().Get("outputs.[week.value,filter.value]").Raw)
}

package sdks

import (
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestRegistryPagesFollowTheRegistrysRules(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"_index.md", "installation-configuration.md"} {
		page := readFile(t, testserver.Root(), "docs", name)
		assert.Regexp(t, `^---\ntitle: .+\nmeta_desc: .+\nlayout: package\n---\n`, page, "%s: front matter", name)
		assert.NotRegexp(t, `(?i)published yet|from a clone`, page, "%s: the Registry reads it at a release's tag", name)
		assert.NotRegexp(t, `(?m)^# `, page, "%s: the Registry adds the top-level heading", name)
		assert.NotRegexp(t, `\]\([^)]*\.md[#)]`, page, "%s: links to .md files break on the Registry", name)
	}
}

func TestTheRegistryDoesNotTakeThePackageForNative(t *testing.T) {
	t.Parallel()
	schema := readFile(t, testserver.Root(), "provider/cmd/pulumi-resource-influxdb/schema.json")
	assert.NotEmpty(t, gjson.Get(schema, "attribution").Str)
	assert.NotContains(t, gjson.Get(schema, "keywords").Raw, "kind/native")
}

func TestOverviewShowsTheTestedPrograms(t *testing.T) {
	t.Parallel()
	page := readFile(t, testserver.Root(), "docs", "_index.md")
	for _, program := range []string{
		"typescript/index.ts", "python/__main__.py", "go/main.go", "dotnet/Program.cs",
		"java/src/main/java/quickstart/App.java",
	} {
		code := readFile(t, testserver.Root(), "examples/quickstart", program)
		assert.Contains(t, page, code, "docs/_index.md lacks %s", program)
	}
	// The page leaves out what makes the YAML project a template.
	_, resources, _ := strings.Cut(readFile(t, templateOf("yaml"), "Pulumi.yaml"), "\nresources:\n")
	assert.Contains(t, page, "runtime: yaml\nresources:\n"+resources+"```")
}

// overviewsProgram is the YAML program of that name on the Registry's overview, applied twice.
func overviewsProgram(t *testing.T, name string, options ...pulumitest.Option) *pulumitest.Stack {
	t.Helper()
	page := readFile(t, testserver.Root(), "docs", "_index.md")
	program := regexp.MustCompile("```yaml\n(name: " + name + "\n[^`]+)```").FindStringSubmatch(page)
	require.NotNil(t, program, "docs/_index.md lacks the program %s", name)
	stack := pulumitest.New(t, program[1], options...)
	assert.NotContains(t, stack.Up().Output, "warning")
	stack.ExpectNoChanges()
	return stack
}

func TestOverviewsProgramForInfluxDB3(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB3(t)
	stack := overviewsProgram(t, "influxdb3", pulumitest.On(server))
	server.As(stack.Outputs().Get("token").Str).Write3("signals", "climate,room=lab celsius=21.5")
	assert.Equal(t, 1, server.CountRows("signals", "climate"))
	database := server.SQL("_internal", "SELECT * FROM system.databases WHERE database_name = $a", "signals")
	assert.EqualValues(t, 72*time.Hour, database.Get("0.retention_period_ns").Int())
}

func TestOverviewsProgramForInfluxDB1(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB1(t)
	const password = "Throwaway-value-1"
	overviewsProgram(t, "influxdb1", pulumitest.On(server), pulumitest.SecretConfig("sensorsPassword", password))
	server.AsUser("sensors", password).Call(http.MethodPost, "/write?db=signals", "climate celsius=21.5")
	assert.Equal(t, []string{"21.5"}, server.Rows(`SELECT celsius FROM signals.week.climate`, "celsius"))
	assert.Contains(t, server.Rows("SHOW RETENTION POLICIES ON signals", "duration"), "168h0m0s")
}

func TestEverySettingIsDocumented(t *testing.T) {
	t.Parallel()
	page := readFile(t, testserver.Root(), "docs", "installation-configuration.md")
	settings := gjson.Get(readFile(t, testserver.Root(), "provider/cmd/pulumi-resource-influxdb/schema.json"), "config.variables").Map()
	require.NotEmpty(t, settings)
	for name, setting := range settings {
		mention := "`" + name + "`"
		if setting.Get("secret").Bool() {
			mention += " (secret)"
		}
		assert.Contains(t, page, mention)
	}
}

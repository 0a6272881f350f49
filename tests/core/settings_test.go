package core

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
)

func TestSettings(t *testing.T) {
	t.Parallel()
	server := testserver.InfluxDB2(t)
	create := func(t *testing.T, options ...pulumitest.Option) *pulumitest.Stack {
		t.Helper()
		stack := pulumitest.New(t, program(resource("bucket", "Bucket", "orgId: %q", server.OrgID)), options...)
		stack.Up()
		expect(t, server.For(t).Get(buckets+stack.ID("bucket")), map[string]string{"orgID": server.OrgID})
		return stack
	}
	expectAbsent := func(t *testing.T, state string, values ...string) {
		t.Helper()
		for _, value := range values {
			if strings.Contains(state, value) {
				t.Errorf("state holds %q", value)
			}
		}
	}

	t.Run("a token from the environment, as pasted, stays out of state", func(t *testing.T) {
		t.Parallel()
		stack := create(t, pulumitest.Env("INFLUXDB_URL", server.URL+"/api/v2"), pulumitest.Env("INFLUXDB_TOKEN", server.Token+"\n"))
		expectAbsent(t, stack.State().Raw, server.URL, server.Token)
	})
	t.Run("a password from the environment stays out of state", func(t *testing.T) {
		t.Parallel()
		stack := create(t, pulumitest.Env("INFLUXDB_URL", server.URL), pulumitest.Env("INFLUXDB_USERNAME", server.Username), pulumitest.Env("INFLUXDB_PASSWORD", server.Password))
		expectAbsent(t, stack.State().Raw, server.URL, server.Username, server.Password)
	})
	t.Run("a configured token is encrypted, and a new URL replaces nothing", func(t *testing.T) {
		t.Parallel()
		stack := create(t, pulumitest.Config("influxdb:url", server.URL), pulumitest.Config("influxdb:token", server.Token))
		expectAbsent(t, stack.RawState(), server.Token)
		stack.Set(pulumitest.Config("influxdb:url", server.URL+"/"))
		stack.ExpectNoChanges()
	})
	t.Run("no settings", func(t *testing.T) {
		t.Parallel()
		stack := pulumitest.New(t, program(resource("bucket", "Bucket", "orgId: %q", server.OrgID)), pulumitest.Env("INFLUXDB_TOKEN", server.Token))
		stack.TryPreview().ExpectFailure("`url`", "INFLUXDB_URL")
	})
}

func TestPackageAdd(t *testing.T) {
	server, stack := start(t)
	version, err := os.ReadFile(filepath.Join(testserver.Root(), "VERSION"))
	if err != nil {
		t.Fatal(err)
	}
	served := gjson.Parse(stack.Run("package", "get-schema", pulumitest.Plugin(t)))
	expect(t, served, map[string]string{"name": "influxdb", "version": strings.TrimSpace(string(version))})

	stack.SetProgram(program(resource("org", "Organization", "name: added")))
	stack.Run("package", "add", pulumitest.Plugin(t))
	stack.Up()
	expect(t, server.Get(orgs+stack.ID("org")), map[string]string{"name": "added"})
}

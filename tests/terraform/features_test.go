// Package terraform runs the provider binary under real Terraform and OpenTofu CLIs.
package terraform

import (
	"archive/zip"
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// stored is the text of a workspace's state and of its saved plan, which is a zip archive.
func stored(t *testing.T, w *terraformtest.Workspace, plan string) string {
	archive, err := zip.OpenReader(filepath.Join(w.Dir, plan))
	require.NoError(t, err)
	defer archive.Close()
	text := w.Read("terraform.tfstate")
	for _, file := range archive.File {
		reader, err := file.Open()
		require.NoError(t, err)
		content, err := io.ReadAll(reader)
		require.NoError(t, err)
		text += string(content)
	}
	return text
}

func forEachModernCLI(t *testing.T, test func(t *testing.T, cli string)) {
	t.Parallel()
	for _, cli := range []string{"tofu", "terraform"} {
		t.Run(cli, func(t *testing.T) {
			t.Parallel()
			test(t, cli)
		})
	}
}

func TestEphemeralTokenWorksAndIsRevoked(t *testing.T) {
	forEachModernCLI(t, func(t *testing.T, cli string) {
		s := testserver.InfluxDB2(t, testserver.HashedTokens)
		proxy := testserver.NewProxy(t, s)
		w := terraformtest.New(t, cli, fmt.Sprintf(`
			ephemeral "influxdb_authorization" "run" {
			  org_id      = %q
			  permissions = [for action in ["read", "write"] : { action = action, resource = { type = "buckets", org_id = %[1]q } }]
			}
			provider "influxdb" {
			  alias = "scoped"
			  url   = %q
			  token = ephemeral.influxdb_authorization.run.token
			}
			resource "influxdb_bucket" "made" {
			  provider = influxdb.scoped
			  org_id   = %[1]q
			  name     = "made"
			}`, s.OrgID, proxy.Front.URL)).On(s)
		w.Run("plan", "-out=plan")
		w.Run("apply", "plan")
		w.Run("plan", "-out=plan", "-detailed-exitcode")

		assert.Equal(t, http.StatusOK, s.Status("/api/v2/buckets/"+w.Attributes("influxdb_bucket.made").Get("id").Str))
		assert.EqualValues(t, 1, s.Get("/api/v2/authorizations").Get("authorizations.#").Int(), "only the operator's token is left")
		require.NotEmpty(t, proxy.Seen())
		for _, request := range proxy.Seen() {
			token := strings.TrimPrefix(request.Header.Get("Authorization"), "Token ")
			assert.Equal(t, http.StatusUnauthorized, s.As(token).Status("/api/v2/buckets"))
			assert.NotContains(t, stored(t, w, "plan"), token)
		}
	})
}

func TestWriteOnlySecretsReachOnlyTheServer(t *testing.T) {
	forEachModernCLI(t, func(t *testing.T, cli string) {
		s := testserver.InfluxDB2(t)
		w := terraformtest.New(t, cli, fmt.Sprintf(`
			variable "secret" { ephemeral = true }
			variable "revision" { type = number }
			resource "influxdb_user" "it" {
			  name                = "it"
			  password_wo         = var.secret
			  password_wo_version = var.revision
			}
			resource "influxdb_secret" "it" {
			  org_id           = %q
			  key              = "it"
			  value_wo         = var.secret
			  value_wo_version = var.revision
			}`, s.OrgID)).On(s)
		for _, step := range []struct{ secret, revision, onServer string }{
			{"first-secret", "1", "first-secret"}, {"unsent-secret", "1", "first-secret"}, {"second-secret", "2", "second-secret"},
		} {
			w.Env["TF_VAR_secret"], w.Env["TF_VAR_revision"] = step.secret, step.revision
			w.Run("plan", "-out=plan")
			w.Run("apply", "plan")
			assert.NotContains(t, stored(t, w, "plan"), step.secret)

			assert.Contains(t, s.Flux(s.OrgID, `import "array" import "influxdata/influxdb/secrets" array.from(rows: [{v: secrets.get(key: "it")}])`), step.onServer)
			login, user := http.Request{Header: http.Header{}}, s.For(t)
			login.SetBasicAuth("it", step.onServer)
			user.Authorization = login.Header.Get("Authorization")
			user.Call(http.MethodPost, "/api/v2/signin", nil)
		}
		w.ExpectNoChanges()
	})
}

func TestFunctionsAndUserAgent(t *testing.T) {
	forEachModernCLI(t, func(t *testing.T, cli string) {
		s := testserver.InfluxDB2(t)
		proxy := testserver.NewProxy(t, s)
		w := terraformtest.New(t, cli, fmt.Sprintf(`
			terraform {
			  provider_meta "influxdb" { module_name = "telemetry/1.2" }
			}
			variable "name" {}
			resource "influxdb_bucket" "it" {
			  org_id           = %q
			  name             = "it"
			  retention_period = provider::influxdb::duration_seconds("7d")
			}
			resource "influxdb_task" "it" {
			  org_id = %[1]q
			  flux   = "option task = {name: ${provider::influxdb::flux_string(var.name)}, every: 1h}\nbuckets()"
			}`, s.OrgID)).On(proxy.Front)
		name := "a\"b\\c ${1 + 1} é\n$\\${"
		w.Env["TF_VAR_name"] = name
		w.Apply()

		assert.Equal(t, name, s.Get("/api/v2/tasks/"+w.Attributes("influxdb_task.it").Get("id").Str).Get("name").Str)
		assert.EqualValues(t, 604800, s.Get("/api/v2/buckets?name=it").Get("buckets.0.retentionRules.0.everySeconds").Int())
		engine := map[string]string{"tofu": "OpenTofu", "terraform": "Terraform"}[cli]
		for _, request := range proxy.Seen() {
			assert.Regexp(t, `^terraform-provider-influxdb/\d+\.\d+\.\d+\S* \(`+engine+` 1\.\d+\.\d+\) telemetry/1\.2$`, request.UserAgent())
		}

		w.Write("bad.tf", `output "bad" { value = provider::influxdb::duration_seconds("1y") }`)
		_, err := w.Try("plan")
		assert.ErrorContains(t, err, `"1y" is not a duration`)
	})
}

func TestBadCredentialsFailAtValidate(t *testing.T) {
	t.Parallel()
	w := terraformtest.New(t, "tofu", `data "influxdb_buckets" "all" {}`)
	for credentials, want := range map[string]string{
		"token = \"t\"\nusername = \"u\"\npassword = \"p\"": "`token` conflicts with `username`",
		`username = "u"`: "set `password` or INFLUXDB_PASSWORD",
		`password = "p"`: "set `username` or INFLUXDB_USERNAME",
	} {
		w.Write("provider.tf", "provider \"influxdb\" {\n"+credentials+"\n}")
		_, err := w.Try("validate")
		assert.ErrorContains(t, err, want)
	}
	w.Env["INFLUXDB_USERNAME"] = "u"
	w.Write("provider.tf", `provider "influxdb" { password = "p" }`)
	w.Run("validate")
}

func TestEmptyServerToBucketInOneApply(t *testing.T) {
	forEachModernCLI(t, func(t *testing.T, cli string) {
		s := testserver.InfluxDB2(t, testserver.NotSetUp)
		w := terraformtest.New(t, cli, fmt.Sprintf(`
			provider "influxdb" { url = %q }
			resource "influxdb_setup" "it" {
			  username            = "admin"
			  password_wo         = "Throwaway-password-1"
			  password_wo_version = 1
			  org                 = "home"
			  bucket              = "first"
			}
			provider "influxdb" {
			  alias = "operator"
			  url   = %[1]q
			  token = influxdb_setup.it.token
			}
			resource "influxdb_bucket" "it" {
			  provider = influxdb.operator
			  org_id   = influxdb_setup.it.org_id
			  name     = "signals"
			}`, s.URL))
		w.Apply()
		operator := s.As(w.Attributes("influxdb_setup.it").Get("token").Str)
		assert.Equal(t, "signals", operator.Get("/api/v2/buckets/"+w.Attributes("influxdb_bucket.it").Get("id").Str).Get("name").Str)
	})
}

func TestDebugModeServesACLI(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	provider := exec.CommandContext(t.Context(), terraformtest.Program(t, "terraform-provider-influxdb"), "-debug")
	// Only this process knows the server, so the apply works only through it.
	provider.Env = []string{"INFLUXDB_URL=" + s.URL, "INFLUXDB_TOKEN=" + s.Token}
	provider.Cancel = func() error { return provider.Process.Signal(os.Interrupt) }
	output, err := provider.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, provider.Start())
	t.Cleanup(func() { _ = provider.Wait() })

	w := terraformtest.New(t, "terraform", `resource "influxdb_organization" "it" { name = "debugged" }`)
	for lines := bufio.NewScanner(output); w.Env["TF_REATTACH_PROVIDERS"] == "" && lines.Scan(); {
		if _, value, found := strings.Cut(lines.Text(), "TF_REATTACH_PROVIDERS="); found {
			w.Env["TF_REATTACH_PROVIDERS"] = strings.Trim(value, "'")
		}
	}
	w.Run("apply", "-auto-approve")
	assert.Equal(t, http.StatusOK, s.Status("/api/v2/orgs?org=debugged"))
}

func TestQueryListsWhatCanBeImported(t *testing.T) {
	t.Parallel()
	s := testserver.InfluxDB2(t)
	s.CreateBucket(s.CreateOrg("other"), "elsewhere")
	w := terraformtest.New(t, "terraform", "").On(s)
	w.Write("main.tfquery.hcl", fmt.Sprintf(`
		list "influxdb_bucket" "all" {
		  provider = influxdb
		  config { org_id = %q }
		}`, s.OrgID))
	listed := w.Run("query", "-generate-config-out=generated.tf")
	assert.Contains(t, listed, s.BucketID)
	assert.NotContains(t, listed, "_monitoring")
	assert.NotContains(t, listed, "elsewhere")
	planned := w.Plan().ResourceChanges
	require.Len(t, planned, 1)
	assert.NotNil(t, planned[0].Change.Importing)
	assert.True(t, planned[0].Change.Actions.NoOp(), planned[0].Change.Actions)
}

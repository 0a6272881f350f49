// Package terraformtest runs real Terraform and OpenTofu CLIs with the provider binary in bin/, installed from a local
// folder. Each workspace has its own home, and sees none of the user's settings.
package terraformtest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/testserver"
)

// Address is where configurations find the provider.
const Address = "registry.terraform.io/seriesops/influxdb"

// Requirement is the block that New adds unless a configuration has its own.
const Requirement = `terraform {
  required_providers {
    influxdb = { source = "` + Address + `" }
  }
}
`

var build = sync.OnceValue(func() error {
	command := exec.Command("make", "-C", testserver.Root(),
		"bin/terraform-provider-influxdb", "bin/influxdb-adopt", "bin/influxdb-check", "bin/influxdb-copy")
	command.Env = append(os.Environ(), "MAKEFLAGS=")
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	return nil
})

// Program returns the path of terraform-provider-influxdb or a command, having built it if it was stale.
func Program(t testing.TB, name string) string {
	t.Helper()
	require.NoError(t, build())
	return filepath.Join(testserver.Root(), "bin", name)
}

// Workspace is a folder with a configuration and its state.
type Workspace struct {
	t        testing.TB
	home     string
	CLI, Dir string
	Env      map[string]string
}

// New writes a configuration and runs init. The CLI is "tofu", "terraform" or "terraform013".
func New(t testing.TB, cli, config string) *Workspace {
	t.Helper()
	home := t.TempDir()
	w := &Workspace{t: t, home: home, CLI: testserver.Tool(t, cli), Dir: t.TempDir(), Env: map[string]string{
		"HOME": home, "PATH": os.Getenv("PATH"), "CHECKPOINT_DISABLE": "1", "GOGC": "400",
	}}
	written, err := os.ReadFile(filepath.Join(testserver.Root(), "VERSION"))
	require.NoError(t, err)
	version := strings.TrimSpace(string(written))
	// The same place that `make install_terraform` uses.
	folder := filepath.Join(home, ".terraform.d", "plugins", Address, version, runtime.GOOS+"_"+runtime.GOARCH)
	require.NoError(t, os.MkdirAll(folder, 0o755))
	require.NoError(t, os.Symlink(Program(t, "terraform-provider-influxdb"), filepath.Join(folder, "terraform-provider-influxdb_v"+version)))
	if !strings.Contains(config, "required_providers") {
		w.Write("providers.tf", Requirement)
	}
	w.Write("main.tf", config)
	require.NoError(t, w.cli().Init(t.Context()))
	return w
}

// On points the default provider at a test server, through the environment.
func (w *Workspace) On(s *testserver.Server) *Workspace {
	for name, value := range Environment(s) {
		w.Env[name] = value
	}
	return w
}

// Environment is the variables that reach a test server as its administrator.
func Environment(s *testserver.Server) map[string]string {
	if s.Token != "" {
		return map[string]string{"INFLUXDB_URL": s.URL, "INFLUXDB_TOKEN": s.Token}
	}
	return map[string]string{"INFLUXDB_URL": s.URL, "INFLUXDB_USERNAME": s.Username, "INFLUXDB_PASSWORD": s.Password}
}

// Write puts a file into the workspace.
func (w *Workspace) Write(name, content string) {
	w.t.Helper()
	require.NoError(w.t, os.WriteFile(filepath.Join(w.Dir, name), []byte(content), 0o600))
}

// Read returns a file of the workspace.
func (w *Workspace) Read(name string) string {
	w.t.Helper()
	content, err := os.ReadFile(filepath.Join(w.Dir, name))
	require.NoError(w.t, err)
	return string(content)
}

// State is the state file as it is stored. Reading it starts neither the CLI nor the provider, as `show -json` would.
func (w *Workspace) State() gjson.Result { return gjson.Parse(w.Read("terraform.tfstate")) }

// Attributes are those of a managed resource, given as "type.name". They do not exist if it is not in state.
func (w *Workspace) Attributes(address string) gjson.Result {
	for _, r := range w.State().Get("resources").Array() {
		if r.Get("mode").Str == "managed" && r.Get("type").Str+"."+r.Get("name").Str == address {
			return r.Get("instances.0.attributes")
		}
	}
	return gjson.Result{}
}

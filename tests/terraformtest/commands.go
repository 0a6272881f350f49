package terraformtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hashicorp/terraform-exec/tfexec"
	tfjson "github.com/hashicorp/terraform-json"
	"github.com/stretchr/testify/require"
)

// Try runs a command line as a user would type it, which terraform-exec cannot, and returns its standard output. The
// error holds both outputs, on one line.
func (w *Workspace) Try(arguments ...string) (string, error) {
	command := w.Command(arguments...)
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil {
		return stdout.String(), errors.Join(err, errors.New(strings.Join(strings.Fields(stderr.String()+stdout.String()), " ")))
	}
	return stdout.String(), nil
}

// Command is a command line that has not started, for a test that must reach its process.
func (w *Workspace) Command(arguments ...string) *exec.Cmd {
	command := exec.Command(w.CLI, arguments...)
	command.Dir, command.Env = w.Dir, []string{"TF_CLI_ARGS=-no-color", "TF_IN_AUTOMATION=1", "TF_INPUT=0"}
	for name, value := range w.Env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

// Run is Try for a command that must succeed.
func (w *Workspace) Run(arguments ...string) string {
	w.t.Helper()
	output, err := w.Try(arguments...)
	require.NoError(w.t, err, "%s %s", filepath.Base(w.CLI), arguments)
	return output
}

// Apply applies, and requires that a second plan is empty.
func (w *Workspace) Apply(arguments ...string) {
	w.t.Helper()
	w.Run(append([]string{"apply", "-auto-approve"}, arguments...)...)
	w.ExpectNoChanges()
}

// ExpectNoChanges requires that a plan is empty.
func (w *Workspace) ExpectNoChanges() {
	w.t.Helper()
	var shown strings.Builder
	cli := w.cli()
	cli.SetStdout(&shown)
	changes, err := cli.Plan(w.t.Context(), w.variables())
	require.NoError(w.t, err)
	require.False(w.t, changes, shown.String())
}

// Plan returns what an apply would do.
func (w *Workspace) Plan(options ...tfexec.PlanOption) *tfjson.Plan {
	w.t.Helper()
	cli, file := w.cli(), filepath.Join(w.home, "plan")
	_, err := cli.Plan(w.t.Context(), append(options, w.variables(), tfexec.Out(file))...)
	require.NoError(w.t, err)
	plan, err := cli.ShowPlanFile(w.t.Context(), file)
	require.NoError(w.t, err)
	return plan
}

// Destroy destroys everything.
func (w *Workspace) Destroy() {
	w.t.Helper()
	require.NoError(w.t, w.cli().Destroy(w.t.Context(), w.variables()))
}

// Schema is the provider's, as the CLI reports it.
func (w *Workspace) Schema() *tfjson.ProviderSchema {
	w.t.Helper()
	schemas, err := w.cli().ProvidersSchema(w.t.Context())
	require.NoError(w.t, err)
	return schemas.Schemas[Address]
}

// cli drives OpenTofu too. It leaves out the variables that terraform-exec reserves, such as TF_LOG.
func (w *Workspace) cli() *tfexec.Terraform {
	w.t.Helper()
	cli, err := tfexec.NewTerraform(w.Dir, w.CLI)
	require.NoError(w.t, err)
	require.NoError(w.t, cli.SetEnv(tfexec.CleanEnv(maps.Clone(w.Env))))
	return cli
}

// variables passes on the TF_VAR_ entries, which terraform-exec reserves, as strings. A file, unlike -var, may name a
// variable that the configuration no longer declares.
func (w *Workspace) variables() *tfexec.VarFileOption {
	w.t.Helper()
	values := map[string]string{}
	for key, value := range w.Env {
		if name, isVariable := strings.CutPrefix(key, "TF_VAR_"); isVariable {
			values[name] = value
		}
	}
	text, err := json.Marshal(values)
	require.NoError(w.t, err)
	file := filepath.Join(w.home, "variables.tfvars.json")
	require.NoError(w.t, os.WriteFile(file, text, 0o600))
	return tfexec.VarFile(file)
}

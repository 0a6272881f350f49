package release

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/seriesops/pulumi-influxdb/terraform/tests/pulumitest"
	"github.com/seriesops/pulumi-influxdb/terraform/tests/terraformtest"
)

// An engine is what the tests need to know of Pulumi or OpenTofu.
type engine struct {
	name, programFile string
	// resources is the path of the list of resources in a state.
	resources string
	// address tells one resource of that list from the others, and values picks what the provider stored for it.
	address, values string
	start           func(t *testing.T, program string, at site) run
	// offered is the interface of this checkout.
	offered func(t *testing.T) surface
	// mayChange lists the marks that a member of the owner can gain (+) or lose (-) without breaking a program.
	mayChange func(owner string) []string
}

var engines = []engine{{
	name: "pulumi", programFile: "Pulumi.yaml", resources: "deployment.resources", address: "urn", values: "{id,outputs}",
	start: startPulumi, offered: pulumiSurface, mayChange: pulumiMayChange,
}, {
	name: "tofu", programFile: "main.tf", resources: "resources", address: "[type,name]", values: "instances.0.attributes",
	start: startTofu, offered: terraformSurface, mayChange: terraformMayChange,
}}

func (e engine) file(name string) string { return e.name + "-" + name }

// stored maps each resource of a state to its values.
func (e engine) stored(state string) map[string]gjson.Result {
	stored := map[string]gjson.Result{}
	for _, resource := range gjson.Get(state, e.resources).Array() {
		stored[resource.Get(e.address).String()] = resource.Get(e.values)
	}
	return stored
}

// A run is one program with its state, under the binaries of this checkout. A method that fails ends the test.
type run interface {
	setProgram(text string)
	state() string
	setState(text string)
	// plan lists the actions that would change something, such as "update", by resource. It does not refresh.
	plan() map[string]string
	// apply does not refresh either.
	apply()
	refresh()
	destroy()
}

type pulumiRun struct {
	*pulumitest.Stack
	variables map[string]string
}

func startPulumi(t *testing.T, program string, at site) run {
	stack := pulumitest.New(t, program, pulumitest.On(at.server))
	// JSON is YAML, and one file saves a command for each variable.
	settings, err := json.Marshal(map[string]any{"config": at.variables})
	require.NoError(t, err)
	stack.WriteFile("Pulumi."+pulumitest.StackName+".yaml", string(settings))
	r := pulumiRun{stack, at.variables}
	r.setProgram(program)
	return r
}

// setProgram fills in the IDs to import, which Pulumi YAML takes only as literals.
func (r pulumiRun) setProgram(text string) {
	for name, value := range r.variables {
		text = strings.ReplaceAll(text, "import: ${"+name+"}", "import: "+strconv.Quote(value))
	}
	r.SetProgram(text)
}

func (r pulumiRun) state() string           { return r.State().Raw }
func (r pulumiRun) setState(text string)    { r.SetState(text) }
func (r pulumiRun) plan() map[string]string { return r.Preview().Changes() }
func (r pulumiRun) apply()                  { r.Up() }
func (r pulumiRun) refresh()                { r.Refresh("--expect-no-changes") }
func (r pulumiRun) destroy()                { r.Destroy() }

type tofuRun struct{ *terraformtest.Workspace }

func startTofu(t *testing.T, program string, at site) run {
	w := terraformtest.New(t, "tofu", program).On(at.server)
	variables, err := json.Marshal(at.variables)
	require.NoError(t, err)
	w.Write("terraform.tfvars.json", string(variables))
	return tofuRun{w}
}

func (r tofuRun) setProgram(text string) { r.Write("main.tf", text) }
func (r tofuRun) state() string          { return r.Read("terraform.tfstate") }
func (r tofuRun) setState(text string)   { r.Write("terraform.tfstate", text) }
func (r tofuRun) apply()                 { r.Run("apply", "-auto-approve", "-refresh=false") }
func (r tofuRun) refresh()               { r.Run("apply", "-auto-approve", "-refresh-only") }
func (r tofuRun) destroy()               { r.Run("destroy", "-auto-approve", "-refresh=false") }

func (r tofuRun) plan() map[string]string {
	changes := map[string]string{}
	for line := range strings.Lines(r.Run("plan", "-refresh=false", "-json")) {
		if event := gjson.Parse(line); event.Get("type").Str == "planned_change" {
			changes[event.Get("change.resource.addr").Str] = event.Get("change.action").Str
		}
	}
	return changes
}

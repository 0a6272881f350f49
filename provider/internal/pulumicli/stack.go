package pulumicli

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/common/resource"

	"github.com/seriesops/pulumi-influxdb/provider/internal/pulumistate"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
)

// Stack is the state that a run works on, with the run's options.
type Stack struct {
	Options
	// Entries are those of all providers. Each follows all that it depends on.
	Entries []Entry
}

// Entry is one resource of the state.
type Entry struct {
	URN, Type, ID, Parent, Provider, DeletedWith string
	Outputs                                      map[string]any
	Dependencies, ReplaceWith                    []string
	// Delete marks an object that has a successor, and PendingReplacement one that is deleted already.
	Delete, PendingReplacement bool
	// External marks an object that the program only reads.
	External, Protect, RetainOnDelete bool
}

// Read asks the engine for the state as it is now. Secrets stay encrypted.
func Read(ctx context.Context, engine *shim.Host) (*Stack, error) {
	options, err := ParseOptions(engine.Args, os.Getenv)
	if err != nil {
		return nil, err
	}
	text, err := exportOf(ctx, engine, options.Stack)
	if err != nil {
		return nil, err
	}
	var export struct{ Deployment struct{ Resources []Entry } }
	err = json.Unmarshal(text, &export)
	return &Stack{options, export.Deployment.Resources}, err
}

func exportOf(ctx context.Context, engine *shim.Host, stack string, flags ...string) ([]byte, error) {
	environment := []string{"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_OPTION_CWD=", "PULUMI_OPTION_SHOW_SECRETS=false"}
	command := []string{"stack", "export", "--non-interactive", "--stack=" + stack}
	return engine.Output(ctx, environment, append(command, flags...)...)
}

// Resources are all whose objects this plugin manages.
func (s *Stack) Resources() (resources []shim.Resource) {
	for _, e := range s.Entries {
		if e.isOurs() {
			resources = append(resources, e.resource())
		}
	}
	return resources
}

func (e Entry) isOurs() bool {
	return pulumistate.Kind(e.Type) != nil && !e.External && !e.PendingReplacement
}

func (e Entry) object() Object { return Object{e.Type, e.ID} }

// providerID is the last part of the reference "URN::ID".
func (e Entry) providerID() string { return e.Provider[strings.LastIndex(e.Provider, ":")+1:] }

func (e Entry) resource() shim.Resource {
	state := map[string]any{}
	for name, value := range e.Outputs {
		state[name] = withoutSecrets(value)
	}
	// After a rename in place only the output has the new ID, until the next refresh.
	if id, _ := state["id"].(string); id == "" {
		state["id"] = e.ID
	}
	return shim.Resource{
		Name:    e.URN,
		Kind:    pulumistate.Kind(e.Type).Name(),
		State:   state,
		Private: pulumistate.MetaOf(e.Outputs).Private,
	}
}

// encrypted stands for a secret. It fits no type, and so counts as unknown.
type encrypted struct{}

func withoutSecrets(value any) any {
	switch value := value.(type) {
	case []any:
		elements := make([]any, len(value))
		for i, element := range value {
			elements[i] = withoutSecrets(element)
		}
		return elements
	case map[string]any:
		if value[resource.SigKey] == resource.SecretSig {
			return encrypted{}
		}
		entries := make(map[string]any, len(value))
		for name, entry := range value {
			entries[name] = withoutSecrets(entry)
		}
		return entries
	}
	return value
}

// needs lists the URNs of all that the entry depends on directly.
func (e Entry) needs() []string {
	provider := e.Provider[:max(strings.LastIndex(e.Provider, "::"), 0)]
	return slices.Concat(e.Dependencies, []string{e.Parent, provider, e.DeletedWith})
}

// withDependents has the URNs that are wanted, and those of all that depends on them.
func (s *Stack) withDependents(wanted func(urn string) bool) map[string]bool {
	found := map[string]bool{}
	for _, e := range s.Entries {
		if wanted(e.URN) || slices.ContainsFunc(e.needs(), func(urn string) bool { return found[urn] }) {
			found[e.URN] = true
		}
	}
	return found
}

// withDependencies has the URNs of the entries that are wanted, and those of all that they depend on.
func (s *Stack) withDependencies(wanted func(Entry) bool) map[string]bool {
	found := map[string]bool{}
	for _, e := range slices.Backward(s.Entries) {
		if !wanted(e) && !found[e.URN] {
			continue
		}
		for _, urn := range append(e.needs(), e.URN) {
			found[urn] = true
		}
	}
	return found
}

// scope returns the function that tells whether the run may delete a resource.
func (s *Stack) scope() func(urn string) bool {
	widened := func(patterns []string, dependents bool) func(string) bool {
		if !dependents {
			return matcher(patterns)
		}
		found := s.withDependents(matcher(patterns))
		return func(urn string) bool { return found[urn] }
	}
	if len(s.Targets) > 0 {
		return widened(s.Targets, s.TargetDependents)
	}
	excluded := widened(s.Excludes, s.ExcludeDependents)
	spared := s.withDependencies(func(e Entry) bool { return excluded(e.URN) || s.ExcludeProtected && e.Protect })
	return func(urn string) bool { return !spared[urn] }
}

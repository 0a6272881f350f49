package pulumitest

import (
	"path/filepath"
	"slices"

	"github.com/tidwall/gjson"
)

// State is the document that `pulumi stack export --show-secrets` prints.
type State struct{ gjson.Result }

// State exports the stack's state, with its secrets decrypted.
func (s *Stack) State() State {
	s.t.Helper()
	return State{gjson.Parse(s.Run("stack", "export", "--show-secrets"))}
}

// SetState replaces the stack's state by a document of the shape that `pulumi stack export` prints.
func (s *Stack) SetState(document string) {
	s.t.Helper()
	file := filepath.Join(s.root, "state.json")
	s.write(file, document)
	s.Run("stack", "import", "--file", file)
}

// Resource returns the entry of the named resource, which has "id", "inputs" and "outputs".
func (s State) Resource(name string) gjson.Result {
	return findResource(s.Get("deployment.resources"), name)
}

// Output returns one output of the named resource, in plain text if it is a secret.
func (s State) Output(name, property string) gjson.Result {
	value := s.Resource(name).Get("outputs." + property)
	if s.IsSecret(name, property) {
		return gjson.Parse(value.Get("plaintext").String())
	}
	return value
}

// IsSecret tells whether an output of the named resource is stored encrypted.
func (s State) IsSecret(name, property string) bool {
	return s.Resource(name).Get("outputs." + property + ".plaintext").Exists()
}

// Outputs returns the program's outputs, with secrets in plain text.
func (s *Stack) Outputs() gjson.Result {
	s.t.Helper()
	return gjson.Parse(s.Run("stack", "output", "--json", "--show-secrets"))
}

// RawState returns the state as the backend stores it, with secrets encrypted.
func (s *Stack) RawState() string {
	s.t.Helper()
	return s.read(s.checkpointFile())
}

// ID returns the id of the named resource, which must be in state.
func (s *Stack) ID(name string) string {
	s.t.Helper()
	resource := findResource(s.storedResources(), name)
	if !resource.Exists() {
		s.t.Fatalf("state holds %q, but no resource named %q", s.Names(), name)
	}
	return resource.Get("id").String()
}

// Names returns the sorted logical names of the program's resources that are in state.
func (s *Stack) Names() []string {
	s.t.Helper()
	var names []string
	for _, resource := range s.storedResources().Array() {
		if !isBookkeeping(resource) {
			names = append(names, logicalName(resource))
		}
	}
	slices.Sort(names)
	return names
}

func (s *Stack) storedResources() gjson.Result {
	s.t.Helper()
	return gjson.Get(s.RawState(), "checkpoint.latest.resources")
}

func (s *Stack) checkpointFile() string {
	return filepath.Join(s.root, "backend", ".pulumi", "stacks", s.project, StackName+".json")
}

func findResource(resources gjson.Result, name string) gjson.Result {
	for _, resource := range resources.Array() {
		if logicalName(resource) == name && !resource.Get("delete").Bool() {
			return resource
		}
	}
	return gjson.Result{}
}

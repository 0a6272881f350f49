package pulumitest

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// A Result is what one command did.
type Result struct {
	// Err is nil if the command succeeded.
	Err error
	// Output is everything that the user would see.
	Output string
	// Steps are those planned or begun, in order, without the stack's own and those of default providers.
	Steps       []Step
	Diagnostics []Diagnostic
	// Outputs are the program's, also those of a preview. Secrets are hidden.
	Outputs gjson.Result

	t       testing.TB
	command string
	stdout  string
}

// Stdout is standard output alone, and unedited.
func (r *Result) Stdout() string { return r.stdout }

// A Step is one action of the engine on one resource.
type Step struct {
	// Op is "same", "create", "update", "replace", "create-replacement", "delete-replaced", "delete", "refresh", ...
	Op   string
	Name string
	// Diffs are the top-level properties that differ, outputs included.
	Diffs []string
}

// A Diagnostic is one message of the engine or the plugin.
type Diagnostic struct {
	// Severity is "error", "warning", "info", ...
	Severity string
	// Name is the logical name of the resource, if the message is about one.
	Name    string
	Message string
}

// Changes maps each resource that does not stay the same to "create", "update", "replace", "delete" or "import".
func (r *Result) Changes() map[string]string {
	changes := map[string]string{}
	for _, step := range r.Steps {
		if !slices.Contains([]string{"same", "refresh", "read", "create-replacement", "delete-replaced"}, step.Op) {
			changes[step.Name] = step.Op
		}
	}
	return changes
}

// ExpectChanges fails the test unless Changes are exactly these.
func (r *Result) ExpectChanges(want map[string]string) *Result {
	r.t.Helper()
	if got := r.Changes(); !maps.Equal(got, want) {
		r.t.Fatalf("%s: the changes are %v, want %v\n%s", r.command, got, want, r.Output)
	}
	return r
}

// ExpectFailure fails the test unless the command failed and its output holds every fragment.
func (r *Result) ExpectFailure(fragments ...string) *Result {
	r.t.Helper()
	if r.Err == nil {
		r.t.Fatalf("%s succeeded, want a failure\n%s", r.command, r.Output)
	}
	r.expectFragments("the output", r.Output, fragments)
	return r
}

// ExpectError fails the test unless the named resource has errors, and they hold every fragment.
func (r *Result) ExpectError(name string, fragments ...string) *Result {
	r.t.Helper()
	r.expectFragments("the errors of "+name, r.Messages("error", name), fragments)
	return r
}

// ExpectWarning fails the test unless the named resource has warnings, and they hold every fragment.
func (r *Result) ExpectWarning(name string, fragments ...string) *Result {
	r.t.Helper()
	r.expectFragments("the warnings of "+name, r.Messages("warning", name), fragments)
	return r
}

// ExpectNote is ExpectWarning for plain information. The resource must have no warning.
func (r *Result) ExpectNote(name string, fragments ...string) *Result {
	r.t.Helper()
	r.expectFragments("the notes of "+name, r.Messages("info", name), fragments)
	if warnings := r.Messages("warning", name); warnings != "" {
		r.t.Errorf("%s: %s has warnings: %s", r.command, name, warnings)
	}
	return r
}

// Messages joins the diagnostics of one severity about the named resource.
func (r *Result) Messages(severity, name string) string {
	var messages strings.Builder
	for _, d := range r.Diagnostics {
		if d.Severity == severity && d.Name == name {
			messages.WriteString(d.Message)
		}
	}
	return messages.String()
}

func (r *Result) expectFragments(subject, text string, fragments []string) {
	r.t.Helper()
	missing := slices.DeleteFunc(slices.Clone(fragments), func(fragment string) bool { return strings.Contains(text, fragment) })
	if text == "" || len(missing) > 0 {
		r.t.Errorf("%s: did not find %q in %s\n%s", r.command, missing, subject, r.Output)
	}
}

func (r *Result) mustSucceed() *Result {
	r.t.Helper()
	if r.Err != nil {
		r.t.Fatalf("%s: %v\n%s", r.command, r.Err, r.Output)
	}
	return r
}

func (r *Result) readEvents(log string) {
	for line := range strings.Lines(log) {
		if event := gjson.Get(line, "diagnosticEvent"); event.Exists() {
			r.Diagnostics = append(r.Diagnostics, Diagnostic{
				Severity: event.Get("severity").String(),
				Name:     logicalName(event),
				Message:  event.Get("message").String(),
			})
		}
		if event := gjson.Get(line, "resOutputsEvent.metadata"); event.Get("type").Str == "pulumi:pulumi:Stack" {
			r.Outputs = event.Get("new.outputs")
		}
		if event := gjson.Get(line, "resourcePreEvent.metadata"); event.Exists() && !isBookkeeping(event) {
			step := Step{Op: event.Get("op").String(), Name: logicalName(event)}
			for _, property := range event.Get("diffs").Array() {
				step.Diffs = append(step.Diffs, property.String())
			}
			r.Steps = append(r.Steps, step)
		}
	}
}

// logicalName returns the last part of an object's URN, urn:pulumi:STACK::PROJECT::TYPE::NAME.
func logicalName(object gjson.Result) string {
	parts := strings.SplitN(object.Get("urn").String(), "::", 4)
	return parts[len(parts)-1]
}

// isBookkeeping is true of the resources that the engine adds to a program's own.
func isBookkeeping(resource gjson.Result) bool {
	kind := resource.Get("type").String()
	return kind == "pulumi:pulumi:Stack" || strings.HasPrefix(kind, "pulumi:providers:") && strings.HasPrefix(logicalName(resource), "default")
}

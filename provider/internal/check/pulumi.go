package check

import (
	"cmp"
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/provider/internal/names"
	"github.com/seriesops/pulumi-influxdb/terraform/shim"
	"github.com/seriesops/pulumi-influxdb/terraform/shim/review"
)

// pulumiPreview is the output of `pulumi preview --json`. It leaves out default providers, and unchanged resources
// unless it is run with --show-sames.
type pulumiPreview struct {
	Config        map[string]string
	Steps         []pulumiStep
	Diagnostics   []struct{ URN, Message, Severity string }
	Duration      int64
	ChangeSummary map[string]int
}

type pulumiStep struct {
	Op, URN, Provider  string
	OldState, NewState *pulumiState
	DiffReasons        []string
	DetailedDiff       map[string]ignored
}

type pulumiState struct {
	Type, ID, ImportID, Provider, DeletedWith string
	Inputs, Outputs                           map[string]any
	RetainOnDelete, Delete                    bool
}

const (
	pulumiProviderType = "pulumi:providers:" + names.Package
	pulumiSecret       = "[secret]"
	pulumiUnknown      = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"
)

var pulumiActions = map[string]review.Action{
	"same": review.Keep, "import": review.Keep, "create": review.Create, "update": review.Update,
	"replace": review.Replace, "delete": review.Delete,
}

// pulumiOthers are the operations that only change state, or are the halves of a "replace".
var pulumiOthers = []string{
	"create-replacement", "delete-replaced", "import-replacement", "read", "read-replacement", "refresh", "discard", "discard-replaced",
	"remove-pending-replace", "diff",
}

func (preview pulumiPreview) convert() (plan, error) {
	engine := newPulumiEngine()
	p := plan{Plan: review.Plan{Engine: engine}, logicalNames: map[string]string{}}
	p.failures = preview.failures()
	for _, step := range preview.Steps {
		if _, effective := pulumiActions[step.Op]; !effective && !slices.Contains(pulumiOthers, step.Op) {
			p.doubt(step.URN, "`op`", step.Op)
		}
	}
	providers, steps := preview.providers(), preview.effectiveSteps()
	deleted := map[string]bool{}
	for _, step := range steps {
		deleted[step.URN] = deleted[step.URN] || step.Op == "delete" || step.Op == "replace"
	}
	for _, step := range steps {
		old, next := step.states()
		token, reference := next.Type, next.Provider
		if step.OldState != nil {
			token, reference = old.Type, old.Provider
		}
		switch ours, byUs := strings.HasPrefix(token, names.Package+":"), typeIn(urnOf(reference)) == pulumiProviderType; {
		case ours && !byUs:
			p.doubt(step.URN, "`provider`", reference)
			continue
		case !ours && (byUs || strings.HasPrefix(typeIn(step.URN), names.Package+":")):
			p.doubt(step.URN, "`type`", token)
			continue
		case !ours:
			continue
		}
		change := review.Change{
			Resource: step.URN, Type: engine.types[token], Action: pulumiActions[step.Op], Provider: providers(reference),
			Before: withUnknowns(old.Outputs), After: withUnknowns(next.Inputs), Private: privateStateOf(old), Incidental: deleted[old.DeletedWith],
			// The engine marks the old state for deletion only if its successor is made first.
			Unchanged: step.leaves, CreatesFirst: old.Delete,
		}
		if old.Inputs["__imported"] == nil {
			change.Declared = func(attribute string) bool { return old.Inputs[names.Property(attribute)] != nil }
		}
		if change.Before["id"] = old.ID; step.Op == "import" {
			change.Before = withUnknowns(next.Inputs)
			change.Before["id"] = cmp.Or(next.ID, next.ImportID)
		}
		changes := []review.Change{change}
		if change.Action == review.Replace && (old.RetainOnDelete || urnOf(next.Provider) != urnOf(old.Provider)) {
			// The halves do not meet: the old object stays, or the new one may be on another server.
			changes = append(changes, change)
			changes[0].Action, changes[1].Action, changes[1].Provider = review.Delete, review.Create, providers(next.Provider)
		}
		for _, change := range changes {
			if change.Action == review.Delete && old.RetainOnDelete {
				continue
			}
			if p.Changes = append(p.Changes, change); !slices.Contains(p.Providers, change.Provider) {
				p.Providers = append(p.Providers, change.Provider)
			}
		}
		p.logicalNames[step.URN] = logicalName(step.URN)
	}
	return p, nil
}

func (step pulumiStep) states() (old, next pulumiState) {
	if step.OldState != nil {
		old = *step.OldState
	}
	if step.NewState != nil {
		next = *step.NewState
	}
	return old, next
}

// leaves tells whether an attribute stays as it is, which the preview says of secrets too.
func (step pulumiStep) leaves(attribute string) bool {
	_, differs := step.DetailedDiff[names.Property(attribute)]
	return !differs && !slices.Contains(step.DiffReasons, names.Property(attribute))
}

// effectiveSteps keeps a resource's last step. With --refresh, what the refresh found comes first, as an update or a delete.
func (preview pulumiPreview) effectiveSteps() (steps []pulumiStep) {
	at := map[string]int{}
	for _, step := range preview.Steps {
		_, effective := pulumiActions[step.Op]
		earlier, repeated := at[step.URN]
		switch {
		case step.Op == "delete-replaced" && step.OldState != nil && step.OldState.Delete && (!repeated || steps[earlier].Op != "replace"):
			// What an earlier run replaced, and could not delete.
			step.Op = "delete"
			steps = append(steps, step)
		case effective && repeated:
			steps[earlier] = step
		case effective:
			at[step.URN], steps = len(steps), append(steps, step)
		}
	}
	return steps
}

// providers returns the function that finds a provider by a resource's reference to it.
func (preview pulumiPreview) providers() func(reference string) *review.Provider {
	byDefault := &review.Provider{Name: "default", Settings: review.Values{}}
	for key, value := range preview.Config {
		if setting, ours := strings.CutPrefix(key, names.Package+":"); ours {
			byDefault.Settings[setting] = withUnknown(value)
		}
	}
	explicit := map[string]*review.Provider{}
	for _, step := range preview.Steps {
		// A deletion is made with the settings in state.
		for _, state := range []*pulumiState{step.OldState, step.NewState} {
			if state != nil && state.Type == pulumiProviderType {
				explicit[step.URN] = &review.Provider{Name: logicalName(step.URN), Settings: withUnknowns(state.Inputs)}
			}
		}
	}
	return func(reference string) *review.Provider {
		urn := urnOf(reference)
		if name := logicalName(urn); explicit[urn] == nil && (name == "default" || strings.HasPrefix(name, "default_")) {
			return byDefault
		} else if explicit[urn] == nil {
			explicit[urn] = &review.Provider{Name: name}
		}
		return explicit[urn]
	}
}

// programError starts what the YAML host prints of a program that does not type-check. No error of the engine's follows it.
var programError = regexp.MustCompile(`^(\x1b\[\d+m)?Error(\x1b\[0m)?: `)

// failures repeats only the provider's own refusals, from which it has removed the secrets.
func (preview pulumiPreview) failures() (findings []review.Finding) {
	// A preview that fails before its first step tells why only on standard error.
	failed := len(preview.Steps)+len(preview.ChangeSummary) == 0 && preview.Duration == 0
	for op := range preview.ChangeSummary {
		failed = failed || len(preview.Steps) == 0 && op != "same"
	}
	for _, d := range preview.Diagnostics {
		failed = failed || !slices.Contains([]string{"debug", "info", "info#err", "warning"}, d.Severity) ||
			d.Severity == "info#err" && programError.MatchString(d.Message)
		if at := strings.Index(d.Message, "Cannot "); d.Severity == "error" && at >= 0 && strings.Contains(d.URN, names.Package+":") {
			findings = append(findings, review.Finding{Kind: review.WillBeRefused, Resource: d.URN, Message: strings.TrimSpace(d.Message[at:])})
		}
	}
	if failed {
		findings = append(findings, unfinished("pulumi preview"))
	}
	return findings
}

// urnOf takes the ID off a reference to a provider.
func urnOf(reference string) string { return reference[:max(strings.LastIndex(reference, "::"), 0)] }

// typeIn is a resource's own type, which follows those of its parents.
func typeIn(urn string) string {
	if parts := strings.SplitN(urn, "::", 4); len(parts) == 4 {
		return parts[2][strings.LastIndex(parts[2], "$")+1:]
	}
	return ""
}

// logicalName is what follows the stack, the project and the type.
func logicalName(urn string) string {
	parts := strings.SplitN(urn, "::", 4)
	return parts[len(parts)-1]
}

func privateStateOf(state pulumiState) []byte {
	var meta struct {
		Private []byte `json:"private_state"`
	}
	text, _ := state.Outputs["__meta"].(string)
	_ = json.Unmarshal([]byte(text), &meta) // Older state has none.
	return meta.Private
}

func withUnknowns(properties map[string]any) review.Values {
	values := review.Values{}
	maps.Copy(values, properties)
	for key, value := range values {
		values[key] = withUnknown(value)
	}
	return values
}

func withUnknown(value any) any {
	switch value := value.(type) {
	case map[string]any:
		return withUnknowns(value)
	case []any:
		elements := make([]any, len(value))
		for i, element := range value {
			elements[i] = withUnknown(element)
		}
		return elements
	case string:
		switch value {
		case pulumiSecret:
			return review.Secret{}
		case pulumiUnknown:
			return review.Unknown{}
		}
	}
	return value
}

// pulumiEngine spells names as the plugin does, without the bridge, which would triple the command's size.
type pulumiEngine struct {
	// types are the framework's type names by token, and tokens the reverse.
	types, tokens map[string]string
}

func newPulumiEngine() pulumiEngine {
	e := pulumiEngine{map[string]string{}, map[string]string{}}
	for typeName := range shim.Catalog() {
		token := names.ResourceToken(typeName)
		e.types[token], e.tokens[typeName] = typeName, token
	}
	return e
}

func (pulumiEngine) Name() string { return "Pulumi" }

func (e pulumiEngine) Word(name string) string {
	if token, isType := e.tokens[name]; isType {
		return names.InCode(token)
	}
	return names.Property(name)
}

func (pulumiEngine) ImportCommand(resourceType, id string) string {
	return names.ImportCommand(resourceType, id)
}

func (pulumiEngine) KeepsSecretsOutOfState() bool { return false }

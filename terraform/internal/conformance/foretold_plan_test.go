package conformance

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
)

// A step is what an engine has planned for one resource. It has no config if the resource has left the program.
type step struct {
	declaration
	action  rules.Action
	prior   *record
	planned acctest.Result
}

func failureIn(steps []step) error {
	for _, s := range steps {
		if s.planned.Err != nil {
			return s.planned.Err
		}
	}
	return nil
}

// preview plans a program in one run. Only Terraform asks the provider about a deletion.
func (st *stack) preview(plugin *acctest.Direct, p program) (steps []step) {
	run := plugin.Run()
	for _, d := range p {
		steps = append(steps, st.planOne(run, d))
	}
	for _, name := range st.leaving(p) {
		s := step{declaration: declaration{name: name}, action: rules.Delete, prior: st.records[name]}
		if st.isTerraform() {
			s.planned = run.PlanDelete(st.Kind, s.prior.Held())
		}
		steps = append(steps, s)
	}
	return steps
}

func (st *stack) planOne(run *acctest.Direct, d declaration) step {
	s := step{declaration: d, prior: st.records[d.name]}
	switch d.how {
	case byImport:
		s.prior = &record{run.Import(st.Kind, d.adopts).OK(st.t), d.config}
	case byGet:
		s.prior = &record{run.View(st.Kind, d.adopts).OK(st.t), d.config}
	}
	if d.adopts != "" && !st.isTerraform() {
		return s
	}
	s.planned = run.Ignoring(d.ignored).Plan(st.Kind, s.prior.held(), d.config)
	switch {
	case s.prior == nil:
		s.action = rules.Create
	case s.planned.Replaces:
		s.action = rules.Replace
	case s.planned.Changes || s.planned.Err != nil:
		s.action = rules.Update
	}
	if s.action == rules.Replace && st.isTerraform() {
		// Terraform plans a replacement again as a create, with the first plan's private state.
		s.planned = run.Plan(st.Kind, values{acctest.Private: s.planned.Held()[acctest.Private]}, d.config)
	}
	return s
}

// shown is the steps as influxdb-check reads them from the engine's JSON, with some inputs secret.
func (st *stack) shown(steps []step, secret ...string) review.Plan {
	plan := review.Plan{
		Engine:    st.Engine,
		Providers: []*review.Provider{{Name: "default", Settings: review.Values{}}},
		Unusable:  failureIn(steps) != nil,
	}
	for _, s := range steps {
		change := review.Change{Resource: s.name, Type: st.spec.TypeName(), Action: s.action}
		change.Provider = plan.Providers[0]
		if st.isTerraform() {
			showAsTerraform(&change, s)
			for _, name := range secret {
				plan.Secrets = append(plan.Secrets, textsIn(change.Before[name], change.After[name])...)
			}
		} else {
			st.showAsPulumi(&change, s, secret)
		}
		plan.Changes = append(plan.Changes, change)
	}
	return plan
}

// showAsTerraform has the planned state. A plan that failed leaves the refused change to be made up from the program.
func showAsTerraform(change *review.Change, s step) {
	if s.prior != nil {
		change.Before = asJSON(s.prior.State)
	}
	switch {
	case s.action == rules.Delete:
	case s.planned.Err != nil:
		change.Action, change.Supposed, change.After = rules.Update, true, asJSON(s.config)
	default:
		change.After = asJSON(s.planned.State)
		change.Omitted = func(attribute string) bool { return s.config[attribute] == nil }
	}
}

// showAsPulumi has the program's inputs, and hides each secret in them and in the state.
func (st *stack) showAsPulumi(change *review.Change, s step, secret []string) {
	if s.config != nil {
		change.After = st.concealed(s.inputs(s.prior), secret)
	}
	change.Ignored = func(attribute string) bool { return attribute == s.ignored }
	change.Unchanged = func(attribute string) bool {
		return s.action != rules.Update && s.action != rules.Replace ||
			reflect.DeepEqual(s.planned.State[attribute], s.prior.State[attribute])
	}
	change.CreatesFirst = s.action == rules.Replace && !s.planned.DeletesFirst
	if s.prior == nil {
		return
	}
	if s.how == byImport {
		change.Before = st.concealed(s.config, secret)
	} else {
		change.Before = st.concealed(s.prior.State, secret)
	}
	change.Before["id"] = s.prior.ID()
	if s.adopts == "" {
		change.Private, _ = s.prior.Held()[acctest.Private].([]byte)
		change.Declared = func(attribute string) bool { return s.prior.inputs[attribute] != nil }
	}
}

// concealed hides what the schema calls sensitive, the secret inputs, and the outputs that are made of those.
func (st *stack) concealed(given values, secret []string) review.Values {
	shown := asJSON(given)
	concealSensitive(shown, st.schema())
	isSecret := func(name string) bool { return slices.Contains(secret, name) }
	for name, value := range shown {
		if value != nil && (isSecret(name) || slices.ContainsFunc(st.spec.Attrs()[name].DerivedFrom, isSecret)) {
			shown[name] = review.Secret{}
		}
	}
	return shown
}

func concealSensitive(value any, schema *tfprotov6.SchemaBlock) {
	switch value := value.(type) {
	case []any:
		for _, element := range value {
			concealSensitive(element, schema)
		}
	case review.Values:
		for _, attribute := range schema.Attributes {
			given := value[attribute.Name]
			if attribute.Sensitive && given != nil && given != (review.Unknown{}) {
				value[attribute.Name] = review.Secret{}
			} else if attribute.NestedType != nil {
				concealSensitive(given, &tfprotov6.SchemaBlock{Attributes: attribute.NestedType.Attributes})
			}
		}
		for _, nested := range schema.BlockTypes {
			concealSensitive(value[nested.TypeName], nested.Block)
		}
	}
}

// asJSON is a copy with the types that decoding gives, and review.Unknown for what is not known yet.
func asJSON(given values) review.Values {
	decoded := review.Values{}
	text, _ := json.Marshal(acctest.With(given, nil)) // Plain values always encode.
	_ = json.Unmarshal(text, &decoded)
	markUnknown(decoded)
	return decoded
}

func markUnknown(value any) any {
	switch value := value.(type) {
	case string:
		if value == acctest.Unknown {
			return review.Unknown{}
		}
	case []any:
		for i, element := range value {
			value[i] = markUnknown(element)
		}
	case review.Values:
		for name, entry := range value {
			value[name] = markUnknown(entry)
		}
	}
	return value
}

func textsIn(given ...any) (found []string) {
	for _, leaf := range leaves(given) {
		if text, isText := leaf.(string); isText {
			found = append(found, text)
		}
	}
	return found
}

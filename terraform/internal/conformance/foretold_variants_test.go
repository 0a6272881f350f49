package conformance

import (
	"maps"
	"reflect"
	"slices"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/acctest"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/review"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/rules"
	"github.com/seriesops/pulumi-influxdb/terraform/internal/settings"
)

// A variant is one way in which an engine may show a change.
type variant struct {
	name string
	plan review.Plan
	// hides tells that the plan lacks an input's value, which excuses a doubt.
	hides bool
}

// foretell reviews each variant of a program's plan, applies the program once, and holds each review against that.
// Ignoring an input can make it another change, which then goes first and is taken back.
func (st *stack) foretell(p program) outcome {
	st.t.Helper()
	steps := st.show(p)
	var indifferent []string
	for _, name := range st.ignorable(p) {
		ignoring := p.withLast(func(d *declaration) { d.ignored = name })
		ignored := st.show(ignoring)
		if sameChange(steps, ignored) {
			indifferent = append(indifferent, name)
			continue
		}
		if changesNothing(ignored) {
			assert.Empty(st.t, st.review(st.shown(ignored)), "%s ignored, which leaves nothing to apply", name)
			continue
		}
		before := st.settled
		st.compare(ignoring, ignored, []variant{{name: name + " ignored", plan: st.shown(ignored)}})
		st.settle(before)
		steps = st.show(p)
	}
	plain := []variant{{name: "as it is", plan: st.shown(steps)}}
	variants := slices.Concat(plain, st.ignoring(steps, indifferent), st.secrets(steps), st.unknowns(p, steps))
	return st.compare(p, steps, variants)
}

// ignoring is for inputs that make no difference to the last step. Terraform's plan is then the same to the letter.
func (st *stack) ignoring(steps []step, names []string) (variants []variant) {
	if st.isTerraform() {
		return nil
	}
	for _, name := range names {
		ignored := slices.Clone(steps)
		ignored[len(ignored)-1].ignored = name
		variants = append(variants, variant{name: name + " ignored", plan: st.shown(ignored)})
	}
	return variants
}

// byRules are the refusals that package rules may find in a plan. The others are a kind's own.
var byRules = []rules.Code{
	rules.KeyTaken, rules.MissingReference, rules.OtherOrg, rules.HoldsPoints, rules.MayHoldPoints, rules.HeldTwice,
}

// show is the plan that the check is given. A failed preview of Pulumi's has no step for it to review. If a rule is the
// cause, the preview is made without a server, like one from before the server came to refuse the change.
func (st *stack) show(p program) []step {
	steps := st.preview(st.plugin, p)
	if st.isTerraform() || !slices.Contains(byRules, codeOf(failureIn(steps))) {
		return steps
	}
	return st.preview(st.offline, p)
}

// reviewable is false of a plan whose failure is all that the check can repeat: one that a kind refuses itself, and one
// in which Terraform cannot plan a new resource.
func (st *stack) reviewable(steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool {
		recovered := st.isTerraform() && s.prior != nil && slices.Contains(byRules, codeOf(s.planned.Err))
		return s.planned.Err != nil && !recovered
	})
}

func (p program) withLast(edit func(*declaration)) program {
	varied := slices.Clone(p)
	edit(&varied[len(p)-1])
	return varied
}

func sameChange(steps, others []step) bool {
	return slices.EqualFunc(steps, others, func(a, b step) bool {
		return a.action == b.action && codeOf(a.planned.Err) == codeOf(b.planned.Err) &&
			reflect.DeepEqual(a.planned.State, b.planned.State)
	})
}

func changesNothing(steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool { return s.action != rules.Keep })
}

// varied names the inputs that one of the configurations gives.
func (st *stack) varied(configs ...values) []string {
	given := values{}
	for _, config := range configs {
		for name, value := range config {
			if value != nil && (st.only == nil || slices.Contains(st.only, name)) {
				given[name] = value
			}
		}
	}
	return slices.Sorted(maps.Keys(given))
}

// ignorable is empty unless the program's last resource is in state, since the engines ignore nothing of a new one.
// Ignoring one form of a setting bears on the others, so each form is tried.
func (st *stack) ignorable(p program) []string {
	if len(p) == 0 || st.records[p[len(p)-1].name] == nil {
		return nil
	}
	names := st.varied(p[len(p)-1].config)
	forms := st.spec.Attrs().Forms()
	if slices.ContainsFunc(forms, func(form string) bool { return slices.Contains(names, form) }) {
		names = slices.Compact(slices.Sorted(slices.Values(slices.Concat(names, forms))))
	}
	return names
}

// secrets has each input secret in turn. Terraform's plan still shows the values, so one variant
// has them all, in the scenarios that vary all.
func (st *stack) secrets(steps []step) (variants []variant) {
	var configs []values
	for _, s := range steps {
		configs = append(configs, s.config)
		if s.prior != nil {
			configs = append(configs, s.prior.inputs)
		}
	}
	if st.isTerraform() && st.only != nil {
		return nil
	}
	if st.isTerraform() {
		return []variant{{name: "all secret", plan: st.shown(steps, st.varied(configs...)...)}}
	}
	for _, name := range st.varied(configs...) {
		variants = append(variants, variant{name + " secret", st.shown(steps, name), true})
	}
	return variants
}

// unknowns has each input of the program's last resource unknown in turn. It leaves out an input for which the engine
// then plans a replacement, which is another change than the one that is applied, or whose plan shows no change at all.
func (st *stack) unknowns(p program, known []step) (variants []variant) {
	last := len(p) - 1
	// Pulumi adopts nothing while an input is unknown.
	if last < 0 || p[last].adopts != "" && !st.isTerraform() {
		return nil
	}
	for _, name := range st.varied(p[last].config) {
		mayReplace := known[last].action != rules.Create && known[last].action != rules.Replace
		if mayReplace && st.spec.Attrs()[name].Replace {
			continue
		}
		steps := st.show(p.withLast(func(d *declaration) {
			d.config = acctest.With(d.config, values{name: acctest.Unknown})
		}))
		replaces := mayReplace && steps[last].action == rules.Replace
		if steps[last].planned.Err == nil && !replaces {
			variants = append(variants, variant{name + " unknown", st.shown(steps), true})
		}
	}
	return variants
}

func (st *stack) review(plan review.Plan) verdict {
	access := st.access()
	text := func(name string) string {
		value, _ := access[name].(string)
		return value
	}
	findings, err := review.Review(st.t.Context(), plan, review.Request{Settings: settings.Input{
		URL:       text("url"),
		Token:     text("token"),
		Username:  text("username"),
		Password:  text("password"),
		AccountID: text("account_id"),
		ClusterID: text("cluster_id"),
	}})
	require.NoError(st.t, err)
	return findings
}

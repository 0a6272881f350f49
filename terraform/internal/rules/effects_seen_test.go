package rules

import (
	"testing"
)

func TestEffectsAreSeen(t *testing.T) {
	stack := Kind{HoldsOthers: true}
	ruleCases{
		"a stack that the plan shows": {step: updates(raw, raw).of(stack)},
		"a secret template": {
			step: updates(raw, raw, secret(EffectsPart)).of(stack),
			want: "unknown value-unseen",
		},
		"a secret that feeds no effect": {
			step: updates(raw, raw, secret(ModelPart)).of(stack),
		},
		"a secret of a plain object": {step: updates(raw, raw, secret(EffectsPart))},
		"an unknown value that may replace": {
			step: updates(raw, raw).with(Effects{Undecided: []string{"org_id"}}),
			want: "unknown value-unseen",
			says: "`org_id`",
		},
	}.run(t, effectsAreSeen)
}

package rules

import (
	"context"
)

// effectsAreSeen doubts an update whose kind had to record its effects without seeing all that they rest on.
func effectsAreSeen(_ context.Context, step *Step, _ *Run) ([]Finding, error) {
	if len(step.Effects.Undecided) > 0 {
		return nil, NotShown(step.Effects.Undecided[0])
	}
	if !step.Kind.HoldsOthers {
		return nil, nil
	}
	return nil, step.Plan.shows(EffectsPart)
}

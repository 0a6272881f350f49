package rules

import (
	"context"
)

// serverAcceptsNew lets the kind ask about the new object before the old one is deleted for it. That takes all
// that the object names to exist.
func serverAcceptsNew(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	links, unseen := step.Plan.Links(run)
	for _, link := range links {
		if run.isComing(link.Target) {
			return nil, unseen
		}
	}
	if err := step.Server.Precheck(ctx); err != nil {
		return nil, err
	}
	return nil, unseen
}

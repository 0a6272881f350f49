package rules

import (
	"context"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// LimitReached: the step would pass one of the server's limits, such as the five databases of InfluxDB 3 Core.
const LimitReached Code = "limit-reached"

const limitRemedy = "Use an edition that allows more, or first delete one in a run of its own"

// withinLimit foretells that the server will refuse one object too many. Those that come last in the plan are blamed,
// although an engine that creates side by side may let them win.
func withinLimit(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	if step.Kind.AtMost == nil || !step.addsOne() {
		return nil, nil
	}
	server, err := step.Server.Identify(ctx)
	if err != nil {
		return nil, err
	}
	limit := step.Kind.AtMost(server)
	if limit == 0 {
		return nil, nil
	}
	var existing []string
	if !run.isBootstrapping() {
		existing, err = step.Server.Siblings(ctx)
	}
	if err != nil || slices.Contains(existing, step.Plan.profile.ID) {
		return nil, Inconclusive(err)
	}
	creates, replacements := run.addedBefore(step, existing, limit)
	if len(existing)+creates+replacements < limit {
		return nil, nil
	}
	full := fmt.Sprintf("%s allows %d of the type `%s`, and has %d",
		server, limit, TypePrefix+step.Kind.Name, len(existing))
	if creates+replacements > 0 {
		full += ", to which this run adds others too"
	}
	if step.Action == Replace {
		full += ", and the new one is made before the old one goes"
	}
	finding := Finding{Code: LimitReached, Message: full, Remedy: limitRemedy}
	switch {
	case server.Build == "":
		finding.Severity = Unknown
		finding.Message = fmt.Sprintf("the server does not name its edition, which may allow only %d", limit)
	// Pulumi deletes last, and so makes no room.
	case dialect.IsTerraform(step.Engine) && run.remaining(step.Kind.Name, existing)+creates < limit:
		finding.Severity, finding.Harm = Unknown, MayBeRefused
		finding.Message = "it is in a race with a deletion that makes room: " + full
	}
	return found(finding)
}

// addsOne tells whether the server holds one more object at some point of the step.
func (s *Step) addsOne() bool { return s.Action == Create || s.Action == Replace && s.CreatesFirst }

// additions are the steps that add an object, for each kind with a limit and in the order of the plan.
type additions map[string][]addition

type addition struct {
	holder Holder
	id     string
	action Action
}

func (a *additions) enter(step *Step) {
	if step.Kind.AtMost == nil || !step.addsOne() {
		return
	}
	if *a == nil {
		*a = additions{}
	}
	(*a)[step.Kind.Name] = append((*a)[step.Kind.Name], addition{step.Holder, step.Plan.profile.ID, step.Action})
}

// addedBefore counts the additions that come before a step's, up to the limit. One whose ID is taken adds nothing.
func (r *Run) addedBefore(step *Step, existing []string, limit int) (creates, replacements int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, other := range r.additions[step.Kind.Name] {
		switch {
		case other.holder == step.Holder || creates == limit:
			return creates, replacements
		case slices.Contains(existing, other.id):
		case other.action == Create:
			creates++
		default:
			replacements++
		}
	}
	return creates, replacements
}

// remaining counts the existing objects that the run does not delete, or makes again.
func (r *Run) remaining(kind string, existing []string) (count int) {
	deletes := func(other *claimant) bool { return !other.incidental }
	for _, id := range existing {
		object := Object{Kind: kind, ID: id}
		if r.claimant(object, deletes, Removes) == nil || r.isComing(object) {
			count++
		}
	}
	return count
}

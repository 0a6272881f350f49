package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/influx"
)

const (
	// HoldsObjects: the step would take along objects that the plan does not show, and nothing consents to that.
	HoldsObjects Code = "holds-objects"
	// MayHoldObjects: the step may delete objects that the plan does not show, as the server did not list them.
	MayHoldObjects Code = "may-hold-objects"
)

// guardContents refuses to let a container take along what no step of the run deletes. It needs the whole run.
func guardContents(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	unshown, err := unshownContents(ctx, step, run)
	if len(unshown) > 0 && step.WhollyPlanned {
		// The plan would have been refused for a resource that stays within, so these are on their way out.
		held, _ := step.Server.Held(ctx) // Without it, all count.
		own, known := held[step.Prior.Object]
		unshown = slices.DeleteFunc(unshown, func(p Profile) bool { return known && held[p.Object] == own })
	}
	if len(unshown) == 0 {
		return nil, err
	}
	return found(step.holdsObjects(unshown))
}

// foreseeContents is guardContents for a plan in the making. An object that the stack holds may yet get its step.
func foreseeContents(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	unshown, err := unshownContents(ctx, step, run)
	if len(unshown) == 0 {
		return nil, err
	}
	held, err := step.Server.Held(ctx)
	isHeld := func(target Object) bool { return held[target] != "" }
	if err != nil || !isHeld(step.Prior.Object) {
		finding := step.holdsObjects(unshown)
		finding.Severity, finding.Title = Warn, "The apply may be refused"
		finding.Message = fmt.Sprintf("%s can be deleted only if the same run first deletes %s",
			step.Prior.Subject, subjectsOf(unshown))
		return found(finding)
	}
	// What lies within an inner container is for that one's step to judge.
	unshown = slices.DeleteFunc(unshown, func(p Profile) bool {
		return isHeld(p.Object) || slices.ContainsFunc(step.innerParents(p), isHeld)
	})
	if len(unshown) == 0 {
		return nil, nil
	}
	return found(step.holdsObjects(unshown))
}

// unshownContents are the objects that would go with the step's own, without consent and without a step so far.
func unshownContents(ctx context.Context, step *Step, run *Run) ([]Profile, error) {
	if step.Incidental || !step.Kind.Guarded {
		return nil, nil
	}
	if whole, err := step.MayLose(step.Prior.Object); whole || err != nil {
		return nil, err
	}
	contents, err := step.Server.Contents(ctx, step.Action == Replace && !step.Kind.ServerGivesID)
	if errors.Is(err, influx.ErrNotFound) || err != nil && FindingOf(err).Severity == Unknown {
		return nil, err
	}
	if err != nil {
		return nil, &Finding{
			Code:       MayHoldObjects,
			Message:    fmt.Sprintf("it may hold objects that the plan does not show, and listing them failed (%s)", err),
			Remedy:     step.howToKeepOrDelete("those objects"),
			Unverified: true,
		}
	}
	// Once the step is due, what another provider was expected to delete has stayed.
	answers := func(other *claimant) bool {
		return step.isAnother(other) && (!step.Due || other.Provider == step.Holder.Provider)
	}
	goes := func(target Object) bool { return run.claimant(target, answers, Replaces, Removes) != nil }
	return slices.DeleteFunc(slices.Clone(contents), func(p Profile) bool {
		// One that its own resource keeps is moving out, or else notHeldByAnother refuses.
		nearby := func(other *claimant) bool { return other.Provider == step.Holder.Provider && other.own == p.Object }
		consented, _ := step.MayLose(p.Object) // The error would be the one above.
		return consented || goes(p.Object) || slices.ContainsFunc(step.innerParents(p), goes) ||
			run.claimant(p.Object, nearby, Keeps) != nil || slices.Contains(step.Prior.CreatesWith, p.Object)
	}), nil
}

// innerParents are the containers of an object, but for the step's own and those around it.
func (s *Step) innerParents(content Profile) []Object {
	outer := append(s.Prior.Parents(), s.Prior.Object)
	return slices.DeleteFunc(content.Parents(), func(parent Object) bool { return slices.Contains(outer, parent) })
}

func (s *Step) holdsObjects(unshown []Profile) Finding {
	return Finding{
		Code:    HoldsObjects,
		Message: "it holds objects that the plan does not show, which would be lost: " + subjectsOf(unshown),
		Remedy:  s.howToKeepOrDelete("those objects"),
	}
}

func subjectsOf(objects []Profile) string {
	const shown = 8
	var subjects []string
	for _, object := range objects[:min(len(objects), shown)] {
		subjects = append(subjects, object.Subject)
	}
	if len(objects) > shown {
		subjects = append(subjects, fmt.Sprintf("and %d more", len(objects)-shown))
	}
	return strings.Join(subjects, ", ")
}

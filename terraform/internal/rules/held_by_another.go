package rules

import (
	"context"
	"fmt"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

const (
	// HeldTwice: two resources hold one object, and the run would delete it for one of them.
	HeldTwice Code = "held-twice"
	// ContainerInUse: the run would delete an object together with its container, although a resource keeps it.
	ContainerInUse Code = "container-in-use"
)

// notHeldByAnother keeps a deletion from taking what another resource keeps. Either step may come first.
func notHeldByAnother(_ context.Context, step *Step, run *Run) ([]Finding, error) {
	kept, within, claim := clashOf(step, run)
	remedies := dialect.RemediesOf(step.Engine)
	switch {
	case kept == "" || step.Incidental:
		return nil, nil
	case within && claim == Replaces:
		return found(Finding{
			Code:    ContainerInUse,
			Message: fmt.Sprintf("this run would delete %s by replacing what contains it, and not make it again", kept),
			Remedy: "Let that resource take the ID or name from the replaced one's outputs, " +
				"so that it is replaced too. " +
				"If it is a rotating token, move it in a run of its own first, and wait until its overlap is over",
		})
	case within:
		return found(Finding{
			Code: ContainerInUse,
			Message: fmt.Sprintf("this run would delete %s along with what contains it, "+
				"although a resource that stays still manages it", kept),
			Remedy: "To keep both, leave what contains it in the program, or take that out of state: " +
				remedies.Forget + ". To delete both, remove the remaining resource too, and do not retain it",
		})
	// No plan could have refused this, and the old resource can simply let go.
	case step.Due || step.Action == Delete && !dialect.IsTerraform(step.Engine):
		return found(Finding{
			Code:     HeldTwice,
			Severity: Skip,
			Title:    "Left in place",
			Message: fmt.Sprintf("Another resource manages %s, so it stays on the server, "+
				"and this resource only leaves the state", step.Prior.SubjectWithID()),
			Remedy: "If the option `import` names it by anything but its ID, remove the option, " +
				"or Pulumi may import it again on every run",
		})
	}
	return found(Finding{
		Code: HeldTwice,
		Message: fmt.Sprintf("two resources manage %s, and this run would delete it for one of them "+
			"while the other keeps it", step.Prior.SubjectWithID()),
		Remedy: fmt.Sprintf("Take the old one out of state: %s. To rename a resource without importing it again, %s",
			remedies.Forget, remedies.Rename),
	})
}

// clashesWith lists the claims of others that a claim cannot go with.
var clashesWith = map[Claim][]Claim{
	Keeps:    {Replaces, Removes},
	Needs:    {Replaces, Removes},
	Replaces: {Keeps, Needs},
	Removes:  {Keeps, Needs},
}

// clashOf names the object that would be lost, and tells whether it lies within the deleted one, and by which claim
// that goes. The step's own object is looked at first, since one that is held twice is the plainer finding.
func clashOf(step *Step, run *Run) (kept string, within bool, by Claim) {
	inSameProvider := func(other *claimant) bool {
		return step.isAnother(other) && other.Provider == step.Holder.Provider
	}
	for _, own := range claimsOf(step) {
		for _, claim := range clashesWith[own.claim] {
			other := run.claimant(own.target, inSameProvider, claim)
			switch {
			case other == nil:
			case step.deletes():
				return other.subject, own.target != step.Prior.Object || claim == Needs, own.claim
			default:
				return step.Prior.Subject, other.own != step.Prior.Object, claim
			}
		}
	}
	return "", false, Keeps
}

package rules

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/seriesops/pulumi-influxdb/terraform/internal/dialect"
)

// KeyTaken: another object has the name, or whatever else must be unique.
const KeyTaken Code = "key-taken"

// KeyHolder is the object that has a key.
type KeyHolder struct {
	ID string
	// Yields tells that a create takes the object over, unless another resource keeps it.
	Yields bool
}

// keyIsFree foretells that the server will refuse a key. If it cannot look, the server's own refusal tells.
func keyIsFree(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	key, err := step.Plan.Key(run)
	if err != nil || len(key) == 0 || liesInNew(step, run) {
		return nil, err
	}
	if step.Action != Create && slices.Equal(key, step.Prior.Key) {
		return besideItself(step)
	}
	holder, err := step.Server.KeyHolder(ctx, key)
	if holder.ID == "" {
		return nil, Inconclusive(err)
	}
	held := Object{Kind: step.Kind.KeyedAmong, ID: holder.ID}
	keeper := run.claimant(held, step.isAnother, Keeps)
	replaced := run.claimant(held, step.isAnother, Replaces)
	removed := run.claimant(held, step.isAnother, Removes)
	switch {
	case held == step.Prior.Object || holder.Yields && keeper == nil:
		return nil, nil
	case removed != nil && keeper == nil && dialect.IsTerraform(step.Engine):
		return found(keyInRace(removed))
	case replaced != nil && replaced.rekeys:
		return nil, keyAfter(replaced)
	// A replacement may delete first, so it does not count on a rename.
	case keeper != nil && keeper.rekeys && step.Action != Replace:
		return nil, keyAfter(keeper)
	case step.Action == Create:
		return found(Taken(step, holder.ID, errors.New("it already exists")))
	}
	return found(TakenBy(step, key, holder.ID))
}

// liesInNew tells whether the key is within something that the run makes, and so is free.
func liesInNew(step *Step, run *Run) bool {
	isNew := func(parent Object) bool { return run.isComing(parent) || run.Claimed(parent, Replaces) }
	return run.isBootstrapping() || !step.Kind.ServerGivesID && slices.ContainsFunc(step.Plan.profile.Parents(), isNew)
}

// besideItself is for a step that keeps its key.
func besideItself(step *Step) ([]Finding, error) {
	if step.Action != Replace || !step.CreatesFirst {
		return nil, nil
	}
	return found(Finding{
		Code:    KeyTaken,
		Message: "the replacement would be created while the old object still has its name",
		Remedy:  dialect.RemediesOf(step.Engine).ForcedReplacement,
	})
}

// keyInRace is for an engine that deletes one resource and creates another side by side.
func keyInRace(removed *claimant) Finding {
	return Finding{
		Code:     KeyTaken,
		Severity: Unknown,
		Harm:     MayBeRefused,
		Message: fmt.Sprintf("it is in a race with the deletion of %q, which has its name. "+
			"If the create comes first it is refused, the deletion still happens, and a second apply succeeds",
			removed.Resource),
		Remedy: "Apply the deletion alone first",
	}
}

func keyAfter(other *claimant) error {
	return Inconclusive(
		fmt.Errorf("it is free only once %q has changed, and the plan does not show which comes first", other.Resource),
	)
}

// Taken refuses a create whose key an existing object has. Import comes last among the remedies, because after a rename
// it would leave two resources with one object.
func Taken(step *Step, id string, cause error) Finding {
	remedies := dialect.RemediesOf(step.Engine)
	return Finding{
		Code:    KeyTaken,
		Message: fmt.Sprintf("%s, with the ID %s", cause, id),
		Remedy: fmt.Sprintf(
			"If you renamed or moved this resource in the program, %s.\n"+
				"If you are forcing its replacement, %s.\n"+
				"If the object was made elsewhere, choose another name, or import it with:\n%s",
			remedies.Rename,
			remedies.ForcedReplacement,
			ImportCommand(step, id),
		),
		Cause: cause,
	}
}

// TakenBy refuses to give an existing resource another object's key, and blames the last part that changes. The ID may
// be empty.
func TakenBy(step *Step, key []string, id string) Finding {
	at := len(key) - 1
	for at > 0 && at < len(step.Prior.Key) && key[at] == step.Prior.Key[at] {
		at--
	}
	if id != "" {
		id = ", with the ID " + id
	}
	return Blame(KeyTaken, step.Kind.Key[at], "is %q, but that is taken: such an object already exists%s", key[at], id).
		withRemedy("Choose another, or first rename or delete that object in a run of its own")
}

// ImportCommand is ready to paste.
func ImportCommand(step *Step, id string) string {
	return step.Engine.ImportCommand(TypePrefix+step.Kind.Name, dialect.ShellWord(id))
}

package rules

import (
	"context"
	"slices"
)

// notInUse refuses to delete an object that another pins. It needs the whole run.
func notInUse(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	users, err := usersWithoutStep(ctx, step, run)
	return stillInUse(users), err
}

// foreseeUse is notInUse for a run that is under way. An object that the stack holds may yet get its step.
func foreseeUse(ctx context.Context, step *Step, run *Run) ([]Finding, error) {
	users, err := usersWithoutStep(ctx, step, run)
	if len(users) == 0 {
		return nil, err
	}
	held, err := step.Server.Held(ctx)
	if held[step.Prior.Object] == "" {
		return nil, Inconclusive(err)
	}
	return stillInUse(slices.DeleteFunc(users, func(p Profile) bool { return held[p.Object] != "" })), nil
}

func usersWithoutStep(ctx context.Context, step *Step, run *Run) ([]Profile, error) {
	if step.Incidental || step.Kind.Guarded {
		return nil, nil
	}
	users, err := step.Server.Contents(ctx, false)
	hasStep := func(p Profile) bool { return run.Claimed(p.Object, Keeps, Replaces, Removes) }
	return slices.DeleteFunc(slices.Clone(users), hasStep), Inconclusive(err)
}

func stillInUse(users []Profile) []Finding {
	if len(users) == 0 {
		return nil
	}
	return []Finding{{
		Code:    StillInUse,
		Message: "it is still used by " + subjectsOf(users),
		Remedy:  "point those at another one, or delete them first",
	}}
}
